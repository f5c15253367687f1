"""Writing a fight's journal out as text, JSON or HTML. `record.py` and `gate.py` decide what may be in it."""

from collections.abc import Iterator

from gorbot.transcripts.document import json_pieces
from gorbot.transcripts.page import html_pieces
from gorbot.transcripts.plain import text_pieces
from gorbot.transcripts.record import Record
from gorbot.wording.voice import Narrator

FORMATS = {"text": "txt", "json": "json", "html": "html"}  # each with its file suffix


def render(record: Record, form: str, voice: Narrator) -> str:
    return "".join(pieces(record, form, voice))


def pieces(record: Record, form: str, voice: Narrator) -> Iterator[str]:
    """Give a transcript a little at a time, so that a long one is never all in memory."""
    if form == "json":
        return json_pieces(record)
    return {"text": text_pieces, "html": html_pieces}[form](record, voice)
