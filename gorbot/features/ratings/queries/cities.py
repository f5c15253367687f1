"""Each channel's ranking of cities, kept as sums so that reading it needs no fight."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from gorbot.base.text import channel_key
from gorbot.features.ratings.model.cities import city_outcomes
from gorbot.features.ratings.queries.ladders import finish_of
from gorbot.fights.state import Fight
from gorbot.store.people.characters import group_key
from gorbot.store.tables.core import results
from gorbot.store.tables.standings import cities, city_fighters, city_results

_TALLIES = {"win": "wins", "loss": "losses", "draw": "draws"}


class City(NamedTuple):
    name: str
    wins: int
    losses: int
    draws: int


@dataclass(frozen=True)
class Cities:
    db: Connection

    def ranking(self, network: str, channel: str, most: int, skip: int = 0) -> list[City]:
        """Rank a channel's cities by wins less losses, and then by wins."""
        query = select(*(cities.c[field] for field in City._fields))
        query = query.filter_by(network=network, channel=channel_key(channel))
        order = (cities.c.losses - cities.c.wins, cities.c.wins.desc(), cities.c.city_key)
        return [City(*row) for row in self.db.execute(query.order_by(*order).offset(skip).limit(most))]

    def enter(self, fight: Fight) -> None:
        """Count a fight for its fighters' cities. Its results must have been filed already."""
        named = {p.character: p.city for p in fight.players.values() if p.character and group_key(p.city)}
        if len(set(map(group_key, named.values()))) > 1:
            rows = [{"fight": fight.number, "character": who, "city": city} for who, city in named.items()]
            self.db.execute(city_fighters.insert(), rows)
            self.recount(fight.number)

    def strike(self, number: int) -> None:
        self.db.execute(city_fighters.delete().filter_by(fight=number))
        self.recount(number)

    def recount(self, number: int) -> None:
        """Bring the sums into line with one fight's results."""
        before = self.db.execute(select(city_results).filter_by(fight=number)).all()
        self.db.execute(city_results.delete().filter_by(fight=number))
        if counted := self._counted(number):
            self.db.execute(city_results.insert(), counted)
        for row in counted:
            self._tally(row, 1)
        for old in before:
            self._tally(old._asdict(), -1)

    def _counted(self, number: int) -> list[dict[str, object]]:
        named = {
            row.character: row.city for row in self.db.execute(select(city_fighters).filter_by(fight=number))
        }
        rows = self.db.execute(select(results).filter_by(fight=number).order_by(results.c.id)).all()
        spelt = {
            finish_of(row).character: city
            for row in rows
            if (city := named.get(row.fought_as or row.character))
        }
        keys = {who: group_key(city) for who, city in spelt.items()}
        names = {keys[who]: city for who, city in reversed(spelt.items())}
        return [
            {"fight": number, "network": rows[0].network, "channel": rows[0].channel}
            | {"city_key": key, "name": names[key], "outcome": outcome}
            for key, outcome in city_outcomes(list(map(finish_of, rows)), keys).items()
        ]

    def _tally(self, result: dict[str, object], step: int) -> None:
        """Add a result to a city's sums, or take it off. The city is spelt as in the earliest of its fights."""
        key = {column: result[column] for column in ("network", "channel", "city_key")}
        name = self.db.scalar(
            select(city_results.c.name).filter_by(**key).order_by(city_results.c.fight).limit(1)
        )
        if name is None:
            self.db.execute(cities.delete().filter_by(**key))
            return
        tally = _TALLIES[str(result["outcome"])]
        first = insert(cities).values(
            {**key, **dict.fromkeys(_TALLIES.values(), 0), "name": name, tally: step}
        )
        self.db.execute(
            first.on_conflict_do_update(list(key), set_={"name": name, tally: cities.c[tally] + step})
        )

    def clear(self) -> None:
        for table in (cities, city_results, city_fighters):
            self.db.execute(table.delete())
