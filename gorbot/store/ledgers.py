"""Ledgers: the tables that follow from finished fights, and so can be worked out again from the journals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from sqlalchemy import Connection

from gorbot.fights.apply import restore
from gorbot.fights.state import Fight
from gorbot.store.journals import Journals
from gorbot.store.people.characters import Characters
from gorbot.store.tables.core import characters


class Ledger(Protocol):
    def enter(self, network: str, fight: Fight) -> object:
        """Bring the ledger into line with a finished fight."""

    def follow_aliases(self, alias: int, same_as: int) -> None:
        """Bring the ledger into line with a merge that has just made two characters one, or two again."""

    def clear(self) -> None: ...


Ledgers: TypeAlias = Sequence[Callable[[Connection], Ledger]]


@dataclass(frozen=True)
class Deaths:
    db: Connection

    def enter(self, network: str, fight: Fight) -> None:
        if fight.terms.stakes == "death":
            self.db.execute(characters.update().filter_by(died_in=fight.number).values(died_in=None))
            dead = [Characters(self.db).resolve(fight.players[name].character or 0) for name in fight.dead()]
            self.db.execute(characters.update().where(characters.c.id.in_(dead)).values(died_in=fight.number))

    def follow_aliases(self, alias: int, same_as: int) -> None:
        """Do nothing, since a merge never makes an alias of the dead."""

    def clear(self) -> None:
        self.db.execute(characters.update().values(died_in=None))


def rebuild(
    db: Connection, ledgers: Ledgers, progress: Callable[[Sequence[int]], Iterable[int]] = iter
) -> int:
    """Work every ledger out again, and say from how many fights."""
    journals, kept = Journals(db), [kind(db) for kind in ledgers]
    for ledger in kept:
        ledger.clear()
    numbers = journals.finished()
    for number in progress(numbers):
        fight = restore(journals.read(number))
        for ledger in kept:
            ledger.enter(journals.network_of(number) or "", fight)
    return len(numbers)
