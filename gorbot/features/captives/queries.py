"""The ledger of who holds whom. A captive's row is worked out afresh whenever anything that bears on it changes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, Row, func, select, tuple_

from gorbot.base.text import channel_key
from gorbot.features.captives.model import Fact, Freedom, facts_of, holds
from gorbot.fights.state import Fight
from gorbot.store.people.characters import Characters
from gorbot.store.tables.core import fights, scalar
from gorbot.store.tables.standings import captives, capture_terms, freedom_fights, ransoms, releases
from gorbot.store.tables.standings import capture_facts as facts

How: TypeAlias = Literal["released", "ransomed", "walked", "proctor", "forgotten", "lapsed"]


class Capture(NamedTuple):
    captive: int
    fought_as: int
    captor: int
    fight: int
    network: str
    channel: str
    since: int
    lapses_at: int


class CaptureChange(NamedTuple):
    before: Capture | None
    after: Capture | None


class Offer(NamedTuple):
    number: int
    by_captor: bool
    terms: str


@dataclass(frozen=True)
class Captures:
    db: Connection

    def _where(
        self, *conditions: ColumnElement[bool], most: int | None = None, skip: int = 0
    ) -> list[Capture]:
        query = (
            select(captives).where(*conditions).order_by(captives.c.fight.desc(), captives.c.captive.desc())
        )
        return [Capture(*row) for row in self.db.execute(query.offset(skip).limit(most))]

    def of(self, captive: int, now: int) -> Capture | None:
        return next(iter(self._where(captives.c.captive == captive, captives.c.lapses_at > now)), None)

    def held_by(self, captor: int, now: int) -> list[Capture]:
        return self._where(captives.c.captor == captor, captives.c.lapses_at > now)

    def listed(self, network: str, channel: str, now: int, most: int, skip: int = 0) -> list[Capture]:
        """List the captives who were taken in a channel, the latest first."""
        here = (captives.c.network == network, captives.c.channel == channel_key(channel))
        return self._where(*here, captives.c.lapses_at > now, most=most, skip=skip)

    def next_to_lapse(self, networks: Iterable[str]) -> Capture | None:
        # `|| ''` keeps the planner to the index of times.
        query = select(captives).where(captives.c.network.concat("").in_(list(networks)))
        row = self.db.execute(query.order_by(captives.c.lapses_at).limit(1)).first()
        return Capture(*row) if row else None

    def stake(self, fight: int, freedom: Freedom) -> None:
        self.db.execute(freedom_fights.insert(), {"fight": fight, **freedom._asdict()})

    def freedom_in(self, fight: int) -> Freedom | None:
        row = self.db.execute(select(freedom_fights).filter_by(fight=fight)).first()
        return Freedom(row.captive, row.captor) if row else None

    def set_terms(self, fight: int, lasts: int) -> None:
        self.db.execute(capture_terms.insert(), {"fight": fight, "lasts": lasts})

    def enter(self, network: str, fight: Fight) -> list[CaptureChange]:
        """Bring the ledger into line with a fight that has just ended, or been overturned or restored."""
        query = select(fights.c.ended_at, capture_terms.c.lasts).join_from(capture_terms, fights)
        terms = self.db.execute(query.where(fights.c.id == fight.number)).first()
        if terms is None:
            return []
        struck = self.db.scalars(select(facts.c.character).filter_by(fight=fight.number)).all()
        self.db.execute(facts.delete().filter_by(fight=fight.number))
        found = facts_of(fight, self.freedom_in(fight.number))
        when = {"fight": fight.number, "at": terms.ended_at, "lapses_at": terms.ended_at + terms.lasts}
        if found:
            self.db.execute(facts.insert(), [when | fact._asdict() for fact in found])
        return self._refresh_around([*struck, *(fact.character for fact in found)], terms.ended_at)

    def follow_aliases(self, alias: int, same_as: int) -> None:
        self._refresh_around((alias, same_as), 0)
        self.drop_dead_offers()

    def _refresh_around(self, characters: Iterable[int], since: int) -> list[CaptureChange]:
        """Work out afresh the rows of these characters, and of whoever they may have held at that time or later."""
        kept = Characters(self.db)
        own = [one for character in characters for one in kept.with_aliases(character)]
        held = select(facts.c.character).where(facts.c.captor.in_(own), facts.c.lapses_at > since)
        concerned = {*own, *map(kept.resolve, self.db.scalars(held.distinct()).all())}
        return [change for one in sorted(concerned) if (change := self._refresh(one))]

    def _refresh(self, captive: int) -> CaptureChange | None:
        change = CaptureChange(
            next(iter(self._where(captives.c.captive == captive)), None), self._work_out(captive)
        )
        if change.before == change.after:
            return None
        self.db.execute(captives.delete().filter_by(captive=captive))
        if change.after:
            self.db.execute(captives.insert(), change.after._asdict())
        return change

    def _work_out(self, captive: int) -> Capture | None:
        kept = Characters(self.db)
        own = kept.with_aliases(captive)
        latest = select(func.max(facts.c.id)).filter_by(kind="taken")
        last = max(scalar(self.db, int, latest.filter_by(character=one)) or 0 for one in own)
        if not last or kept.resolve(captive) != captive:
            return None
        row = self.db.execute(select(facts).filter_by(id=last)).one()
        released = select(releases).filter_by(fight=row.fight, character=row.character)
        if row.captor is None or self.db.execute(released).first():
            return None
        later = select(facts).where(
            facts.c.character.in_([*own, *kept.with_aliases(row.captor)]),
            facts.c.kind.in_(("taken", "died", "won_free")),  # all of them, so that the index reaches the id
            facts.c.id > row.id,
            facts.c.at < row.lapses_at,
        )
        if not holds(self._fact(row), map(self._fact, self.db.execute(later).all())):
            return None
        where = self.db.execute(select(fights.c.network, fights.c.channel).filter_by(id=row.fight)).one()
        captor = kept.resolve(row.captor)
        return Capture(
            captive, row.character, captor, row.fight, where.network, where.channel, row.at, row.lapses_at
        )

    def _fact(self, row: Row[Any]) -> Fact:
        resolve = Characters(self.db).resolve
        return Fact(row.kind, resolve(row.character), row.captor and resolve(row.captor))

    def release(self, capture: Capture, how: How, now: int) -> None:
        """End a capture, and the captive's earlier ones with it, so that no void can bring one back."""
        theirs = facts.c.character.in_(Characters(self.db).with_aliases(capture.captive))
        self._release(theirs & ((facts.c.fight == capture.fight) | (facts.c.lapses_at > now)), how, now)

    def forget(self, character: int, now: int) -> list[CaptureChange]:
        """End for good every capture of this character, and every one by it."""
        own = Characters(self.db).with_aliases(character)
        theirs = facts.c.character.in_(own) | facts.c.captor.in_(own)
        return self._release(theirs & (facts.c.lapses_at > now), "forgotten", now)

    def _release(self, which: ColumnElement[bool], how: How, now: int) -> list[CaptureChange]:
        found = self.db.execute(
            select(facts.c.fight, facts.c.character).where(facts.c.kind == "taken", which)
        ).all()
        if not found:
            return []
        rows = [{**row._asdict(), "how": how, "at": now} for row in found]
        self.db.execute(releases.insert().prefix_with("OR IGNORE"), rows)
        concerned = set(map(Characters(self.db).resolve, {row.character for row in found}))
        changes = [change for one in sorted(concerned) if (change := self._refresh(one))]
        self.drop_dead_offers()
        return changes

    def offer_for(self, capture: Capture) -> Offer | None:
        query = select(*(ransoms.c[field] for field in Offer._fields))
        row = self.db.execute(query.filter_by(fight=capture.fight, character=capture.fought_as)).first()
        return Offer(*row) if row else None

    def set_offer(self, capture: Capture, offer: Offer) -> None:
        row = {"fight": capture.fight, "character": capture.fought_as, **offer._asdict()}
        self.db.execute(ransoms.insert().prefix_with("OR REPLACE"), row)

    def drop_dead_offers(self) -> None:
        held = select(captives.c.fight, captives.c.fought_as)
        self.db.execute(ransoms.delete().where(tuple_(ransoms.c.fight, ransoms.c.character).not_in(held)))

    def clear(self) -> None:
        for table in (captives, facts):
            self.db.execute(table.delete())
