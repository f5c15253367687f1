"""Putting a backup in the database's place.

The backup is checked and brought up to date in a folder of its own. Then what it replaces is moved aside, and last
it is moved in. If that is cut short there is no database, so the bot will not start, and a second restore carries on.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from gorbot.base.own_files import numbered, sync_folder
from gorbot.store import numbers
from gorbot.store.backups.damage import Progress, require_sound
from gorbot.store.backups.lineage import lineage_of, stamp
from gorbot.store.backups.removal_record import Recorded, RemovalRecord, latest_lineage, read_record
from gorbot.store.backups.writing import copy_out
from gorbot.store.database import (
    STORAGE_ERRORS,
    DamagedDatabase,
    StoreProblem,
    cause,
    commit,
    driver,
    has_table,
    keep_private,
    open_database,
    read_file,
    require_whole_file,
    sole_writer,
)
from gorbot.store.ledgers import Ledgers
from gorbot.store.migrations.parts_0003.removals import unrecorded
from gorbot.store.places import FILE_NAME, SET_ASIDE, STAGING, Places
from gorbot.store.removals import Removal, Removals, republishing, unpublishing

_JOURNALS = {
    "fights": ("entries", "fight = :number", "id = :number"),
    "series": ("series_entries", *["letter = :letter AND number = :number"] * 2),
}
_IS_ANY_PUBLIC = """
    SELECT EXISTS (SELECT 1 FROM published) OR EXISTS (SELECT 1 FROM released_words WHERE state != 'listed')
    OR EXISTS (SELECT 1 FROM live_writers) OR EXISTS (SELECT 1 FROM series WHERE publish != '' OR letter = 'C' AND ?)"""


class Restored(NamedTuple):
    fights: int
    removals: int | None  # those that were applied again, or None if no record of them was found
    unpublished: bool  # something that was public is no longer, because no record was sure to be up to date
    set_aside: Path | None


def restore(
    backup: Path,
    places: Places,
    ledgers: Ledgers,
    now: datetime,
    copying: Callable[[int, int], None] = lambda done, total: None,
    checking: Progress = iter,
    *,
    republish: bool = False,
    shows_titles: bool = False,
) -> Restored:
    data_dir, staging = places.data_dir, places.data_dir / STAGING
    if not backup.is_file():
        raise StoreProblem(f"There is no file {backup}. Daily backups are in {places.backups}.")
    if backup.resolve() == (data_dir / FILE_NAME).resolve():
        raise StoreProblem(f"{backup} is the live database itself. Daily backups are in {places.backups}.")
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with sole_writer(data_dir, "Stop it, and then restore."):
            try:
                _stage(backup, staging, copying, checking)
                with open_database(staging) as db:
                    (was_public,) = driver(db).execute(_IS_ANY_PUBLIC, (shows_titles,)).fetchone()
                    applied, found = _catch_up(db, backup, places, ledgers, republish)
                    outdated = _unmatched_transcripts(db, data_dir)
                    (fights,) = driver(db).execute("SELECT count(*) FROM fights").fetchone()
                set_aside = _set_aside(data_dir, outdated, now)
                (staging / FILE_NAME).replace(data_dir / FILE_NAME)
                sync_folder(data_dir)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except (OSError, *STORAGE_ERRORS) as error:
        raise StoreProblem(
            f"Cannot restore into {data_dir}: {cause(error)}. Mend that, and try again."
        ) from None
    own = sum(one.kind == "unpublish" for one in applied)
    return Restored(fights, len(applied) - own if found else None, bool(own and was_public), set_aside)


def _stage(backup: Path, staging: Path, copying: Callable[[int, int], None], checking: Progress) -> None:
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o700)
    keep_private(staging / FILE_NAME)
    try:
        require_whole_file(backup)
        with read_file(backup) as db:
            copy_out(db, staging / FILE_NAME, copying)
        with read_file(staging / FILE_NAME) as copy:
            require_sound(copy, backup, checking)
    except DamagedDatabase as damage:
        raise DamagedDatabase(backup, f"{damage.why}; nothing was restored") from None


def _catch_up(
    db: Connection, backup: Path, places: Places, ledgers: Ledgers, republish: bool
) -> tuple[list[Removal], bool]:
    """Apply all that is known to have happened since: from the record, and from any database that can be read.

    Give what was applied, and whether any record was found. Unless one is up to date, everything comes off the site.
    """
    folders = [*places.record_folders, *backup.resolve().parents[:2]]  # it may lie in an old data folder
    known, current = Recorded(), False
    if lineage := lineage_of(db) or latest_lineage(folders):
        stamp(db, lineage)
        known = read_record(folders, lineage)
        current = read_record(places.trusted_folders, lineage) != Recorded()
    live, found = places.data_dir / FILE_NAME, known != Recorded()
    for path in (live, *places.copies()):
        with suppress(StoreProblem, ValueError):
            require_whole_file(path)
            with read_file(path) as other:
                if lineage_of(other) == lineage:
                    current |= path == live
                    known |= Recorded(_removals_in(other) if path == live else [], numbers.used(other))
    if republish:
        known.removals += republishing(known.removals)
    elif not current:
        known.removals.append(unpublishing())
    return RemovalRecord(db, places, ledgers, known).applied, found or current


def _removals_in(db: Connection) -> list[Removal]:
    return Removals(db).since() if has_table(db, "removals") else [Removal(*one) for one in unrecorded(db)]


def _unmatched_transcripts(db: Connection, data_dir: Path) -> list[str]:
    """Name the files that do not end where this database's journals do. The bot will write its own afresh."""
    raw, unmatched = driver(db), []
    for name, letter, number in numbers.transcripts(data_dir):
        listed, key = "fights" if letter == "F" else "series", {"letter": letter, "number": number}
        entries, of_entries, of_listed = _JOURNALS[listed]
        last = raw.execute(
            f"SELECT hash FROM {entries} WHERE {of_entries} ORDER BY n DESC LIMIT 1", key
        ).fetchone()
        if not last or last[0].encode() not in _first_line(data_dir / f"{letter}{number}.json"):
            unmatched.append(name)
            raw.execute(f"UPDATE {listed} SET unfiled = 1 WHERE {of_listed} AND ended_at IS NOT NULL", key)
    commit(db)
    return unmatched


def _first_line(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.readline(1000)
    return b""


def _set_aside(data_dir: Path, transcripts: list[str], now: datetime) -> Path | None:
    """Move the database and these transcripts to a dated folder, and give that folder if anything was moved.

    The database goes first, so that no bot can open it without its write-ahead log.
    """
    gathering = data_dir / f"{SET_ASIDE}unfinished"  # a second restore finds it, and so keeps them together
    if (gathering / FILE_NAME).exists() and (data_dir / FILE_NAME).exists():
        _close(gathering, now)
    for name in (*(FILE_NAME + side for side in ("", "-wal", "-shm", "-journal")), *transcripts):
        if (data_dir / name).exists():
            gathering.mkdir(mode=0o700, exist_ok=True)
            (data_dir / name).replace(gathering / name)
    return _close(gathering, now) if gathering.exists() else None


def _close(gathering: Path, now: datetime) -> Path:
    names = numbered(gathering.with_name(f"{SET_ASIDE}{now:%Y-%m-%d}"))
    folder = next(path for path in names if not path.exists())
    sync_folder(gathering)
    gathering.rename(folder)
    sync_folder(folder.parent)
    return folder
