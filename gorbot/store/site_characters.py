"""Characters and ladders as the site may show them: through public fights alone."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from gorbot.standings.ratings import Outcome, Rating
from gorbot.store.characters import group_key
from gorbot.store.journals import name_key
from gorbot.store.ladders import Ladder
from gorbot.store.site_fights import Channel, PublicFights, among, is_public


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


# A plus sign, or CROSS JOIN, keeps SQLite from choosing an index that would walk a whole ladder.
_ON_LADDER = "+own.network = :network AND +own.channel = :channel AND +own.pack = :pack"
_PROFILE = f"c.id, c.network, c.name, c.traits, CASE WHEN {is_public('c.died_in')} THEN c.died_in END"


def _is_shown(fought: str = "1") -> str:
    """Those with a player and a public result. Others were never told of the site, or have left it."""
    return f"""c.person IS NOT NULL AND NOT EXISTS (SELECT 1 FROM aliases WHERE aliases.character = c.id)
        AND EXISTS (SELECT 1 FROM results own WHERE own.character = c.id AND {fought} AND {is_public("own.fight")})"""


_SOME = f"SELECT {_PROFILE} FROM characters c WHERE c.id IN {among('ids')} AND {_is_shown()}"
_MAINS = f"SELECT character, same_as FROM aliases WHERE character IN {among('ids')}"
_BY_NAME = f"""
    SELECT c.name_key, {_PROFILE} FROM characters c
    WHERE c.network = :network AND c.name_key BETWEEN max(:start, :key) AND :start || char(1114111)
    AND (c.name_key != :key OR c.id > :id) AND {_is_shown()} ORDER BY c.name_key, c.id LIMIT :most"""
_NEXT_PACK = "SELECT min(pack) FROM ratings WHERE network = :network AND channel = :channel AND pack > :pack"
_ANYONE_FROM = "SELECT 1 FROM characters WHERE network = :network AND city_key = :city LIMIT 1"
_LADDER = f"""
    SELECT r.rating, {_PROFILE} FROM ratings r CROSS JOIN characters c ON c.id = r.character
    WHERE r.network = :network AND r.channel = :channel AND r.pack = :pack AND :city IN ('', c.city_key)
    AND r.rating <= :rating AND (r.rating < :rating OR c.id > :id) AND {_is_shown(_ON_LADDER)}
    ORDER BY r.rating DESC, r.character LIMIT :most"""
_RATING = """
    SELECT rating FROM ratings WHERE network = :network AND channel = :channel AND pack = :pack AND character = :id"""
_FORM = f"""
    SELECT outcome FROM results own WHERE character = :id AND {_ON_LADDER} AND {is_public("own.fight")}
    ORDER BY id DESC LIMIT :most"""
_RESULT_IN = (
    f"SELECT id FROM results own WHERE fight = :fight AND +character = :id AND {is_public('own.fight')}"
)
_RESULTS = f"""
    SELECT r.id, r.fight, r.network, r.channel, r.pack, outcome, ended_at, rated AND rated_as IS NULL, mu, sigma
    FROM results r CROSS JOIN fights ON fights.id = r.fight
    WHERE character = :id AND r.id < :before AND {is_public("r.fight")} ORDER BY r.id DESC LIMIT :most"""
_MEETINGS = f"""
    SELECT theirs.character, mine.outcome FROM results mine CROSS JOIN results theirs ON theirs.fight = mine.fight
    WHERE mine.id IN {among("ids")} AND theirs.side != mine.side AND theirs.character != mine.character
    AND (mine.outcome != 'loss' OR theirs.outcome != 'loss')"""


def _profile(number: int, network: str, name: str, traits: str, died_in: int | None) -> Profile:
    return Profile(number, network, name, json.loads(traits), died_in)


@dataclass(frozen=True)
class PublicCharacters:
    fights: PublicFights

    def some(self, ids: list[int]) -> dict[int, Profile]:
        return {row[0]: _profile(*row) for row in self.fights.rows(_SOME, ids=ids)}

    def behind(self, journalled: Sequence[int]) -> dict[int, Profile]:
        """By the numbers that a journal holds, which a merge may since have made aliases."""
        now = {one: one for one in journalled}
        while moved := dict(self.fights.rows(_MAINS, ids=list(now.values()))):
            now = {one: moved.get(main, main) for one, main in now.items()}
        found = self.some(list(now.values()))
        return {one: found[main] for one, main in now.items() if main in found}

    def by_name(self, start: str, after: tuple[str, int], most: int) -> list[tuple[str, Profile]]:
        """With the key of each name, in its order."""
        values = {"start": name_key(start), "key": after[0], "id": after[1], "most": most}
        networks = {channel.network for channel in self.fights.channels}
        rows = sorted(
            row for network in networks for row in self.fights.rows(_BY_NAME, network=network, **values)
        )
        return [(row[0], _profile(*row[1:])) for row in rows[:most]]

    def packs(self, channel: Channel) -> Iterator[str]:
        """Those with anyone on their ladder."""
        ladder = Ladder(channel.network, channel.key, "")
        while pack := self.fights.column(_NEXT_PACK, **ladder._asdict())[0]:
            ladder = ladder._replace(pack=pack)
            if self.ladder(ladder, "", None, 1):
                yield pack

    def ladder(self, ladder: Ladder, city: str, below: tuple[float, int] | None, most: int) -> list[Rung]:
        """`below` is the rating and the number of the last on the page before."""
        rating, last = below or (inf, 0)
        values: dict[str, Any] = {**ladder._asdict(), "city": group_key(city), "rating": rating, "id": last}
        if city and not (values["city"] and self.fights.rows(_ANYONE_FROM, **values)):
            return []
        return [Rung(_profile(*row[1:]), row[0]) for row in self.fights.rows(_LADDER, most=most, **values)]

    def rating(self, ladder: Ladder, character: int) -> float | None:
        return next(iter(self.fights.column(_RATING, id=character, **ladder._asdict())), None)

    def form(self, ladder: Ladder, character: int, most: int) -> list[Outcome]:
        """The last public results there, the latest first."""
        return self.fights.column(_FORM, id=character, most=most, **ladder._asdict())

    def results(self, character: int, before: int | None, most: int) -> list[Result]:
        """The latest first. `before` is a fight of theirs."""
        key = (
            inf
            if before is None
            else min(self.fights.column(_RESULT_IN, fight=before, id=character), default=0)
        )
        return [
            Result(
                row[0], row[1], Ladder(*row[2:5]), row[5], row[6], Rating(*row[8:]).points if row[7] else None
            )
            for row in self.fights.rows(_RESULTS, id=character, before=key, most=most)
        ]

    def meetings(self, fought: Sequence[Result]) -> list[tuple[int, Outcome]]:
        """Each opponent in those, with how it went against them. Two who both lost have not met."""
        return self.fights.rows(_MEETINGS, ids=[result.id for result in fought])
