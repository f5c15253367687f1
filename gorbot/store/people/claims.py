"""Claimants, and what is theirs.

A claimant matched a person by nick and address after a gap, and has not proved to be them. They play as that person,
but have a row of their own in `people`, with their own phrase and address. The seats that they take and the characters
that they make are marked with that row's number, so that neither can reach the other's secrets.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, tuple_

from gorbot.store.people.handles import People
from gorbot.store.releases import ReleasedWords
from gorbot.store.tables.core import characters, merges, parties, people, results, scalar
from gorbot.store.tables.proof import character_claims, entry_writers, seat_claims

OWN = 0  # the mark of the person themself
NOBODY = -1  # the mark of a seat whose secrets did not pass with it

_HAS_PROOF = people.c.account.is_not(None) | people.c.phrase.is_not(None) | people.c.email.is_not(None)
_WITH_PROOF = select(people.c.id).where(people.c.id == bindparam("who"), _HAS_PROOF)
_PLAYS_AS = select(people.c.claims).filter_by(id=bindparam("who"))
_SEATS = select(seat_claims).filter_by(fight=bindparam("fight"))
_HOLDER = select(character_claims.c.holder).filter_by(character=bindparam("character"))


class SeatClaim(NamedTuple):
    holder: int = OWN
    sender: int = OWN


@dataclass(frozen=True)
class Claims:
    db: Connection

    def add(self, network: str, person: int) -> int:
        return int(self.db.execute(people.insert(), {"network": network, "claims": person}).lastrowid)

    def person_of(self, who: int) -> int:
        """Give the person whom a claimant plays as. Anyone else plays as themself."""
        return scalar(self.db, int, _PLAYS_AS, {"who": who}) or who

    def claimants(self, person: int) -> list[int]:
        return list(
            self.db.scalars(select(people.c.id).where(people.c.claims == person).order_by(people.c.id))
        )

    def has_proof(self, who: int) -> bool:
        return self.db.scalar(_WITH_PROOF, {"who": who}) is not None

    def keeper(self, person: int, mark: int) -> int | None:
        """Give the person or claimant whose proof opens what bears this mark, or None if nobody's does.

        What a claimant did with no proof falls to the oldest proof before theirs, and failing that to the person.
        """
        if mark == OWN:
            return person
        if self.person_of(mark) != person:
            return None
        if self.has_proof(mark):
            return mark
        if self.has_proof(person):
            return person
        older = select(people.c.id).where(people.c.claims == person, people.c.id < mark, _HAS_PROOF)
        return scalar(self.db, int, older.order_by(people.c.id).limit(1)) or person

    def seats(self, fight: int) -> dict[str, SeatClaim]:
        rows = self.db.execute(_SEATS, {"fight": fight})
        return {row.name: SeatClaim(row.holder, row.sender) for row in rows}

    def mark_seat(self, fight: int, name: str, claim: SeatClaim) -> None:
        self.db.execute(seat_claims.delete().filter_by(fight=fight, name=name))
        if claim != SeatClaim():
            self.db.execute(seat_claims.insert(), {"fight": fight, "name": name, **claim._asdict()})

    def mark_entries(self, fight: int, entries: Iterable[int], writer: int) -> None:
        if rows := [{"fight": fight, "n": n, "writer": writer} for n in entries]:
            self.db.execute(entry_writers.insert(), rows)

    def made_by(self, fight: int, who: int) -> dict[int, bool]:
        """Say of each marked entry whether this person or claimant is proven to have made it.

        Unlike a seat, an entry never falls to an older proof, since its words may be a stranger's.
        """
        merged = self.db.scalars(select(merges.c.moved).filter_by(person=who))
        theirs = {who, *(moved["person"]["id"] for moved in merged)}
        rows = self.db.execute(select(entry_writers).filter_by(fight=fight))
        return {row.n: row.writer in theirs for row in rows}

    def pass_entries(self, writer: int, to: int) -> None:
        self.db.execute(entry_writers.update().filter_by(writer=writer).values(writer=to))

    def holder(self, character: int) -> int:
        return scalar(self.db, int, _HOLDER, {"character": character}) or OWN

    def mark_character(self, character: int, holder: int) -> None:
        self.db.execute(character_claims.delete().filter_by(character=character))
        if holder != OWN:
            self.db.execute(character_claims.insert(), {"character": character, "holder": holder})

    def join(self, claimant: int, elder: int) -> None:
        """Fold a claimant into the elder whom they have proved to be. Any phrase or address of the elder's stands."""
        was, now = (self.db.execute(select(people).filter_by(id=one)).one() for one in (claimant, elder))
        self._pass_marks(claimant, elder if now.claims else OWN)
        self.pass_entries(claimant, elder)
        People(self.db).forget(claimant)
        kept = {"phrase": now.phrase or was.phrase, "email": now.email or was.email}
        self.db.execute(people.update().filter_by(id=elder).values(kept))

    def hand_back(self, claimant: int, older: Collection[int], open_fights: Collection[int]) -> None:
        """Give a person the seats in which a claimant played one of these characters, but not a move that waits.

        Whatever the claimant made public there, or got a link to, is taken back.
        """
        fought = select(results.c.fight).where(results.c.character.in_(older))
        theirs = seat_claims.c.fight.in_(fought) | seat_claims.c.fight.in_(open_fights)
        held = select(seat_claims.c.fight).filter_by(holder=claimant).where(theirs)
        for fight in list(self.db.scalars(held)):
            ReleasedWords(self.db).take_back(fight, claimant, "listed", "chosen", "live")
        self.db.execute(seat_claims.update().filter_by(sender=claimant).where(theirs).values(sender=NOBODY))
        self.db.execute(seat_claims.update().filter_by(holder=claimant).where(theirs).values(holder=OWN))

    def set_apart(self, claimant: int) -> list[int]:
        """Make a claimant a person of their own, with what they hold. Give the fights in which a seat has moved."""
        held = select(seat_claims.c.fight, seat_claims.c.name).filter_by(holder=claimant)
        made = select(character_claims.c.character).filter_by(holder=claimant)
        fights, person = list(self.db.scalars(held)), self.person_of(claimant)
        seated = tuple_(parties.c.fight, parties.c.name).in_(held) & (parties.c.person == person)
        self.db.execute(parties.update().where(seated).values(person=claimant))
        self.db.execute(characters.update().where(characters.c.id.in_(made)).values(person=claimant))
        in_use = self.db.scalar(
            select(people.c.character).where(people.c.id == person, people.c.character.in_(made))
        )
        self.db.execute(people.update().filter_by(id=claimant).values(claims=None, character=in_use))
        if in_use:
            own = select(func.max(characters.c.id)).filter_by(person=person, died_in=None)
            self.db.execute(people.update().filter_by(id=person).values(character=own.scalar_subquery()))
        self.db.execute(seat_claims.update().filter_by(holder=claimant, sender=OWN).values(sender=NOBODY))
        self.db.execute(seat_claims.update().filter_by(holder=claimant, sender=claimant).values(sender=OWN))
        self.db.execute(seat_claims.update().filter_by(holder=claimant).values(holder=OWN))
        self.db.execute(character_claims.delete().filter_by(holder=claimant))
        return fights

    def dismiss(self, person: int) -> list[int]:
        """End every claim on a person who now has an account, and give the fights in which a seat has moved.

        A claimant with proof is set apart, and any other is folded into the person.
        """
        fights = []
        for claimant in self.claimants(person):
            if self.has_proof(claimant):
                fights += self.set_apart(claimant)
            else:
                self.pass_entries(claimant, NOBODY)
                self.join(claimant, person)
        return fights

    def _pass_marks(self, claimant: int, mark: int) -> None:
        self.db.execute(seat_claims.update().filter_by(holder=claimant).values(holder=mark))
        self.db.execute(seat_claims.update().filter_by(sender=claimant).values(sender=mark))
        self.db.execute(character_claims.update().filter_by(holder=claimant).values(holder=mark))
