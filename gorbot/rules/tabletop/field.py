"""The fighters on the field, and the working copy of them that one step of a fight changes."""

from collections.abc import Iterable
from typing import Any, Generic, Self, TypeVar

from gorbot.base.notes import Note, Value
from gorbot.rules.model import Changing, Dice, Fate


class Combatant(Changing):
    name: str
    side: str
    hp: int
    fate: Fate | None = None
    left_in: int = 0  # the round in which they went out


FighterT = TypeVar("FighterT", bound=Combatant)


class Field(Changing, Generic[FighterT]):
    fighters: tuple[FighterT, ...]
    last_round: int  # after it, the fight is drawn
    played: int = 0

    def fighter(self, name: str) -> FighterT:
        for fighter in self.fighters:
            if fighter.name == name:
                return fighter
        raise KeyError(name)

    def standing(self) -> list[FighterT]:
        return [fighter for fighter in self.fighters if not fighter.fate]

    def enemies(self, of: FighterT) -> list[FighterT]:
        return [fighter for fighter in self.fighters if not fighter.fate and fighter.side != of.side]

    def having(self, changed: FighterT) -> Self:
        return self.but(fighters=tuple([changed if f.name == changed.name else f for f in self.fighters]))


def contested(fighters: Iterable[Combatant]) -> bool:
    return len({fighter.side for fighter in fighters if not fighter.fate}) > 1


class Exchange(Generic[FighterT]):
    """A working copy of the fighters for one step, which also gathers the step's narration and facts."""

    def __init__(self, state: Field[FighterT], dice: Dice) -> None:
        self.dice = dice
        self.round = state.played + 1
        self.fighters = {fighter.name: fighter for fighter in state.fighters}
        self.beats: list[Note] = []
        self.why: list[Note] = []

    def change(self, name: str, **changes: Any) -> FighterT:
        changed = self.fighters[name] = self.fighters[name].but(**changes)
        return changed

    def put_out(self, name: str, fate: Fate = "down") -> None:
        self.change(name, fate=fate, left_in=self.round)

    def standing(self) -> list[FighterT]:
        return [fighter for fighter in self.fighters.values() if not fighter.fate]

    def tell(self, key: str, /, *about: str, **values: Value) -> None:
        self.beats.append(Note(key, values, about))

    def explain(self, key: str, /, *about: str, **values: Value) -> None:
        self.why.append(Note(key, values, about))
