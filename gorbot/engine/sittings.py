"""A fight with the people who are in it, and a decision as features hear of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gorbot.base.notes import Note, note
from gorbot.engine.network import Network
from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.fights.state import Fight
from gorbot.platforms.seam import User
from gorbot.rules.names import Names
from gorbot.store.journals import Party
from gorbot.store.people.claims import SeatClaim
from gorbot.wording.announce import Announcer


@dataclass(eq=False, slots=True)
class Sitting:
    """A fight, with what its journal leaves out: where it is held, and which person has each name."""

    fight: Fight
    network: Network
    parties: Mapping[str, Party]
    channel: str  # as today's config spells it
    thread: str = ""

    @property
    def venue(self) -> str:
        return self.thread or self.channel

    def name_of(self, person: int | None, *roles: str) -> str | None:
        """Give a person's name in this fight, in any of these roles. A seat comes before one that they once held."""
        former = None
        for name, party in self.parties.items():
            if person is not None and party.person == person and (not roles or party.role in roles):
                if party.role != "former":
                    return name
                former = name
        return former

    def user_of(self, name: str) -> User | None:
        return next(reversed(self.entitled(name)), None)

    def awaited_users(self) -> list[User]:
        return list(filter(None, map(self.user_of, self.fight.awaited())))

    def claim_on(self, name: str) -> SeatClaim:
        return self.network.identities.marks.seats(self.fight.number).get(name, SeatClaim())

    def keeper(self, name: str) -> int | None:
        """Give the person or claimant to whom this seat's log may be mailed."""
        person = self.parties[name].person
        return person and self.network.identities.claims.keeper(person, self.claim_on(name).holder)

    def is_proven(self, name: str, user: User) -> bool:
        """Say whether this connection is proven to be whoever took the seat."""
        return self.network.identities.reaches(user, self.parties[name].person, self.claim_on(name).holder)

    def entitled(self, name: str) -> list[User]:
        """List the connections that may act in a seat now, with the one last heard from at the end.

        A match is enough for a fighter at low stakes, unless a proven connection is here too. It is not enough for a
        caller, who is told the moves.
        """
        identities, fight = self.network.identities, self.fight
        users = identities.users_of(self.parties[name].person) if name in self.parties else []
        if name in fight.players and fight.players[name].kit is None:
            return users  # they are only challenged, and accepting checks the character
        needs_proof = fight.terms.high_stakes or name in fight.officials
        if len(users) == 1 and not needs_proof:
            return users
        proven = [user for user in users if self.is_proven(name, user)]
        if proven or needs_proof:
            return proven or [user for user in users if identities.is_in_doubt(user)]
        return users

    def hearer(self, name: str) -> int | None:
        """Give the person or claimant to whom this seat's receipts and briefs belong."""
        identities, user = self.network.identities, self.user_of(name)
        return identities.proven(user) if user and not identities.is_in_doubt(user) else self.keeper(name)

    def is_awaiting_sign_on(self) -> bool:
        """Say whether the platform has yet to tell if someone here stayed connected, or their lines wait for that."""
        identities = self.network.identities
        return any(
            identities.is_in_doubt(user) or self.network.link.is_holding(user)
            for party in self.parties.values()
            for user in identities.users_of(party.person)
        )

    def is_present(self, name: str) -> bool:
        user = self.user_of(name)
        return user is not None and self.network.link.is_member(user, self.channel)

    def nick_of(self, name: str) -> str | None:
        user = self.user_of(name)
        return user.nick if user else None

    def nicks(self) -> dict[str, str]:
        return {nick: name for name in self.fight.players if (nick := self.nick_of(name))}

    def names(self) -> Names:
        return Names(self.fight.players, self.nicks, self.network.link.fold)

    def is_called(self, word: str) -> bool:
        """Say whether this word is a fighter's whole name or nick, in any case."""
        return word.lower() in (name.lower() for name in (*self.fight.players, *self.nicks()))

    def stranded_note(self) -> Note:
        """Say that the fight waits because the bot is shut out, and how to go on if it is in a thread."""
        way_on = note("stranded.way_on", channel=self.channel) if self.thread else ""
        return note("stranded.told", fight=self.fight.id, way_on=way_on)

    def announcer(self) -> Announcer:
        return Announcer(self.network.voice, self.nick_of)


class Decided(NamedTuple):
    """A change to a fight. Features hear of it within its job, so what they write commits or fails with it."""

    sitting: Sitting
    before: Fight
    steps: Sequence[Step]

    @property
    def ended(self) -> bool:
        return self.before.ended is None and self.steps[-1].fight.ended is not None

    @property
    def slew(self) -> bool:
        """Whether someone has just fallen in a fight to the death, or a result that kills has just come to stand."""
        after = self.steps[-1].fight
        return len(after.doomed()) > len(self.before.doomed()) or len(after.dead()) > len(self.before.dead())

    @property
    def reviewed(self) -> bool:
        """Whether a proctor has just upheld the result, or overturned it."""
        return any(isinstance(step.entry.event, ev.Reviewed) for step in self.steps)

    @property
    def overturned(self) -> bool:
        return self.steps[-1].fight.overturned and not self.before.overturned

    @property
    def restored(self) -> bool:
        """Whether a proctor has just brought back a result that was voided."""
        return self.before.overturned and not self.steps[-1].fight.overturned
