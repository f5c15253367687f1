"""Notes and refusals: what there is to say, as message keys with values. `wording/` finds the words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

# A sequence is worded as a list: "a, b and c".
Value: TypeAlias = "str | int | Note | Sequence[str | Note]"


@dataclass(frozen=True, slots=True)
class Note:
    """A message key with its values. A missing key `a.b.c` falls back to `a.b.any`, and then to `a.any`."""

    key: str
    values: Mapping[str, Value] = field(default_factory=dict)
    about: tuple[str, ...] = ()  # the fighters concerned, so that each caller hears of their own group
    # Narration that fits these fighters better. It is told instead, unless the host has reworded this key.
    fitted: tuple[Note, ...] = ()
    # Sentences that are as true as that telling. Whichever the channel has least lately heard is told.
    others: tuple[Note, ...] = ()
    # If it is a lesson, what is said instead to those who have lately had it, and what it teaches.
    instead: tuple[Note, ...] | None = None
    topic: str = ""

    def retold(self, *fitted: Note) -> Note:
        return Note(self.key, self.values, self.about, fitted, self.others)

    def as_lesson(self, *instead: Note, topic: str = "") -> Note:
        """Mark this as needless to those who heard its topic, or else its very words, in a recent fight."""
        return replace(self, instead=instead, topic=topic)

    def or_as(self, *keys: str, **values: Value) -> Note:
        """Add other tellings, which have these keys, and this note's values with any changes."""
        others = (Note(key, {**self.values, **values}, self.about) for key in keys)
        return Note(self.key, self.values, self.about, self.fitted, (*self.others, *others))


def note(key: str, /, *about: str, **values: Value) -> Note:
    return Note(key, values, about)


class Refusal(Exception):
    """Input that changes nothing. Its note says what to do instead."""

    def __init__(self, key: str, /, **values: Value) -> None:
        super().__init__(key)
        self.note = Note(key, values)


class Chatter(Refusal):
    """Text in which no order is found. In a channel it is never answered, and in private it may be talk."""


class Headless(Refusal):
    """The rest of a post whose start is missing. No later line can mend it."""


class NeedsTarget(Refusal):
    """A move that would be taken if it said whom it is aimed at."""
