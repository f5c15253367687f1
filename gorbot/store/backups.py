"""Backups that can be trusted: each is checked before it takes another's place."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path

from gorbot.store.damage import Progress, require_sound
from gorbot.store.database import (
    FILE_NAME,
    DamagedDatabase,
    StoreProblem,
    back_up,
    cause,
    is_damage,
    read_database,
    read_file,
)
from gorbot.store.journals import Journals

_DAILY = "gorbot-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].db"


def write_backup(
    data_dir: Path,
    target: Path,
    if_damaged: Path,
    copying: Callable[[int, int], None] = lambda done, total: None,
    checking: Progress = iter,
) -> None:
    """Raises StoreProblem and leaves `target` alone, unless the copy is sound."""
    unchecked = target.with_name(target.name + ".unchecked")
    try:
        with read_database(data_dir) as db:
            try:
                back_up(db, unchecked, copying)
            except sqlite3.Error as error:
                if is_damage(error):
                    raise
                raise OSError(cause(error)) from None
        try:
            with read_file(unchecked) as copy:
                require_sound(copy, data_dir / FILE_NAME, checking)
        except DamagedDatabase as damage:
            unchecked.replace(if_damaged)  # it is still the only copy of the newest fights
            raise StoreProblem(
                f"{damage} {target} was not written; the damaged copy is {if_damaged}."
            ) from None
        unchecked.replace(target)
        _sync(target.parent)
    except OSError as error:
        raise StoreProblem(f"Cannot write {target}: {cause(error)}. Check the folder and its disk.") from None
    finally:
        with suppress(OSError):
            unchecked.unlink()


def write_daily(data_dir: Path, folder: Path, day: date, keep: int) -> Path | None:
    """That day's backup, or None if it was there already. Only a sound one pushes out the oldest."""
    target = folder / f"gorbot-{day}.db"
    try:
        if target.exists():
            return None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for unfinished in folder.glob(f"{_DAILY}.unchecked*"):  # the bot was stopped while writing it
            unfinished.unlink()
        write_backup(data_dir, target, folder / "gorbot-damaged.db")
        fights = _fights_in(target)
        for old in sorted(set(folder.glob(_DAILY)) - {target}, reverse=True)[keep - 1 :]:
            if _fights_in(old) <= fights:  # else the live database has lost some
                old.unlink()
    except OSError as error:
        raise StoreProblem(f"Cannot write in {folder}: {cause(error)}. Check backups.folder.") from None
    return target


def _fights_in(path: Path) -> int:
    with suppress(StoreProblem), read_file(path) as db:
        return Journals(db).last_number()
    return 0


def _sync(folder: Path) -> None:
    """So that a power cut cannot take the new name and leave an old backup deleted."""
    with suppress(OSError):  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
