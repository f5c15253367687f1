"""Whoever has entered a tournament has no say in it, be they its organiser or a channel operator."""

import pytest

from tests.support.cups import Cup

NO_SAY = "You have entered T1, so you have no say"


def entered(scene, entrant, by=None):
    """The tournament, the entrant's opponent, and the pair of the other bout."""
    cup = Cup(scene, 4, by=by or entrant, nicks=[entrant, "Ana", "Bo", "Cy"])
    foe = next(name for names in cup.due if entrant in names for name in names if name != entrant)
    return cup, foe, next(names for names in cup.due if entrant not in names)


@pytest.mark.parametrize(("entrant", "by"), [("Op", "Vika"), ("Op", "Op"), ("Vika", "Vika")])
def test_an_entrant_makes_no_ruling_in_another_bout_or_in_the_tournament(scene, entrant, by):
    cup, _, (first, second) = entered(scene, entrant, by)
    before = cup.state
    for line in (
        f"drop {first}",
        f"award {first} why not",
        "set deadline=3d",
        "cancel",
        "admit Tarl",
        "stand",
    ):
        assert NO_SAY in scene.say(entrant, f"!tourney {line}").only
    assert cup.state == before
    cup.ready(first, second)
    length = scene.fight().length
    for line in (f"!adjust {first} -6 stalling", "!call", "!extend 5m", "!adjourn", "!void F1 cheating"):
        assert NO_SAY in scene.say(entrant, line).only
    for line in ("!pause F1", "!draw F1", f"!eject {first} rude", f"!seat {first} Tarl"):
        scene.say(entrant, line)
    assert scene.fight().length == length
    assert "cannot judge" in scene.say(first, f"!judge {entrant}").only


@pytest.mark.parametrize("exit_", ["beaten", "left", "forgotten", "over"])
def test_nor_after_they_are_out(scene, exit_):
    cup, foe, (first, second) = entered(scene, "Op", "Vika")
    cup.beat(first, second)
    if exit_ in ("beaten", "over"):
        cup.beat(foe, "Op")
    else:
        scene.msg("Op", "tourney leave" if exit_ == "left" else "forget me")
    if exit_ == "over":
        cup.play_out()
    scene.restart()
    assert NO_SAY in scene.say("Op", "!void F1 cheating").only
    assert scene.fight().counts()


def test_an_operator_keeps_their_say_in_other_fights_and_after_leaving_before_the_start(scene):
    cup = Cup(scene, 3, by="Vika", nicks=["Op", "Ana", "Bo"], start=False)
    scene.duel()
    assert "Tarl 5" in scene.say("Op", "!adjust Tarl -1 stalling").text
    scene.say("Op", "!tourney leave")
    scene.say("Vika", "!tourney start")
    cup.ready("Ana", "Bo")
    assert "Ana 5" in scene.say("Op", "!adjust Ana -1 stalling").text


def test_an_entrant_cannot_hand_a_rivals_place_to_a_friend(scene):
    entered(scene, "Op")
    scene.depart("Ana")
    assert NO_SAY in scene.say("Op", "!merge Ana Tarl").only


@pytest.mark.parametrize("ruling", ["!tourney drop {name}", "!adjust {name} -1 stalling"])
def test_whoever_has_ruled_cannot_enter_late(scene, ruling):
    cup = Cup(scene, 5, "format=swiss")
    cup.ready(*cup.due[0])
    scene.say("Op", ruling.format(name=cup.due["drop" in ruling][0]))
    assert "You have made a ruling in T1" in scene.say("Op", "!tourney join").only


@pytest.mark.parametrize("line", ["set deadline=5s", "set start=1m", "start"])
def test_an_organiser_who_has_entered_cannot_hurry_the_others(scene, line):
    cup = Cup(scene, 3, "start=2d", by="Ana", start=False)
    before = cup.state
    assert "less time than they signed up for" in scene.say("Ana", f"!tourney {line}").only
    assert cup.state == before
    scene.say("Ana", "!tourney set deadline=2h")
    assert cup.state.deadline == 7_200_000


@pytest.mark.parametrize("organiser", ["Vika", "Op"])
def test_any_entrant_can_end_an_entrants_pause(scene, organiser):
    cup, foe, _ = entered(scene, organiser)
    cup.beat(foe, organiser)
    assert "any entrant may" in scene.say(organiser, "!tourney pause").only
    scene.restart()
    assert "Only" in scene.say("Tarl", "!tourney resume").only
    scene.say(foe, "!tourney resume")
    assert not cup.state.paused


def test_they_cannot_stop_the_clock_on_a_ready_opponent(scene):
    cup, foe, _ = entered(scene, "Vika")
    cup.ready(foe)
    assert "your own" in scene.say("Vika", "!tourney pause").only


def test_an_entrant_who_pauses_cannot_ignore_the_others_into_silence(scene):
    cup = Cup(scene, 2, nicks=["Op", "Ana"])
    scene.say("Op", "!tourney pause")
    scene.say("Op", "!ignore Ana")
    scene.say("Ana", "!tourney resume")
    assert not cup.state.paused


def test_a_mere_organiser_cannot_keep_a_ready_entrant_from_their_bout(scene):
    cup = Cup(scene, 2, by="Vika")
    scene.say("Vika", "!tourney pause")
    assert "any entrant may" in cup.ready("Ana").only
    scene.say("Ana", "!tourney resume")
    assert "Ana is ready and waiting" in scene.say("Vika", "!tourney pause").only
    assert not cup.state.paused
    scene.say("Op", "!tourney pause")
    scene.say("Ana", "!tourney resume")
    assert cup.state.paused
