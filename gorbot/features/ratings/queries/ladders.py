"""Ratings: moving them for one fight, and working a whole ladder out again in slices."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Table, select

from gorbot.features.ratings.model.ratings import Finish, Rating, moved
from gorbot.store.database import driver
from gorbot.store.people.characters import group_key
from gorbot.store.tables.core import aliases, characters, ratings, results, stale_ladders
from gorbot.store.tables.standings import season_fights, season_ratings, seasons

SLICE = 100  # results, which take about 10 ms

_SET_BEFORE = "UPDATE results SET mu = ?, sigma = ? WHERE id = ?"


class Ladder(NamedTuple):
    network: str
    channel: str
    pack: str

    def holds(self, table: Table) -> list[ColumnElement[bool]]:
        return [table.c[column] == value for column, value in self._asdict().items()]


class Place(NamedTuple):
    name: str
    verified: bool
    died_in: int | None
    rating: float


def finish_of(row: Row[Any]) -> Finish:
    """Read a row of `results` as it is rated."""
    return Finish(row.rated_as or row.character, row.side, row.outcome, row.rated, row.duel)


def in_groups(table: Table, groups: Mapping[str, str]) -> Iterator[ColumnElement[bool]]:
    for trait, name in groups.items():
        city, caste = (table.c[f"{column}_key"] == group_key(name) for column in ("city", "caste"))
        yield {"city": city, "caste": caste, "group": city | caste}[trait]


@dataclass(frozen=True)
class Ladders:
    db: Connection
    table: Table = ratings  # or `season_ratings`

    def top(self, ladder: Ladder, groups: Mapping[str, str], most: int, skip: int = 0) -> list[Place]:
        """List a ladder's places, the best first. `groups` narrows by "city", by "caste", or by "group" for either."""
        table = self.table
        query = select(characters.c.name, characters.c.verified, characters.c.died_in, table.c.rating)
        query = query.join_from(table, characters, characters.c.id == table.c.character).where(
            *ladder.holds(table),
            *in_groups(characters, groups),
            table.c.character.not_in(select(aliases.c.character)),
        )
        # Ties in a season stand as they will when it closes.
        ties = [table.c.character.desc()] if table is season_ratings else []
        query = query.order_by(table.c.rating.desc(), *ties)
        return [Place(*row) for row in self.db.execute(query.offset(skip).limit(most))]

    def rate(self, ladder: Ladder, finished: Sequence[Finish]) -> dict[int, Rating]:
        """Move the ratings for one fight, and give them as they were before it."""
        these = self.table.c.character.in_([finish.character for finish in finished])
        rows = self.db.execute(select(self.table).where(*ladder.holds(self.table), these)).all()
        before = {row.character: Rating(row.mu, row.sigma) for row in rows}
        after = moved(finished, before)
        self._write(
            ladder, after, Counter({row.character: row.fights for row in rows}) + Counter(list(after))
        )
        return before

    def _write(self, ladder: Ladder, known: Mapping[int, Rating], fought: Mapping[int, int]) -> None:
        rows = [
            {
                **ladder._asdict(),
                **one._asdict(),
                "character": who,
                "rating": one.points,
                "fights": fought[who],
            }
            for who, one in known.items()
        ]
        if rows:
            self.db.execute(self.table.insert().prefix_with("OR REPLACE"), rows)

    def points(self, ladder: Ladder, character: int) -> float:
        query = select(self.table.c.rating).where(
            *ladder.holds(self.table), self.table.c.character == character
        )
        points: float | None = self.db.scalar(query)
        return Rating().points if points is None else points

    def mark_stale(self, ladder: Ladder) -> None:
        self.db.execute(stale_ladders.insert().prefix_with("OR IGNORE"), ladder._asdict())

    def rerate(self) -> Iterator[None]:
        """Work out each stale ladder, yielding between slices. It shows its old ratings until it is done."""
        while row := self.db.execute(select(stale_ladders).limit(1)).first():
            ladder = Ladder(*row)
            yield from Ladders(self.db, season_ratings)._rerate(ladder, self._first_of_the_season(ladder))
            yield from Ladders(self.db)._rerate(ladder, 1)
            self.db.execute(stale_ladders.delete().where(*ladder.holds(stale_ladders)))

    def _first_of_the_season(self, ladder: Ladder) -> int | None:
        """Find the id of the first result in the channel's open season. All later results are in that season too."""
        here = {"network": ladder.network, "channel": ladder.channel, "ended_at": None}
        season = select(seasons.c.id).filter_by(**here).scalar_subquery()
        query = select(results.c.id).join_from(
            season_fights, results, results.c.fight == season_fights.c.fight
        )
        query = query.where(season_fights.c.season == season).order_by(season_fights.c.id, results.c.id)
        first: int | None = self.db.scalar(query.limit(1))
        return first

    def _rerate(self, ladder: Ladder, first: int | None) -> Iterator[None]:
        known, fought = dict[int, Rating](), Counter[int]()
        while first is not None:
            query = (
                select(results).where(*ladder.holds(results), results.c.id >= first).order_by(results.c.id)
            )
            rows = list(self.db.execute(query.limit(SLICE)))
            more = len(rows) == SLICE
            if more:  # a slice ends with a whole fight
                rest = (results.c.fight == rows[-1].fight, results.c.id > rows[-1].id)
                rows += self.db.execute(select(results).where(*rest).order_by(results.c.id))
            before = []
            for _, group in groupby(rows, lambda row: row.fight):
                fight = list(group)
                before += [(*known.get(row.rated_as or row.character, Rating()), row.id) for row in fight]
                after = moved(list(map(finish_of, fight)), known)
                known |= after
                fought.update(list(after))
            if self.table is ratings:
                driver(self.db).executemany(_SET_BEFORE, before)
            if not more:
                break
            first = rows[-1].id + 1
            yield
        self.db.execute(self.table.delete().where(*ladder.holds(self.table)))
        self._write(ladder, known, fought)
