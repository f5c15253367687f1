"""Keeping a blind move back is never better than revealing it, whatever the dice would have been."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.cli.odds import SeededDice
from gorbot.rules.model import Moment, Setup
from tests.rules.dice.table import packs
from tests.rules.dice.test_properties import entrant


def worth(rules, state, sides, side):
    ending = rules.ending(state, sides)
    if ending:
        return 1 if ending.how == "draw" else 2 * (ending.side == side)
    return int(any(fighter.side == side for fighter in state.standing()))


@pytest.mark.parametrize("pack", ["anorak-a", "anorak-c", "anorak-d", "heroic"])
@settings(max_examples=50)
@given(
    seed=st.integers(0, 10**9), others=st.lists(st.sampled_from("ABC"), max_size=3), before=st.integers(0, 3)
)
def test_withholding_gains_nothing_for_a_fighter_or_their_side(pack, seed, others, before):
    rules, chance, dice = packs()[pack].rules, random.Random(seed), SeededDice(seed)
    sides = {"A": "A", "B": "B"} | {f"N{n}": side for n, side in enumerate(others)}
    entrants = [entrant(rules, chance, name, side) for name, side in sides.items()]
    terms = {"distance": chance.choice([1, 2, 30])}
    state = rules.start(Setup("brawl", "death", None, terms, entrants), Moment(dice, 0)).state
    for _ in range(before + 1):
        if state.fighter("A").fate or rules.ending(state, sides):
            break
        orders = {f.name: rules.choose(state, f.name, (), dice).order for f in state.standing()}
        honest = rules.resolve(state, orders, {}, Moment(dice, 0)).state
        del orders["A"]
        silent = rules.resolve(state, orders, {"A": "withheld"}, Moment(dice, 0)).state

        assert (silent.fighter("A").fate, silent.played) == ("down", honest.played)
        assert silent.fighter("A").hp <= 0
        assert worth(rules, silent, sides, "A") <= worth(rules, honest, sides, "A")
        assert all(fighter.fate for fighter in silent.fighters if fighter.side == "A")
        if len({fighter.side for fighter in state.standing()}) == 2:
            assert all(silent.fighter(f.name) == f for f in state.fighters if f.side != "A")
        state = honest
