"""What waits on the fighters' word: a ruling that needs assent, and requests to join.

They are short-lived and hold up nothing, so they are kept in a table and are not journalled.
"""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from pydantic import ConfigDict, validate_call
from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, func, select

from gorbot.base.text import MINUTE
from gorbot.engine.transaction import Transaction
from gorbot.fights import motions, rulings
from gorbot.fights.events import Player
from gorbot.fights.flow import Command
from gorbot.fights.state import Fight
from gorbot.journal.chain import digest
from gorbot.rules.model import Data, Frozen, canonical
from gorbot.store.journals import Party
from gorbot.store.tables.core import scalar
from gorbot.store.tables.waiting import waiting

ASSENT_WITHIN = 3 * MINUTE
ADMIT_WITHIN = 10 * MINUTE

# Every ruling that can harm someone, by the name under which it is stored.
_RULINGS: dict[str, Callable[..., None]] = {
    "adjourn": rulings.adjourn,
    "adjust": rulings.adjust,
    "admit": rulings.admit,
    "call": rulings.call_now,
    "eject": rulings.eject,
    "extend": rulings.extend,
    "motion": motions.impose,
    "npc": rulings.field_npcs,
    "review": rulings.review,
    "revive": rulings.revive,
    "seat": rulings.seat,
    "verb": rulings.use_verb,
    "void": rulings.void,
}


def _as_it_stands(fight: Fight) -> str:
    parts = [
        fight.stored,
        list(fight.players),
        fight.phase.value,
        fight.halt,
        fight.disputes,
        fight.overturned,
    ]
    return digest(canonical([*parts, sorted(fight.rulers)]))


class Asked(Frozen):
    kind: ClassVar[str]
    until: int
    agreed: tuple[str, ...] = ()


class Proposal(Asked):
    kind = "ruling"
    fight: str  # a digest of how it stood
    ruling: str
    details: Data
    seats: dict[str, Party | None]
    needed: tuple[str, ...]

    @classmethod
    def of(
        cls,
        fight: Fight,
        ruling: "partial[None]",
        seats: dict[str, Party | None],
        needed: list[str],
        now: int,
    ) -> "Proposal":
        return cls(
            until=now + ASSENT_WITHIN,
            fight=_as_it_stands(fight),
            ruling={made_by: name for name, made_by in _RULINGS.items()}[ruling.func],
            details=to_jsonable_python(ruling.keywords),
            seats=seats,
            needed=tuple(needed),
        )

    def fits(self, fight: Fight) -> bool:
        """Say whether the fight still stands as it did, since assent is to a ruling on the fight as it was then."""
        return self.fight == _as_it_stands(fight)

    def command(self) -> Command:
        typed = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(_RULINGS[self.ruling])
        return partial(typed, **self.details)


class Applicant(Asked):
    kind = "joining"
    person: int
    nick: str
    player: Player | None  # None once they have thought better of it


T = TypeVar("T", Proposal, Applicant)


class Waiting(Generic[T]):
    """The proposals or the applicants that wait for an answer, by fight and then by whoever asked."""

    def __init__(
        self, sort: type[T], db: Connection, transaction: Transaction, clock: Callable[[], int]
    ) -> None:
        self._sort: type[T] = sort
        self._db = db
        self._transaction = transaction
        self._clock = clock
        self._own = waiting.c.kind == sort.kind
        self._look_at: int | None = 0  # when the next one may have lapsed

    def resume(self) -> None:
        """Give each some time from now, since nobody could answer while the bot was away."""
        until = self._clock() + ASSENT_WITHIN
        if self._db.scalar(select(waiting.c.until).where(self._own, waiting.c.until < until)):
            with self._transaction.guard("keeping what waits for an answer"):
                self._transaction.schedule()
                self._db.execute(
                    waiting.update().where(self._own, waiting.c.until < until).values(until=until)
                )

    def tick(self) -> None:
        """Erase those that have lapsed, so that no restart revives them."""
        now = self._clock()
        if self._look_at is None or now < self._look_at:
            return
        with self._transaction.guard("clearing what has lapsed"):
            self._look_again_if_undone()
            self._look_at = scalar(self._db, int, select(func.min(waiting.c.until)).where(self._own))
            if self._look_at is not None and self._look_at <= now:
                self._db.execute(waiting.delete().where(self._own, waiting.c.until <= now))

    def _look_again_if_undone(self) -> None:
        self._transaction.undo(partial(setattr, self, "_look_at", 0))

    def fights(self) -> list[int]:
        query = select(waiting.c.fight).where(self._own, waiting.c.until > self._clock())
        return list(self._db.scalars(query.distinct()))

    def of(self, fight: int) -> dict[int, T]:
        if self._look_at is None:  # nothing waits anywhere, as is usual
            return {}
        query = select(waiting).where(self._own, waiting.c.fight == fight, waiting.c.until > self._clock())
        return {row.person: self._sort(**row.data, until=row.until) for row in self._db.execute(query)}

    def put(self, fight: int, person: int, one: T | None) -> None:
        self._look_again_if_undone()
        self._look_at = 0
        key = {"kind": self._sort.kind, "fight": fight, "person": person}
        self._db.execute(waiting.delete().filter_by(**key))
        if one:
            data = one.model_dump(mode="json", exclude={"until"})
            self._db.execute(waiting.insert(), {**key, "until": one.until, "data": data})

    def agree(self, fight: int, person: int, name: str) -> T:
        one: T = self.of(fight)[person]
        one = one.model_copy(update={"agreed": tuple(dict.fromkeys((*one.agreed, name)))})
        self.put(fight, person, one)
        return one
