"""Backups that can be trusted: each is checked, and takes the place only of one that it covers."""

import os
import re
import shlex
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path

from sqlalchemy import Connection

from gorbot.base.own_files import NotReplaced, always, numbered, put_in_place, require_free, unfinished
from gorbot.store import numbers
from gorbot.store.backups.copies import COPYING
from gorbot.store.backups.damage import Progress, require_sound
from gorbot.store.backups.lineage import covers
from gorbot.store.database import (
    HOW_TO_RESTORE,
    DamagedDatabase,
    StoreProblem,
    back_up,
    cause,
    driver,
    has_log,
    is_damage,
    read_database,
    read_file,
)
from gorbot.store.places import DAILY, FILE_NAME, Places

GROWTH = 1.1  # a day's backup is made again once the database has grown so much, as a young one soon does


def write_backup(
    data_dir: Path,
    target: Path,
    if_damaged: Path,
    copying: Callable[[int, int], None] = lambda done, total: None,
    checking: Progress = iter,
) -> None:
    """Copy the database to `target` if the copy is sound and covers what is there. Otherwise raise FileProblem."""
    try:
        with unfinished(target) as unchecked:
            with read_database(data_dir) as db:
                require_free(target, lambda old: not old.stat().st_size or _is_covered(old, db))
                copy_out(db, unchecked, copying)
            try:
                with read_file(unchecked) as copy:
                    require_sound(copy, data_dir / FILE_NAME, checking)
            except DamagedDatabase as damage:
                kept = "."
                with suppress(NotReplaced):  # it is still the only copy of the newest fights
                    put_in_place(unchecked, if_damaged, _is_damaged)
                    kept = f"; the damaged copy is {if_damaged}."
                raise StoreProblem(f"{target} was not written{kept} {damage}") from None
            put_in_place(unchecked, target, always)
    except OSError as error:
        raise StoreProblem(f"Cannot write {target}: {cause(error)}. Check the folder and its disk.") from None


def copy_out(db: Connection, target: Path, copying: Callable[[int, int], None]) -> None:
    """Copy a database, and raise OSError for a failure that is not its own fault."""
    try:
        back_up(db, target, copying)
    except sqlite3.Error as error:
        if is_damage(error):
            raise
        raise OSError(cause(error)) from None


def _is_covered(old: Path, db: Connection) -> bool:
    if has_log(old):  # some bot is using it
        return False
    with suppress(StoreProblem), read_file(old) as backup:
        return covers(db, backup)
    return False


def _is_damaged(old: Path, new: Path) -> bool:
    with suppress(StoreProblem), read_file(old):
        return not _is_sound(old)
    return False


def _is_sound(path: Path) -> bool:
    with suppress(StoreProblem), read_file(path) as db:
        require_sound(db, path)
        return True
    return False


def write_daily(places: Places, day: date, keep: int) -> Path | None:
    """Write that day's backup, or return None if the one that is there will do. Only a sound one pushes out others."""
    folder = places.backups
    try:
        with COPYING:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (target := _due(places, day)):
                return None
            write_backup(places.data_dir, target, folder / "gorbot-damaged.db")
            with read_file(target) as newest:
                for old in sorted(set(folder.glob(DAILY)) - {target}, reverse=True)[keep - 1 :]:
                    if re.fullmatch(r"gorbot-[0-9_-]+", old.stem) and _is_covered(old, newest):
                        old.unlink()
    except OSError as error:
        raise StoreProblem(f"Cannot write in {folder}: {cause(error)}. Check backups.folder.") from None
    return target


def _due(places: Places, day: date) -> Path | None:
    """Name the day's backup, if it is due. After a restore, the usual name may hold what the database has lost."""
    names = numbered(places.backups / f"gorbot-{day}.db")
    with read_database(places.data_dir) as db:
        target = next(path for path in names if not os.path.lexists(path) or _is_covered(path, db))
        if not target.exists():
            return target
        with read_file(target) as backup:
            return target if _extent(db) > _extent(backup) * GROWTH else None


def _extent(db: Connection) -> int:
    """Measure roughly how much a database holds, by its entries, its mail addresses and its numbers."""
    entries = driver(db).execute("SELECT max(id) FROM entries").fetchone()[0] or 0
    details = driver(db).execute("SELECT count(email) FROM people").fetchone()[0]
    return int(entries + details + numbers.used(db).total())


def naming_a_backup(problem: str, places: Places, config: Path | None) -> str:
    """Turn a message's general advice into the very command that restores the newest good backup."""
    if HOW_TO_RESTORE not in problem:
        return problem
    for found in (places.backups.glob(DAILY), places.data_dir.glob("gorbot-schema-*.db")):
        for path in filter(_is_sound, sorted(found, reverse=True)):
            advice = (
                f"To restore the newest good backup, stop the bot and run: {restore_command(path, config)}"
            )
            return problem.replace(HOW_TO_RESTORE, advice)
    return problem.replace(HOW_TO_RESTORE, f"There is no good backup in {places.backups}. {HOW_TO_RESTORE}")


def restore_command(backup: Path, config: Path | None) -> str:
    """Spell the command so that it can be pasted."""
    words = ["gorbot", "restore", str(backup), *(["--config", str(config)] if config else [])]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
