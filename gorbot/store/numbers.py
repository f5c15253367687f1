"""The numbers that have been given out, so that none is given again after a restore."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from gorbot.store.database import driver, has_table
from gorbot.store.tables.removals import lost_numbers

LETTERS = ("F", "T", "C", "S")
TABLES = ("people", "characters", "merges")  # SQLite counts these itself

_OF_FIRST_SCHEMA = (
    f"SELECT name, seq FROM sqlite_sequence WHERE name IN {TABLES} UNION ALL SELECT 'F', max(id) FROM fights"
)
_OF_SERIES = "".join(
    f" UNION ALL SELECT '{letter}', max(number) FROM series WHERE letter = '{letter}'"
    for letter in LETTERS[1:]
)
_LAST_LOST = select(lost_numbers.c.number).filter_by(letter=bindparam("letter"))


def given(db: Connection, has_series: bool = True) -> Counter[str]:
    """Give the highest number of each kind in a database. It runs at every commit, so its SQL is ready-made."""
    rows = driver(db).execute(_OF_FIRST_SCHEMA + (_OF_SERIES if has_series else ""))
    return Counter({kind: number for kind, number in rows if number})


def used(db: Connection) -> Counter[str]:
    """Give the highest number of each kind in a database of any schema, counting those that a restore lost."""
    lost = db.execute(select(lost_numbers)).all() if has_table(db, lost_numbers.name) else []
    highest = given(db, has_table(db, "series"))
    for letter, number in lost:
        highest[letter] = max(highest[letter], number)
    return highest


def last_lost(db: Connection, letter: str) -> int:
    return db.scalar(_LAST_LOST, {"letter": letter}) or 0


def skip_past(db: Connection, numbers: Mapping[str, int]) -> None:
    """Have the database give out only higher numbers than these."""
    known = used(db)
    for kind, number in numbers.items():
        if number > known[kind] and kind in LETTERS:
            db.execute(lost_numbers.insert().prefix_with("OR REPLACE"), {"letter": kind, "number": number})
        elif number > known[kind] and kind in TABLES:
            db.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (kind,))
            db.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (kind, number))


def filed(data_dir: Path) -> Counter[str]:
    """Give the highest numbers among the transcript files, none of which a new journal may overwrite."""
    highest = Counter[str]()
    for _, letter, number in transcripts(data_dir):
        highest[letter] = max(highest[letter], number)
    return highest


def transcripts(data_dir: Path) -> Iterator[tuple[str, str, int]]:
    """List the name, letter and number of each transcript file."""
    with suppress(OSError), os.scandir(data_dir) as files:
        for file in files:
            if match := re.fullmatch(r"([FTCS])([0-9]{1,8})\.(?:txt|json|html)", file.name):
                yield file.name, match[1], int(match[2])
