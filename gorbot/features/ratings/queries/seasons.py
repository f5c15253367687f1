"""A channel's seasons: the open one, whose ladders move, and the closed ones, which are copies that never change."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, Table, func, literal, select

from gorbot.base.text import channel_key, name_key
from gorbot.features.ratings.queries.ladders import Ladder, Ladders, Place, in_groups
from gorbot.store.tables.core import aliases, characters, ratings, stale_ladders
from gorbot.store.tables.standings import closed_ladders, season_fights, season_ratings, seasons

PRESEASON = "preseason"  # the name of all that came before a channel's first season


class Season(NamedTuple):
    id: int
    network: str
    channel: str
    name: str
    started_at: int | None  # None for the preseason
    ended_at: int | None  # None while it is open


@dataclass(frozen=True)
class Seasons:
    db: Connection

    def _of(self, network: str, channel: str) -> Select[*tuple[Any, ...]]:
        query = select(*(seasons.c[field] for field in Season._fields))
        return query.filter_by(network=network, channel=channel_key(channel)).order_by(seasons.c.id.desc())

    def listed(self, network: str, channel: str, most: int | None = None) -> list[Season]:
        """List a channel's seasons, the latest first. That one is the open one."""
        return [Season(*row) for row in self.db.execute(self._of(network, channel).limit(most))]

    def current(self, network: str, channel: str) -> Season | None:
        return next(iter(self.listed(network, channel, 1)), None)

    def called(self, network: str, channel: str, name: str) -> Season | None:
        row = self.db.execute(self._of(network, channel).filter_by(name_key=name_key(name))).first()
        return Season(*row) if row else None

    def ladder(
        self, season: Season, pack: str, most: int, skip: int = 0, groups: Mapping[str, str] | None = None
    ) -> list[Place]:
        """List the places of a season's ladder. `groups` narrows it as in `Ladders.top`."""
        if season.ended_at is None:
            ladder = Ladder(season.network, season.channel, pack)
            return Ladders(self.db, season_ratings).top(ladder, groups or {}, most, skip)
        query = select(*(closed_ladders.c[field] for field in Place._fields))
        query = query.filter_by(season=season.id, pack=pack).where(*in_groups(closed_ladders, groups or {}))
        rows = self.db.execute(query.order_by(closed_ladders.c.place).offset(skip).limit(most))
        return [Place(*row) for row in rows]

    def winners(self, closed: Season) -> dict[str, list[str]]:
        """Name whoever is at the top of each pack's ladder, the busiest ladder first. Equal ratings share the place."""
        rows, found = closed_ladders.c, {}
        packs = select(rows.pack, func.max(rows.rating)).where(rows.season == closed.id).group_by(rows.pack)
        for pack, best in self.db.execute(packs.order_by(func.sum(rows.fights).desc(), rows.pack)).all():
            top = select(rows.name).filter_by(season=closed.id, pack=pack, rating=best).order_by(rows.place)
            found[pack] = list(self.db.scalars(top))
        return found

    def is_settled(self, network: str, channel: str) -> bool:
        """Say whether all of the channel's ladders are up to date, with none being worked out again."""
        stale = select(stale_ladders).filter_by(network=network, channel=channel_key(channel))
        return self.db.execute(stale).first() is None

    def start(self, network: str, channel: str, name: str, now: int) -> Season | None:
        """Start a season, and give the one that it closes. The first closes the preseason, if that rated anyone."""
        here = {"network": network, "channel": channel_key(channel)}
        closing, source = self.current(network, channel), season_ratings
        if closing is None and self.db.execute(select(ratings).filter_by(**here).limit(1)).first():
            self._add(here, PRESEASON, None)
            closing, source = self.current(network, channel), ratings
        if closing:
            self._copy(closing, source)
            self.db.execute(seasons.update().filter_by(id=closing.id).values(ended_at=now))
            self.db.execute(season_ratings.delete().filter_by(**here))
        self._add(here, name, now)
        return closing._replace(ended_at=now) if closing else None

    def _add(self, here: Mapping[str, str], name: str, now: int | None) -> None:
        self.db.execute(
            seasons.insert(), {**here, "name": name, "name_key": name_key(name), "started_at": now}
        )

    def _copy(self, season: Season, source: Table) -> None:
        order = (source.c.rating.desc(), source.c.character.desc())
        columns = {
            "season": literal(season.id),
            "place": func.row_number().over(partition_by=source.c.pack, order_by=order),
            **{name: source.c[name] for name in ("pack", "character", "rating", "fights")},
            **{name: characters.c[name] for name in ("name", "verified", "died_in", "city_key", "caste_key")},
            "city": func.coalesce(characters.c.traits["city"].as_string(), ""),
        }
        rows = select(*columns.values()).join_from(source, characters, characters.c.id == source.c.character)
        rows = rows.where(
            source.c.network == season.network,
            source.c.channel == season.channel,
            source.c.character.not_in(select(aliases.c.character)),
        )
        self.db.execute(closed_ladders.insert().from_select(list(columns), rows))

    def file(self, network: str, channel: str, fight: int) -> None:
        """File a fight that has just ended under the open season, if there is one."""
        if season := self.current(network, channel):
            self.db.execute(season_fights.insert(), {"fight": fight, "season": season.id})

    def is_in_an_open_one(self, fight: int) -> bool:
        query = select(seasons.c.id).join(season_fights)
        return bool(self.db.scalar(query.where(season_fights.c.fight == fight, seasons.c.ended_at.is_(None))))
