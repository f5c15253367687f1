"""The JSON transcript. docs/transcripts.md is its specification."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from gorbot.journal.chain import Linked, digest
from gorbot.rules.model import Data
from gorbot.transcripts import old_formats
from gorbot.transcripts.record import Record

KIND = "gorbot transcript"
SPECTATOR = "spectator"  # the value of `copy`


def as_json(record: Record) -> str:
    return "".join(json_pieces(record))


def json_pieces(record: Record) -> Iterator[str]:
    if not record.has_chain:
        yield old_formats.in_place_of_json(record.fight)
        return
    form: dict[str, Any] = {"format": record.fight.format}
    if record.spectator:  # format 1 had no such copy
        form = {"format": max(record.fight.format, 2), "copy": SPECTATOR}
    items = (item_of(entry, record.shows(entry.event)) for entry in record.entries())
    yield from laid_out({"kind": KIND, **form, "head": record.fight.head}, items)


def item_of(entry: Linked[Any], shown: bool = True) -> Data:
    """Give an entry of any journal as a file holds it."""
    body = json.loads(entry.body) if shown else {"withheld": digest(entry.body)}
    return {"n": entry.n, **body, "hash": entry.hash}


def laid_out(head: Data, items: Iterable[Data]) -> Iterator[str]:
    """Write any journal's JSON with one entry to a line, so that it can be read and compared with ordinary tools."""
    separators = old_formats.SPACED if head["format"] == 1 else (",", ":")
    yield json.dumps(head)[:-1] + ', "entries": ['
    for item in items:
        line = json.dumps(item, ensure_ascii=False, separators=separators)
        yield ("\n" if item["n"] == 1 else ",\n") + line
    yield "\n]}\n"
