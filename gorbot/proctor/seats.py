"""Whose each seat in a fight is: the person's own, or a claimant's. See `gorbot/store/claims.py`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gorbot.fights import events as ev
from gorbot.store.claims import OWN, SeatClaim
from gorbot.store.journals import Party
from gorbot.transports.messages import User

if TYPE_CHECKING:
    from gorbot.fights.draft import Step
    from gorbot.proctor.bouts import Bout


def claim_on(bout: Bout, name: str) -> SeatClaim:
    return bout.network.identities.marks.seats(bout.fight.number).get(name, SeatClaim())


def keeper(bout: Bout, name: str) -> int | None:
    """The person or claimant to whom this seat's log may be mailed."""
    person = bout.parties[name].person
    return person and bout.network.identities.claims.keeper(person, claim_on(bout, name).holder)


def is_proven(bout: Bout, name: str, user: User) -> bool:
    """Whether this connection is proven to be whoever took the seat."""
    return bout.network.identities.reaches(user, bout.parties[name].person, claim_on(bout, name).holder)


def entitled(bout: Bout, name: str) -> list[User]:
    """The connections that may act in a seat now, with the one last heard from at the end.

    A match is enough for a fighter at low stakes, unless a proven connection is here too. A caller is told the moves.
    """
    identities, fight = bout.network.identities, bout.fight
    users = identities.users_of(bout.parties[name].person) if name in bout.parties else []
    only_asked = name in fight.players and fight.players[name].kit is None  # accepting checks the character
    if only_asked:
        return users
    proven = [user for user in users if is_proven(bout, name, user)]
    if proven or fight.terms.high_stakes or name in fight.officials:
        return proven or [user for user in users if identities.is_in_doubt(user)]
    return users


def hearer(bout: Bout, name: str) -> int | None:
    """The person or claimant to whom a receipt or a brief belongs."""
    identities, user = bout.network.identities, bout.user_of(name)
    return identities.proven(user) if user and not identities.is_in_doubt(user) else keeper(bout, name)


def is_awaiting_the_server(bout: Bout) -> bool:
    """Whether the server has yet to say if someone in this fight has stayed connected, or their lines wait for it."""
    identities = bout.network.identities
    return any(
        identities.is_in_doubt(user) or bout.network.link.is_holding(user)
        for party in bout.parties.values()
        for user in identities.users_of(party.person)
    )


def mark_new_seats(bout: Bout, steps: Sequence[Step], changes: Mapping[str, Party | None]) -> None:
    """Note who is taking each seat, before the changes are made."""
    identities, fight = bout.network.identities, steps[-1].fight
    events = [step.entry.event for step in steps]
    accepted = {e.player.name: bout.parties.get(e.player.name) for e in events if isinstance(e, ev.Accepted)}
    joined = {e.player.name for e in events if isinstance(e, ev.Joined)}
    marks = {}
    for name, party in {**accepted, **changes}.items():
        earlier = bout.parties.get(name)
        if party is None or party.person is None:
            continue
        if party.role == "former":
            marks[name] = claim_on(bout, bout.name_of(party.person) or "")
        elif name in accepted or earlier is None or earlier.person != party.person:
            user = identities.user_of(party.person)
            mark = identities.require_mark(user) if user else OWN
            if name in joined and fight.terms.high_stakes:  # whoever asked to join may have gone since
                holder = identities.claims.holder(fight.players[name].character or 0)
                mark = mark if user and identities.reaches(user, party.person, holder) else holder
            marks[name] = SeatClaim(mark, mark)
    for name, claim in marks.items():
        identities.marks.mark_seat(fight.number, name, claim)
