"""Writing a fight's events as entries of the sealed chain, and reading them back."""

from collections.abc import Collection
from functools import cache
from typing import TypeAlias

from pydantic import TypeAdapter

from gorbot.fights.events import Accepted, AnyEvent, Joined, Opened
from gorbot.fights.words import word_paths
from gorbot.journal.chain import Linked, linked, read_linked, write_body
from gorbot.rules.model import Data

Entry: TypeAlias = Linked[AnyEvent]


def write_entry(
    n: int, at: int, event: AnyEvent, salt: str, previous: str, word_keys: Collection[str] = ()
) -> Entry:
    # Only what is empty may be left out, and terms and players have other defaults.
    whole = isinstance(event, Opened | Accepted | Joined)
    data = event.model_dump(mode="json", exclude_defaults=not whole) | {"kind": event.kind}
    if isinstance(event, Opened) and not event.channel_name:
        del data["channel_name"]
    body = write_body(n, at, salt, data, word_paths(data, word_keys))
    return linked(n, at, event, body, previous, event.private)


def read_entry(body: str, entry_hash: str) -> Entry:
    return read_linked(body, entry_hash, read_event)


def read_event(data: Data) -> AnyEvent:
    return _events().validate_python(data)


@cache
def _events() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)
