"""The journals of tournaments, titles and scenes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from sqlalchemy import Connection, Row, func, select

from gorbot.base.text import channel_key
from gorbot.journal.chain import FIRST_LINK, Linked, follows
from gorbot.journal.series import E, S, Series
from gorbot.store.database import HOW_TO_RESTORE, StoreProblem, has_table
from gorbot.store.numbers import last_lost
from gorbot.store.tables.series import series as listed
from gorbot.store.tables.series import series_entries


class DamagedJournal(StoreProblem):
    def __init__(self, journal: str, why: str) -> None:
        self.journal = journal
        self.why = why
        super().__init__(f"{journal} is damaged: {why}. {HOW_TO_RESTORE}")


@dataclass(frozen=True)
class SeriesJournals(Generic[S, E]):
    db: Connection
    series: Series[S, E]

    def _key(self, number: int) -> dict[str, Any]:
        return {"letter": self.series.letter, "number": number}

    def last_number(self) -> int:
        """Give the highest number that has been used, even if a restore has lost its journal."""
        stored = self.db.scalar(select(func.max(listed.c.number)).filter_by(letter=self.series.letter)) or 0
        return max(stored, last_lost(self.db, self.series.letter))

    def append(self, number: int, network: str, channel: str, entries: Sequence[Linked[E]], state: S) -> None:
        rows = [{**self._key(number), "n": one.n, "body": one.body, "hash": one.hash} for one in entries]
        self.db.execute(series_entries.insert(), rows)
        listing = self.series.listing(state)
        row = {"network": network, "channel": channel_key(channel), "length": entries[-1].n}
        row |= {**self._key(number), **listing._asdict(), "unfiled": listing.ended_at is not None}
        self.db.execute(listed.insert().prefix_with("OR REPLACE"), row)

    def row(self, number: int) -> Row[Any] | None:
        return self.db.execute(select(listed).filter_by(**self._key(number))).first()

    def read(self, number: int) -> list[Linked[E]]:
        return [self.series.read(*stored) for stored in sound_entries(self.db, self.series.letter, number)]

    def some(self, number: int, skip: int, most: int) -> list[Linked[E]]:
        """Read part of a journal without checking it. Use it only on one that `read` has found sound."""
        query = select(series_entries).filter_by(**self._key(number)).where(series_entries.c.n > skip)
        rows = self.db.execute(query.order_by(series_entries.c.n).limit(most))
        return [self.series.read(row.body, row.hash) for row in rows]

    def rows(
        self, network: str, channel: str | None = None, open: bool | None = None, most: int | None = None
    ) -> Sequence[Row[Any]]:
        """List the rows of a network's journals of this kind, the newest first."""
        query = select(listed).filter_by(letter=self.series.letter, network=network)
        if channel is not None:
            query = query.filter_by(channel=channel_key(channel))
        if open is not None:
            query = query.filter_by(open=open)
        return self.db.execute(query.order_by(listed.c.number.desc()).limit(most)).all()

    def won_by(self, characters: Collection[int]) -> Sequence[Row[Any]]:
        query = select(listed).filter_by(letter=self.series.letter).where(listed.c.character.in_(characters))
        return self.db.execute(query.order_by(listed.c.number.desc())).all()

    def mark_filed(self, number: int, length: int) -> None:
        """Note that a journal's transcripts are written, unless it has grown past `length` meanwhile."""
        self.db.execute(listed.update().filter_by(**self._key(number), length=length).values(unfiled=False))

    def relist(self, number: int) -> None:
        listing = self.series.listing(self.series.restore(self.read(number)))
        self.db.execute(listed.update().filter_by(**self._key(number)).values(listing._asdict()))


def sound_entries(db: Connection, letter: str, number: int) -> list[tuple[str, str]]:
    """Give the body and the hash of each entry, or raise DamagedJournal if any is wrong or missing."""
    key, previous, entries = {"letter": letter, "number": number}, FIRST_LINK, []
    length = db.scalar(select(listed.c.length).filter_by(**key)) or 0
    query = select(series_entries).filter_by(**key).where(series_entries.c.n <= length)
    for n, stored in enumerate(db.execute(query.order_by(series_entries.c.n)).all(), 1):
        if not follows(previous, str(stored.body), stored.hash):
            raise DamagedJournal(f"{letter}{number}", f"entry {n} is missing, or does not match its hash")
        entries.append((stored.body, previous := stored.hash))
    if len(entries) < length:
        raise DamagedJournal(f"{letter}{number}", f"its entries from {len(entries) + 1} on are missing")
    return entries


def every_journal(db: Connection, unfiled: bool = False) -> list[tuple[str, int]]:
    """List every tournament, title and scene by its letter and number, or only those that are unfiled."""
    if not (unfiled or has_table(db, listed.name)):  # the bot may not yet have upgraded it
        return []
    query = select(listed.c.letter, listed.c.number)
    if unfiled:
        query = query.where(listed.c.unfiled.is_(True))
    return [(letter, number) for letter, number in db.execute(query)]
