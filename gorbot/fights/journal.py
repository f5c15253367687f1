"""Entries, and the chain of hashes that seals them."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from hashlib import sha256

from pydantic import TypeAdapter

from gorbot.fights.events import Accepted, AnyEvent, Joined, Opened
from gorbot.rules.model import Data, canonical

FIRST_LINK = "0" * 64
SEAL_LENGTH = 16
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


@dataclass(frozen=True, slots=True)
class Entry:
    n: int
    at: int  # milliseconds since 1970, UTC
    event: AnyEvent
    body: str  # the canonical form that was hashed: n, at, salt and event
    hash: str

    @property
    def seal(self) -> str:
        return self.hash[:SEAL_LENGTH]


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def link(previous: str, body_digest: str, private: bool) -> str:
    """Two steps, so that the chain can be followed past a withheld entry; marked, so that no other can be withheld."""
    return digest(previous + body_digest + "private" * private)


def write_entry(n: int, at: int, event: AnyEvent, salt: str, previous: str) -> Entry:
    # Only what is empty may be left out, and terms and players have other defaults.
    whole = isinstance(event, Opened | Accepted | Joined)
    data = event.model_dump(mode="json", exclude_defaults=not whole) | {"kind": event.kind}
    body = body_of(n, at, salt, data)
    return Entry(n, at, event, body, link(previous, digest(body), event.private))


def body_of(n: int, at: int, salt: str, event: Data) -> str:
    return canonical({"n": n, "at": timestamp(at), "salt": salt, "event": event})


def read_entry(body: str, entry_hash: str) -> Entry:
    data = json.loads(body)
    return Entry(data["n"], time_of(data["at"]), _events().validate_python(data["event"]), body, entry_hash)


def time_of(stamp: str) -> int:
    return (datetime.fromisoformat(stamp) - _EPOCH) // _MILLISECOND


@lru_cache(maxsize=1)  # the entries of one decision share their time
def timestamp(at: int) -> str:
    return (_EPOCH + at * _MILLISECOND).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@cache
def _events() -> TypeAdapter[AnyEvent]:
    return TypeAdapter(AnyEvent)
