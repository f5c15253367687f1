"""What the bot keeps of a platform's own history: threads, bookmarks, moments and logged messages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from gorbot.fights.journal import Entry, read_entry
from gorbot.store.database import driver
from gorbot.store.tables.core import entries
from gorbot.store.tables.history import bookmarks, heard_messages, logged_messages

# Ready-made, since these run for every message or fight.
_THREAD = "SELECT thread FROM threads WHERE journal = ?"
_HOLD = "INSERT OR REPLACE INTO threads VALUES (?, ?)"
_RELEASE = "DELETE FROM threads WHERE journal = ?"
_BEGIN = "INSERT OR IGNORE INTO bookmarks VALUES (?, ?, ?, ?)"
_HEAR = "INSERT OR IGNORE INTO heard_messages VALUES (?, ?, ?, ?)"
_MARK = "UPDATE bookmarks SET message = max(message, ?) WHERE network = ? AND venue = ?"
_PASS = "DELETE FROM heard_messages WHERE network = ? AND venue = ? AND message <= ?"
_LOG = (
    "INSERT INTO logged_messages VALUES (?, ?, ?, ?, ?, ?, 0) "
    "ON CONFLICT (message, fight) DO UPDATE SET last = excluded.last, edited_at = excluded.edited_at"
)
_TIME = "INSERT OR REPLACE INTO moments VALUES (?, ?, ?, ?)"
_MOMENT = "SELECT at, last FROM moments WHERE journal = ? AND first <= ? ORDER BY first DESC LIMIT 1"
_KNOWN = "SELECT max(at) FROM moments WHERE journal = ? AND first <= ?"
# It looks no further back than these fights, so that a quiet channel costs no search of the whole archive.
_LATEST = (
    "SELECT id FROM (SELECT * FROM fights WHERE ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT 1000) "
    "LEFT JOIN threads ON journal = 'F' || id WHERE network = ? AND coalesce(thread, channel) = ? "
    "ORDER BY ended_at DESC LIMIT ?"
)
_PROCTORS = (
    "SELECT account FROM parties JOIN people ON people.id = person "
    "WHERE fight > (SELECT max(id) - 1000 FROM fights) AND role = 'proctor' AND network = ? AND account NOT NULL "
    "GROUP BY account ORDER BY max(fight) DESC LIMIT ?"
)


def entries_between(db: Connection, fight: int, first: int, last: int) -> list[Entry]:
    query = select(entries).filter_by(fight=fight).where(entries.c.n.between(first, last))
    return [read_entry(row.body, row.hash) for row in db.execute(query.order_by(entries.c.n))]


@dataclass(frozen=True)
class Venues:
    db: Connection

    def thread_of(self, journal: str) -> str:
        row = driver(self.db).execute(_THREAD, (journal,)).fetchone()
        return row[0] if row else ""

    def set_thread(self, journal: str, thread: str) -> None:
        driver(self.db).execute(*((_HOLD, (journal, thread)) if thread else (_RELEASE, (journal,))))

    def latest_fights(self, network: str, venue: str, count: int) -> list[int]:
        """Give the fights that were the last to end here."""
        return [number for (number,) in driver(self.db).execute(_LATEST, (network, venue, count))]

    def begin(self, network: str, venue: str, after: int, person: int | None = None) -> None:
        """Give a venue a bookmark if it has none. A private window's goes when its person is forgotten."""
        driver(self.db).execute(_BEGIN, (network, venue, after, person))

    def hear(self, network: str, venue: str, message: int, person: int | None) -> None:
        self.begin(network, venue, message - 1, person)
        driver(self.db).execute(_HEAR, (network, venue, message, person))

    def mark(self, network: str, venue: str, message: int) -> None:
        driver(self.db).execute(_MARK, (message, network, venue))
        driver(self.db).execute(_PASS, (network, venue, message))

    def heard(self, network: str, venue: str) -> set[int]:
        return set(self.db.scalars(select(heard_messages.c.message).filter_by(network=network, venue=venue)))

    def proctors(self, network: str, count: int) -> list[str]:
        """Give the accounts that were the last to rule on a fight."""
        return [account for (account,) in driver(self.db).execute(_PROCTORS, (network, count))]

    def mark_of(self, network: str, venue: str) -> int:
        return self.db.scalar(select(bookmarks.c.message).filter_by(network=network, venue=venue)) or 0

    def marks(self, network: str) -> Sequence[Row[Any]]:
        return self.db.execute(select(bookmarks).filter_by(network=network)).all()


@dataclass(frozen=True)
class Moments:
    """When a journal's entries happened, by the platform's clock. That is never compared with the bot's own."""

    db: Connection

    def add(self, journal: str, first: int, last: int, at: int) -> None:
        driver(self.db).execute(_TIME, (journal, first, last, at))

    def not_before(self, journal: str, entry: int) -> int:
        """Give an entry's own time, or else the latest that is known to have come by then, or 0."""
        return self.of(journal, entry) or driver(self.db).execute(_KNOWN, (journal, entry)).fetchone()[0] or 0

    def of(self, journal: str, entry: int) -> int | None:
        """Give an entry's own time, unless it came of a clock."""
        row = driver(self.db).execute(_MOMENT, (journal, entry)).fetchone()
        return row[0] if row and entry <= row[1] else None


@dataclass(frozen=True)
class LoggedMessages:
    db: Connection

    def add(self, message: int, fight: int, person: int, first: int, last: int, edited_at: int) -> None:
        driver(self.db).execute(_LOG, (message, fight, person, first, last, edited_at))

    def of(self, message: int) -> Sequence[Row[Any]]:
        return self.db.execute(select(logged_messages).filter_by(message=message)).all()

    def standing(self, fights: Collection[int]) -> dict[int, int]:
        """Give the messages of these fights that are not known to be deleted, with when each was last edited."""
        query = select(logged_messages.c.message, logged_messages.c.edited_at).filter_by(deleted=False)
        return {
            one.message: one.edited_at for n in fights for one in self.db.execute(query.filter_by(fight=n))
        }

    def change(self, message: int, /, **values: object) -> None:
        self.db.execute(logged_messages.update().filter_by(message=message).values(**values))

    def deleted_entries(self, fight: int) -> set[int]:
        rows = self.db.execute(select(logged_messages).filter_by(fight=fight, deleted=True))
        return {n for row in rows for n in range(row.first, row.last + 1)}
