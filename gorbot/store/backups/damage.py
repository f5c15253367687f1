"""Looking through a whole database for damage. It reads every page, so the bot does it off the event loop."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from sqlalchemy import Connection

from gorbot.store.database import (
    FILE_NAME,
    STORAGE_ERRORS,
    DamagedDatabase,
    driver,
    is_damage,
    read_database,
)
from gorbot.store.journals import DamagedFight, Journals
from gorbot.store.series import DamagedJournal, every_journal, sound_entries

MAX_NAMED = 10
_BAD_PAGES = "some of its pages are unsound"

Progress: TypeAlias = Callable[[Sequence[int]], Iterable[int]]


def require_sound(db: Connection, path: Path, progress: Progress = iter) -> None:
    """Raise DamagedDatabase, naming `path`, if any page or any journal's chain is wrong."""
    raw = driver(db)
    found = [*_findings(_in_fights(db, progress)), *_findings(_in_series(db)), *_findings(_in_pages(raw))]
    found = list(dict.fromkeys(found)) or _findings(_in_sequence(raw))
    if found:
        more = [f"and {len(found) - MAX_NAMED} more"] if len(found) > MAX_NAMED else []
        raise DamagedDatabase(path, "; ".join(found[:MAX_NAMED] + more))


def check_folder(data_dir: Path, progress: Progress = iter) -> None:
    """Raise StoreProblem if the live database is damaged."""
    with read_database(data_dir) as db:
        require_sound(db, data_dir / FILE_NAME, progress)


def _findings(search: Iterator[str]) -> list[str]:
    """Collect what a search finds. If damage stops the search itself, that is one more finding."""
    found: list[str] = []
    try:
        found.extend(search)
    except STORAGE_ERRORS as error:
        if not is_damage(error):
            raise
        found.append(_BAD_PAGES)
    return found


def _in_pages(raw: sqlite3.Connection) -> Iterator[str]:
    if raw.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        yield _BAD_PAGES


def _in_fights(db: Connection, progress: Progress) -> Iterator[str]:
    journals = Journals(db)
    for number in progress([number for (number,) in driver(db).execute("SELECT id FROM fights")]):
        try:
            journals.check(number)
        except DamagedFight as damage:
            yield f"F{number}: {damage.why}"


def _in_series(db: Connection) -> Iterator[str]:
    for letter, number in every_journal(db):
        try:
            sound_entries(db, letter, number)
        except DamagedJournal as damage:
            yield f"{damage.journal}: {damage.why}"


def _in_sequence(raw: sqlite3.Connection) -> Iterator[str]:
    """Report losses that break no chain, as at an open fight's end. Nothing deletes an entry, so a gap is a loss."""
    (lost,) = raw.execute("SELECT (SELECT max(id) FROM entries) - (SELECT count(*) FROM entries)").fetchone()
    if lost:
        yield f"entries are missing from the end of a fight ({lost} in all)"
    for (number,) in raw.execute("SELECT fight FROM entries WHERE n = 1 EXCEPT SELECT id FROM fights"):
        yield f"F{number} is missing from the list of fights"
