"""The JSON transcript. docs/transcripts.md is its specification."""

import json
from collections.abc import Iterator
from typing import Any

from gorbot.journal.chain import digest
from gorbot.transcripts.record import Record
from gorbot.transcripts.result import UNRELEASED, result_alone

KIND = "gorbot transcript"
SPECTATOR = "spectator"  # the value of `copy`


def as_json(record: Record) -> str:
    return "".join(json_pieces(record))


def json_pieces(record: Record) -> Iterator[str]:
    """Write the JSON with one entry to a line, so that it can be read and compared with ordinary tools."""
    if not record.has_chain:
        yield json.dumps(result_alone(record.fight, UNRELEASED), ensure_ascii=False, indent=1) + "\n"
        return
    form = (
        {"format": max(record.fight.format, 2), "copy": SPECTATOR}
        if record.spectator
        else {"format": record.fight.format}
    )
    # A fight in format 1 gives the very file that it always gave.
    separators = (", ", ": ") if form["format"] == 1 else (",", ":")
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
