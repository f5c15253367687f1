"""Wins, losses and ladders, derived from finished fights. Ratings are Weng and Lin's, through OpenSkill."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, Table, func, select

from gorbot.fights.state import Fight
from gorbot.store.characters import group_key
from gorbot.store.journals import channel_key
from gorbot.store.tables import characters, ratings, results

Outcome: TypeAlias = Literal["win", "loss", "draw"]

_NEWCOMER = (25.0, 25.0 / 3)  # OpenSkill's mu and sigma


class Ladder(NamedTuple):
    network: str
    channel: str
    pack: str

    def holds(self, table: Table) -> list[ColumnElement[bool]]:
        return [table.c[column] == value for column, value in self._asdict().items()]


class Finish(NamedTuple):
    character: int
    side: str
    outcome: Outcome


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


def finishes(fight: Fight) -> list[Finish]:
    """Nothing, unless players stood on at least two sides and the result stands."""
    if not fight.counts():
        return []
    assert fight.ended is not None
    ended = fight.ended
    rated = [
        Finish(
            player.character,
            player.side,
            "draw" if ended.how == "draw" else "win" if name in ended.winners else "loss",
        )
        for name, player in fight.players.items()
        if player.character is not None and ended.fates.get(name) != "withdrawn"
    ]
    return rated if len({finish.side for finish in rated}) > 1 else []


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
        from openskill.models import PlackettLuce

        model = PlackettLuce()
        query = select(ratings).where(
            *ladder.holds(ratings), ratings.c.character.in_([f.character for f in finished])
        )
        known = {row.character: (row.mu, row.sigma, row.fights) for row in self.db.execute(query)}
        before = {f.character: known.get(f.character, (*_NEWCOMER, 0)) for f in finished}
        sides = [list(side) for _, side in groupby(sorted(finished, key=lambda f: f.side), lambda f: f.side)]
        after = model.rate(
            [[model.rating(*before[f.character][:2]) for f in side] for side in sides],
            ranks=[float(side[0].outcome == "loss") for side in sides],
        )
        for side, rated in zip(sides, after, strict=True):
            for finish, rating in zip(side, rated, strict=True):
                mu, sigma, count = before[finish.character]
                self.db.execute(
                    results.insert(),
                    {"fight": number, "mu": mu, "sigma": sigma, **ladder._asdict(), **finish._asdict()},
                )
                self._set(ladder, finish.character, rating.mu, rating.sigma, count + 1)

    def _set(self, ladder: Ladder, character: int, mu: float, sigma: float, count: int) -> None:
        # A cautious estimate, so that a long record outranks one lucky win. A newcomer stands at 1000.
        row = {
            "character": character,
            "mu": mu,
            "sigma": sigma,
            "rating": 1000 + 20 * (mu - 3 * sigma),
            "fights": count,
        }
        self.db.execute(ratings.insert().prefix_with("OR REPLACE"), ladder._asdict() | row)

    def _take_out(self, ladder: Ladder, number: int, first: int) -> None:
        """Wind the ladder back to just before this fight, and play the later ones again."""
        since = (results.c.id >= first, *ladder.holds(results))
        later = self.db.execute(select(results).where(*since).order_by(results.c.id)).all()
        self.db.execute(results.delete().where(*since))
        for row in {row.character: row for row in reversed(later)}.values():
            earlier = select(func.count()).where(results.c.character == row.character, *ladder.holds(results))
            self._set(ladder, row.character, row.mu, row.sigma, self.db.scalar(earlier) or 0)
        for fight, rows in groupby(later, lambda row: row.fight):
            if fight != number:
                self._rate(ladder, fight, [Finish(row.character, row.side, row.outcome) for row in rows])
        self.db.execute(ratings.delete().where(*ladder.holds(ratings), ratings.c.fights == 0))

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
