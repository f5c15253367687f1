"""The JSON transcript. docs/transcripts.md is its specification."""

import json
from typing import Any

from gorbot.fights.events import FORMAT
from gorbot.fights.journal import digest
from gorbot.transcripts.record import Record

KIND = "gorbot transcript"


def as_json(record: Record) -> str:
    """One entry to a line, so that it can be read and compared with ordinary tools."""
    lines = []
    for entry, _ in record.steps:
        shown: dict[str, Any] = (
            json.loads(entry.body)
            if record.shows(entry.event)
            else {"n": entry.n, "withheld": digest(entry.body)}
        )
        lines.append(json.dumps({"n": entry.n, **shown, "hash": entry.hash}, ensure_ascii=False))
    head = json.dumps({"kind": KIND, "format": FORMAT, "head": record.fight.head})
    return head[:-1] + ', "entries": [\n' + ",\n".join(lines) + "\n]}\n"
