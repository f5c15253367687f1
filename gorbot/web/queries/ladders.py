"""Ladders, seasons and cities as the site may show them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from gorbot.features.ratings.queries.cities import City
from gorbot.features.ratings.queries.ladders import Ladder
from gorbot.fights.results import Outcome
from gorbot.store.people.characters import group_key
from gorbot.web.queries.characters import PROFILE, Profile, is_shown, profile_of
from gorbot.web.queries.fights import PublicChannel, PublicFights, is_public


class Season(NamedTuple):
    id: int
    name: str
    started_at: int | None
    ended_at: int | None


class Rung(NamedTuple):
    character: Profile
    rating: float
    key: int  # orders those with one rating


# CROSS JOIN keeps SQLite to the order in which the tables are written.
_FOUGHT_THERE = """results own INDEXED BY results_by_character_and_ladder
    WHERE own.network = :network AND own.channel = :channel AND own.pack = :pack
    AND own.id >= :first AND own.id < :past"""
_MOVING = f"""
    SELECT r.rating, {{key}}, {PROFILE} FROM {{table}} r CROSS JOIN characters c ON c.id = r.character
    WHERE r.network = :network AND r.channel = :channel AND r.pack = :pack AND :city IN ('', c.city_key)
    AND r.rating <= :rating AND (r.rating < :rating OR {{key}} < :key) AND {is_shown(_FOUGHT_THERE)}
    ORDER BY r.rating DESC, {{key}} DESC LIMIT :most"""
_ALL_TIME = _MOVING.format(table="ratings", key="r.rowid")
_OPEN_SEASON = _MOVING.format(table="season_ratings", key="r.character")
_CLOSED_SEASON = f"""
    SELECT r.rating, r.place, c.id, c.network, r.name, json_object('city', r.city),
        CASE WHEN {is_public("r.died_in")} THEN r.died_in END
    FROM closed_ladders r CROSS JOIN characters c ON c.id = r.character
    WHERE r.season = :season AND r.pack = :pack AND r.place > :key AND :city IN ('', r.city_key)
    AND {is_shown(_FOUGHT_THERE)} ORDER BY r.place LIMIT :most"""
_NEXT_PACK = "SELECT min(pack) FROM ratings WHERE network = :network AND channel = :channel AND pack > :pack"
_ANYONE_FROM = "SELECT 1 FROM characters WHERE network = :network AND city_key = :city LIMIT 1"
_RATING = """
    SELECT rating FROM {} WHERE network = :network AND channel = :channel AND pack = :pack AND character = :id"""
_FORM = f"""
    SELECT outcome FROM {_FOUGHT_THERE} AND character = :id AND {is_public("own.fight")}
    ORDER BY id DESC LIMIT :most"""
_SEASONS = """
    SELECT id, name, started_at, ended_at FROM seasons WHERE network = :network AND channel = :channel
    ORDER BY id DESC"""
_FIRST_RESULT = """
    SELECT results.id FROM season_fights s CROSS JOIN results ON results.fight = s.fight WHERE s.season = :season
    ORDER BY s.id, results.id LIMIT 1"""
_CITIES = """
    SELECT min(name), sum(outcome = 'win') AS wins, sum(outcome = 'loss') AS losses, sum(outcome = 'draw')
    FROM ({} DESC LIMIT :fights)
    CROSS JOIN city_results USING (fight) GROUP BY city_key ORDER BY losses - wins, wins DESC, city_key LIMIT :most"""
_PUBLISHED = "SELECT fight FROM published p WHERE network = :network AND channel = :channel"
_OF_ALL_TIME = f"{_PUBLISHED} ORDER BY fight"
_OF_THE_PRESEASON = f"""{_PUBLISHED} AND ended_at <= :ended_at
    AND NOT EXISTS (SELECT 1 FROM season_fights WHERE fight = p.fight) ORDER BY ended_at"""
_OF_A_SEASON = (
    f"SELECT fight FROM season_fights s WHERE season = :id AND {is_public('s.fight')} ORDER BY s.id"
)


@dataclass(frozen=True)
class PublicLadder:
    """One ladder, for all time or for a season. It shows only characters with a public fight on it."""

    fights: PublicFights
    season: Season | None
    values: dict[str, Any]

    def rungs(self, most: int, city: str = "", below: tuple[float, int] | None = None) -> list[Rung]:
        """List the ladder from the top, or from `below`: the rating and the key that ended the page before."""
        rating, key = below or (inf, 0)
        values = {**self.values, "city": group_key(city), "rating": rating, "key": key, "most": most}
        query = _ALL_TIME if not self.season else _CLOSED_SEASON if self.season.ended_at else _OPEN_SEASON
        if city and not (
            values["city"] and (query is _CLOSED_SEASON or self.fights.rows(_ANYONE_FROM, **values))
        ):
            return []
        return [Rung(profile_of(*row[2:]), *row[:2]) for row in self.fights.rows(query, **values)]

    def rating(self, character: int) -> float | None:
        """Give a character's rating for all time, or in the open season."""
        query = _RATING.format("season_ratings" if self.season else "ratings")
        return next(iter(self.fights.column(query, id=character, **self.values)), None)

    def form(self, character: int, most: int) -> list[Outcome]:
        """List a character's last public outcomes on this ladder, the latest first."""
        return self.fights.column(_FORM, id=character, most=most, **self.values)


@dataclass(frozen=True)
class PublicLadders:
    fights: PublicFights

    def of(self, ladder: Ladder, season: Season | None = None) -> PublicLadder:
        first, past = 0.0, inf  # the ids of its results
        if season:
            later = [one for one in self.seasons(ladder.network, ladder.channel) if one.id > season.id]
            first = self._first_result([season]) if season.started_at else 0
            past = self._first_result(later[::-1])
        values = {**ladder._asdict(), "first": first, "past": past, "season": season and season.id}
        return PublicLadder(self.fights, season, values)

    def _first_result(self, seasons: Sequence[Season]) -> float:
        return next((id for one in seasons for id in self.fights.column(_FIRST_RESULT, season=one.id)), inf)

    def seasons(self, network: str, channel: str) -> list[Season]:
        """List a channel's seasons, the latest first."""
        return [Season(*row) for row in self.fights.rows(_SEASONS, network=network, channel=channel)]

    def packs(self, channel: PublicChannel) -> Iterator[str]:
        """Yield the packs whose ladder in this channel shows anyone."""
        ladder = Ladder(channel.network, channel.key, "")
        while pack := self.fights.column(_NEXT_PACK, **ladder._asdict())[0]:
            ladder = ladder._replace(pack=pack)
            if self.of(ladder).rungs(1):
                yield pack

    def cities(self, channel: PublicChannel, season: Season | None, fights: int, most: int) -> list[City]:
        """Rank cities by the latest public fights. The bot's own sums would give away the hidden ones."""
        counted = _OF_ALL_TIME if not season else _OF_A_SEASON if season.started_at else _OF_THE_PRESEASON
        values = {"network": channel.network, "channel": channel.key, **(season._asdict() if season else {})}
        rows = self.fights.rows(_CITIES.format(counted), fights=fights, most=most, **values)
        return [City(*row) for row in rows]
