"""An organiser's commands. A proctor of the channel has them too, and whoever has entered makes no ruling.

A mere organiser may be an entrant's second connection, so whatever could pick the champion is left to a proctor.
"""

from collections.abc import Callable
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.base.text import squash
from gorbot.commands.request import Request
from gorbot.commands.verbs import require_heeded
from gorbot.engine.enrolling import character_of
from gorbot.engine.journalled import Held
from gorbot.engine.permissions import Authority, authority
from gorbot.features.tournaments.commands.bracket import own_name, which
from gorbot.features.tournaments.commands.opening import (
    is_organiser,
    new,
    read_period,
    read_start,
    read_terms,
)
from gorbot.features.tournaments.model import checks
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import Tournament
from gorbot.features.tournaments.service import Tournaments
from gorbot.fights import rulings
from gorbot.fights.writing.asides import without_asides
from gorbot.parsing.calls import reason
from gorbot.rules.names import Names
from gorbot.rules.typed_terms import check_known, unquote


def _theirs(
    request: Request,
    *preferences: Callable[[Held[Tournament]], object],
    also: Callable[[Held[Tournament]], bool] = lambda held: False,
) -> Held[Tournament]:
    def may(held: Held[Tournament]) -> bool:
        return (
            is_organiser(request, held) or request.network.presides(request.user, held.channel) or also(held)
        )

    held = which(request, may, *preferences, partial(is_organiser, request))
    if not may(held):
        raise Refusal("tourney.not_organiser", by=held.state.opened.by, id=held.state.id)
    require_heeded(request, held, playing=also(held))
    if not (request.network.presides(request.user, held.channel) or also(held)):
        request.require_proof(request.engine.characters.get(held.state.opened.organiser))
    return held


def _has_entered(request: Request, held: Held[Tournament]) -> bool:
    return request.network.part_in(held.state.id, request.user) == "entrant"


def _require_no_stake(request: Request, held: Held[Tournament]) -> None:
    """Refuse whoever has entered, even if they are a proctor or are out, since any bout may matter to them."""
    if _has_entered(request, held):
        raise Refusal("tourney.entrant", id=held.state.id)


def _require_a_proctor(request: Request, held: Held[Tournament], key: str, **values: str) -> None:
    _require_no_stake(request, held)
    if not request.network.presides(request.user, held.channel):
        raise Refusal(key, id=held.state.id, **values)


def _is_impartial(request: Request, held: Held[Tournament]) -> bool:
    return request.network.presides(request.user, held.channel) and not _has_entered(request, held)


def _require_may_hurry(request: Request, held: Held[Tournament]) -> None:
    """Leave it to a proctor to give the others less time than they signed up for."""
    if not _is_impartial(request, held) and held.state.entrants.keys() - {own_name(request, held)}:
        raise Refusal("tourney.hurried", id=held.state.id)


def _require_nobody_waits(t: Tournament, key: str) -> None:
    """Refuse if anyone is ready for a bout, since more time for the absent could cost them a walkover."""
    if waiting := [name for meeting in t.due for name in meeting.ready]:
        raise Refusal(key, name=waiting[0], id=t.id)


def start(request: Request) -> None:
    tournaments, held = request.feature(Tournaments), _theirs(request, lambda one: not one.state.started)
    t = held.state
    if request.args.strip(" .!").lower() not in ("", "now"):
        raise Refusal("command.usage", example="tourney set start=2h")
    checks.require_unstarted(t)
    checks.require_two(t)
    if t.starts_at is not None and t.starts_at > request.engine.clock():
        _require_may_hurry(request, held)
    if t.opened.check_in and t.check_in_ends is None:
        tournaments.add(held, ev.CheckInOpened())
    else:
        tournaments.act(held, partial(tournaments.begin, held, by=request.user.nick))


def pause(request: Request, paused: bool) -> None:
    def may_resume(held: Held[Tournament]) -> bool:
        return not paused and held.state.paused_by_a_rival and held.state.is_in(own_name(request, held))

    held = _theirs(request, lambda one: one.state.started and one.state.paused != paused, also=may_resume)
    name = own_name(request, held)
    if paused and (meeting := held.state.meeting_of(name)) and meeting.threatens(name):
        raise Refusal("tourney.own_bout")
    rival = paused and not _is_impartial(request, held)
    if rival and not held.state.paused:
        _require_nobody_waits(held.state, "tourney.proctor_pauses")
    request.feature(Tournaments).add(held, ev.Paused(by=request.user.nick, paused=paused, rival=rival))


def set_times(request: Request) -> None:
    held = _theirs(request)
    t, (named, typed) = held.state, read_terms(request.args)
    check_known(typed, ("start", "deadline"))
    if named or not typed:
        raise Refusal("command.usage", example="tourney set deadline=3d")
    deadline = read_period("deadline", typed["deadline"]) if "deadline" in typed else t.deadline
    if t.started:
        _require_no_stake(request, held)
    starts_at = read_start(request, typed, t.opened.check_in, t.starts_at)
    if deadline < t.promised or (t.starts_at and (starts_at or 0) < t.starts_at):
        _require_may_hurry(request, held)
    rival = not _is_impartial(request, held)
    if rival and deadline > t.deadline:
        _require_nobody_waits(t, "tourney.proctor_extends")
    request.feature(Tournaments).add(
        held, ev.Timed(by=request.user.nick, starts_at=starts_at, deadline=deadline, rival=rival)
    )


