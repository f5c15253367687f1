"""The journals of tournaments, titles and scenes. They are chained and sealed just as a fight's is."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from gorbot.fights.journal import SEAL_LENGTH, body_of, digest, link, time_of
from gorbot.rules.model import Frozen
from gorbot.rules.notes import Refusal


class Event(Frozen):
    private: ClassVar[bool] = False


S = TypeVar("S")
E = TypeVar("E", bound=Event)


@dataclass(frozen=True, slots=True)
class Sealed(Generic[E]):
    n: int
    at: int
    event: E
    body: str
    hash: str

    @property
    def seal(self) -> str:
        return self.hash[:SEAL_LENGTH]


class Listing(NamedTuple):
    """What lists show of one, so that they need no journal."""

    name: str
    open: bool
    winner: str = ""
    character: int | None = None  # the winner's
    starts_at: int | None = None
    ended_at: int | None = None
    publish: str = ""


@dataclass(frozen=True)
class Series(Generic[S, E]):
    """One kind of journal. Play and `gorbot verify` both ask `check`; loading only applies."""

    letter: str
    noun: str
    events: Any  # their union
    first: Callable[[E, int], S]
    check: Callable[[S, E, int], None]  # raises Refusal
    apply: Callable[[S, E, int], S]
    listing: Callable[[S], Listing]
    keeps_secrets: Callable[[S], bool] = lambda state: False  # private entries are withheld while it does

    @cached_property
    def _adapter(self) -> TypeAdapter[E]:
        return TypeAdapter(self.events)

    def read(self, body: str, entry_hash: str) -> Sealed[E]:
        data = json.loads(body)
        event = self._adapter.validate_python(data["event"])
        return Sealed(data["n"], time_of(data["at"]), event, body, entry_hash)

    def after(self, state: S | None, entry: Sealed[E]) -> S:
        return (
            self.first(entry.event, entry.at) if state is None else self.apply(state, entry.event, entry.at)
        )

    def restore(self, entries: Iterable[Sealed[E]]) -> S:
        state = None
        for entry in entries:
            state = self.after(state, entry)
        assert state is not None
        return state


def seal(n: int, at: int, event: E, salt: str, previous: str) -> Sealed[E]:
    body = body_of(n, at, salt, event.model_dump(mode="json"))
    return Sealed(n, at, event, body, link(previous, digest(body), event.private))


@dataclass
class Change(Generic[S, E]):
    """A decision in the making: its events so far, each with the state that it leaves."""

    series: Series[S, E]
    state: S
    now: int
    steps: list[tuple[E, S]] = field(default_factory=list)

    def add(self, event: E) -> None:
        self.series.check(self.state, event, self.now)
        self.state = self.series.apply(self.state, event, self.now)
        self.steps.append((event, self.state))


def require(condition: object) -> None:
    """For what no player can ask for, and so only a forged journal holds."""
    if not condition:
        raise Refusal("journal.out_of_turn")
