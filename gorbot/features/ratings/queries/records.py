"""Wins, losses and ladders, derived from finished fights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, func, select

from gorbot.base.text import channel_key
from gorbot.features.ratings.model.ratings import Rating, finishes
from gorbot.features.ratings.queries.cities import Cities
from gorbot.features.ratings.queries.ladders import Ladder, Ladders, Place
from gorbot.features.ratings.queries.seasons import Seasons
from gorbot.fights.results import Outcome
from gorbot.fights.state import Fight
from gorbot.store.aftermath import Aftermath
from gorbot.store.people.characters import Characters
from gorbot.store.tables.core import characters, fights, ratings, results, scalar, stale_ladders
from gorbot.store.tables.standings import season_ratings

_mine, _theirs = results.alias(), results.alias()
_WINS_OVER = (
    select(func.count(_mine.c.fight.distinct()))
    .join(_theirs, (_theirs.c.fight == _mine.c.fight) & (_theirs.c.side != _mine.c.side))
    .join(fights, fights.c.id == _mine.c.fight)
    .where(_mine.c.character.in_(bindparam("winners")), _theirs.c.character.in_(bindparam("losers")))
    .where(fights.c.ended_at > bindparam("since"), _mine.c.rated, _theirs.c.rated, _mine.c.outcome != "loss")
)


class Rival(NamedTuple):
    name: str
    wins: int
    losses: int
    draws: int


@dataclass(frozen=True)
class Records:
    db: Connection

    def enter(self, network: str, fight: Fight, rerate: bool = True) -> None:
        """Bring results, ratings and cities into line with a finished fight's journal.

        Without `rerate`, a ladder that has lost a result is only marked as stale.
        """
        ladder, ladders = Ladder(network, channel_key(fight.channel), fight.pack), Ladders(self.db)
        if self.db.scalar(select(results.c.id).where(results.c.fight == fight.number).limit(1)) is None:
            self._add(ladder, fight)
        elif not fight.counts():
            self.db.execute(results.delete().where(results.c.fight == fight.number))
            Cities(self.db).strike(fight.number)
            ladders.mark_stale(ladder)
            if rerate:
                list(ladders.rerate())

    def restore(self, network: str, fight: Fight) -> None:
        """Enter a voided result again, in its old place, and mark its ladder as stale."""
        self.enter(network, fight)
        Aftermath(self.db).put_in_place(fight.number)
        Ladders(self.db).mark_stale(Ladder(network, channel_key(fight.channel), fight.pack))

    def _add(self, ladder: Ladder, fight: Fight) -> None:
        journalled = finishes(fight)
        if not journalled:
            return
        resolve = Characters(self.db).resolve
        finished = [one._replace(character=resolve(one.character, for_rating=True)) for one in journalled]
        before = Ladders(self.db).rate(ladder, finished)
        rows = [
            {
                "fight": fight.number,
                **before.get(one.character, Rating())._asdict(),
                **ladder._asdict(),
                **one._asdict(),
                **self._filing(original.character),
            }
            for one, original in zip(finished, journalled, strict=True)
        ]
        self.db.execute(results.insert(), rows)
        if Seasons(self.db).is_in_an_open_one(fight.number):
            Ladders(self.db, season_ratings).rate(ladder, finished)
        Cities(self.db).enter(fight)

    def _filing(self, fought_as: int) -> dict[str, int | None]:
        character, rated_as = (Characters(self.db).resolve(fought_as, rating) for rating in (False, True))
        return {
            "character": character,
            "fought_as": None if fought_as == character else fought_as,
            "rated_as": None if rated_as == character else rated_as,
        }

    def follow_aliases(self, alias: int, same_as: int) -> None:
        """Bring everything into line with an alias that has just been made or undone."""
        met = self._against_themselves(same_as)
        self._refile(alias if Characters(self.db).resolve(alias) != alias else same_as)
        for number in met | self._against_themselves(same_as):
            Cities(self.db).recount(number)

    def _against_themselves(self, character: int) -> set[int]:
        query = select(results.c.fight).filter_by(character=character).group_by(results.c.fight)
        return set(self.db.scalars(query.having(func.count() > 1)))

    def _refile(self, character: int) -> None:
        """File a character's results under whoever now has them, and mark their ladders as stale."""
        fought_as = func.coalesce(results.c.fought_as, results.c.character)
        theirs = results.c.character == character
        for row in self.db.execute(
            select(*(results.c[field] for field in Ladder._fields)).where(theirs).distinct()
        ).all():
            Ladders(self.db).mark_stale(Ladder(*row))
        for original in self.db.scalars(select(fought_as).where(theirs).distinct()).all():
            self.db.execute(
                results.update().where(theirs, fought_as == original).values(self._filing(original))
            )

    def clear(self) -> None:
        self.db.execute(results.delete())
        self.db.execute(ratings.delete())
        self.db.execute(season_ratings.delete())
        self.db.execute(stale_ladders.delete())
        Cities(self.db).clear()

    def outcomes(self, character: int) -> Sequence[Outcome]:
        """List a character's outcomes, the latest first."""
        query = (
            select(results.c.outcome).where(results.c.character == character).order_by(results.c.fight.desc())
        )
        return self.db.scalars(query).all()

    def unrated(self, character: int) -> int:
        return (
            self.db.scalar(select(func.count()).where(results.c.character == character, ~results.c.rated))
            or 0
        )

    def first_rated_at(self, character: int) -> int | None:
        first = select(func.min(results.c.fight)).where(results.c.character == character, results.c.rated)
        return scalar(self.db, int, select(fights.c.ended_at).where(fights.c.id == first.scalar_subquery()))

    def wins_over(self, winners: Sequence[int], losers: Sequence[int], since: int) -> int:
        """Count the rated wins and draws of any of the first characters against any of the others."""
        return self.db.scalar(_WINS_OVER, {"winners": winners, "losers": losers, "since": since}) or 0

    def rivals(self, character: int, only: int | None = None) -> list[Rival]:
        """List the opponents whom a character has met most often. One's loss is the other's win, even in a draw."""
        mine, theirs = results.alias(), results.alias()
        duelled = mine.c.duel != theirs.c.duel  # which is false in SQL unless both have one
        against = case((duelled, mine.c.duel), (theirs.c.outcome == "loss", "win"), else_=mine.c.outcome)
        tallies = [func.count(case((against == one, 1))) for one in ("win", "loss", "draw")]
        query = (
            select(characters.c.name, *tallies)
            .select_from(mine)
            .join(theirs, (theirs.c.fight == mine.c.fight) & (theirs.c.side != mine.c.side))
            .join(characters, characters.c.id == theirs.c.character)
            .where(
                mine.c.character == character,
                (mine.c.outcome != "loss") | (theirs.c.outcome != "loss") | duelled,
            )
        )
        query = query.where(theirs.c.character != character)
        if only is not None:
            query = query.where(characters.c.id == only)
        query = query.group_by(characters.c.id).order_by(func.count().desc(), characters.c.name).limit(3)
        return [Rival(*row) for row in self.db.execute(query)]

    def top(
        self, network: str, channel: str, pack: str, groups: dict[str, str], most: int, skip: int = 0
    ) -> list[Place]:
        """List the places of the all-time ladder. `groups` narrows it as in `Ladders.top`."""
        return Ladders(self.db).top(Ladder(network, channel_key(channel), pack), groups, most, skip)
