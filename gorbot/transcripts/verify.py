"""Checking a JSON transcript with nothing but the file: its chain, then a replay of every step."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from gorbot.fights import events as ev
from gorbot.fights.apply import apply
from gorbot.fights.journal import FIRST_LINK, SEAL_LENGTH, Entry, digest, link, read_entry
from gorbot.fights.state import Fight
from gorbot.rules.model import canonical
from gorbot.rules.registry import UnknownRuleset
from gorbot.transcripts.document import KIND
from gorbot.transcripts.replay import contradiction

MAX_FILE = 64_000_000  # bytes; a duel is about 50,000


class Unsound(Exception):
    """Its text says what is wrong, and with which entry."""


@dataclass
class Verdict:
    fight: Fight
    entries: int
    replayed: int = 0
    rolls: int = 0
    withheld: int = 0
    pinned: int | None = None  # the last entry that the given seal covers
    seals: list[tuple[str, str]] = field(default_factory=list)


def read_seal(typed: str) -> str:
    """The seal by itself, or the whole score line that ends in it."""
    match = re.search(r"\b([0-9a-f]{16}|[0-9a-f]{64})\W*$", typed.lower())
    if not match:
        raise Unsound(f"a seal is {SEAL_LENGTH} digits and letters a to f, as at the end of a score line")
    return match[1]


def verify(
    text: str, seal: str | None = None, progress: Callable[[list[Any]], Iterable[Any]] = iter
) -> Verdict:
    document = _parse(text)
    items = document["entries"]
    verdict: Verdict | None = None
    previous, first_withheld = FIRST_LINK, None
    finished = any(
        isinstance(i, dict) and isinstance(i.get("event"), dict) and i["event"].get("kind") == "ended"
        for i in items
    )
    for n, item in enumerate(progress(items), 1):
        entry = _check_link(n, item, previous)
        previous = item["hash"]
        if verdict is None:
            if entry is None or not isinstance(entry.event, ev.Opened) or entry.event.format != ev.FORMAT:
                raise Unsound("entry 1 does not open a fight")
            verdict = Verdict(_applied(None, entry), len(items))
        elif entry is None:
            first_withheld = first_withheld or n
            verdict.withheld += 1
            verdict.fight = replace(verdict.fight, length=n, head=previous)
        else:
            if entry.event.private and not finished:
                raise Unsound(
                    f"entry {n} is private, but the fight has no end: later entries have been removed"
                )
            _replay(verdict, entry, whole=finished)
        if finished and first_withheld:
            raise Unsound(f"entry {first_withheld} is withheld, but a finished fight withholds nothing")
        if seal and previous.startswith(seal):
            verdict.pinned = n
    assert verdict is not None
    published = verdict.fight.published
    if previous != document["head"] or len(items) != (published.n if published else 1):
        raise Unsound(f"entry {len(items)} is the last here, but the transcript did not end there")
    if seal and verdict.pinned is None:
        raise Unsound(
            f"no entry has the seal {seal}: this is not the record that the channel saw, or it stops short of that seal"
        )
    return verdict


def _parse(text: str) -> dict[str, Any]:
    def no_fraction(number: str) -> None:
        raise ValueError("it holds a number that is not whole")

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(table := dict(pairs)) < len(
            pairs
        ):  # a reader might see one value and the hash cover the other
            raise ValueError("a key appears twice")
        return table

    try:
        document = json.loads(
            text, parse_float=no_fraction, parse_constant=no_fraction, object_pairs_hook=unique
        )
    except RecursionError:
        raise Unsound("the file is nested too deeply to be a transcript") from None
    except ValueError as error:
        raise Unsound(
            f"the file is not a JSON transcript ({str(error)[:100]}). Use the .json attachment"
        ) from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise Unsound("the file is JSON, but not a gorbot transcript")
    if document.get("format") != ev.FORMAT or type(document["format"]) is not int:
        raise Unsound(
            f"this gorbot reads transcript format {ev.FORMAT} only. If the file is newer, upgrade gorbot"
        )
    if set(document) != {"kind", "format", "head", "entries"} or not isinstance(document["entries"], list):
        raise Unsound(
            "the file must hold exactly kind, format, head and a list of entries: nothing else is sealed"
        )
    if not document["entries"]:
        raise Unsound("the transcript has no entries")
    return document


def _check_link(n: int, item: Any, previous: str) -> Entry | None:
    """The entry, or None if it is withheld."""
    if not isinstance(item, dict) or set(item) not in (
        {"n", "at", "salt", "event", "hash"},
        {"n", "withheld", "hash"},
    ):
        raise Unsound(f"entry {n} is malformed")
    if item["n"] != n or type(item["n"]) is not int:
        raise Unsound(f"entry {n} is missing or out of place")
    try:
        body = canonical({key: value for key, value in item.items() if key != "hash"})
        private = "withheld" in item or item["event"]["kind"] in ev.PRIVATE_KINDS
        if link(previous, item["withheld"] if "withheld" in item else digest(body), private) != item["hash"]:
            raise Unsound(f"entry {n} does not match its hash: it has been changed")
        return None if "withheld" in item else read_entry(body, item["hash"])
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
        raise Unsound(f"entry {n} is malformed, or is from a newer gorbot") from None


def _applied(fight: Fight | None, entry: Entry) -> Fight:
    try:
        return apply(fight, entry)
    except UnknownRuleset as error:
        raise Unsound(f"entry {entry.n}: {error}. If the file is newer, upgrade gorbot") from None
    except Exception:  # a forger can put anything in an entry
        raise Unsound(f"entry {entry.n} makes no sense at that point in the fight") from None


def _replay(verdict: Verdict, entry: Entry, whole: bool) -> None:
    try:
        problem = contradiction(verdict.fight, entry.event, whole)
    except Exception:  # the rules refuse it, or cannot even read it
        problem = "the rules do not allow it"
    if problem:
        raise Unsound(f"entry {entry.n} ({entry.event.kind}) is wrong: {problem}")
    verdict.fight = fight = _applied(verdict.fight, entry)
    if isinstance(entry.event, ev.Played):
        verdict.replayed += 1
        verdict.rolls += len(entry.event.rolls)
    if fight.published and fight.published.n == entry.n:
        verdict.seals.append((fight.published.mark, entry.seal))
