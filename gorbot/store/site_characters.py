"""Characters and ladders as the site may show them: through public fights alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, select

from gorbot.standings.ratings import Outcome, Rating
from gorbot.store.characters import group_key
from gorbot.store.journals import name_key
from gorbot.store.ladders import Ladder
from gorbot.store.site_fights import Channel, PublicFights
from gorbot.store.tables import aliases, characters, fights, ratings, results

_OWN = results.alias("own")
_LAST_LETTER = "\U0010ffff"


class Profile(NamedTuple):
    id: int
    network: str
    name: str
    traits: Mapping[str, str]
    died_in: int | None  # only if that fight is public


class Rung(NamedTuple):
    character: Profile
    rating: float


class Result(NamedTuple):
    id: int
    fight: int
    ladder: Ladder
    outcome: Outcome
    ended_at: int
    rating: float | None  # going into the fight, if it was rated


@dataclass(frozen=True)
class PublicCharacters:
    fights: PublicFights

    def _profiles(self, *where_fought: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
        """Those with a player and a public result. Others were never told of the site, or have left it."""
        fought = select(_OWN.c.id).where(
            _OWN.c.character == characters.c.id, self.fights.include(_OWN.c.fight), *where_fought
        )
        return select(
            characters.c.id,
            characters.c.network,
            characters.c.name,
            characters.c.traits,
            characters.c.died_in,
            self.fights.include(characters.c.died_in).label("died_in_public"),
        ).where(
            characters.c.person.is_not(None),
            ~select(aliases).where(aliases.c.character == characters.c.id).exists(),
            fought.exists(),
        )

    def some(self, ids: Sequence[int]) -> dict[int, Profile]:
        rows = self.fights.db.execute(self._profiles().where(characters.c.id.in_(ids)))
        return {row.id: _profile(row) for row in rows}

    def behind(self, journalled: Sequence[int]) -> dict[int, Profile]:
        """By the numbers that a journal holds, which a merge may since have made aliases."""
        now = {one: one for one in journalled}
        query = select(aliases.c.character, aliases.c.same_as)
        while moved := dict(
            self.fights.db.execute(query.where(aliases.c.character.in_(now.values()))).tuples().all()
        ):
            now = {one: moved.get(main, main) for one, main in now.items()}
        found = self.some(list(now.values()))
        return {one: found[main] for one, main in now.items() if main in found}

    def by_name(self, start: str, after: tuple[str, int], most: int) -> list[tuple[str, Profile]]:
        """With the key of each name, in its order."""
        key, prefix = characters.c.name_key, name_key(start)
        query = self._profiles().add_columns(key).order_by(key, characters.c.id).limit(most)
        query = query.where(
            key.between(max(prefix, after[0]), prefix + _LAST_LETTER),
            (key != after[0]) | (characters.c.id > after[1]),
        )
        rows = [
            row
            for network in {channel.network for channel in self.fights.channels}
            for row in self.fights.db.execute(query.where(characters.c.network == network))
        ]
        return [
            (row.name_key, _profile(row))
            for row in sorted(rows, key=lambda row: (row.name_key, row.id))[:most]
        ]

    def packs(self, channel: Channel) -> Iterator[str]:
        """Those with anyone on their ladder."""
        query = select(ratings.c.pack).where(
            ratings.c.network == channel.network, ratings.c.channel == channel.key
        )
        pack = ""
        while pack := self.fights.db.scalar(
            query.where(ratings.c.pack > pack).order_by(ratings.c.pack).limit(1)
        ):
            if self.ladder(Ladder(channel.network, channel.key, pack), "", None, 1):
                yield pack

    def ladder(self, ladder: Ladder, city: str, below: tuple[float, int] | None, most: int) -> list[Rung]:
        db, rated = self.fights.db, ratings.c
        query = self._profiles(_fought_on(ladder)).add_columns(rated.rating)
        # The sum keeps SQLite from walking the characters and then sorting them.
        query = query.select_from(ratings).join(characters, characters.c.id == rated.character + 0)
        if city:
            here = characters.c.city_key == group_key(city)
            if not db.scalar(
                select(characters.c.id).where(characters.c.network == ladder.network, here).limit(1)
            ):
                return []
            query = query.where(here)
        if below:
            query = query.where(
                rated.rating <= below[0], (rated.rating < below[0]) | (rated.character > below[1])
            )
        query = query.where(*ladder.holds(ratings)).order_by(rated.rating.desc(), rated.character)
        return [Rung(_profile(row), row.rating) for row in db.execute(query.limit(most))]

    def rating(self, ladder: Ladder, character: int) -> float | None:
        query = select(ratings.c.rating).where(*ladder.holds(ratings), ratings.c.character == character)
        rating: float | None = self.fights.db.scalar(query)
        return rating

    def form(self, ladder: Ladder, ids: Sequence[int], most: int) -> dict[int, Sequence[Outcome]]:
        """Each one's last public results there, the latest first."""
        query = select(_OWN.c.outcome).where(
            _OWN.c.character == bindparam("who"), _fought_on(ladder), self.fights.include(_OWN.c.fight)
        )
        query = query.order_by(_OWN.c.id.desc()).limit(most)
        return {who: self.fights.db.scalars(query, {"who": who}).all() for who in ids}

    def results(self, character: int, before: int | None, most: int) -> list[Result]:
        """The latest first. `before` is a fight of theirs."""
        query = select(results, fights.c.ended_at).join(fights, fights.c.id == results.c.fight)
        query = query.where(results.c.character == character, self.fights.include(results.c.fight))
        if before is not None:
            mark = results.alias()
            that = select(mark.c.id).where(
                mark.c.fight == before, mark.c.character + 0 == character, self.fights.include(mark.c.fight)
            )
            query = query.where(results.c.id < that.limit(1).scalar_subquery())
        return [
            Result(
                row.id,
                row.fight,
                Ladder(row.network, row.channel, row.pack),
                row.outcome,
                row.ended_at,
                Rating(row.mu, row.sigma).points if row.rated and row.rated_as is None else None,
            )
            for row in self.fights.db.execute(query.order_by(results.c.id.desc()).limit(most))
        ]

    def meetings(self, fought: Sequence[Result]) -> list[tuple[int, Outcome]]:
        """Each opponent in those, with how it went against them. Two who both lost have not met."""
        mine, theirs = results.alias(), results.alias()
        query = (
            select(theirs.c.character, mine.c.outcome)
            .join_from(mine, theirs, (theirs.c.fight == mine.c.fight) & (theirs.c.side != mine.c.side))
            .where(mine.c.id.in_([result.id for result in fought]), theirs.c.character != mine.c.character)
            .where((mine.c.outcome != "loss") | (theirs.c.outcome != "loss"))
        )
        return list(self.fights.db.execute(query).tuples())


def _fought_on(ladder: Ladder) -> ColumnElement[bool]:
    """As one text, so that SQLite walks the character's results and never the ladder's."""
    return _OWN.c.network + "\n" + _OWN.c.channel + "\n" + _OWN.c.pack == "\n".join(ladder)


def _profile(row: Any) -> Profile:
    return Profile(row.id, row.network, row.name, row.traits, row.died_in if row.died_in_public else None)
