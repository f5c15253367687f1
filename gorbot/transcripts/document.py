"""The JSON transcript. docs/transcripts.md is its specification."""

import json
from collections.abc import Iterator
from typing import Any

from gorbot.journal.chain import digest
from gorbot.transcripts import old_formats
from gorbot.transcripts.record import Record

KIND = "gorbot transcript"
SPECTATOR = "spectator"  # the value of `copy`


def as_json(record: Record) -> str:
    return "".join(json_pieces(record))


def json_pieces(record: Record) -> Iterator[str]:
    """Write the JSON with one entry to a line, so that it can be read and compared with ordinary tools."""
    if not record.has_chain:
        yield old_formats.in_place_of_json(record.fight)
        return
    form: dict[str, Any] = {"format": record.fight.format}
    if record.spectator:  # format 1 had no such copy
        form = {"format": max(record.fight.format, 2), "copy": SPECTATOR}
    separators = old_formats.SPACED if form["format"] == 1 else (",", ":")
    yield json.dumps({"kind": KIND, **form, "head": record.fight.head})[:-1] + ', "entries": ['
    for entry in record.entries():
        shown: dict[str, Any] = (
            json.loads(entry.body) if record.shows(entry.event) else {"withheld": digest(entry.body)}
        )
        line = json.dumps(
            {"n": entry.n, **shown, "hash": entry.hash}, ensure_ascii=False, separators=separators
        )
        yield ("\n" if entry.n == 1 else ",\n") + line
    yield "\n]}\n"
