"""Exact chances for a matrix duel in which both fighters pick their moves at random."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from gorbot.base.notes import Refusal
from gorbot.rules.matrix.state import Melee
from gorbot.rules.matrix.tables import MoveTable

MAX_POINTS = 60


class Chances(NamedTuple):
    first: Fraction
    second: Fraction
    draw: Fraction


def exact_odds(table: MoveTable, state: Melee) -> Chances | None:
    """Work out the chances of each win and of a draw, or give None if the table allows no exact answer.

    It walks the duel forward one decided round at a time, since blocked rounds change nothing.
    """
    pair = state.standing()
    swapped = pair[1].name == state.shooter()  # the walk takes a shooter to be the first
    pair = pair[::-1] if swapped else pair
    first, second = map(state.bearable, pair)
    if max(first, second) > MAX_POINTS:
        raise Refusal("odds.too_big", limit=MAX_POINTS)
    cells = Counter(outcome for row in table.outcomes.values() for outcome in row.values())
    del cells["blocked"]
    if table.no_repeat or not cells:
        return None
    ends = [Fraction(0)] * 3
    attacks = pair[0].side == state.attacking
    positions = {(first, second, attacks, pair[0].name == state.shooter()): Fraction(1)}
    while positions:
        following: dict[tuple[int, int, bool, bool], Fraction] = {}
        for (one, other, attacks, shooting), chance in positions.items():
            for outcome, count in cells.items():
                attacker_hit, defender_hit = outcome != "defender hit", outcome != "attacker hit"
                one_hit, other_hit = (attacker_hit, defender_hit) if attacks else (defender_hit, attacker_hit)
                passes = attacker_hit and not shooting and not state.entrenched
                after = (
                    one - (one_hit and not shooting),
                    other - other_hit,
                    attacks != passes,
                    shooting and not one_hit,
                )
                share = chance * Fraction(count, cells.total())
                if after[0] and after[1]:
                    following[after] = following.get(after, Fraction(0)) + share
                else:
                    ends[0 if after[0] else 1 if after[1] else 2] += share
        positions = following
    return Chances(ends[1], ends[0], ends[2]) if swapped else Chances(*ends)
