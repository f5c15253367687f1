"""Neither a halt nor a change of deadline catches out the absent, or robs someone who is waiting."""

import pytest

from tests.support.cups import Cup


@pytest.mark.parametrize("ready", [False, True])
def test_after_a_pause_the_absent_have_the_whole_deadline_and_a_fresh_warning(scene, ready):
    cup = Cup(scene, 2, by="Vika")
    scene.depart("Bo")
    scene.wait("1793s")
    scene.say("Vika", "!tourney pause")
    assert "I will say when" in scene.arrive("Bo").text
    if ready:
        cup.ready("Ana")
    scene.restart()
    assert "(in 30m)" in scene.say("Vika", "!tourney resume").to("Bo")[0]
    assert "(in 10m), or forfeit" in scene.wait("1799s").to("Bo")[0]
    assert not cup.state.ended
    assert ("Ana wins by a walkover" if ready else "both are out") in scene.wait("1s").text
    scene.verify_journals()


@pytest.mark.parametrize(("waited", "left"), [("1793s", "10m"), ("5m", "25m")])
def test_whoever_was_ready_before_a_pause_waits_no_longer_than_a_warning_needs(scene, waited, left):
    Cup(scene, 2, by="Vika").ready("Ana")
    scene.wait(waited)
    scene.say("Op", "!tourney pause")
    scene.wait("1h")
    assert f"(in {left})" in scene.say("Vika", "!tourney resume").to("Bo")[0]
    said = scene.wait(left)
    assert "(in 10m), or forfeit" in said.to("Bo")[0]
    assert "Ana wins by a walkover" in said.text


def test_a_last_call_is_warned_of_again(scene):
    cup = Cup(scene, 2)
    cup.ready("Ana")
    scene.depart("Ana")
    cup.ready("Bo")
    scene.wait("3593s")
    cup.ready("Bo")
    scene.say("Op", "!tourney pause")
    scene.say("Op", "!tourney resume")
    assert "this is the last call" in scene.wait("599s").to("Bo")[0]
    assert "Bo wins by a walkover" in scene.wait("1s").text


def test_a_halt_for_a_void_ends_in_the_same_way(scene):
    cup = Cup(scene, 8)
    for _ in range(5):
        cup.beat(*cup.due[0])
    scene.wait("1793s")
    scene.say("Op", "!void F1 a muddle")
    assert "(in 30m)" in scene.say("Op", "!tourney stand F1").to(cup.due[0][0])[0]
    assert "walkover" not in scene.wait("29m").text
    scene.verify_journals()


def test_only_a_proctor_allows_more_time_while_someone_is_waiting(scene):
    cup = Cup(scene, 2, by="Vika")
    cup.ready("Ana")
    assert "Ana is ready and waiting" in scene.say("Vika", "!tourney set deadline=1h").only
    assert cup.state.deadline == 1_800_000
    assert "1h for each round" in scene.say("Op", "!tourney set deadline=1h").only
    assert "less time" in scene.say("Vika", "!tourney set deadline=30m").only


def test_an_organiser_can_go_back_to_the_deadline_that_entrants_signed_up_for(scene):
    cup = Cup(scene, 2, by="Vika")
    scene.say("Vika", "!tourney set deadline=30d")
    scene.wait("2h")
    cup.ready("Ana")
    assert "less time" in scene.say("Vika", "!tourney set deadline=29m").only
    assert "30m for each round" in scene.say("Vika", "!tourney set deadline=30m").text
    assert cup.state.deadline == 1_800_000
    scene.verify_journals()


def test_but_not_once_someone_has_signed_up_for_the_longer_one(scene):
    Cup(scene, 2, by="Vika", start=False)
    scene.say("Vika", "!tourney set deadline=3d")
    assert "30m for each round" in scene.say("Vika", "!tourney set deadline=30m").only
    scene.say("Vika", "!tourney set deadline=3d")
    scene.say("Cy", "!tourney join")
    assert "less time" in scene.say("Vika", "!tourney set deadline=30m").only


@pytest.mark.parametrize(("proctor", "connected"), [(False, False), (False, True), (True, False)])
def test_going_back_takes_no_time_from_someone_who_trusted_the_longer_deadline(scene, proctor, connected):
    cup = Cup(scene, 2, by="Vika")
    scene.say("Vika", "!tourney set deadline=3d")
    if not connected:
        scene.depart("Bo")
    cup.ready("Ana")
    assert "keep the time that they had" in scene.say("Vika", "!tourney set deadline=30m").text
    assert "walkover" not in scene.wait("2d").text
    if proctor:
        scene.say("Op", "!tourney set deadline=15m")
    assert "Ana wins by a walkover" in scene.wait("15m" if proctor else "1d").text


def test_going_back_at_the_last_moment_adds_no_time(scene):
    cup = Cup(scene, 2, by="Vika")
    scene.say("Vika", "!tourney set deadline=1h")
    cup.ready("Ana")
    scene.wait("3593s")
    assert "59m for each round" in scene.say("Vika", "!tourney set deadline=59m").text
    assert "Ana wins by a walkover" in scene.wait("7s").text
