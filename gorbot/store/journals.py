"""Storing and reading fights: their rows, their entries and their parties."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, LargeBinary, Row, bindparam, cast, func, select, text
from sqlalchemy.dialects.sqlite import insert

from gorbot.base.text import channel_key, name_key
from gorbot.fights.journal import Entry, read_entry
from gorbot.fights.state import Fight
from gorbot.rules.model import Score
from gorbot.store import chains
from gorbot.store.chains import DamagedFight as DamagedFight
from gorbot.store.channel_names import ChannelNames
from gorbot.store.database import driver
from gorbot.store.name_words import index_name
from gorbot.store.numbers import last_lost
from gorbot.store.tables.core import entries, fights, finals, parties, presence, scalar
from gorbot.store.tables.history import unread_fights

# A "proctor" runs the fight or has ruled in it; an "official" has served as its caller or judge;
# a "former" fighter held a seat that has passed to another.
Role: TypeAlias = Literal["fighter", "proctor", "official", "nominee", "former"]

# Ready-made, since it runs for every move.
_APPEND = "INSERT INTO entries (fight, n, body, hash) VALUES (?, ?, ?, ?)"
_PHRASES = re.compile(rb'"phrases":\[[^]]*')
_PHRASE = re.compile(rb'"([\w.]+#\d{1,3})"')


class Party(NamedTuple):
    role: Role
    person: int | None  # None once they have been forgotten


class Final(NamedTuple):
    """How a finished fight stands, so that showing it needs no journal."""

    result: str
    seal: str
    score: list[Score]


def ending_id(fight: ColumnElement[int] | int) -> ColumnElement[int]:
    """Give the SQL for the id of the entry that ended a fight. These ids are in the order in which fights ended."""
    is_the_end = entries.c.body.contains('"kind":"ended"')
    return select(func.min(entries.c.id)).where(entries.c.fight == fight, is_the_end).scalar_subquery()


@dataclass(frozen=True)
class Journals:
    db: Connection

    def last_number(self) -> int:
        return self.db.scalar(_LAST_NUMBER) or 0

    def next_number(self) -> int:
        return max(self.last_number(), last_lost(self.db, "F")) + 1

    def open(self, network: str, fight: Fight) -> None:
        self.db.execute(
            fights.insert(),
            {
                "id": fight.number,
                "network": network,
                "channel": channel_key(fight.channel),
                "kind": fight.kind,
                "pack": fight.pack,
                "stakes": fight.terms.stakes,
                "opened_at": fight.opened_at,
                "unfiled": False,
            },
        )

    def change_kind(self, fight: Fight) -> None:
        self.db.execute(fights.update().where(fights.c.id == fight.number).values(kind=fight.kind))

    def append(self, new: Sequence[tuple[int, Entry]]) -> None:
        driver(self.db).executemany(
            _APPEND, [(number, entry.n, entry.body, entry.hash) for number, entry in new]
        )

    def close(self, fight: Fight, result: str) -> None:
        unfiled = fight.game is not None  # a challenge that came to nothing leaves no files
        ending = {"fight": fight.number, "at": fight.last_at, "result": result, "unfiled": unfiled}
        self.db.execute(_CLOSE, ending)
        assert fight.published is not None
        score = [one.model_dump() for one in fight.score]
        row = {"fight": fight.number, "seal": fight.published.seal, "score": score}
        self.db.execute(finals.insert().prefix_with("OR REPLACE"), row)

    def final(self, network: str, number: int) -> Final | None:
        query = select(fights.c.result, finals.c.seal, finals.c.score).join(finals)
        with chains.rows_of(number):
            row = self.db.execute(query.where(fights.c.id == number, fights.c.network == network)).first()
        return Final(row.result, row.seal, [Score(**one) for one in row.score]) if row else None

    def read(self, number: int) -> Iterator[Entry]:
        """Yield a fight's entries. A wrong or missing one raises DamagedFight, so read to the end before acting."""
        for body, entry_hash in chains.checked(driver(self.db), number):
            yield read_entry(body.decode(), entry_hash)

    def check(self, number: int) -> None:
        """Raise DamagedFight where `read` would, at a fraction of its cost."""
        for _ in chains.checked(driver(self.db), number):
            pass

    def phrases(self, network: str, channel: str) -> list[str]:
        """List the phrases of narration that a channel heard in its last few fights, oldest first."""
        here = {"network": network, "channel": channel, "after": self.last_number() - 2000}
        with suppress(DamagedFight), chains.rows_of(0):  # one damaged fight must not stop the others
            bodies = self.db.scalars(_WITH_PHRASES, here).all()
            listed = (found[0] for one in reversed(bodies) if (found := _PHRASES.search(one)))
            return [phrase.decode() for one in listed for phrase in _PHRASE.findall(one)]
        return []

    def length(self, number: int) -> int:
        with chains.rows_of(number):
            return self.db.scalar(select(func.max(entries.c.n)).where(entries.c.fight == number)) or 0

    def network_of(self, number: int) -> str | None:
        with chains.rows_of(number):
            return scalar(self.db, str, _NETWORK, {"fight": number})

    def newest_time(self) -> int:
        """Give the time of the entry last written in any fight, or 0."""
        with suppress(DamagedFight), chains.rows_of(0):
            return self._last_time(self.db.scalar(_LAST_WRITTEN) or 0)
        return 0

    def open_time(self) -> int:
        """Give the latest time that any open fight has seen, or 0."""
        rows = self.db.execute(_OPEN_AND_ALIVE).all()
        return max((max(self._last_time(number), alive_at or 0) for number, alive_at in rows), default=0)

    def _last_time(self, number: int) -> int:
        with suppress(DamagedFight):  # whoever reads the fight reports it
            if last := chains.last(driver(self.db), number):
                return read_entry(last.body.decode(), last.hash).at
        return 0

    def unfinished(self, network: str) -> Sequence[int]:
        open_here = (fights.c.ended_at.is_(None), fights.c.network == network)
        return self.db.scalars(select(fights.c.id).where(*open_here).order_by(fights.c.id)).all()

    def ended_between(self, network: str, start: int, end: int) -> Sequence[int]:
        query = select(fights.c.id).where(fights.c.ended_at.between(start, end), fights.c.network == network)
        return self.db.scalars(query.order_by(fights.c.ended_at)).all()

    def unread(self, network: str, since: int) -> Sequence[int]:
        """List the fights that have ended while their venue could not be read, and still wait for it."""
        wanted = (fights.c.ended_at >= since, fights.c.network == network)
        return self.db.scalars(
            select(fights.c.id).where(fights.c.id.in_(select(unread_fights)), *wanted)
        ).all()

    def set_unread(self, number: int, is_unread: bool) -> None:
        table = unread_fights
        self.db.execute(
            table.insert().values(fight=number) if is_unread else table.delete().filter_by(fight=number)
        )

    def finished(self) -> Sequence[int]:
        """List the finished fights in the order in which they ended, which their times alone do not give."""
        query = select(fights.c.id).where(fights.c.ended_at.is_not(None))
        return self.db.scalars(query.order_by(ending_id(fights.c.id), fights.c.id)).all()

    def unfiled(self, skip: Collection[int] = ()) -> int | None:
        """Give a fight whose transcript files are missing or out of date, if there is one."""
        return scalar(
            self.db, int, select(fights.c.id).where(text("unfiled = 1"), fights.c.id.not_in(skip)).limit(1)
        )

    def mark_filed(self, number: int) -> None:
        self.db.execute(fights.update().where(fights.c.id == number).values(unfiled=False))

    def search(
        self, player: str | None, channel: str | None, since: int | None, until: int | None, limit: int
    ) -> Sequence[Row[Any]]:
        """List the fights that match, the newest first."""
        query = select(fights).order_by(fights.c.id.desc()).limit(limit)
        if player:
            named = select(parties.c.fight).where(
                parties.c.name_key == name_key(player), parties.c.role == "fighter"
            )
            query = query.where(fights.c.id.in_(named))
        if channel:
            query = query.where(fights.c.channel.in_(ChannelNames(self.db).keys_for(channel)))
        if since is not None:
            query = query.where(fights.c.opened_at >= since)
        if until is not None:
            query = query.where(fights.c.opened_at < until)
        return self.db.execute(query).all()

    def parties(self, number: int) -> dict[str, Party]:
        with chains.rows_of(number):
            rows = self.db.execute(_PARTIES, {"fight": number}).all()
        return {row.name: Party(row.role, row.person) for row in rows}

    def seat(self, number: int, name: str, party: Party) -> None:
        self.db.execute(_SEAT, {"fight": number, "name": name, "name_key": name_key(name), **party._asdict()})
        if party.role == "fighter":
            index_name(self.db, name)

    def unseat(self, number: int, name: str) -> None:
        self.db.execute(parties.delete().where(parties.c.fight == number, parties.c.name == name))

    def last_fight_of(self, person: int, unbegun: Collection[int] | None = None) -> int | None:
        """Give a person's latest fight that was not declined and did not lapse.

        If `unbegun` is given, those fights and any withdrawn ones are chosen only when there is no other.
        """
        fought = fights.c.result.is_(None) | fights.c.result.not_in(["declined", "lapsed"])
        query = (
            select(parties.c.fight)
            .join(fights)
            .where(parties.c.person == person, parties.c.role != "nominee", fought)
        )
        if unbegun is not None:
            never_began = fights.c.result.is_not_distinct_from("withdrawn") | fights.c.id.in_(unbegun)
            query = query.order_by(never_began)
        return scalar(self.db, int, query.order_by(parties.c.fight.desc()).limit(1))

    def alive_at(self, network: str, channel: str) -> int:
        where = (presence.c.network == network, presence.c.channel == channel_key(channel))
        return self.db.scalar(select(presence.c.alive_at).where(*where)) or 0

    def mark_alive(self, network: str, channel: str, at: int) -> None:
        row = {"network": network, "channel": channel_key(channel), "alive_at": at}
        self.db.execute(insert(presence).prefix_with("OR REPLACE"), row)


