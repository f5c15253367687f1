"""What waits on the fighters' word: a ruling that needs assent, and requests to join.

They are short-lived and hold up nothing, so they are not journalled. After a restart, ask again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from gorbot.fights.events import Player
from gorbot.fights.flow import Command
from gorbot.fights.state import Fight
from gorbot.proctor.transaction import Transaction
from gorbot.rules.text import MINUTE
from gorbot.store.journals import Party

ASSENT_WITHIN = 3 * MINUTE
ADMIT_WITHIN = 10 * MINUTE


@dataclass(frozen=True)
class Proposal:
    until: int
    fight: Fight  # as it stood
    ruling: Command
    seats: Mapping[str, Party | None]
    needed: Sequence[str]
    agreed: tuple[str, ...] = ()

    def fits(self, fight: Fight) -> bool:
        """Assent is to a ruling on the fight as it stood."""
        parts = ("stored", "players", "phase", "halt", "disputes", "overturned", "rulers")
        return all(getattr(self.fight, part) == getattr(fight, part) for part in parts)


@dataclass(frozen=True)
class Applicant:
    until: int
    person: int
    nick: str
    player: Player | None  # None once they have thought better of it
    agreed: tuple[str, ...] = ()


T = TypeVar("T", Proposal, Applicant)


class Waiting(Generic[T]):
    """By fight, and then by whoever asked."""

    def __init__(self, transaction: Transaction, clock: Callable[[], int]) -> None:
        self._transaction = transaction
        self._clock = clock
        self._held: dict[int, dict[int, T]] = {}

    def fights(self) -> list[int]:
        return [number for number in self._held if self.of(number)]

    def of(self, fight: int) -> dict[int, T]:
        return dict(filter(lambda held: held[1].until > self._clock(), self._held.get(fight, {}).items()))

    def put(self, fight: int, person: int, one: T | None) -> None:
        self._transaction.undo(partial(setattr, self, "_held", self._held))
        others = {who: other for who, other in self.of(fight).items() if who != person}
        self._held = {number: self.of(number) for number in self.fights()}
        self._held[fight] = others | ({person: one} if one else {})

    def agree(self, fight: int, person: int, name: str) -> T:
        one: T = self._held[fight][person]
        one = replace(one, agreed=tuple(dict.fromkeys((*one.agreed, name))))
        self.put(fight, person, one)
        return one
