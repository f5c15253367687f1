"""Characters as the site may show them: through public fights alone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from gorbot.features.ratings.model.ratings import Rating
from gorbot.features.ratings.queries.ladders import Ladder
from gorbot.fights.results import Outcome
from gorbot.store.people.characters import Characters
from gorbot.web.queries.fights import Listed, PublicFights, among, is_public


class Profile(NamedTuple):
    id: int
    network: str
    name: str
    traits: Mapping[str, str]
    died_in: int | None  # only if that fight is public


class Result(NamedTuple):
    id: int
    fight: int
    ladder: Ladder
    outcome: Outcome
    ended_at: int
    rated: bool
    rating: float | None  # going into the fight, if it moved this character's own


PROFILE = f"c.id, c.network, c.name, c.traits, CASE WHEN {is_public('c.died_in')} THEN c.died_in END"


def is_shown(results: str = "results own WHERE 1") -> str:
    """Give the SQL condition that character `c` has a player and a public result, and is no alias.

    The players of any others were never told of the site, or have left it. `results` may narrow which count.
    """
    return f"""c.person IS NOT NULL AND NOT EXISTS (SELECT 1 FROM aliases WHERE aliases.character = c.id)
        AND EXISTS (SELECT 1 FROM {results} AND own.character = c.id AND {is_public("own.fight")})"""


_SOME = f"SELECT {PROFILE} FROM characters c WHERE c.id IN {among('ids')} AND {is_shown()}"
_MAINS = f"SELECT character, same_as FROM aliases WHERE character IN {among('ids')}"
_BY_NAME = f"""
    SELECT c.name_key, {PROFILE} FROM characters c
    WHERE c.network = :network AND c.name_key >= :key
    AND (c.name_key != :key OR c.id > :id) AND {is_shown()} ORDER BY c.name_key, c.id LIMIT :most"""
_WITH_PLAYERS = f"SELECT id FROM characters WHERE id IN {among('ids')} AND person IS NOT NULL"
# A plus sign, or CROSS JOIN, keeps SQLite from choosing an index that would walk a whole record.
_RESULT_IN = (
    f"SELECT id FROM results own WHERE fight = :fight AND +character = :id AND {is_public('own.fight')}"
)
_RESULTS = f"""
    SELECT r.id, r.fight, r.network, r.channel, r.pack, outcome, ended_at, rated, rated AND rated_as IS NULL, mu, sigma
    FROM results r CROSS JOIN fights ON fights.id = r.fight
    WHERE character = :id AND r.id < :before AND {is_public("r.fight")} ORDER BY r.id DESC LIMIT :most"""
_PLAYERS_FIGHTS = f"""
    SELECT DISTINCT open.fight FROM published open CROSS JOIN parties p ON p.fight = open.fight
    WHERE open.ended_at IS NULL AND +p.person IN (SELECT person FROM characters WHERE id IN {among("ids")})
    AND {is_public("open.fight")} ORDER BY open.fight DESC LIMIT :most"""
_MEETINGS = f"""
    SELECT theirs.character, CASE
        WHEN mine.duel != theirs.duel THEN mine.duel WHEN theirs.outcome = 'loss' THEN 'win' ELSE mine.outcome END
    FROM results mine CROSS JOIN results theirs ON theirs.fight = mine.fight
    WHERE mine.id IN {among("ids")} AND theirs.side != mine.side AND theirs.character != mine.character
    AND (mine.outcome != 'loss' OR theirs.outcome != 'loss' OR mine.duel != theirs.duel)"""


def profile_of(number: int, network: str, name: str, traits: str, died_in: int | None) -> Profile:
    return Profile(number, network, name, json.loads(traits), died_in)


@dataclass(frozen=True)
class PublicCharacters:
    fights: PublicFights

    def some(self, ids: list[int]) -> dict[int, Profile]:
        return {row[0]: profile_of(*row) for row in self.fights.rows(_SOME, ids=ids)}

    def behind(self, journalled: Sequence[int]) -> dict[int, Profile]:
        """Give the profile behind each number in a journal, following any alias that a merge has made since."""
        now = {one: one for one in journalled}
        while moved := dict(self.fights.rows(_MAINS, ids=list(now.values()))):
            now = {one: moved.get(main, main) for one, main in now.items()}
        found = self.some(list(now.values()))
        return {one: found[main] for one, main in now.items() if main in found}

    def by_name(self, after: tuple[str, int], most: int) -> list[tuple[str, Profile]]:
        """List the characters, each with its name's key, in the order of those."""
        values = {"key": after[0], "id": after[1], "most": most}
        networks = {channel.network for channel in self.fights.channels}
        rows = sorted(
            row for network in networks for row in self.fights.rows(_BY_NAME, network=network, **values)
        )
        return [(row[0], profile_of(*row[1:])) for row in rows[:most]]

    def with_players(self, ids: list[int]) -> set[int]:
        return set(self.fights.column(_WITH_PLAYERS, ids=ids))

    def with_aliases(self, character: int) -> list[int]:
        return Characters(self.fights.db).with_aliases(character)

    def results(self, character: int, before: int | None, most: int) -> list[Result]:
        """List a character's public results, the latest first. `before` is a fight of theirs."""
        key = inf
        if before is not None:
            key = min(self.fights.column(_RESULT_IN, fight=before, id=character), default=0)
        rows = self.fights.rows(_RESULTS, id=character, before=key, most=most)
        return [
            Result(
                number,
                fight,
                Ladder(*ladder),
                outcome,
                at,
                bool(rated),
                Rating(mu, sigma).points if own else None,
            )
            for number, fight, *ladder, outcome, at, rated, own, mu, sigma in rows
        ]

    def players_fights(self, ids: list[int], most: int) -> list[Listed]:
        """List the open fights of these characters' players. Check each, since it may be another character's."""
        return self.fights.listed(self.fights.column(_PLAYERS_FIGHTS, ids=ids, most=most))

    def meetings(self, fought: Sequence[Result]) -> list[tuple[int, Outcome]]:
        """List each opponent in these results, with the outcome against them. Two who both lost have not met."""
        return self.fights.rows(_MEETINGS, ids=[result.id for result in fought])
