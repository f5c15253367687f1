"""Two who are each ready, but never together, hold nothing up for ever."""

import pytest

from tests.support.cups import Cup


@pytest.fixture
def cup(scene):
    """Its final has just become overdue."""
    cup = Cup(scene, 2, "deadline=3d")
    cup.ready("Ana")
    scene.wait("1d")
    said = cup.ready("Bo")
    assert (said.channel, "Bo is ready to fight you now" in said.to("Ana")[0]) == ([], True)
    assert "The last call is at 2027-01-21 08:00 UTC (in 3d)" in scene.wait("2d").to("Ana")[0]
    return cup


def test_they_can_still_fight(cup):
    assert not cup.scene.wait("2d")
    assert "R0]" in cup.ready("Ana", "Bo").text


def test_whoever_is_there_at_the_last_call_wins_and_an_earlier_word_is_not_enough(cup):
    scene = cup.scene
    scene.wait("2d22h")
    cup.ready("Bo")
    scene.restart()
    assert "this is the last call" in scene.wait("90m").to("Bo")[0]
    cup.ready("Ana")
    assert not scene.wait("29m")
    assert "[T1 over] Ana wins" in scene.wait("1m").text


def test_if_neither_is_there_both_lose(cup):
    assert "[T1 over] no champion" in cup.scene.wait("3d").text


@pytest.mark.parametrize("dodge", ["quits", "spars"])
def test_saying_ready_and_making_off_does_not_pay(scene, dodge):
    cup = Cup(scene, 2, "deadline=10m")
    cup.ready("Bo")
    scene.depart("Bo") if dodge == "quits" else scene.say("Bo", "!spar")
    cup.ready("Ana")
    assert "The last call is at 08:20" in scene.wait("19m").text
    assert "[T1 over] Ana wins" in scene.wait("1m").text


@pytest.mark.parametrize(("there", "holder"), [(["Marcus"], "Marcus"), (["Tarl"], "Tarl"), ([], "Tarl")])
def test_a_holder_cannot_keep_a_title_by_being_ready_at_the_wrong_time(scene, there, holder):
    scene.say("Op", "!title new Crown")
    scene.say("Op", "!title award Crown Tarl")
    scene.say("Marcus", "!title challenge")
    scene.say("Marcus", "!title ready")
    scene.wait("1d")
    scene.say("Tarl", "!title ready")
    assert "The last call is at 2027-02-03 08:00 UTC (in 5d)" in scene.wait("13d").channel[0]
    scene.wait("4d")
    assert "this is the last call" in scene.wait("23h30m").to("Tarl")[0]
    for nick in there:
        scene.say(nick, "!title ready")
    scene.wait("30m")
    told = scene.say("Vika", "!titles").text
    assert (f"Crown: {holder} since" in told, "overdue" in told) == (True, False)
