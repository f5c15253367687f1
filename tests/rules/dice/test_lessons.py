"""How to play is said to a newcomer, and not again to those who have just heard it."""

import random

import pytest

from tests.rules.dice.table import told_keys
from tests.support.bouts import Bout, play

LESSONS = ("!accept or !decline", "Each round, /msg", "Now write your action")


def fought(scene, terms):
    return " ".join(play(scene, Bout(terms), random.Random(1), poses=True))


@pytest.mark.parametrize("pack", ["anorak-a", "heroic"])
def test_a_rematch_has_no_lessons_until_some_hours_have_passed(scene, pack):
    first, second = (fought(scene, f"rules={pack}") for _ in range(2))
    scene.wait("4h")
    later = fought(scene, f"rules={pack}")
    for lesson in LESSONS:
        assert lesson in first and lesson not in second and lesson in later
    assert "sealed under" in second and "seed was" in second


def test_a_newcomer_hears_everything_though_the_opponent_knows_it(scene):
    fought(scene, "rules=anorak-c")
    said = scene.say("Marcus", "!duel Vika rules=anorak-c").text + scene.say("Vika", "!accept").text
    said += scene.round(Marcus="5/3", Vika="5/3").text
    assert all(lesson in said for lesson in (*LESSONS, "Marcus, soldier (hp 12"))


@pytest.mark.parametrize(
    ("terms", "told"),
    [
        ("", "Marcus, soldier, challenges Tarl to a duel (F2: rules=anorak-c stakes=spar). The dice"),
        ("weapon=axe", "Marcus, soldier (hp 12, skill 8, armour 1, axe"),
        ("sheet=veteran", "Marcus: each round, /msg Proctor your 10 split"),
        ("blind=on", "Marcus, soldier (hp 12"),
    ],
)
def test_only_what_is_unchanged_goes_unsaid(scene, terms, told):
    fought(scene, "rules=anorak-c")
    assert told in scene.duel(f"rules=anorak-c {terms}").text


def test_tirikelu_gives_a_cue_after_the_first_round_and_score_still_shows_the_list(scene):
    fought(scene, "rules=tirikelu")
    assert "full attack (16)" in scene.duel("rules=tirikelu poses=off").channel[-1]
    while scene.fight(2).round == 1:
        opening = scene.say(scene.fight(2).awaited()[0], "pass").text
    assert "full attack" not in opening and "tirikelu.cue.first" in told_keys(scene, 2)
    assert "parry (16)" not in scene.say(scene.fight(2).awaited()[0], "half attack").only
    score = scene.say("Vika", "!score").text
    assert "full parry (16)" in score and "CV: Marcus 16, Tarl 16." in score


def test_a_sheet_is_shown_at_the_acceptance_only_if_it_differs_from_the_challengers(scene):
    scene.say("Marcus", "!duel Tarl rules=anorak-b")
    assert (
        "(hp 12" not in (said := scene.say("Tarl", "!accept").text)
        and "Tarl, soldier, accepts, and is Marcus's match" in said
    )
    scene.say("Tarl", "!yield")
    scene.say("Marcus", "!duel Tarl rules=anorak-b")
    assert "Accepted by Tarl, veteran (hp " in scene.say("Tarl", "!accept sheet=veteran").text


def test_a_newcomer_to_tirikelu_has_the_choices_for_three_rounds_and_then_only_when_asking(scene):
    scene.duel("rules=tirikelu poses=off")
    start = len(scene.everything)
    while scene.fight().round < 12:
        scene.say(scene.fight().awaited()[0], "pass")
    heard = " ".join(line for _, line in scene.everything[start:])
    assert heard.count(" or pass?") <= 6 and "whole round at once" not in heard
    assert " or pass?" in scene.say("Marcus", "!score").text
