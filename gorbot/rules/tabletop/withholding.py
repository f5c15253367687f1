"""What a blind move that is never revealed costs in a game of dice.

Whoever reveals last, and knows the seed, can see the round's rolls and have them rolled afresh by keeping silent.
One round can fell anyone, so only losing the fight is sure to be no better, for the fighter and for their side.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from gorbot.base.notes import note
from gorbot.rules.model import Lapse, Order, Turn
from gorbot.rules.tabletop.field import Field, contested

FieldT = TypeVar("FieldT", bound=Field[Any])


def without_withholders(
    state: FieldT,
    orders: Mapping[str, Order],
    lapses: Mapping[str, Lapse],
    play: Callable[[FieldT, Mapping[str, Order]], Turn[FieldT]],
) -> Turn[FieldT]:
    """Put out those who withheld a move, and their allies. Then `play` the round, if two sides are left."""
    silent = {f.name: f.side for f in state.standing() if lapses.get(f.name) == "withheld"}
    if not silent:
        return play(state, orders)
    number, told = state.played + 1, []
    for fighter in state.standing():
        name = fighter.name
        if name in silent:
            state = state.having(fighter.but(hp=min(0, fighter.hp), fate="down", left_in=number))
            told.append(note("withheld.falls", name, name=name))
        elif fighter.side in silent.values():
            state = state.having(fighter.but(fate="forfeited", left_in=number))
            told.append(note("withheld.ally", name, name=name))
    if not contested(state.fighters):
        return Turn(state.but(played=number), told, told, f"R{number}")
    turn = play(state, {f.name: orders[f.name] for f in state.standing() if f.name in orders})
    return replace(turn, beats=[*told, *turn.beats], why=[*told, *turn.why], idle=False)