def _entrant(request: Request, held: Held[Tournament], example: str) -> tuple[str, str]:
    """Find the entrant whose name or nick begins the words, and give the rest too. A name may have several words."""
    engine, t, parts = request.engine, held.state, request.args.split()
    users = {
        name: held.network.identities.user_of(engine.owners.person(p.character))
        for name, p in t.entrants.items()
    }
    nicks = {user.nick: name for name, user in users.items() if user}
    names = Names(t.entrants, lambda: nicks, held.network.link.fold)
    exact = {squash(name) for name in t.entrants}
    if not parts:
        raise Refusal("command.usage", example=example)
    size = max(
        (n for n in range(2, min(len(parts), 8) + 1) if squash(" ".join(parts[:n])) in exact), default=1
    )
    return names.require(unquote(" ".join(parts[:size]))), " ".join(parts[size:])


def admit(request: Request) -> None:
    held = _theirs(request, lambda one: one.state.started)
    _require_no_stake(request, held)
    if len(request.args.split()) != 1:
        raise Refusal("command.usage", example="tourney admit NICK")
    user = request.network.member(request.args, held.channel)
    character = character_of(request.engine, request.network, user)
    if character.person == request.person:
        raise Refusal("tourney.own_bout")
    request.feature(Tournaments).add(
        held, ev.Admitted(name=user.nick, character=character.id, by=request.user.nick)
    )


def drop(request: Request) -> None:
    engine = request.engine
    held = _theirs(request, lambda one: Names(one.state.entrants).find(request.args.partition(" ")[0]))
    _require_no_stake(request, held)
    t = held.state
    name, why = _entrant(request, held, "tourney drop NAME")
    if not t.is_in(name):
        raise Refusal("tourney.out_already", name=name, id=t.id)
    if t.started:
        _require_a_proctor(request, held, "tourney.proctor_puts_out")
    left = ev.Left(
        name=name, why="dropped", by=request.user.nick, reason=reason(why, "") if why.strip(" :,-") else ""
    )
    request.feature(Tournaments).add(held, left)
    meeting = t.meeting_of(name)
    sitting = engine.open_fights.sittings.get(meeting.fight or 0) if meeting else None
    if sitting and authority(sitting, request.user, request.person) is Authority.PROCTOR:
        request.rule(sitting, rulings.void, reason=left.reason or without_asides(request.typed))


def award(request: Request) -> None:
    held = _theirs(request, lambda one: one.state.started)
    _require_a_proctor(request, held, "tourney.proctor_puts_out")
    name, why = _entrant(request, held, "tourney award NAME REASON")
    meeting = held.state.meeting_of(name)
    if meeting is None:
        raise Refusal("tourney.no_bout", name=name, id=held.state.id)
    why = reason(why, f"tourney award {name} REASON")
    request.feature(Tournaments).add(
        held, ev.Awarded(bout=meeting.bout, winner=name, by=request.user.nick, reason=why)
    )


def choose(request: Request, replay: bool) -> None:
    request.take_id()
    held = _theirs(
        request, lambda one: one.state.contested, lambda one: request.number in one.state.contested
    )
    _require_no_stake(request, held)
    t = held.state
    if request.number is None and len(t.contested) > 1:
        raise Refusal("fight.which", fights=[f"F{number}" for number in t.contested[:8]])
    number = request.number or next(iter(t.contested), 0)
    if number in t.contested:
        if replay:
            _require_a_proctor(request, held, "tourney.proctor_replays", fight=f"F{number}")
        elif by := _another_who_voided(request, number):
            _require_a_proctor(request, held, "tourney.proctor_voided", fight=f"F{number}", by=by)
    request.feature(Tournaments).add(held, ev.Chose(fight=number, replay=replay, by=request.user.nick))


def _another_who_voided(request: Request, number: int) -> str:
    """Name the proctor who voided this fight, unless it was this user or the fighters' own judge."""
    sitting = request.engine.open_fights.find(request.network, number)
    assert sitting is not None
    party = sitting.parties.get(by := sitting.fight.voided_by)
    return by if party and party.role == "proctor" and party.person != request.person else ""


def cancel(request: Request) -> None:
    held = _theirs(request)
    if held.state.started:
        _require_no_stake(request, held)
    if held.state.touched() and not held.state.ended:
        _require_a_proctor(request, held, "tourney.proctor_cancels")
    request.feature(Tournaments).add(held, ev.Ended(how="cancelled", by=request.user.nick))


VERBS: dict[str, Callable[[Request], None]] = {
    "new": new,
    "start": start,
    "pause": partial(pause, paused=True),
    "resume": partial(pause, paused=False),
    "set": set_times,
    "admit": admit,
    "drop": drop,
    "award": award,
    "replay": partial(choose, replay=True),
    "stand": partial(choose, replay=False),
    "cancel": cancel,
}
