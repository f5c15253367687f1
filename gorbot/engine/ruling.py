"""Making a ruling: at once, or once the fighters whom it harms have assented."""

from collections.abc import Mapping, Sequence
from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, span
from gorbot.engine import permissions
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.proposals import ASSENT_WITHIN, Proposal
from gorbot.engine.seating import require_may_sit
from gorbot.engine.sittings import Sitting
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft, Step
from gorbot.fights.flow import Command
from gorbot.platforms.seam import Priority, User
from gorbot.store.aftermath import Aftermath
from gorbot.store.journals import Party
from gorbot.store.people.visitors import Visitors


def announce(engine: Engine, network: Network, channel: str, said: Note) -> None:
    engine.delivery.post(network.name, None, channel, network.worded(said, channel), Priority.NEWS)


def announce_in(engine: Engine, sitting: Sitting, said: Note) -> None:
    network, text = sitting.network, sitting.network.worded(said, sitting.channel)
    engine.delivery.post(network.name, None, sitting.venue, text, Priority.NEWS, about=sitting.fight.number)


def make_ruling(
    engine: Engine,
    sitting: Sitting,
    user: User,
    name: str,
    ruling: partial[None],
    seats: Mapping[str, Party | None],
    typed: str,
) -> None:
    person, fight = sitting.network.identities.require(user), sitting.fight
    ruler, steps = permissions.authority(sitting, user, person), checked(engine, sitting, ruling, seats)
    interested = ruler is permissions.Authority.PROCTOR and has_stake(engine, sitting, person)
    if interested:
        ruler = permissions.Authority.OPENER
    needed = permissions.must_assent(sitting, ruler, steps)
    if not needed:
        engine.open_fights.take(sitting, steps, seats)
        return
    if away := [fighter for fighter in needed if not sitting.is_present(fighter)]:
        raise Refusal("assent.away", names=away[:8], fight=fight.id)
    # One at a time, or the ruling could be swapped just before the word is given.
    if pending := proposal_for(engine, sitting):
        raise Refusal(
            "assent.pending", fight=fight.id, left=span(round(pending[1].until - engine.clock(), -3))
        )
    engine.proposals.put(
        fight.number, person, Proposal.of(fight, ruling, dict(seats), needed, engine.clock())
    )
    key = "assent.interested" if interested else "assent.ask"
    if ruler is permissions.Authority.PROCTOR:
        key = "assent.seat"
    nicks = [sitting.nick_of(fighter) or fighter for fighter in needed]
    said = note(
        key, by=name, fight=fight.id, ruling=clip(typed, 160), names=nicks[:8], time=span(ASSENT_WITHIN)
    )
    announce_in(engine, sitting, said)


def proposal_for(engine: Engine, sitting: Sitting) -> tuple[int, Proposal] | None:
    """Give the person whose ruling waits for assent in this fight, and the ruling."""
    waiting = engine.proposals.of(sitting.fight.number).items()
    return next(((person, one) for person, one in waiting if one.fits(sitting.fight)), None)


def assent(engine: Engine, sitting: Sitting, name: str) -> list[str]:
    """Record a fighter's assent, and make the ruling if it was the last. Give those who have yet to assent."""
    pending = proposal_for(engine, sitting)
    if pending is None or name not in pending[1].needed:
        raise Refusal("assent.nothing")
    proposal = engine.proposals.agree(sitting.fight.number, pending[0], name)
    if waiting := [other for other in proposal.needed if other not in proposal.agreed]:
        return waiting
    engine.proposals.put(sitting.fight.number, pending[0], None)
    steps = checked(engine, sitting, _assented(proposal.needed, proposal.command()), proposal.seats)
    engine.open_fights.take(sitting, steps, proposal.seats)
    return []


def _assented(names: Sequence[str], ruling: Command) -> Command:
    def noted(draft: Draft) -> None:
        draft.add(ev.Affected(names=tuple(names), assented=True))
        ruling(draft)

    return noted


