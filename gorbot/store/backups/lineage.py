"""Telling whether two databases are copies of one, since a number means nothing in another bot's database."""

from sqlalchemy import Connection

from gorbot.store import numbers
from gorbot.store.database import driver, has_table

DIGITS = 7  # in hex, so that it fits the file's header


def lineage_of(db: Connection) -> int | None:
    """Give the number that a database shares with its copies. One from an older gorbot goes by its first entry."""
    raw = driver(db)
    if stamped := raw.execute("PRAGMA user_version").fetchone()[0]:
        return int(stamped)
    first = raw.execute("SELECT CAST(hash AS BLOB) FROM entries ORDER BY id LIMIT 1").fetchone()
    return int.from_bytes(first[0][:DIGITS]) % (16**DIGITS - 1) + 1 if first else None


def stamp(db: Connection, lineage: int) -> None:
    driver(db).execute(f"PRAGMA user_version={lineage}")


def covers(new: Connection, old: Connection) -> bool:
    """Say whether `new` is `old` at the same time or later, so that deleting `old` would lose nothing."""
    if not (given := numbers.used(old)):
        return True
    if lineage_of(old) not in (None, lineage_of(new)) or given - numbers.used(new):
        return False
    # Entries are only ever added, so whoever has the last has them all.
    for table, key in (("entries", "fight, n"), ("series_entries", "letter, number, n")):
        last = f"SELECT {key}, hash FROM {table} ORDER BY rowid DESC LIMIT 1"
        if has_table(old, table) and (row := driver(old).execute(last).fetchone()):
            same = f"SELECT 1 FROM {table} WHERE ({key}, hash) = ({', '.join('?' * len(row))})"
            if not (has_table(new, table) and driver(new).execute(same, row).fetchone()):
                return False
    return True
