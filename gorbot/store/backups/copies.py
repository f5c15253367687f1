"""Erasing forgotten people from the copies of the database that the bot keeps. All of it runs off the event loop."""

import logging
import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from gorbot.base.own_files import remove_database, sync_folder, unfinished
from gorbot.store.backups.lineage import lineage_of
from gorbot.store.database import (
    STORAGE_ERRORS,
    DamagedDatabase,
    StoreProblem,
    UnknownDatabase,
    cause,
    driver,
    is_damage,
    read_database,
    read_file,
)
from gorbot.store.places import FILE_NAME, Places
from gorbot.store.removals import erase_people, merged_people

# Whoever writes or erases a copy holds this, so that an erasure waits for a backup that began before it.
COPYING = threading.Lock()

_SQLITE = b"SQLite format 3\0"

log = logging.getLogger(__name__)


class Asker(NamedTuple):
    """How someone who asks to be forgotten is known, with the nick and the account folded."""

    network: str
    account: str | None
    nick: str
    userhost: str


@dataclass(frozen=True)
class Forgotten:
    """The people who are to be erased from the copies."""

    lineage: int
    people: frozenset[int]
    # A copy may know an asker under a number that the live database lacks, if that was restored or begun anew.
    askers: tuple[Asker, ...]
    lately: bool  # a copy that cannot be read may hold one of them


def erase_from_copies(places: Places, forgotten: Forgotten) -> None:
    """Erase them from every copy. If any cannot be changed, raise StoreProblem once the others are done."""
    problems = []
    with COPYING:
        try:
            copies = places.copies()
        except OSError as error:
            raise StoreProblem(f"Cannot look for backups in {error.filename}: {cause(error)}.") from None
        for path in copies:
            try:
                _erase_from(path, places, forgotten)
            except (OSError, StoreProblem, *STORAGE_ERRORS) as error:
                problems.append(f"{path} ({cause(error).removesuffix('.')})")
    if problems:
        raise StoreProblem(f"Cannot erase those who asked to be forgotten from {', '.join(problems)}.")


def _erase_from(path: Path, places: Places, forgotten: Forgotten) -> None:
    try:
        if path.is_file() and path.stat().st_size:  # else opening it would delete its write-ahead log
            _erase(path, _held(path, places, forgotten))
            return
    except UnknownDatabase:
        return
    except (DamagedDatabase, ValueError):  # damaged text or JSON raises the second
        pass
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    if forgotten.lately and _is_the_bots(path):
        _salvage(path, places, forgotten)


def _is_the_bots(path: Path) -> bool:
    """Say whether the bot made this unreadable file, going by its name and its first bytes."""
    if path.name == FILE_NAME:  # a restore set it aside
        return True
    if not (fnmatch(path.name, "gorbot-*.db") or path.suffix == ".damaged") or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _held(path: Path, places: Places, forgotten: Forgotten) -> set[int]:
    """Give the numbers under which a copy holds any of them."""
    with read_file(path) as db:
        raw = driver(db)
        everyone = {person for (person,) in raw.execute("SELECT id FROM people NOT INDEXED")}
        everyone.update(moved["person"]["id"] for _, _, moved in merged_people(raw))
        related = lineage_of(db) in (None, forgotten.lineage)
        asking = {person for asker in forgotten.askers for person in _known_as(raw, asker)}
    if asking and related:  # whoever is still in the live database has not asked, whatever nick they share
        with read_database(places.data_dir) as live:
            asking -= {person for (person,) in driver(live).execute("SELECT id FROM people")}
            asking -= {moved["person"]["id"] for _, _, moved in merged_people(driver(live))}
    return asking | (everyone & forgotten.people if related else set())


def _known_as(raw: sqlite3.Connection, asker: Asker) -> list[int]:
    query = (
        "SELECT id FROM people WHERE network = :network AND account = :account UNION "
        "SELECT person FROM handles WHERE (network, nick, userhost) = (:network, :nick, :userhost)"
    )
    return [person for (person,) in raw.execute(query, asker._asdict())]


@contextmanager
def _changing(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path)) as raw:
        raw.execute("PRAGMA fullfsync=ON")
        raw.execute("PRAGMA secure_delete=ON")
        yield raw


def _erase(path: Path, people: Collection[int]) -> None:
    """Delete them, and then rebuild the file, since old versions of a row can linger in its pages.

    The application id in the file's header is 1 between the two steps, so that a crash there is noticed.
    """
    with _changing(path) as raw:
        if people:
            raw.execute("PRAGMA journal_mode=DELETE")
            raw.execute("PRAGMA foreign_keys=ON")
            with raw:
                raw.execute("BEGIN IMMEDIATE")
                raw.execute("PRAGMA application_id=1")
                erase_people(raw, people)
        if raw.execute("PRAGMA application_id").fetchone()[0]:
            raw.execute("VACUUM")
            raw.execute("PRAGMA application_id=0")


def _salvage(path: Path, places: Places, forgotten: Forgotten) -> None:
    """Replace a damaged copy with all that can be read of it, less these people, whom its bad pages could hide."""
    with unfinished(path) as partial:
        with closing(sqlite3.connect(path)) as damaged, _changing(partial) as saved, saved:
            _copy_readable(damaged, saved)
        try:
            _erase(partial, _held(partial, places, forgotten))
        except (UnknownDatabase, ValueError):
            remove_database(path)
            log.warning("Deleted %s, which could not be read and may have held a forgotten person.", path)
        else:
            for side_file in path.parent.glob(f"{path.name}-*"):
                side_file.unlink()
            partial.replace(path)
            log.warning("%s was damaged. It now holds what could be read of it, less the forgotten.", path)
        sync_folder(path.parent)


def _copy_readable(damaged: sqlite3.Connection, saved: sqlite3.Connection) -> None:
    damaged.text_factory = lambda text: text.decode(errors="replace")
    damaged.execute("PRAGMA writable_schema=ON")  # so that SQLite reads a file that is cut short
    saved.execute("BEGIN")
    for (lineage,) in _readable(damaged, "PRAGMA user_version"):
        saved.execute(f"PRAGMA user_version={lineage}")
    schema = list(_readable(damaged, "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL"))
    for _, name, sql in schema:
        if not name.startswith("sqlite_"):
            saved.execute(sql)
    for table in (name for kind, name, _ in schema if kind == "table" and not name.startswith("sqlite_")):
        columns = ["rowid", *(f'"{row[1]}"' for row in saved.execute(f"PRAGMA table_info({table})"))]
        names, blanks = ", ".join(columns), ", ".join("?" * len(columns))
        for direction in ("ASC", "DESC"):  # from each end as far as the damage
            rows = _readable(damaged, f"SELECT {names} FROM {table} ORDER BY rowid {direction}")
            saved.executemany(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({blanks})", rows)
    # A row whose owner was on a bad page could no longer be erased with that owner.
    for table, row, parent, _ in saved.execute("PRAGMA foreign_key_check").fetchall():
        if parent == "people" and table in ("parties", "characters"):
            saved.execute(f"UPDATE {table} SET person = NULL WHERE rowid = ?", (row,))
        elif parent == "people":
            saved.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))


def _readable(damaged: sqlite3.Connection, query: str) -> Iterator[Any]:
    try:
        with suppress(UnicodeDecodeError):
            yield from damaged.execute(query)
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
