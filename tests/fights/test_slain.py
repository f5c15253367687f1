"""Whoever falls in a fight to the death wins nothing more, and holds nobody up."""

from hashlib import sha256
from unittest.mock import patch

import pytest

from tests.fights.test_growing import admit
from tests.support.cups import Cup


def slay(scene, nick, lingering=False):
    """With `lingering`, the fight goes on between two others."""
    scene.arrive("Rask")
    scene.say(nick, "!duel Rask stakes=death poses=off as=light")
    scene.say("Rask", "!accept")
    if lingering:
        admit(scene, "Ivar", nick, by=(nick, "Rask"))
    for _ in range(2):
        said = scene.round(
            **{nick: "thrust", "Rask": f"cut at {nick}"}, **({"Ivar": "cut"} if lingering else {})
        )
    return said


def adjourn(scene, terms="", third=None):
    scene.duel(f"poses=off {terms}", command="duel" if third is None else "brawl")
    if third is not None:
        scene.say("Vika", f"!join {third}")
    scene.round(
        Marcus="cut at Tarl", Tarl="parry at Marcus", **({} if third is None else {"Vika": "parry at Marcus"})
    )
    scene.say("Op", "!adjourn")


@pytest.mark.parametrize("lingering", [False, True])
def test_they_forfeit_an_adjourned_duel_and_are_nobodys_captive(scene, lingering):
    adjourn(scene, "stakes=capture")
    said = slay(scene, "Tarl", lingering)
    assert "Tarl has fallen in a fight to the death, and so forfeits F1." in said.text
    assert said.tags[-1] == "[F1 over] Marcus wins" and not scene.fight().ended.unrated
    assert scene.app.db.exec_driver_sql("SELECT count(*) FROM captives").scalar() == 0


@pytest.mark.parametrize(
    ("third", "motion", "then"), [("", "resume", "resumes"), ("Tarl", "draw", "[F1 over]")]
)
def test_the_living_go_on_or_draw_without_them(scene, third, motion, then):
    adjourn(scene, third=third)
    slay(scene, "Tarl")
    assert then in scene.round(Marcus=f"!{motion}", Vika=f"!{motion}").text
    assert scene.fight().fates == {"Tarl": "forfeited"}


@pytest.mark.parametrize("early", [False, True])
def test_a_claim_passes_to_whoever_is_left_to_answer(scene, early):
    scene.duel(command="brawl")
    scene.say("Vika", "!join")
    scene.round(Marcus="cut at Tarl", Vika="cut at Tarl")
    scene.wait("31m")
    if early:
        scene.say("Marcus", "!resume")
    slay(scene, "Tarl")
    scene.say("Marcus", "!resume")
    assert "Vika has another 1d" in scene.say("Marcus", "!claim").only
    scene.wait("1d")
    assert scene.say("Marcus", "!claim").tags[-1] == "[F1 over] Marcus wins"


@pytest.mark.parametrize(("kind", "terms"), [("naval", ""), ("battle", ""), ("duel", "rules=tirikelu")])
def test_they_forfeit_under_any_rules(scene, kind, terms):
    scene.duel(terms, command=kind)
    scene.say("Op", "!adjourn")
    assert slay(scene, "Tarl").tags[-1] == "[F1 over] Marcus wins"


def test_a_claim_spares_a_third_who_is_ready_to_go_on(scene):
    adjourn(scene, third="")
    scene.round(Marcus="!resume", Vika="!resume")
    scene.wait("1d")
    assert "resumes" in scene.say("Marcus", "!claim").text
    assert scene.fight().fates == {"Tarl": "forfeited"}


def test_a_fight_that_an_older_bot_left_waiting_on_the_dead_ends_at_the_next_start(scene):
    adjourn(scene)
    with patch("gorbot.engine.slain.Forfeits.decided"):
        slay(scene, "Tarl")
    assert scene.restart().tags == ["[F1 over] Marcus wins"]


def test_dying_dodges_no_blind_round_that_is_already_fixed(scene):
    scene.duel("poses=off blind=on stakes=capture")
    lines = {"Marcus": "F1 R1 Marcus cut salt", "Tarl": "F1 R1 Tarl thrust salt"}
    scene.round(**{name: f"commit {sha256(line.encode()).hexdigest()}" for name, line in lines.items()})
    scene.msg("Tarl", f"reveal {lines['Tarl']}")
    scene.wait("6m")
    slay(scene, "Tarl")
    assert "waits for Marcus to reveal" in scene.say("Marcus", "!resume").only
    said = scene.msg("Marcus", f"reveal {lines['Marcus']}")
    assert said.tags == ["[F1 R1] Marcus 6 | Tarl 5", "[F1 over] Marcus wins"]


@pytest.mark.parametrize("lingering", [False, True])
def test_a_word_given_earlier_wins_them_no_walkover_and_no_championship(scene, lingering):
    cup = Cup(scene, 2)
    cup.ready("Ana")
    assert "Ana has fallen in a fight to the death, and is out of T1" in slay(scene, "Ana", lingering).text
    scene.wait("31m")
    assert cup.state.ended.winner == "Bo"


def test_a_bout_that_they_had_left_adjourned_is_lost_and_gives_no_second_chance(scene):
    cup = Cup(scene, 2, "format=double")
    cup.ready("Ana", "Bo")
    scene.say("Op", "!adjourn")
    slay(scene, "Ana")
    assert (cup.state.fights[1].winner, cup.state.ended.winner) == ("Bo", "Bo")


def test_whoever_dies_at_the_head_of_a_table_is_not_its_champion(scene):
    cup = Cup(scene, 4, "format=robin")
    while len(cup.state.fights) < 5:
        cup.beat(*min(map(sorted, cup.due)))
    slay(scene, "Ana")
    cup.beat(*sorted(cup.due[0]))
    assert cup.state.ended.winner == "Bo"


def test_they_lose_their_place_before_the_start_and_may_enter_another_character(scene):
    cup = Cup(scene, 2, start=False)
    assert "is out of T1" in slay(scene, "Ana").text
    scene.say("Ana", "!char new Bera")
    scene.say("Ana", "!tourney join")
    assert list(cup.state.entrants) == ["Bo", "Bera"]


def test_they_take_no_title_by_default_or_by_award_and_keep_none(scene):
    for title, holder in (("First Sword", "Marcus"), ("Red Cloak", "Tarl")):
        scene.say("Op", f"!title new {title}")
        scene.say("Op", f"!title award {title} {holder}")
    scene.say("Tarl", "!title challenge First Sword")
    assert "Red Cloak is vacant" in slay(scene, "Tarl", lingering=True).text
    scene.depart("Tarl")
    assert "Tarl has fallen in F1" in scene.say("Op", "!title award Red Cloak Tarl").only
    scene.wait("6d")
    assert "First Sword: Marcus" in scene.say("Op", "!titles").text


def test_a_challenger_is_not_told_to_replace_a_dead_opponents_character(scene):
    slay(scene, "Tarl")
    assert "Tarl's player can make another" in scene.say("Marcus", "!duel Tarl").only
