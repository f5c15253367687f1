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
    cup, _, (first, second) = entered(scene, "Vika")
    line = "!tourney " + command.format(first=first, second=second)
    assert "once they have been warned" in scene.say("Vika", line).only
    cup.ready(first)
    scene.wait("20m")
    scene.say("Vika", line)
    assert first in cup.state.bracket.matches["R2.1"].names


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
