"""A journal as text, JSON or HTML, and the checking of one."""

from gorbot.chat.voice import Narrator
from gorbot.transcripts.document import as_json
from gorbot.transcripts.page import as_html
from gorbot.transcripts.plain import as_text
from gorbot.transcripts.record import Record

FORMATS = {"text": "txt", "json": "json", "html": "html"}  # each with its file suffix


def render(record: Record, form: str, voice: Narrator) -> str:
    return as_json(record) if form == "json" else {"text": as_text, "html": as_html}[form](record, voice)