def checked(
    engine: Engine, sitting: Sitting, ruling: Command, seats: Mapping[str, Party | None]
) -> list[Step]:
    """Give what a decision would lead to, or refuse it for what has happened outside the fight."""
    steps = engine.open_fights.trial(sitting, ruling)
    if sitting.fight.overturned and steps[-1].fight.counts():
        require_restorable(engine, sitting)
    for name, party in seats.items():
        if party and party.role == "fighter":
            joining = None if name in sitting.fight.players else steps[-1].fight.players[name]
            require_may_sit(engine, sitting, name, party.person, joining)
    return steps


def require_restorable(engine: Engine, sitting: Sitting) -> None:
    fight = sitting.fight
    for name, player in fight.players.items():
        if player.character and not engine.characters.exists(engine.characters.resolve(player.character)):
            raise Refusal("restore.deleted", name=name, fight=fight.id)
    if fight.terms.high_stakes or any(one.decides_fates(fight) for one in engine.features):
        if later := Aftermath(engine.db).later_fate(fight):
            raise Refusal("restore.later", fight=fight.id, other=f"F{later}")
        for name in fight.unrevived():
            if later := Aftermath(engine.db).later_result(fight.number, fight.players[name].character or 0):
                raise Refusal("restore.fought_on", name=name, fight=fight.id, other=f"F{later}")
        for name in fight.fallen():
            if name in sitting.parties and (
                busy := engine.open_fights.fighting(sitting.parties[name].person)
            ):
                raise Refusal("restore.busy", name=name, fight=fight.id, other=busy.fight.id)
    for feature in engine.features:
        feature.check_restore(sitting)


def require_no_rival(engine: Engine, network: Network, user: User, person: int, refusal: Refusal) -> None:
    """Refuse a proctor who shares a fight, a tournament, a title or a captivity with this person."""
    proctor = network.identities.require(user)
    rivals = [one.is_rival(network, user, proctor, person) for one in engine.features]
    if any(rivals) or any(one.name_of(proctor, "fighter", "former") for one in engine.open_fights.of(person)):
        raise refusal
    try:
        for feature in engine.features:
            feature.check_merge(person, proctor)  # it refuses two who are in one contest
    except Refusal:
        raise refusal from None


def has_stake(engine: Engine, sitting: Sitting, person: int) -> bool:
    """Say whether a person may have a stake in a fight: by a title, a forfeit, a captivity, a guest or a second nick.

    An origin proves nothing, so one that is shared with only some fighters costs no more than their assent.
    """
    fighters = [
        party.person for party in sitting.parties.values() if party.role == "fighter" and party.person
    ]
    people = [person, *fighters]
    sponsors = map(Visitors(engine.db).sponsor_of, people)
    if _is_with_only_some(sitting.network, *people) or _is_with_only_some(sitting.network, *sponsors):
        return True
    fight, theirs = sitting.fight, engine.owners.characters(person)
    if any(one.has_stake(sitting, person) for one in engine.features):
        return True
    if _shares_a_forfeit(engine, sitting, person):
        return True
    return fight.terms.high_stakes and Aftermath(engine.db).is_bound_up_with(fight, theirs, engine.clock())


def _shares_a_forfeit(engine: Engine, sitting: Sitting, person: int) -> bool:
    """Say whether a person contends in any fight, tournament or title that a death in this fight has forfeited."""
    return any(
        Party("fighter", person) in engine.journals.parties(int(journal[1:])).values()
        if journal.startswith("F")
        else any(one.contends(sitting.network, journal, person) for one in engine.features)
        for journal, _ in Aftermath(engine.db).forfeits_by(sitting.fight.number)
    )


def _is_with_only_some(network: Network, person: int, *others: int) -> bool:
    """Say whether a person is, or shares an origin with, some of these others but not all."""
    origins = network.identities.origins
    return len({one == person or bool(origins(one) & origins(person)) for one in others}) > 1
