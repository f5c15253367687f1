"""Version 1, which open and old fights keep, and the arithmetic that version 2 shares with it."""

import pytest

from gorbot.base.notes import Chatter, Refusal
from gorbot.rules.registry import recorded
from gorbot.rules.tirikelu.tables import column, looked_up
from tests.rules.dice.table import Table, packs, refusal

A_FIRST = (20, 1)
BARE = "soldier armour=0"


def version_1(*sheets, **more):
    tables = {key: value for key, value in packs()["tirikelu"].tables.items() if key != "dodge_against_full"}
    return Table("tirikelu", *sheets, rules=recorded(1, tables), **more)


def duel(a="", b="", **terms):
    return version_1(a, b, A_FIRST, **terms)


@pytest.fixture
def tables():
    return packs()["tirikelu"].rules.tables


def test_initiative_adds_dexterity_and_rolls_ties_again():
    table = version_1("soldier dexterity=14", dice=(8, 10, 3, 9))
    assert table.why == "Round 1 initiative: B 10/9+12, A 8/3+14."
    assert table.prompt.startswith("Round 1 opens with B")


def test_a_half_action_at_cv_16_has_target_8():
    assert duel().act("A", "half attack").act("B", "none").round(9).hp == (15, 15)
    assert duel().act("A", "half attack").act("B", "none").round(8, 1).hp == (15, 14)


def test_a_parry_stops_a_hit():
    table = duel().act("A", "full attack").act("B", "half parry").round(1, 8)
    assert table.hp == (15, 15)
    assert "riposte" not in table.why


@pytest.mark.parametrize(("dice", "hp"), [((4, 1), 14), ((5,), 15)])
def test_a_parry_against_a_miss_earns_a_free_riposte_at_the_number_rolled(dice, hp):
    table = duel().act("A", "full attack").act("B", "half parry").round(17, 4, *dice)
    assert f"riposte rolls {dice[0]} against 4" in table.why
    assert (table["A"].hp, table["B"].halves) == (hp, 1)


def test_a_dodge_has_its_own_value_and_earns_no_riposte():
    table = duel().act("A", "full attack").act("B", "half dodge").round(17, 4)
    assert "half dodge rolls 4 against 5" in table.why
    assert "riposte" not in table.why


def test_an_attack_at_25_leaves_a_parry_of_16_at_11():
    table = duel("veteran").act("A", "full attack")
    assert "full parry (11), half parry (3), full dodge (10)" in table.prompt
    assert "against 11 (CV 16, -5" in table.act("B", "full parry").round(20, 11, *A_FIRST).why
    assert "full parry (16)" in duel("veteran").act("A", "half attack").prompt


def test_wound_thresholds(tables):
    assert (tables.thresholds(15), tables.thresholds(20)) == ((3, 6, 8), (4, 7, 11))
    levels = [tables.level(15, damage) for damage in range(2, 9)]
    assert levels == [None, "light", "light", "light", "heavy", "heavy", "grievous"]


@pytest.mark.parametrize(
    ("cv", "row"),
    [
        (3, "1 2 3 4 5 6 7 8 9 10"),
        (16, "3 3 4 5 6 7 7 8 9 10"),
        (28, "6 6 7 7 8 8 9 9 10 10"),
        (40, "6 6 7 7 8 8 9 9 10 10"),
    ],
)
def test_damage_rows(tables, cv, row):
    assert " ".join(str(looked_up(tables.row(cv), roll)) for roll in range(1, 11)) == row


def test_the_modifier_keeps_the_roll_within_the_row():
    assert (column(9, 4), column(1, -1), column(5, 1)) == (10, 1, 6)


@pytest.mark.parametrize(("roll", "penalty", "check"), [(1, 1, 19), (5, 2, 14), (8, 4, 9)])
def test_a_wound_lowers_cv_and_calls_for_a_stamina_check(roll, penalty, check):
    def struck(stamina):
        return duel(b=BARE).act("A", "full attack").act("B", "none").round(1, roll, stamina)

    assert struck(check).prompt.startswith(
        f"B: full attack ({16 - penalty}), half attack ({(16 - penalty) // 2})"
    )
    assert struck(check + 1).ending == ("win", "A")


def test_penalties_add_up_and_zero_hit_points_is_out():
    table = duel(b=BARE).act("A", "half attack").act("B", "none").round(1, 5, 1).act("B", "pass")
    table.act("A", "attack").act("B", "none").round(1, 1, 1, *A_FIRST)
    assert (table["B"].cv, table["B"].hp) == (13, 6)
    assert table.act("A", "full attack").act("B", "none").round(1, 5).ending == ("win", "A")


def test_deferring_and_the_left_over_half():
    table = duel().act("A", "defer").act("B", "half attack").act("A", "half parry").round(20, 20)
    assert table.prompt == "A: half attack (8) or pass?"
    table.act("A", "attack").act("B", "none").round(20)
    assert table.prompt == "B has a half left over: half attack (8) or pass?"
    assert table.act("B", "attack").prompt == ""  # A has nothing to answer with
    assert table.round(20, *A_FIRST).turn.mark == "R1"


def test_one_defers_only_once():
    table = duel().act("A", "defer").act("B", "defer")
    with pytest.raises(Refusal, match="cannot_defer"):
        table.read("A", "defer")


def test_a_spent_action_is_refused():
    table = duel().act("A", "full attack").act("B", "half parry").round(20, 20)
    with pytest.raises(Refusal) as caught:
        table.read("B", "full attack")
    assert refusal(caught) == "You have spent half of your action this round. B: half attack (8) or pass?"


def test_one_against_three_runs_out_of_parries():
    table = duel().admit("C", "A").admit("D", "A").act("A", "full attack").act("B", "half parry").round(1, 1)
    with pytest.raises(Refusal, match="needs_target"):
        table.read("B", "half attack")
    assert table.read("B", "attack c").label == "half attack at C"
    table.act("B", "pass").act("C", "full attack").act("B", "parry").round(1, 1)
    assert "who has no action left" in table.act("D", "full attack").call


def test_an_attack_on_one_who_leaves_costs_nothing():
    table = duel().admit("C", "B").act("A", "full attack at B").remove("B")
    assert table.prompt.startswith("A: full attack (16)")


def test_passing_for_ever_is_a_draw():
    table = duel(rounds="2").act("A", "pass").act("B", "pass", *A_FIRST)
    assert "Round 1 initiative" in table.why
    assert table.act("A", "pass").act("B", "pass").ending == ("draw", "")


@pytest.mark.parametrize(
    "text",
    ["Half-Parry!", "parry (half)", "1/2 parry", "I half parry the blow", "::parries with a half action::"],
)
def test_ways_to_respond(text):
    assert duel().act("A", "full attack").read("B", text).label == "half parry"


@pytest.mark.parametrize(
    "text", ["parry", "half", "half parry and half attack", "full attack", "half parrry"]
)
def test_a_doubtful_response_is_asked_about(text):
    with pytest.raises(Refusal) as caught:
        duel().act("A", "full attack").read("B", text)
    assert not isinstance(caught.value, Chatter)


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "wait",
        "ready",
        "nice half parry",
        "half parry?",
        "none of your business",
        "don't dodge",
        "your half parry",
        "do I half parry",
        "the full dodge",
        "ok",
    ],
)
def test_talk_is_no_response(text):
    with pytest.raises(Chatter):
        duel().act("A", "full attack").read("B", text)
