"""Making a ruling: at once, or once the fighters whom it harms have assented."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from gorbot.chat.announce import wrap
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft, Step
from gorbot.fights.flow import Command
from gorbot.proctor import permissions
from gorbot.proctor.network import Network
from gorbot.proctor.open_fights import Bout
from gorbot.proctor.proposals import ASSENT_WITHIN, Proposal
from gorbot.proctor.restoring import require_restorable
from gorbot.proctor.seating import require_may_sit
from gorbot.proctor.stakes import has_stake
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import clip, span
from gorbot.store.journals import Party
from gorbot.transports.messages import Priority, User

if TYPE_CHECKING:
    from gorbot.proctor.app import App


def announce(app: App, network: Network, channel: str, said: Note) -> None:
    text = network.worded(network.voice.say(said), channel)
    for line in wrap(text.split(), " ", network.link.width(channel)):
        app.delivery.post(network.name, None, channel, line, Priority.NEWS)


def make_ruling(
    app: App,
    bout: Bout,
    user: User,
    name: str,
    ruling: partial[None],
    seats: Mapping[str, Party | None],
    typed: str,
) -> None:
    person, fight = bout.network.identities.require(user), bout.fight
    ruler, steps = permissions.authority(bout, user, person), checked(app, bout, ruling, seats)
    interested = ruler is permissions.Authority.PROCTOR and has_stake(app, bout, person)
    if interested:
        ruler = permissions.Authority.OPENER
    needed = permissions.must_assent(bout, ruler, steps)
    if not needed:
        app.open_fights.take(bout, steps, seats)
        return
    if away := [fighter for fighter in needed if not bout.is_present(fighter)]:
        raise Refusal("assent.away", names=away[:8], fight=fight.id)
    # One at a time, or the ruling could be swapped just before the word is given.
    if pending := proposal_for(app, bout):
        raise Refusal("assent.pending", fight=fight.id, left=span(round(pending[1].until - app.clock(), -3)))
    app.proposals.put(fight.number, person, Proposal.of(fight, ruling, dict(seats), needed, app.clock()))
    key = "assent.interested" if interested else "assent.ask"
    if ruler is permissions.Authority.PROCTOR:
        key = "assent.seat"
    nicks = [bout.nick_of(fighter) or fighter for fighter in needed]
    said = note(
        key, by=name, fight=fight.id, ruling=clip(typed, 160), names=nicks[:8], time=span(ASSENT_WITHIN)
    )
    announce(app, bout.network, bout.channel, said)


def proposal_for(app: App, bout: Bout) -> tuple[int, Proposal] | None:
    """The ruling that waits for assent, and who made it."""
    waiting = app.proposals.of(bout.fight.number).items()
    return next(((person, one) for person, one in waiting if one.fits(bout.fight)), None)


def assent(app: App, bout: Bout, name: str) -> list[str]:
    """Returns those who have yet to."""
    pending = proposal_for(app, bout)
    if pending is None or name not in pending[1].needed:
        raise Refusal("assent.nothing")
    proposal = app.proposals.agree(bout.fight.number, pending[0], name)
    if waiting := [other for other in proposal.needed if other not in proposal.agreed]:
        return waiting
    app.proposals.put(bout.fight.number, pending[0], None)
    steps = checked(app, bout, _assented(proposal.needed, proposal.command()), proposal.seats)
    app.open_fights.take(bout, steps, proposal.seats)
    return []


def _assented(names: Sequence[str], ruling: Command) -> Command:
    def noted(draft: Draft) -> None:
        draft.add(ev.Affected(names=tuple(names), assented=True))
        ruling(draft)

    return noted


def checked(app: App, bout: Bout, ruling: Command, seats: Mapping[str, Party | None]) -> list[Step]:
    """Give what a decision would lead to, or refuse it for what has happened outside the fight."""
    steps = app.open_fights.trial(bout, ruling)
    if bout.fight.overturned and steps[-1].fight.counts():
        require_restorable(app, bout)
    for name, party in seats.items():
        if party and party.role == "fighter":
            joining = None if name in bout.fight.players else steps[-1].fight.players[name]
            require_may_sit(app, bout, name, party.person, joining)
    return steps