_LAST_NUMBER = select(func.max(fights.c.id))
_NETWORK = select(fights.c.network).filter_by(id=bindparam("fight"))
_CLOSE = (
    fights.update()
    .where(fights.c.id == bindparam("fight"))
    .values(ended_at=func.coalesce(fights.c.ended_at, bindparam("at")))
)
_LAST_IN_CHANNEL = (
    select(fights.c.id)
    .filter_by(network=bindparam("network"), channel=bindparam("channel"))
    .where(fights.c.id > bindparam("after"))
    .order_by(fights.c.id.desc())
    .limit(20)
)
_WITH_PHRASES = (
    select(cast(entries.c.body, LargeBinary))
    .where(entries.c.fight.in_(_LAST_IN_CHANNEL), entries.c.body.contains('"phrases":'))
    .order_by(entries.c.id.desc())
    .limit(500)
)
_LAST_WRITTEN = select(entries.c.fight).order_by(entries.c.id.desc()).limit(1)
_OPEN_AND_ALIVE = (
    select(fights.c.id, presence.c.alive_at)
    .outerjoin(presence, (presence.c.network == fights.c.network) & (presence.c.channel == fights.c.channel))
    .where(fights.c.ended_at.is_(None))
)
_PARTIES = select(parties).where(parties.c.fight == bindparam("fight")).order_by(text("rowid"))
_SEAT = insert(parties).prefix_with("OR REPLACE")
