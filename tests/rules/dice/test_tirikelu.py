"""Plans, and a round that is declared whole and then rolled."""

import pytest

from gorbot.base.notes import Chatter, Refusal
from tests.rules.dice.table import Table, refusal

A_FIRST = (20, 1)


def duel(a="", b=""):
    return Table("tirikelu", a, b, A_FIRST)


def declared(table):
    return [(a.attacker, a.cost, a.response, a.response_cost) for a in table.state.attacks]


def test_two_plans_declare_what_four_steps_do():
    planned = duel().act("A", "half attack, half parry").act("B", "half dodge, half attack")
    stepped = duel().act("A", "half attack").act("B", "half dodge").act("B", "attack").act("A", "parry")
    ahead = duel().act("B", "half dodge, half attack").act("A", "half attack, half parry")
    assert (
        declared(planned)
        == declared(stepped)
        == declared(ahead)
        == [("A", 1, "dodge", 1), ("B", 1, "parry", 1)]
    )
    assert planned.prompt == stepped.prompt == ahead.prompt == ""


def test_only_what_a_plan_leaves_open_is_asked():
    assert duel().act("B", "half attack").act("A", "half attack").prompt.startswith("B: full parry (16)")
    assert declared(duel().act("B", "full attack").act("A", "full attack")) == [
        ("A", 2, "none", 0),
        ("B", 2, "none", 0),
    ]
    assert declared(duel().act("A", "full parry").act("B", "full attack")) == [("B", 2, "parry", 2)]
    unneeded = duel().act("A", "half attack, half parry").act("B", "full parry")
    assert unneeded.prompt == "A has a half left over: half attack (8) or pass?"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("I'm making a half-attack at you.", "half attack"),
        ("half attack (8)", "half attack"),
        ("Half attack and half parry!", "half attack, half parry"),
        ("half attack half dodge", "half attack, half dodge"),
        ("1/2 attack + 1/2 parry", "half attack, half parry"),
        ("attack/parry", "half attack, half parry"),
        ("two half attacks", "half attack, half attack"),
        ("I'll use my full action to attack", "full attack"),
        ("B, half attack", "half attack"),
        ("defer, then full attack", "defer, full attack"),
        ("half parry", "pass, half parry"),
    ],
)
def test_ways_to_declare(text, label):
    assert duel().read("A", text).label == label


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("full attack, half parry", "more than one full action"),
        ("attack", '"full attack"'),
        ("half", "one order"),
    ],
)
def test_a_doubtful_or_overspent_plan_is_asked_about(text, answer):
    with pytest.raises(Refusal) as caught:
        duel().read("A", text)
    assert answer in refusal(caught)


@pytest.mark.parametrize("text", ["pass", "attacks", "nice half parry", "ready", "half attack?"])
def test_out_of_turn_only_a_plain_plan_is_taken(text):
    with pytest.raises(Chatter):
        duel().read("B", text)


def test_the_published_cases():
    missed = duel().act("A", "full attack").act("B", "half parry, pass, pass").round(17, 4, 4, 1, *A_FIRST)
    assert ("riposte rolls 4 against 4" in missed.why, missed.hp) == (True, (14, 15))
    assert "full parry (11)" in duel("veteran").act("A", "full attack").prompt


def test_a_full_attack_is_easier_to_dodge():
    assert "full dodge (10), half dodge (5)" in duel().act("A", "half attack").prompt
    table = duel().act("A", "full attack")
    assert "full dodge (17), half dodge (12)" in table.prompt
    table.act("B", "half dodge, pass, pass").round(1, 12, *A_FIRST)
    assert ("against 12 (dodge 10, halved, +7 against a full attack)" in table.why, table.hp) == (
        True,
        (15, 15),
    )


def test_a_wound_weakens_and_a_fall_cancels_an_attack_declared_before_it():
    wounded = duel().act("A", "full attack").act("B", "full attack").round(1, 4, 1, 16, *A_FIRST)
    assert "rolls 16 against 15" in wounded.why
    felled = duel(b="soldier hp=1").act("A", "full attack").act("B", "full attack").round(1, 10)
    assert ("B's attack on A is never made" in felled.why, felled.ending) == (True, ("win", "A"))


def test_in_a_brawl_a_plan_names_each_target_and_one_that_loses_its_target_is_asked_again():
    table = duel().admit("C", "C")
    assert table.read("A", "half attack at B, half attack at C").label == "half attack at B, half attack at C"
    table.act("B", "full attack at C").act("A", "half attack at C").remove("C")
    assert (table["A"].halves, table.act("A", "pass").prompt[:14]) == (2, "B: full attack")
