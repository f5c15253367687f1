"""Reading a fight's stored entries, and proving that each is the one that was written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from gorbot.base.giving_way import give_way
from gorbot.journal.chain import FIRST_LINK, follows
from gorbot.store.database import HOW_TO_RESTORE, STORAGE_ERRORS, StoreProblem, is_damage

_BATCH = 100
_ENDED = b'"kind":"ended"'
# As bytes, since damaged text may not decode, and the error would quote it.
_ROWS = "SELECT n, CAST(body AS BLOB), CAST(hash AS BLOB) FROM entries WHERE fight = ? AND n > ? ORDER BY n"


class DamagedFight(StoreProblem):
    """A fight's rows are not as they were written. Its text is for the host, and quotes no entry."""

    def __init__(self, number: int, why: str) -> None:
        self.number = number
        self.why = why
        super().__init__(f"F{number} is damaged: {why}. {HOW_TO_RESTORE}")


class Stored(NamedTuple):
    body: bytes
    hash: str


@contextmanager
def rows_of(number: int) -> Iterator[None]:
    """Turn damage met in this block into DamagedFight, so that it stops one fight and not the whole database."""
    try:
        yield
    except STORAGE_ERRORS as error:
        if is_damage(error):
            raise DamagedFight(number, "a page of the database that holds it cannot be read") from None
        raise


def checked(raw: sqlite3.Connection, number: int) -> Iterator[Stored]:
    """Yield each entry once its hash is checked, or raise DamagedFight. A missing end is found only after the rest."""
    with rows_of(number):
        over, seal = _ending(raw, number)  # before the entries, since a running bot may add to both
        previous, count, ended, sealed = FIRST_LINK, 0, False, False
        for count, (n, body, stored) in enumerate(_rows(raw, number), 1):
            give_way()
            if n != count:
                raise DamagedFight(number, f"entry {count} is missing")
            if not _follows(previous, body, stored):
                raise DamagedFight(number, f"entry {count} does not match its hash")
            previous = stored.decode()
            ended = ended or _ENDED in body
            sealed = sealed or stored.startswith(seal)
            yield Stored(body, previous)
    if over is None and count:
        raise DamagedFight(number, "it is missing from the list of fights")
    if over is not None and not (sealed and (ended or not over)):
        raise DamagedFight(number, f"its entries from {count + 1} on are missing")


def last(raw: sqlite3.Connection, number: int) -> Stored | None:
    """Give a fight's newest entry, if its hash follows from the one before. The rest of the chain is not checked."""
    with rows_of(number):
        rows = raw.execute(f"{_ROWS} DESC LIMIT 2", (number, 0)).fetchall()
    previous = (rows[1][2] or b"").decode(errors="replace") if len(rows) > 1 else FIRST_LINK
    return Stored(rows[0][1], rows[0][2].decode()) if rows and _follows(previous, *rows[0][1:]) else None


def _follows(previous: str, body: bytes | None, stored: bytes | None) -> bool:
    return follows(previous, *((text or b"").decode(errors="replace") for text in (body, stored)))


def _ending(raw: sqlite3.Connection, number: int) -> tuple[bool | None, bytes]:
    """Give whether the fight is listed as over (None if it is not listed), and its final seal if it has one."""
    listed = raw.execute("SELECT ended_at IS NOT NULL FROM fights WHERE id = ?", (number,)).fetchone()
    if not listed or not listed[0]:
        return (False if listed else None), b""
    if not raw.execute("SELECT 1 FROM sqlite_master WHERE name = 'finals'").fetchone():  # the first schema
        return True, b""
    final = raw.execute("SELECT CAST(seal AS BLOB) FROM finals WHERE fight = ?", (number,)).fetchone()
    return True, (final and final[0]) or b""


def _rows(raw: sqlite3.Connection, number: int) -> Iterator[Any]:
    n = 0
    if raw.in_transaction:
        # SQLite will not commit a transaction that has met damage, and this one holds other fights' moves.
        path = raw.execute("PRAGMA database_list").fetchone()[2]
        with closing(sqlite3.connect(path)) as committed:
            for row in _in_batches(committed, number, 0):
                n = row[0]
                yield row
    yield from _in_batches(raw, number, n)


def _in_batches(raw: sqlite3.Connection, number: int, after: int) -> Iterator[Any]:
    """Yield a fight's rows in short reads. A long one would let the write-ahead log grow, and slow a commit."""
    while rows := raw.execute(f"{_ROWS} LIMIT {_BATCH}", (number, after)).fetchall():
        yield from rows
        after = rows[-1][0]
