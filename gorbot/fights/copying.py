"""Changed copies of a fight, for `apply`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight

__all__ = ["new_wait", "with_fields", "without"]

T = TypeVar("T")

if TYPE_CHECKING:
    with_fields = Fight._replace  # so that mypy checks each field's name and type
else:
    _PLACES = {name: place for place, name in enumerate(Fight._fields)}

    def with_fields(fight, /, **fields):
        """Copy a fight with these fields changed. `_replace` takes twice as long, since it looks for every field."""
        values = list(fight)
        for name, value in fields.items():
            values[_PLACES[name]] = value
        return tuple.__new__(Fight, values)


def without(mapping: Mapping[str, T], name: str) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key != name}


def new_wait(fight: Fight, entry: Entry) -> Fight:
    return with_fields(fight, waiting_since=fight.time(entry.at), warned=False)
