"""Following the chain of a journal of any kind, as a JSON file has it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TextIO, TypeAlias

from gorbot.journal.chain import SEAL_LENGTH, E, Linked, body_digest, link
from gorbot.rules.model import Data, canonical
from gorbot.verify.faults import Unreadable, Unsound

Opener: TypeAlias = Callable[[], TextIO]  # opens the file at its start, as often as asked
Progress: TypeAlias = Callable[[Sequence[Any]], Iterable[Any]]


def read_seal(typed: str) -> str:
    """The seal by itself, or the whole score line that ends in it."""
    match = re.search(r"\b([0-9a-f]{16}|[0-9a-f]{64})\W*$", typed.lower())
    if not match:
        raise Unreadable(f"a seal is {SEAL_LENGTH} digits and letters a to f, as at the end of a score line")
    return match[1]


def check_link(
    n: int,
    item: Any,
    previous: str,
    read: Callable[[str, str], Linked[E]],
    is_private: Callable[[Data], bool],
) -> Linked[E] | None:
    """Give the entry, or None if it is withheld. `is_private` is asked of its event as the file has it."""
    if not isinstance(item, dict) or set(item) not in (
        {"n", "at", "salt", "event", "hash"},
        {"n", "at", "salt", "event", "words", "hash"},
        {"n", "withheld", "hash"},
    ):
        raise Unsound(f"entry {n} is malformed")
    if item["n"] != n or type(item["n"]) is not int:
        raise Unsound(f"entry {n} is missing or out of place")
    try:
        body = canonical({key: value for key, value in item.items() if key != "hash"})
        private = "withheld" in item or is_private(item["event"])
        if (
            link(previous, item["withheld"] if "withheld" in item else body_digest(body), private)
            != item["hash"]
        ):
            raise Unsound(f"entry {n} does not match its hash: it has been changed")
        return None if "withheld" in item else read(body, item["hash"])
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
        raise Unsound(f"entry {n} is malformed, or is from a newer gorbot") from None
