"""Slow work on a journal: writing its transcripts and composing its letter. It runs off the event loop."""

from pathlib import Path

from gorbot.chat.voice import Narrator
from gorbot.mail import Attachment, Letter
from gorbot.rules.notes import note
from gorbot.store.database import keep_private, read_database
from gorbot.store.journals import Journals
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.record import Record


def _record(data_dir: Path, number: int) -> Record:
    with read_database(data_dir) as db:
        return Record.of(Journals(db).read(number))


def file_transcripts(data_dir: Path, number: int, voice: Narrator) -> int:
    """Write a finished fight in every format, and return how many entries that covered."""
    record = _record(data_dir, number)
    for form, suffix in FORMATS.items():
        path = data_dir / f"F{number}.{suffix}"
        partial = path.with_suffix(".partial")
        keep_private(partial)
        partial.write_text(render(record, form, voice), encoding="utf-8", newline="\n")
        partial.replace(path)
    return record.fight.length


def compose(data_dir: Path, address: str, number: int | None, code: str | None, voice: Narrator) -> Letter:
    say = voice.catalogue.say
    if number is None:
        return Letter(
            address, say(note("letter.code_subject")), say(note("letter.code_body", code=code or ""))
        )
    record = _record(data_dir, number)
    fight = record.fight
    return Letter(
        address,
        say(note("letter.log_subject", fight=fight.id, names=list(dict.fromkeys(fight.sides.values()))[:4])),
        say(note("letter.log_body", fight=fight.id)) + render(record, "text", voice),
        (
            Attachment(f"{fight.id}.json", "application/json", render(record, "json", voice)),
            Attachment(f"{fight.id}.html", "text/html", render(record, "html", voice)),
        ),
    )
