"""Withholding a person's words from a copy of an entry."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, TypeAlias

from gorbot.rules.model import Data

WITHHELD = "[withheld]"  # stands in their place
Path: TypeAlias = Sequence[str | int]  # keys and indexes, from the top of an event


def text_at(event: Any, path: Path) -> str:
    for key in path:
        event = event[key]
    if not isinstance(event, str):
        raise TypeError("only a text can be sealed")
    return event


def withholding(event: Data, paths: Iterable[Path]) -> Data:
    """Copy the event, with `WITHHELD` at each of these paths."""
    event = deepcopy(event)
    for *way, last in paths:
        holder: Any = event
        for key in way:
            holder = holder[key]
        holder[last] = WITHHELD
    return event
