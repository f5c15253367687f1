"""The journals of tournaments, titles and scenes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from sqlalchemy import Connection, Row, func, inspect, select

from gorbot.fights.journal import FIRST_LINK, digest, link
from gorbot.standings.registry import SERIES
from gorbot.standings.series import E, S, Sealed, Series
from gorbot.store.database import HOW_TO_RESTORE, StoreProblem
from gorbot.store.journal_tables import series as listed
from gorbot.store.journal_tables import series_entries
from gorbot.store.journals import channel_key
from gorbot.store.numbers import last_lost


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

    def append(self, number: int, network: str, channel: str, entries: Sequence[Sealed[E]], state: S) -> None:
        rows = [{**self._key(number), "n": one.n, "body": one.body, "hash": one.hash} for one in entries]
        self.db.execute(series_entries.insert(), rows)
        listing = self.series.listing(state)
        row = {"network": network, "channel": channel_key(channel), "length": entries[-1].n}
        row |= {**self._key(number), **listing._asdict(), "unfiled": listing.ended_at is not None}
        self.db.execute(listed.insert().prefix_with("OR REPLACE"), row)

    def row(self, number: int) -> Row[Any] | None:
        return self.db.execute(select(listed).filter_by(**self._key(number))).first()

    def read(self, number: int) -> list[Sealed[E]]:
        """Raises DamagedJournal if any entry is wrong or missing."""
        row, entries, previous = self.row(number), list[Sealed[E]](), FIRST_LINK
        length, journal = row.length if row else 0, f"{self.series.letter}{number}"
        query = select(series_entries).filter_by(**self._key(number)).where(series_entries.c.n <= length)
        for n, stored in enumerate(self.db.execute(query.order_by(series_entries.c.n)).all(), 1):
            if stored.hash not in (
                link(previous, digest(str(stored.body)), private) for private in (False, True)
            ):
                raise DamagedJournal(journal, f"entry {n} is missing, or does not match its hash")
            entries.append(self.series.read(stored.body, previous := stored.hash))
        if len(entries) < length:
            raise DamagedJournal(journal, f"its entries from {len(entries) + 1} on are missing")
        return entries

    def some(self, number: int, skip: int, most: int) -> list[Sealed[E]]:
        """Of a journal that `read` has found sound."""
        query = select(series_entries).filter_by(**self._key(number)).where(series_entries.c.n > skip)
        rows = self.db.execute(query.order_by(series_entries.c.n).limit(most))
        return [self.series.read(row.body, row.hash) for row in rows]

    def rows(
        self, network: str, channel: str | None = None, open: bool | None = None, most: int | None = None
    ) -> Sequence[Row[Any]]:
        """The newest first."""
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
        """Unless it has grown meanwhile."""
        self.db.execute(listed.update().filter_by(**self._key(number), length=length).values(unfiled=False))

    def relist(self, number: int) -> None:
        listing = self.series.listing(self.series.restore(self.read(number)))
        self.db.execute(listed.update().filter_by(**self._key(number)).values(listing._asdict()))


def every_journal(db: Connection, unfiled: bool = False) -> Iterator[tuple[SeriesJournals[Any, Any], int]]:
    if unfiled or inspect(db).has_table(listed.name):  # the bot may not yet have upgraded it
        query = select(listed.c.letter, listed.c.number).where(*[listed.c.unfiled.is_(True)] * unfiled)
        for letter, number in db.execute(query).all():
            yield SeriesJournals(db, SERIES[letter]), number
