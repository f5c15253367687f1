"""`bouts=` holds bouts back, and nobody pays for the wait."""

import pytest

from tests.support.cups import Cup


def test_a_bout_that_is_held_back_has_its_whole_deadline_when_its_turn_comes(scene):
    cup = Cup(scene, 4, "bouts=1 deadline=10m")
    one, two, three, four = cup.seeds
    assert "one bout at a time" in cup.opening.only
    assert cup.due == [(one, four)]
    assert "I will say when" in cup.start.to(two)[0]
    assert "R0]" not in cup.ready(two, three).text
    cup.ready(one, four)
    scene.restart()
    waited = scene.wait("25m")
    assert (waited.to(two), waited.to(three), cup.state.bracket.results) == ([], [], {})
    assert f"{two} fights {three}" in scene.say(four, "!yield").to(two)[0]
    cup.ready(two)
    assert "walkover" not in scene.wait("9m").text
    assert f"{two} wins by a walkover" in scene.wait("1m").text


@pytest.mark.parametrize("format", ["knockout", "double", "robin", "swiss"])
def test_every_format_ends_with_no_more_bouts_at_once_than_were_asked_for(scene, format):
    cup, at_once = Cup(scene, 7 if format == "knockout" else 6, f"bouts=two format={format}"), set()
    while cup.due:
        at_once.add(len(cup.due))
        cup.beat(*sorted(cup.due[-1], key=cup.seeds.index))
    assert (max(at_once), cup.state.ended.winner) == (2, cup.seeds[0])


def test_a_best_of_three_keeps_the_floor(scene):
    cup = Cup(scene, 4, "bouts=1 best=3")
    (pair,) = cup.due
    cup.beat(*pair)
    assert cup.due == [pair]


def test_a_void_waits_its_turn_and_can_be_taken_back_meanwhile(scene):
    cup = Cup(scene, 4, "bouts=1")
    one, two, three, four = cup.seeds
    cup.beat(one, four)
    scene.say("Op", "!void F1 a muddle")
    assert (cup.due, cup.state.bracket.results) == ([(two, three)], {})
    scene.say("Op", "!uphold F1 it was fair")
    cup.beat(two, three)
    assert cup.due == [(one, two)]


def test_bouts_has_a_stated_limit(scene):
    for typed in ("0", "33", "-1", "1.5", "many"):
        assert "from 1 to 32" in scene.say("Op", f"!tourney new bouts={typed}").only


def test_the_bracket_shows_the_bouts_that_wait_their_turn(scene):
    one, two, three, four = Cup(scene, 4, "bouts=1").seeds
    said = scene.say("Vika", "!bracket").only
    assert f"{one} v {four} (30m left); {two} v {three} (waits its turn)" in said
