"""Ratings: moving them for one fight, and working a whole ladder out again in slices."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, select

from gorbot.standings.ratings import Finish, Rating, moved
from gorbot.store.database import driver
from gorbot.store.tables import ratings, results, stale_ladders

SLICE = 100  # results, which take about 10 ms

_SET_BEFORE = "UPDATE results SET mu = ?, sigma = ? WHERE id = ?"


class Ladder(NamedTuple):
    network: str
    channel: str
    pack: str

    def holds(self, table: Table) -> list[ColumnElement[bool]]:
        return [table.c[column] == value for column, value in self._asdict().items()]


@dataclass(frozen=True)
class Ladders:
    db: Connection

    def rate(self, ladder: Ladder, finished: Sequence[Finish]) -> dict[int, Rating]:
        """Returns the ratings from before the fight."""
        these = ratings.c.character.in_([finish.character for finish in finished])
        rows = self.db.execute(select(ratings).where(*ladder.holds(ratings), these)).all()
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
            self.db.execute(ratings.insert().prefix_with("OR REPLACE"), rows)

    def points(self, ladder: Ladder, character: int) -> float:
        query = select(ratings.c.rating).where(*ladder.holds(ratings), ratings.c.character == character)
        points: float | None = self.db.scalar(query)
        return Rating().points if points is None else points

    def mark_stale(self, ladder: Ladder) -> None:
        self.db.execute(stale_ladders.insert().prefix_with("OR IGNORE"), ladder._asdict())

    def rerate(self) -> Iterator[None]:
        """Work out each stale ladder, yielding between slices. It shows its old ratings until it is done."""
        while row := self.db.execute(select(stale_ladders).limit(1)).first():
            yield from self._rerate(Ladder(*row))

    def _rerate(self, ladder: Ladder) -> Iterator[None]:
        known, fought, last = dict[int, Rating](), Counter[int](), 0
        while True:
            query = select(results).where(*ladder.holds(results), results.c.id > last).order_by(results.c.id)
            rows = list(self.db.execute(query.limit(SLICE)))
            more = len(rows) == SLICE
            if more:  # a slice ends with a whole fight
                rest = (results.c.fight == rows[-1].fight, results.c.id > rows[-1].id)
                rows += self.db.execute(select(results).where(*rest).order_by(results.c.id))
            before = []
            for _, group in groupby(rows, lambda row: row.fight):
                fight = list(group)
                before += [(*known.get(row.rated_as or row.character, Rating()), row.id) for row in fight]
                after = moved(
                    [
                        Finish(row.rated_as or row.character, row.side, row.outcome, row.rated)
                        for row in fight
                    ],
                    known,
                )
                known |= after
                fought.update(list(after))
            driver(self.db).executemany(_SET_BEFORE, before)
            if not more:
                break
            last = rows[-1].id
            yield
        self.db.execute(ratings.delete().where(*ladder.holds(ratings)))
        self._write(ladder, known, fought)
        self.db.execute(stale_ladders.delete().where(*ladder.holds(stale_ladders)))
