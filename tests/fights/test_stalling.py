"""Stalling never pays."""

import pytest

from gorbot.engine import opening


def tarl_is_losing(scene):
    scene.duel("poses=off stakes=honor")
    for _ in range(5):
        scene.round(Marcus="cut", Tarl="thrust")
    scene.msg("Marcus", "cut")


def test_abandoning_a_fight_again_forfeits_it(scene):
    tarl_is_losing(scene)
    scene.wait("23h")
    scene.say("Tarl", "!resume")
    scene.say("Marcus", "!resume")
    assert "in 25m you forfeit it" in scene.wait("5m").text
    assert scene.wait("25m").tags[-1] == "[F1 over] Marcus wins"


def test_whoever_left_while_behind_cannot_claim_when_the_other_misses_a_day(scene):
    tarl_is_losing(scene)
    scene.wait("23h")
    scene.say("Tarl", "!resume")
    scene.wait("25h")
    assert "cannot win it by a claim" in scene.say("Tarl", "!claim").only


@pytest.mark.parametrize("line", [". +", "He goes on +", "and then,"])
def test_a_pose_has_a_total_time(scene, line):
    scene.duel("clock=5m")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "/me stabs.")
    scene.say("Marcus", "/me swings +")
    started = scene.now
    while scene.fight().round == 1 and scene.now - started < 3_600_000:
        scene.wait("290s")
        scene.say("Marcus", line)
    assert scene.now - started <= 15 * 60_000


def test_a_round_that_a_caller_knows_is_played_before_a_yield(scene):
    scene.duel("stakes=death caller=Vika", "as=light")
    scene.say("Vika", "!accept")
    scene.say("Op", "!adjust Tarl -1 a fall")
    assert "for your call" in scene.round(Marcus="cut", Tarl="thrust").text
    scene.say("Tarl", "!yield")
    assert scene.fight().dead() == ["Tarl"]


def test_nor_can_anyone_retreat_ahead_of_it(scene):
    scene.duel("caller=Vika army=archers", "army=archers", command="battle")
    scene.say("Vika", "!accept")
    scene.round(Marcus="left", Tarl="center")
    assert scene.say("Tarl", "!retreat").tags[0].startswith("[F1 R1]")


def test_nor_withdraw_from_a_fight_of_dice_alone(scene):
    scene.duel("rules=anorak-b caller=Vika")
    assert "for your call" in scene.say("Vika", "!accept").text
    said = scene.say("Tarl", "!withdraw")
    assert said.tags[0].startswith("[F1 R1]") and "You have not withdrawn" in said.text
    assert scene.fight().ended is None


def test_a_fighter_who_has_quit_is_late_when_the_rest_are_on_auto(scene):
    scene.duel()
    scene.msg("Marcus", "auto")
    scene.depart("Tarl")
    assert scene.say("Op", "!call").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_there_is_nothing_to_call_between_bots(scene):
    scene.duel()
    scene.round(Marcus="auto", Tarl="auto")
    assert "The next round is on its way" in scene.say("Op", "!call").only


def test_an_adjourned_fight_lapses_after_a_warning_that_waits_for_the_absent(scene):
    tarl_is_losing(scene)
    scene.depart("Marcus")
    assert "lapses in 1d" in scene.wait("13d1h").channel[-1]
    assert "lapses in 1d" in scene.arrive("Marcus").only
    assert scene.wait("1d").tags == ["[F1 over] lapsed"]
    assert "no fights on record" in scene.say("Tarl", "!record").only


def test_one_person_can_hold_only_five_adjourned_fights(scene):
    for _ in range(5):
        scene.duel("clock=1s")
        scene.wait("1s")
    assert "Marcus has left F1, F2, F3, F4 and F5 adjourned" in scene.say("Vika", "!duel Marcus").only
    assert "challenges" in scene.say("Vika", "!duel Op").only
    scene.say("Marcus", "!yield F1")
    assert scene.say("Marcus", "!spar").tags


def test_the_limit_on_open_fights_names_itself(scene, monkeypatch):
    monkeypatch.setattr(opening, "MAX_OPEN_FIGHTS", 1)
    scene.duel()
    assert "I hold 1 open fights, which is the limit" in scene.say("Vika", "!spar").only
