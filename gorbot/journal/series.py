"""The journals of tournaments, titles and scenes. They are chained and sealed just as a fight's is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from gorbot.base.notes import Refusal
from gorbot.journal.chain import Linked, linked, read_linked, write_body
from gorbot.rules.model import Data, Frozen


class Event(Frozen):
    private: ClassVar[bool] = False


S = TypeVar("S")
E = TypeVar("E", bound=Event)


class Listing(NamedTuple):
    """What a list shows of a tournament, a title or a scene, so that it need not read the journal."""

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
    as_written: Callable[[E], str] = lambda event: ""  # a line of chat, for the text of the journal

    @cached_property
    def _adapter(self) -> TypeAdapter[E]:
        return TypeAdapter(self.events)

    def read(self, body: str, entry_hash: str) -> Linked[E]:
        return read_linked(body, entry_hash, self._adapter.validate_python)

    def is_private(self, event: Data) -> bool:
        return self._adapter.validate_python(event).private

    def after(self, state: S | None, entry: Linked[E]) -> S:
        return (
            self.first(entry.event, entry.at) if state is None else self.apply(state, entry.event, entry.at)
        )

    def restore(self, entries: Iterable[Linked[E]]) -> S:
        state = None
        for entry in entries:
            state = self.after(state, entry)
        assert state is not None
        return state


def write_entry(n: int, at: int, event: E, salt: str, previous: str) -> Linked[E]:
    body = write_body(n, at, salt, event.model_dump(mode="json"))
    return linked(n, at, event, body, previous, event.private)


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
    """Refuse unless the condition holds. It is for what no player can ask for, and so needs no words of its own."""
    if not condition:
        raise Refusal("journal.out_of_turn")
