"""What a tournament, a title or a scene has to say, and to whom."""

from collections.abc import Sequence
from typing import NamedTuple

from gorbot.base.notes import Note, note
from gorbot.fights.arranged import Conditions
from gorbot.wording.telling import listed_terms

MOST_NAMED = 8


class News(NamedTuple):
    said: Note | None
    to: int | None = None  # a character; else the channel
    sealed: tuple[str, Note] | None = None  # the mark and the words of a tagged line that follows
    summons: bool = False  # it tells a character what is due just now, and so must not wait for them


def conditions_of(conditions: Conditions) -> list[str]:
    named = conditions.kit.keys() & {"as", "sheet"}
    kit = [f"{term}={value}" for term, value in conditions.kit.items()]
    if conditions.any_kit and not named:
        kit.append("as=any")
    return [*listed_terms(conditions.pack, conditions.terms), *kit]


def some(items: Sequence[Note | str]) -> list[Note | str]:
    more = len(items) - MOST_NAMED
    return [*items[:MOST_NAMED], note("bracket.more", count=more)] if more > 0 else list(items)
