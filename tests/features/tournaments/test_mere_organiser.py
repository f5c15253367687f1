"""An organiser who is no proctor may be an entrant's second connection, and so cannot pick the champion."""

import pytest

from tests.support.cups import Cup


@pytest.mark.parametrize("line", ["drop Ana", "award Bo she is late"])
@pytest.mark.parametrize("deadline", ["30m", "3d"])
def test_only_the_deadline_puts_out_an_entrant_who_has_not_come(scene, line, deadline):
    cup = Cup(scene, 2, by="Vika")
    scene.say("Vika", f"!tourney set deadline={deadline}")
    cup.ready("Bo")
    scene.wait("29m" if deadline == "30m" else "2d")
    said = scene.say("Vika", f"!tourney {line}").only
    assert all(way in said for way in ("only a proctor", "!tourney leave", "deadline"))
    assert cup.state.ended is None
    assert "[T1 over] Bo wins" in scene.wait("1d").text


def test_there_is_always_a_deadline(scene):
    for typed in ("off", "none", "0", "31d"):
        scene.say("Vika", f"!tourney new deadline={typed}")
    assert not scene.app.tournaments.held


@pytest.mark.parametrize("gone", [["Ana"], ["Ana", "Bo"]])
def test_a_tournament_ends_without_a_proctor_though_entrants_vanish_in_mid_fight(scene, gone):
    cup = Cup(scene, 2, by="Vika")
    cup.ready("Ana", "Bo")
    for nick in ("Op", *gone):
        scene.depart(nick)
    scene.wait("16d")
    assert cup.state.ended.how == "finished"


@pytest.mark.parametrize(
    ("line", "started"), [("set deadline=5s", True), ("set deadline=5s", False), ("start", False)]
)
def test_they_cannot_hurry_anyone_who_has_entered(scene, line, started):
    cup = Cup(scene, 2, "" if started else "start=2d", by="Vika", start=started)
    before = cup.state
    assert "less time than they signed up for" in scene.say("Vika", f"!tourney {line}").only
    assert cup.state == before
    scene.say("Op", f"!tourney {line}")
    assert cup.state != before


def test_they_may_shorten_the_deadline_only_while_nobody_else_has_entered(scene):
    cup = Cup(scene, 1, by="Ana", start=False)
    scene.say("Ana", "!tourney set deadline=10m")
    scene.say("Ana", "!tourney leave")
    scene.say("Bo", "!tourney join")
    scene.say("Ana", "!tourney set deadline=5m")
    assert cup.state.deadline == 600_000


def test_they_cannot_cancel_once_a_bout_has_begun(scene):
    cup = Cup(scene, 2, by="Vika")
    cup.ready("Ana", "Bo")
    assert "only a proctor" in scene.say("Vika", "!tourney cancel").only
    assert "[T1 over] Ana wins" in scene.say("Bo", "!yield").text


def test_they_cannot_erase_a_lost_final_by_replaying_an_earlier_bout(scene):
    cup = Cup(scene, 4, by="Vika")
    one, two, three, four = cup.seeds
    cup.beat(one, four)
    cup.beat(two, three)
    cup.beat(two, one)
    scene.say("Vika", "!void F1 a muddle")
    scene.say(one, "!assent")
    assert "!tourney stand F1" in scene.say("Vika", "!tourney replay F1").only
    scene.say("Vika", "!tourney stand F1")
    assert (cup.state.ended.winner, cup.state.contested) == (two, ())


def test_they_cannot_keep_a_result_that_a_proctor_has_voided(scene):
    cup = Cup(scene, 4, by="Vika")
    cup.play_out()
    scene.say("Op", "!void F1 cheating")
    assert "Op voided F1" in scene.say("Vika", "!tourney stand F1").only
    assert cup.state.contested == (1,)
