"""A journal as text, JSON or HTML, and the checking of one."""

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
    """The same, a little at a time."""
    if form == "json":
        return json_pieces(record)
    return {"text": text_pieces, "html": html_pieces}[form](record, voice)
