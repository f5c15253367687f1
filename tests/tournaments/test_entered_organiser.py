"""An organiser who enters cannot clear their own way."""

import pytest

from tests.support.cups import Cup


def entered(scene, by, terms=""):
    """The tournament, the organiser's opponent, and the pair of the other bout."""
    cup = Cup(scene, 4, terms, by=by, nicks=[by, "Ana", "Bo", "Cy"])
    foe = next(name for names in cup.due if by in names for name in names if name != by)
    return cup, foe, next(names for names in cup.due if by not in names)


@pytest.mark.parametrize("terms", ["", "format=double"])
def test_not_even_a_proctor_can_drop_the_other_half(scene, terms):
    cup, _, (first, second) = entered(scene, "Op", terms)
    assert "drops" in scene.say("Op", f"!tourney drop {first}").text
    assert "You would gain" in scene.say("Op", f"!tourney drop {second}").only
    assert cup.state.is_in(second)


@pytest.mark.parametrize("terms", ["format=swiss", "format=robin"])
def test_nor_the_leader_of_a_table(scene, terms):
    cup, foe, _ = entered(scene, "Op", terms)
    cup.beat(foe, "Op")
    assert "You would gain" in scene.say("Op", f"!tourney drop {foe} rude").only
    assert cup.state.is_in(foe)


@pytest.mark.parametrize("command", ["drop {second}", "award {first} is my friend"])
def test_an_ordinary_player_rules_only_against_those_who_are_late(scene, command):
    cup, foe, (first, second) = entered(scene, "Vika")
    line = "!tourney " + command.format(first=first, second=second)
    cup.beat("Vika", foe)
    cup.ready(first)
    scene.wait("20m")
    assert "once a deadline has passed" in scene.say("Vika", line).only
    scene.depart(first)
    cup.ready(second)
    assert "is overdue" in scene.wait("10m").text
    scene.say("Vika", line)
    assert first in cup.state.bracket.matches["R2.1"].names


def test_nor_for_someone_who_has_not_come_either(scene):
    cup, foe, (first, second) = entered(scene, "Vika", "format=swiss")
    cup.beat("Vika", foe)
    cup.ready(first)
    scene.wait("30m")
    assert f"and {foe} has not" in scene.say("Vika", f"!tourney award {foe} {second} never comes").only


@pytest.mark.parametrize("organiser", ["Vika", "Op"])
def test_any_entrant_can_end_an_ordinary_players_pause(scene, organiser):
    cup, foe, _ = entered(scene, organiser)
    cup.beat(foe, organiser)
    assert ("any entrant may" in scene.say(organiser, "!tourney pause").only) == (organiser == "Vika")
    scene.restart()
    assert "Only" in scene.say("Tarl", "!tourney resume").only
    scene.say(foe, "!tourney resume")
    assert cup.state.paused == (organiser == "Op")


@pytest.mark.parametrize("ruling", ["!adjust {first} -1 stalling", "!void F1 I saw cheating"])
@pytest.mark.parametrize("organiser", ["Vika", "Op"])
def test_their_harmful_ruling_in_anothers_bout_needs_assent(scene, organiser, ruling):
    cup, _, (first, second) = entered(scene, organiser)
    cup.beat(first, second) if "void" in ruling else cup.ready(first, second)
    before = scene.fight().length
    said = scene.say(organiser, ruling.format(first=first))
    assert (f"needs the word of {first}" in said.text, scene.fight().length == before) == (
        organiser == "Vika",
    ) * 2
    if organiser == "Vika":
        scene.say(first, "!assent F1")
        assert scene.fight().length > before


def test_they_cannot_stop_the_clock_on_a_ready_opponent_or_cancel_on_losing(scene):
    cup, foe, _ = entered(scene, "Vika")
    cup.ready(foe)
    for command in ("pause", "set deadline=30d"):
        assert "your own" in scene.say("Vika", f"!tourney {command}").only
    cup.beat(foe, "Vika")
    assert "Ask a channel operator" in scene.say("Vika", "!tourney cancel").only
    assert "[T1 over] cancelled" in scene.say("Op", "!tourney cancel").text
