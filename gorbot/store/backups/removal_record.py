"""The record of removals and of numbers given out. It is kept outside the database, to outlive its loss.

Each of several folders has the same text file, which is only ever added to. Whichever of them survive are read
together, and a line that a crash cut short is passed over.
"""

import logging
import os
import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection

from gorbot.base.own_files import sync_folder
from gorbot.store import numbers
from gorbot.store.backups.lineage import DIGITS, lineage_of, stamp
from gorbot.store.database import (
    HOW_TO_RESTORE,
    cause,
    commit,
    driver,
    has_table,
    keep_private,
    open_database,
    read_database,
)
from gorbot.store.ledgers import Ledgers
from gorbot.store.places import DAILY, RECORDS, Places
from gorbot.store.removals import Removal, Removals

_HEADING = "# What gorbot has removed, and the numbers that it has used. A restore needs this file. It names nobody.\n"
_LINE = re.compile(r"^([A-Za-z]+) ([0-9]{1,9})(?: ([0-9a-f]{16}))?\s*?$", re.MULTILINE)

log = logging.getLogger(__name__)


@dataclass
class Recorded:
    """What a record holds: the removals, and the highest number given out of each kind."""

    removals: list[Removal] = field(default_factory=list)  # in the order in which they were made
    numbers: Counter[str] = field(default_factory=Counter)

    def __or__(self, other: "Recorded") -> "Recorded":
        fuller, rest = sorted((self.removals, other.removals), key=len, reverse=True)
        return Recorded(list(dict.fromkeys(fuller + rest)), self.numbers | other.numbers)

    def beyond(self, other: "Recorded") -> "Recorded":
        known = set(other.removals)
        higher = {kind: number for kind, number in self.numbers.items() if number > other.numbers[kind]}
        return Recorded([one for one in self.removals if one not in known], Counter(higher))

    def text(self) -> str:
        lines = [f"{one.kind} {one.subject} {one.token}\n" for one in self.removals]
        return "".join(lines + [f"{kind} {number}\n" for kind, number in self.numbers.items()])


def _name(lineage: int) -> str:
    return RECORDS.replace("*", f"{lineage:0{DIGITS}x}")


def read_record(folders: Iterable[Path], lineage: int) -> Recorded:
    whole = Recorded()
    for folder in folders:
        with suppress(OSError):
            part, text = Recorded(), (folder / _name(lineage)).read_text("ascii", errors="replace")
            for kind, number, token in _LINE.findall(text):
                if token:
                    part.removals.append(Removal(token, kind, int(number)))
                elif kind in (*numbers.LETTERS, *numbers.TABLES):
                    part.numbers[kind] = max(part.numbers[kind], int(number))
            whole |= part
    return whole


def latest_lineage(folders: Iterable[Path]) -> int | None:
    """Give the lineage of the newest record. An older gorbot's backup with no fights has none of its own."""
    paths = [path for folder in folders for path in folder.glob(RECORDS.replace("*", "[0-9a-f]" * DIGITS))]
    return int(max(paths, key=os.path.getmtime).stem[-DIGITS:], 16) if paths else None


def catch_up(places: Places, ledgers: Ledgers) -> None:
    """Apply any removals that the database lacks, as when a backup was put in place by hand and no bot has run."""
    with read_database(places.data_dir) as db:
        lineage = lineage_of(db)
        recorded = read_record(places.record_folders, lineage).removals if lineage else []
        lacking = Removals(db).lacking(recorded) if has_table(db, "removals") else recorded
    if lacking:
        with open_database(places.data_dir) as db:
            RemovalRecord(db, places, ledgers)


class RemovalRecord:
    """The record on disk, kept in step with the sole writer's database in both directions."""

    def __init__(
        self, db: Connection, places: Places, ledgers: Ledgers, also: Recorded | None = None
    ) -> None:
        """Bring the database up to date with the record and with `also`, and then the record with it."""
        self._db, self._removals, self._folders = db, Removals(db), places.record_folders
        inherited = latest_lineage(self._folders) if numbers.given(db) else None
        if not (lineage_of(db) or inherited):
            if any(places.backups.glob(DAILY)):
                log.warning(
                    "The database is new, but %s has backups of another. %s", places.backups, HOW_TO_RESTORE
                )
            elif latest_lineage(self._folders):
                log.warning("The database is new, but %s had another. %s", places.data_dir, HOW_TO_RESTORE)
        self.lineage = lineage_of(db) or inherited or secrets.randbelow(16**DIGITS - 1) + 1
        stamp(db, self.lineage)
        recorded = read_record(self._folders, self.lineage) | (also or Recorded())
        self.applied = self._removals.apply(recorded.removals, ledgers)
        numbers.skip_past(db, recorded.numbers | numbers.filed(places.data_dir))
        commit(db)
        self._removals.watch()
        self._last_id, self._numbers = self._removals.last_id(), numbers.used(db)
        self._in_step: set[Path] = set()
        self._failing: set[Path] = set()
        self.mend()

    def mend(self) -> None:
        """Fill in any record file that is missing or has missed lines. Do nothing during a transaction."""
        if not driver(self._db).in_transaction:
            self._write(Recorded())

    @contextmanager
    def ahead(self) -> Iterator[None]:
        """Record a transaction's removals and numbers before it commits, and take them back if it fails."""
        if made := self._removals.since(self._last_id):
            for removal in made:
                self._removals.extend_to_merged(removal)
            made = self._removals.since(self._last_id)
        new = Recorded(made, numbers.given(self._db)).beyond(Recorded([], self._numbers))
        sizes = self._write(new) if new.removals or new.numbers else {}
        try:
            if new.removals and not sizes:
                raise OSError("the record of removals cannot be written")
            yield
        except Exception:
            for path, size in sizes.items():
                self._in_step.discard(path.parent)
                with suppress(OSError):
                    os.truncate(path, size)
            raise
        if new.removals:
            self._last_id = self._removals.last_id()
        self._numbers |= new.numbers

    def _write(self, new: Recorded) -> dict[Path, int]:
        """Add to every file that can be written, and give the size that each of those had before."""
        sizes = {}
        for folder in self._folders:
            path = folder / _name(self.lineage)
            try:
                sizes[path] = self._add(path, new)
            except OSError as error:
                if folder not in self._failing:
                    log.warning("Cannot keep the record of removals in %s: %s.", folder, cause(error))
                self._in_step.discard(folder)
                self._failing.add(folder)
            else:
                self._in_step.add(folder)
                self._failing.discard(folder)
        return sizes

    def _add(self, path: Path, new: Recorded) -> int:
        size = path.stat().st_size if path.exists() else 0
        if not size or path.parent not in self._in_step:
            everything = Recorded(self._removals.since(), self._numbers | new.numbers)
            new = everything.beyond(read_record([path.parent], self.lineage))
        if text := new.text():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            keep_private(path)
            try:
                with path.open("a+b") as file:
                    file.seek(max(size - 1, 0))
                    torn = file.read(1) not in (b"", b"\n")
                    file.write((("\n" if torn else "" if size else _HEADING) + text).encode())
                    if new.removals:  # a number alone is not worth a wait at every challenge
                        file.flush()
                        os.fsync(file.fileno())
                        sync_folder(path.parent)
            except OSError:
                os.truncate(path, size)
                raise
        return size
