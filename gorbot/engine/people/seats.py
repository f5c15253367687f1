"""Marking whose each new seat in a fight is: the person's own, or a claimant's. See `store/people/claims.py`."""

from collections.abc import Mapping, Sequence

from gorbot.engine.sittings import Sitting
from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.store.journals import Party
from gorbot.store.people.claims import OWN, SeatClaim


def mark_new_seats(sitting: Sitting, steps: Sequence[Step], changes: Mapping[str, Party | None]) -> None:
    """Note who is taking each seat, before the changes are made."""
    identities, fight = sitting.network.identities, steps[-1].fight
    events = [step.entry.event for step in steps]
    accepted = {
        e.player.name: sitting.parties.get(e.player.name) for e in events if isinstance(e, ev.Accepted)
    }
    if not (accepted or changes):
        return
    joined = {e.player.name for e in events if isinstance(e, ev.Joined)}
    marks = {}
    for name, party in {**accepted, **changes}.items():
        earlier = sitting.parties.get(name)
        if party is None or party.person is None:
            continue
        if party.role == "former":
            marks[name] = sitting.claim_on(sitting.name_of(party.person) or "")
        elif name in accepted or earlier is None or earlier.person != party.person:
            user = identities.user_of(party.person)
            mark = identities.require_mark(user) if user else OWN
            if name in joined and fight.terms.high_stakes:  # whoever asked to join may have gone since
                holder = identities.claims.holder(fight.players[name].character or 0)
                mark = mark if user and identities.reaches(user, party.person, holder) else holder
            marks[name] = SeatClaim(mark, mark)
    for name, claim in marks.items():
        identities.marks.mark_seat(fight.number, name, claim)
