"""Only real fights between different people move the ladder."""

import random

import pytest

from gorbot.app import LEDGERS
from gorbot.features.ratings.queries import ladders
from gorbot.store.ledgers import rebuild
from tests.features.ratings.test_records import rated
from tests.support import ladder_race
from tests.support.scene import ARENA


def test_a_rated_fight_says_nothing_of_ratings(scene):
    assert "rated" not in scene.beat("Marcus", "Tarl").only
    assert len(rated(scene)) == 2


def test_a_fight_that_was_not_fought_is_on_the_record_but_not_rated(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    assert "Not rated: Marcus and Tarl fought no round." in scene.say("Tarl", "!yield").text
    assert rated(scene) == []
    assert "won 1, lost 0" in scene.say("Marcus", "!record").only


@pytest.mark.parametrize("account", [None, "second"])
def test_two_nicks_of_one_person_are_never_rated(scene, account):
    scene.arrive("Rask", "rask@home.example.net")
    scene.arrive("Rask2", "rask@home.example.net", account)
    for _ in range(5):
        assert "Not rated: Rask2 shares an account or an address" in scene.beat("Rask", "Rask2").text
    assert "Nobody is on that ladder" in scene.say("Rask", "!ladder").only


def test_repeated_wins_stop_counting_for_a_week_whatever_character_loses(scene):
    for n in range(4):
        scene.msg("Tarl", f"char new {('Al', 'Bo', 'Cy', 'Di')[n]}")
        assert ("Not rated" in scene.beat("Marcus", "Tarl").text) == (n == 3)
    assert "Not rated" not in scene.beat("Tarl", "Marcus").text
    scene.wait("7d")
    assert "Not rated" not in scene.beat("Marcus", "Tarl").text


def test_a_channel_can_rate_only_accounts_or_nothing(stage):
    scene = stage(network={"rooms": {ARENA: {"rated": "accounts"}, "#docks": {"rated": False}}})
    scene.log_in("Marcus", "marcus")
    assert "rates only those who are logged in" in scene.beat("Marcus", "Tarl").text
    scene.log_in("Tarl", "tarl")
    assert "Not rated" not in scene.beat("Marcus", "Tarl").text
    assert "keeps no ratings" in scene.beat("Marcus", "Tarl", channel="#docks").text


def test_the_fallen_have_lost_whatever_the_survivors_agree(scene):
    scene.duel("stakes=death poses=off join=open", command="brawl")
    scene.say("Vika", "!join as=light")
    for _ in range(2):
        scene.round(Marcus="cut at Vika", Tarl="cut at Marcus", Vika="thrust at Marcus")
    scene.say("Marcus", "!draw")
    scene.say("Tarl", "!draw")
    assert "(dead): won 0, lost 1, drawn 0" in scene.say("Op", "!record Vika").only
    assert "won 0, lost 0, drawn 1" in scene.say("Op", "!record Tarl").only


def test_against_a_person_auto_follows_no_habit(stage):
    """The same seed gives the same moves, whatever the opponent has been doing."""

    def moves_against(habit):
        scene = stage()
        scene.duel("poses=off as=kur", "as=kur")
        scene.msg("Tarl", "auto")
        for _ in range(9):
            scene.msg("Marcus", habit)
        return [orders["Tarl"]["move"] for orders in scene.fight().history]

    assert moves_against("cut") == moves_against("parry")
    assert len(set(moves_against("cut"))) > 1


def test_several_results_are_voided_at_once_or_none_is(scene):
    for _ in range(3):
        scene.beat("Marcus", "Tarl")
    assert "no fight F9" in scene.say("Op", "!void F1 F2 F9 farming").only
    assert "Give a reason" in scene.say("Op", "!void F1 F2 F3").only
    said = scene.say("Op", "!void F1, F2 and F3 farming")
    assert said.tags == ["[F1 over] void", "[F2 over] void", "[F3 over] void"]
    assert (said.text.count('"farming"'), rated(scene)) == (3, [])


def test_a_long_ladder_is_rated_again_in_slices_across_new_fights_and_a_restart(scene, monkeypatch):
    monkeypatch.setattr(ladders, "SLICE", 3)
    for winner, loser in [("Marcus", "Tarl"), ("Tarl", "Vika"), ("Vika", "Marcus")] * 3:
        scene.beat(winner, loser)
    before = rated(scene)
    scene.say("Op", "!void F1 rigged")
    assert rated(scene) == before
    scene.restart()
    scene.beat("Tarl", "Marcus")
    for _ in range(5):
        scene.wait("1s")
    after = rated(scene)
    rebuild(scene.app.db, LEDGERS)
    assert after == rated(scene)


@pytest.mark.parametrize("trick", ladder_race.TRICKS)
def test_spare_nicks_stay_below_1250(scene, trick):
    assert 1050 < ladder_race.cheat(scene, random.Random(1), trick, fights=18) < 1250


def test_an_honest_record_goes_above_it(scene):
    assert ladder_race.honest(scene, random.Random(1)) > 1250
