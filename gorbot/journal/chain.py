"""The chain of hashes that seals every journal: a fight's, a tournament's, a title's or a scene's."""

import json
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Generic, NamedTuple, TypeVar

from gorbot.journal.withholding import Path, text_at, withholding
from gorbot.rules.model import Data, canonical

FIRST_LINK = "0" * 64
SEAL_LENGTH = 16
SALT_LENGTH = 32
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
E = TypeVar("E")


class Linked(NamedTuple, Generic[E]):
    """An event in its place in a chain."""

    n: int
    at: int  # milliseconds since 1970, UTC
    event: E
    body: str  # canonical JSON of n, at, salt and event, and of words if it has any
    hash: str

    @property
    def seal(self) -> str:
        return self.hash[:SEAL_LENGTH]


def write_body(n: int, at: int, salt: str, event: Data, words: Sequence[Path] = ()) -> str:
    """Give an entry's body. Each text at one of the paths in `words` is sealed by itself."""
    body = {"n": n, "at": timestamp(at), "salt": salt, "event": event}
    if words:
        # The salt that was drawn is never stored, so none of these gives away another.
        salt, *salts = (digest(f"{salt} {i}")[:SALT_LENGTH] for i in range(len(words) + 1))
        body |= {"salt": salt, "words": list(zip(words, salts, strict=True))}
    return canonical(body)


def linked(n: int, at: int, event: E, body: str, previous: str, private: bool) -> Linked[E]:
    return Linked(n, at, event, body, link(previous, body_digest(body), private))


def read_linked(body: str, entry_hash: str, read_event: Callable[[Data], E]) -> Linked[E]:
    data = json.loads(body)
    return Linked(data["n"], time_of(data["at"]), read_event(data["event"]), body, entry_hash)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def link(previous: str, hashed: str, private: bool) -> str:
    """Give an entry's hash, from the hash before it and that of its own body.

    The body is hashed apart, so that the chain can be followed past a withheld entry. A private entry is marked,
    so that no other can be withheld.
    """
    return digest(previous + hashed + ("private" if private else ""))


def withheld_body(body: str, paths: Collection[Path] | None = None) -> str:
    """Give a body with the words at these paths withheld, or else with all of them withheld.

    Each is replaced by its salted hash, which takes the place of its salt in `words`.
    """
    data = json.loads(body)
    hidden = [
        pair for pair in data["words"] if len(pair[1]) == SALT_LENGTH and (paths is None or pair[0] in paths)
    ]
    for pair in hidden:
        pair[1] = digest(pair[1] + text_at(data["event"], pair[0]))
    return canonical(data | {"event": withholding(data["event"], (path for path, _ in hidden))})


def body_digest(body: str) -> str:
    """Hash a body with all its words withheld, so that the chain is the same whichever of them a copy shows."""
    return digest(withheld_body(body) if body.endswith("]]}") else body)  # `words` is its last key


def follows(previous: str, body: str, stored: str) -> bool:
    """Say whether a stored entry has its hash. Trying it both as private and not costs less than parsing it."""
    try:
        hashed = body_digest(body)
    except (ValueError, LookupError, TypeError):
        return False
    return any(link(previous, hashed, private) == stored for private in (False, True))


def time_of(stamp: str) -> int:
    return (datetime.fromisoformat(stamp) - _EPOCH) // _MILLISECOND


@lru_cache(maxsize=1)  # the entries of one decision share their time
def timestamp(at: int) -> str:
    return (_EPOCH + at * _MILLISECOND).isoformat(timespec="milliseconds").replace("+00:00", "Z")
