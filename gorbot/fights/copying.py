"""Changed copies of a fight, for `apply`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight

__all__ = ["new_wait", "with_fields", "without"]

T = TypeVar("T")

if TYPE_CHECKING:
    from dataclasses import replace as with_fields  # so that mypy checks each field's name and type
else:

    def with_fields(fight, /, **fields):
        """Copy a fight with these fields changed. `replace` is too slow, since it runs __init__ on every field."""
        after = object.__new__(Fight)
        after.__dict__.update(fight.__dict__, **fields)
        return after


def without(mapping: Mapping[str, T], name: str) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key != name}


def new_wait(fight: Fight, entry: Entry) -> Fight:
    return with_fields(fight, waiting_since=fight.time(entry.at), warned=False)
