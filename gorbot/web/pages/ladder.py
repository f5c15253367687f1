"""A channel's ladder for a ruleset, for all time or a season, whole or for one city."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gorbot.base.text import channel_key, name_key
from gorbot.features.ratings.queries.ladders import Ladder
from gorbot.fights.results import Outcome
from gorbot.store.people.characters import group_key
from gorbot.web.queries.characters import Profile
from gorbot.web.queries.fights import PublicChannel
from gorbot.web.queries.ladders import Rung, Season
from gorbot.web.responses import Response, as_json
from gorbot.web.spectator import NotPublic
from gorbot.web.visit import Visit

PAGE = 25
FORM = 5  # results
CITIES_AMONG = 100  # the best, whose cities are offered
CITIES = 20
CITY_FIGHTS = 500  # the latest, by which cities are ranked
ALL_TIME = "all"
USUAL_PACK = "gor"


class NamedLadder(NamedTuple):
    channel: PublicChannel
    pack: str
    query: dict[str, str]  # that of its address

    @classmethod
    def of(cls, visit: Visit, ladder: Ladder) -> "NamedLadder":
        channel = visit.spectator.fights.channel(ladder.network, ladder.channel)
        query = {"rules": ladder.pack, "channel": channel.key}
        if len({one.network for one in visit.frame.channels}) > 1:
            query["network"] = channel.network
        return cls(channel, ladder.pack, query)

    @property
    def ladder(self) -> Ladder:
        return Ladder(self.channel.network, self.channel.key, self.pack)


class Place(NamedTuple):
    number: int
    character: Profile
    rating: float
    form: Sequence[Outcome]


@dataclass
class Standings:
    choice: NamedLadder | None = None
    season: Season | None = None
    city: str = ""
    places: list[Place] = field(default_factory=list)
    after: str = ""  # the key of the next page

    @property
    def query(self) -> dict[str, str]:
        season = self.season.name if self.season else ALL_TIME
        return {**(self.choice.query if self.choice else {}), "season": season, "city": self.city}


def ladders(visit: Visit, channels: Sequence[PublicChannel] | None = None) -> Iterator[NamedLadder]:
    for channel in visit.frame.channels if channels is None else channels:
        for pack in sorted(visit.spectator.ladders.packs(channel), key=lambda pack: pack != USUAL_PACK):
            yield NamedLadder.of(visit, Ladder(channel.network, channel.key, pack))


def _chosen(visit: Visit) -> NamedLadder | None:
    network, key = visit.typed("network"), channel_key(visit.typed("channel"))
    pack = visit.typed("rules").lower()
    channels = [
        one
        for one in visit.frame.channels
        if network in ("", one.network) and key in ("", one.key, one.key[1:])
    ]
    choice = next((one for one in ladders(visit, channels) if pack in ("", one.pack)), None)
    if choice is None and (pack or ((network or key) and not channels)):
        raise NotPublic
    return choice


def _season(visit: Visit, choice: NamedLadder) -> Season | None:
    """Choose the season as chat does: the open one, unless another is asked for. None stands for all time."""
    typed, seasons = name_key(visit.typed("season")), visit.spectator.ladders.seasons(*choice.ladder[:2])
    if typed == ALL_TIME or not (typed or seasons):
        return None
    for season in seasons:
        if typed in ("", name_key(season.name)):
            return season
    raise NotPublic


def leaders(visit: Visit, choice: NamedLadder, most: int) -> tuple[Season | None, list[Rung]]:
    """Give the open season and its leaders, or None and those of all time if it has none."""
    store = visit.spectator.ladders
    for season in store.seasons(*choice.ladder[:2])[:1]:
        if rungs := store.of(choice.ladder, season).rungs(most):
            return season, rungs
    return None, store.of(choice.ladder).rungs(most)


def _standings(visit: Visit) -> Standings:
    choice, city = _chosen(visit), visit.typed("city")
    after = re.fullmatch(
        r"(?:([0-9]{1,9})_(-?[0-9]{1,9}(?:\.[0-9]{1,20})?)_([0-9]{1,9}))?", visit.typed("after")
    )
    if not after:
        raise NotPublic
    if choice is None:
        return Standings()
    below = (float(after[2]), int(after[3])) if after[0] else None
    season = _season(visit, choice)
    ladder = visit.spectator.ladders.of(choice.ladder, season)
    rungs = ladder.rungs(PAGE + 1, city, below)
    places = [
        Place(number, rung.character, rung.rating, ladder.form(rung.character.id, FORM))
        for number, rung in enumerate(rungs[:PAGE], int(after[1] or 0) + 1)
    ]
    more = f"{places[-1].number}_{places[-1].rating!r}_{rungs[PAGE - 1].key}" if len(rungs) > PAGE else ""
    return Standings(choice, season, city, places, more)


def _cities(rungs: Sequence[Rung], chosen: str) -> dict[str, str]:
    """Give the chosen city and these characters' own by key, each as its best character spells it."""
    named = (chosen, *(rung.character.traits.get("city", "") for rung in reversed(rungs)))
    return dict(sorted({group_key(city): city for city in named if group_key(city)}.items()))


def page(visit: Visit) -> Response:
    standings = _standings(visit)
    choice, store = standings.choice, visit.spectator.ladders
    best = store.of(choice.ladder, standings.season).rungs(CITIES_AMONG) if choice else []
    return visit.frame.page(
        "ladder",
        standings=standings,
        packs=list(ladders(visit, [choice.channel])) if choice else [],
        channels=[first for one in visit.frame.channels for first in list(ladders(visit, [one]))[:1]],
        seasons=store.seasons(*choice.ladder[:2]) if choice else [],
        ranking=store.cities(choice.channel, standings.season, CITY_FIGHTS, CITIES) if choice else [],
        ranked_by=CITY_FIGHTS,
        cities=_cities(best, standings.city),
        city_key=group_key(standings.city),
        paged=visit.typed("after"),
    )


def data(visit: Visit) -> Response:
    standings, links = _standings(visit), visit.frame.links
    choice = standings.choice
    cities = (
        visit.spectator.ladders.cities(choice.channel, standings.season, CITY_FIGHTS, CITIES)
        if choice
        else []
    )
    more = links.to("/ladder.json", **standings.query, after=standings.after) if standings.after else None
    return as_json(
        {
            "network": choice and choice.channel.network,
            "channel": choice and choice.channel.key,
            "rules": choice and choice.pack,
            "season": standings.season and standings.season.name,
            "city": standings.city or None,
            "places": [
                {
                    "place": place.number,
                    "character": place.character.id,
                    "name": place.character.name,
                    "city": place.character.traits.get("city") or None,
                    "rating": round(place.rating),
                    "form": list(place.form),
                }
                for place in standings.places
            ],
            "cities": [city._asdict() for city in cities],
            "next": more,
        }
    )
