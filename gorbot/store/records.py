"""Wins, losses and ladders, derived from finished fights."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, select

from gorbot.fights.apply import restore
from gorbot.fights.state import Fight
from gorbot.standings.ratings import Finish, Outcome, Rating, finishes, rate
from gorbot.store.characters import group_key
from gorbot.store.journals import Journals, channel_key
from gorbot.store.tables import characters, ratings, results


class Ladder(NamedTuple):
    network: str
    channel: str
    pack: str

    def holds(self, table: Table) -> list[ColumnElement[bool]]:
        return [table.c[column] == value for column, value in self._asdict().items()]


class Rival(NamedTuple):
    name: str
    wins: int
    losses: int
    draws: int


class Place(NamedTuple):
    name: str
    verified: bool
    died_in: int | None
    rating: float


@dataclass(frozen=True)
class Records:
    db: Connection

    def enter(self, network: str, fight: Fight) -> None:
        """Bring results, ratings and deaths into line with a finished fight's journal."""
        ladder = Ladder(network, channel_key(fight.channel), fight.pack)
        first = self.db.scalar(select(func.min(results.c.id)).where(results.c.fight == fight.number))
        if first is None:
            self._rate(ladder, fight.number, finishes(fight))
        elif not fight.counts():
            self._take_out(ladder, fight.number, first)
        dead = fight.dead()
        for name, player in fight.players.items() if fight.terms.stakes == "death" else ():
            row = characters.update().where(characters.c.id == player.character)
            if name in dead:
                self.db.execute(row.values(died_in=fight.number))
            else:
                self.db.execute(row.where(characters.c.died_in == fight.number).values(died_in=None))

    def _rate(self, ladder: Ladder, number: int, finished: Sequence[Finish]) -> None:
        if not finished:
            return
        query = select(ratings).where(
            *ladder.holds(ratings), ratings.c.character.in_([f.character for f in finished])
        )
        rows = self.db.execute(query).all()
        known, fought = (
            {r.character: Rating(r.mu, r.sigma) for r in rows},
            {r.character: r.fights for r in rows},
        )
        for finish, before, after in rate(finished, known):
            row = {"fight": number, **before._asdict(), **ladder._asdict(), **finish._asdict()}
            self.db.execute(results.insert(), row)
            self._set(ladder, finish.character, after, fought.get(finish.character, 0) + 1)

    def _set(self, ladder: Ladder, character: int, rating: Rating, count: int) -> None:
        row = {"character": character, **rating._asdict(), "rating": rating.points, "fights": count}
        self.db.execute(ratings.insert().prefix_with("OR REPLACE"), ladder._asdict() | row)

    def _take_out(self, ladder: Ladder, number: int, first: int) -> None:
        """Wind the ladder back to just before this fight, and play the later ones again."""
        since = (results.c.id >= first, *ladder.holds(results))
        later = self.db.execute(select(results).where(*since).order_by(results.c.id)).all()
        self.db.execute(results.delete().where(*since))
        for row in {row.character: row for row in reversed(later)}.values():
            earlier = select(func.count()).where(results.c.character == row.character, *ladder.holds(results))
            self._set(ladder, row.character, Rating(row.mu, row.sigma), self.db.scalar(earlier) or 0)
        for fight, rows in groupby(later, lambda row: row.fight):
            if fight != number:
                self._rate(ladder, fight, [Finish(row.character, row.side, row.outcome) for row in rows])
        self.db.execute(ratings.delete().where(*ladder.holds(ratings), ratings.c.fights == 0))

    def rebuild(self, journals: Journals, progress: Callable[[Sequence[int]], Iterable[int]] = iter) -> int:
        """Work everything out again, and say from how many fights."""
        self.clear()
        numbers = journals.finished()
        for number in progress(numbers):
            self.enter(journals.network_of(number) or "", restore(journals.read(number)))
        return len(numbers)

    def clear(self) -> None:
        self.db.execute(results.delete())
        self.db.execute(ratings.delete())
        self.db.execute(characters.update().values(died_in=None))

    def outcomes(self, character: int) -> Sequence[Outcome]:
        """Latest first."""
        query = (
            select(results.c.outcome).where(results.c.character == character).order_by(results.c.fight.desc())
        )
        return self.db.scalars(query).all()

    def wins(self, character: int, channel: str) -> int:
        won = (
            results.c.character == character,
            results.c.channel == channel_key(channel),
            results.c.outcome == "win",
        )
        return self.db.scalar(select(func.count()).where(*won)) or 0

    def rivals(self, character: int, only: int | None = None) -> list[Rival]:
        """The opponents met most often."""
        mine, theirs = results.alias(), results.alias()
        tallies = [func.count().filter(mine.c.outcome == outcome) for outcome in ("win", "loss", "draw")]
        query = (
            select(characters.c.name, *tallies)
            .select_from(mine)
            .join(theirs, (theirs.c.fight == mine.c.fight) & (theirs.c.side != mine.c.side))
            .join(characters, characters.c.id == theirs.c.character)
            .where(mine.c.character == character, (mine.c.outcome != "loss") | (theirs.c.outcome != "loss"))
        )
        if only is not None:
            query = query.where(characters.c.id == only)
        query = query.group_by(characters.c.id).order_by(func.count().desc(), characters.c.name).limit(3)
        return [Rival(*row) for row in self.db.execute(query)]

    def top(self, network: str, channel: str, pack: str, groups: dict[str, str], most: int) -> list[Place]:
        """`groups` narrows by "city", by "caste", or by "group" for either."""
        query = select(characters.c.name, characters.c.verified, characters.c.died_in, ratings.c.rating)
        query = query.select_from(ratings).join(characters, characters.c.id == ratings.c.character)
        for trait, name in groups.items():
            city, caste = (characters.c[f"{column}_key"] == group_key(name) for column in ("city", "caste"))
            query = query.where({"city": city, "caste": caste, "group": city | caste}[trait])
        query = query.where(*Ladder(network, channel_key(channel), pack).holds(ratings))
        return [Place(*row) for row in self.db.execute(query.order_by(ratings.c.rating.desc()).limit(most))]
