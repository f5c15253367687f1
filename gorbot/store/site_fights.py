"""The fights that the site may list. Every query walks an index from a key, so none grows with the archive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, select, text

from gorbot.fights.journal import Entry, digest, link, read_entry
from gorbot.rules.model import Score
from gorbot.store.chains import DamagedFight, rows_of
from gorbot.store.journals import name_key
from gorbot.store.site_tables import published
from gorbot.store.tables import entries, fights, finals, parties

_BATCH = 200  # entries; the database is free between batches


class Channel(NamedTuple):
    """One that publishes today."""

    network: str
    key: str
    level: str
    label: str


class Listed(NamedTuple):
    number: int
    channel: Channel
    level: str  # as its opening said
    kind: str
    pack: str
    stakes: str
    opened_at: int
    ended_at: int | None
    result: str
    fighters: Sequence[str]
    score: Sequence[Score]


@dataclass(frozen=True)
class PublicFights:
    db: Connection
    channels: Sequence[Channel]

    def include(self, fight: ColumnElement[Any]) -> ColumnElement[bool]:
        """Whether that fight is public. Nothing else on the site decides it."""
        row = published.alias()
        # As one text, so that SQLite looks up the fight and never walks the channel.
        place = row.c.network + "\n" + row.c.channel
        today = [f"{channel.network}\n{channel.key}" for channel in self.channels]
        return select(row.c.fight).where(row.c.fight == fight, place.in_(today)).exists()

    def channel(self, network: str, key: str) -> Channel:
        return next(one for one in self.channels if (one.network, one.key) == (network, key))

    def listed(self, numbers: Sequence[int]) -> list[Listed]:
        """Those of them that are public, in the order given."""
        query = (
            select(fights, published.c.level, finals.c.score)
            .select_from(fights.join(published).outerjoin(finals))
            .where(fights.c.id.in_(numbers), self.include(fights.c.id))
        )
        rows = {row.id: row for row in self.db.execute(query)}
        names: dict[int, list[str]] = {number: [] for number in rows}
        seated = select(parties.c.fight, parties.c.name).where(
            parties.c.fight.in_(list(rows)), parties.c.role == "fighter"
        )
        for number, name in self.db.execute(seated.order_by(text("rowid"))):
            names[number].append(name)
        return [self._listed(rows[number], names[number]) for number in numbers if number in rows]

    def _listed(self, row: Row[Any], fighters: list[str]) -> Listed:
        return Listed(
            row.id,
            self.channel(row.network, row.channel),
            row.level,
            row.kind,
            row.pack,
            row.stakes,
            row.opened_at,
            row.ended_at,
            row.result or "",
            fighters,
            [Score(**one) for one in row.score or ()],
        )

    def under_way(self, most: int) -> list[Listed]:
        query = select(published.c.fight).where(
            published.c.ended_at.is_(None), self.include(published.c.fight)
        )
        return self.listed(self.db.scalars(query.order_by(published.c.fight.desc()).limit(most)).all())

    def recent(self, most: int) -> list[Listed]:
        """The latest to end first."""
        ending = published.c.ended_at
        query = select(ending, published.c.fight).where(ending.is_not(None))
        return self._of_each_channel(query.order_by(ending.desc(), published.c.fight.desc()), most)

    def _of_each_channel(self, query: Select[Any], most: int) -> list[Listed]:
        """Asked of each in turn, so that a channel that has stopped publishing costs nothing."""
        rows: list[tuple[int, ...]] = []
        for channel in self.channels:
            here = query.where(published.c.network == channel.network, published.c.channel == channel.key)
            rows += map(tuple, self.db.execute(here.limit(most)))
        return self.listed([row[-1] for row in sorted(rows, reverse=True)[:most]])

    def search(self, name: str, since: int | None, until: int | None, before: int, most: int) -> list[Listed]:
        """The latest to open first. Fights are numbered as they open, so dates become a range of numbers."""
        first = 0 if since is None else self._first_opened(since)
        if first is None:
            return []
        if until is not None:
            before = min(before, self._first_opened(until) or before)
        if not name:
            query = select(published.c.fight).where(published.c.fight.between(first, before - 1))
            return self._of_each_channel(query.order_by(published.c.fight.desc()), most)
        named = select(parties.c.fight).where(
            parties.c.name_key == name_key(name),
            parties.c.fight.between(first, before - 1),
            parties.c.role == "fighter",
            self.include(parties.c.fight),
        )
        return self.listed(
            self.db.scalars(named.distinct().order_by(parties.c.fight.desc()).limit(most)).all()
        )

    def _first_opened(self, since: int) -> int | None:
        query = select(fights.c.id).where(fights.c.opened_at >= since)
        number: int | None = self.db.scalar(query.order_by(fights.c.opened_at, fights.c.id).limit(1))
        return number

    def entries_after(self, number: int, n: int, previous: str) -> Iterator[Entry]:
        """The rest of a journal, from an entry whose hash is known. Private ones too, since the state needs them."""
        query = select(entries.c.n, entries.c.body, entries.c.hash).where(entries.c.fight == number)
        while True:
            with rows_of(number):
                rows = self.db.execute(query.where(entries.c.n > n).order_by(entries.c.n).limit(_BATCH)).all()
            for n, body, stored in rows:
                if stored not in (link(previous, digest(body), private) for private in (False, True)):
                    raise DamagedFight(number, f"entry {n} does not match its hash")
                previous = stored
                yield read_entry(body, stored)
            if len(rows) < _BATCH:
                return
