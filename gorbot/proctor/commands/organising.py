"""An organiser's commands. A proctor of the channel has them too, and neither has any over their own bouts."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from gorbot.chat.parsing import reason
from gorbot.chat.times import moment
from gorbot.fights import rulings
from gorbot.fights.journal import digest
from gorbot.proctor import arranging, permissions
from gorbot.proctor.commands import titles
from gorbot.proctor.commands.bracket import own_name, which
from gorbot.proctor.commands.request import Request
from gorbot.proctor.commands.verbs import given_name, require_channel, require_heeded
from gorbot.proctor.enrolling import character_of
from gorbot.proctor.journalled import Held
from gorbot.proctor.opening import SEED_BYTES
from gorbot.rules.names import Names
from gorbot.rules.notes import Refusal
from gorbot.rules.text import DAY, MINUTE, SECOND, SWITCH, clip, duration, pick, span, squash, switch
from gorbot.rules.typed_terms import check_known, split_terms, unquote
from gorbot.standings.brackets.matches import Format
from gorbot.standings.tournaments import checks, interest
from gorbot.standings.tournaments import events as ev
from gorbot.standings.tournaments.state import Tournament

MAX_OPEN = 5  # in a channel; anyone but a proctor has one at a time
DEADLINE = 30 * MINUTE
SHORTEST, LONGEST = 5 * SECOND, 30 * DAY
CHECK_IN = 15 * MINUTE

_TERMS = ("format", "name", "seed", "best", "start", "deadline", "checkin", "late", "prize")
_ALSO = {
    "seeding": "seed",
    "bestof": "best",
    "bo": "best",
    "title": "prize",
    "at": "start",
    "starts": "start",
    "class": "as",
}
_FORMATS: dict[str, Format] = {"knockout": "knockout", "double": "double", "robin": "robin", "swiss": "swiss"}
_FORMAT_WORDS = {
    **dict.fromkeys(("single", "singleelimination", "elimination", "ko"), "knockout"),
    **dict.fromkeys(("doubleelimination", "doubleelim"), "double"),
    "roundrobin": "robin",
}
_SEEDINGS: dict[str, Literal["rating", "draw"]] = {"rating": "rating", "draw": "draw", "random": "draw"}
_BEST_OF: dict[str, Literal[1, 3]] = {"1": 1, "3": 3, "one": 1, "three": 3}


def _terms(text: str) -> tuple[str, dict[str, str]]:
    named, typed = split_terms(text)
    return named, {_ALSO.get(squash(term), squash(term)) or term: value for term, value in typed.items()}


def _period(term: str, typed: str) -> int:
    if (time := duration(term, typed, LONGEST)) < SHORTEST:
        raise Refusal("tourney.too_short", term=term, shortest=span(SHORTEST))
    return time


def _start(request: Request, typed: Mapping[str, str], check_in: int, otherwise: int | None) -> int | None:
    if "start" not in typed:
        return otherwise
    if squash(typed["start"]) in ("off", "none"):
        return None
    at = moment("start", typed["start"], request.app.clock())
    if at - request.app.clock() < check_in:
        raise Refusal("tourney.start_too_soon", time=span(check_in))
    return at


def _format_called(typed: str) -> str | None:
    return _FORMATS.get(_FORMAT_WORDS.get(squash(typed), squash(typed)))


def _require_only_a_name(named: str, typed: Mapping[str, str]) -> None:
    """`swiss Spring Games` may name a format too, but so may `Double Trouble`."""
    meant = next((one for one in map(_format_called, named.split()) if one not in (None, "knockout")), None)
    if meant and "format" not in typed:
        raise Refusal("tourney.format_or_name", format=meant, typed=clip(named))


def new(request: Request) -> None:
    app, network, channel = request.app, request.network, require_channel(request, "tourney new")
    named, typed = _terms(request.args)
    if _format_called(named) and "format" not in typed:
        typed["format"] = named
    elif named and "name" in typed:
        raise Refusal("terms.stray", typed=clip(named))
    elif named:
        _require_only_a_name(named, typed)
        typed["name"] = named
    conditions = arranging.read_conditions(app, network, channel, typed, _TERMS)
    asked = typed.get("format", "knockout")
    format_, best_of = (
        pick("format", _FORMAT_WORDS.get(squash(asked), asked), _FORMATS),
        pick("best", typed.get("best", "1"), _BEST_OF),
    )
    if conditions.terms.stakes == "death" and (format_, best_of) != ("knockout", 1):
        raise Refusal("tourney.death")
    on = SWITCH.get(squash(typed.get("checkin", "off")))
    check_in = _period("checkin", typed["checkin"]) if on is None else CHECK_IN * on
    prize = _prize(request, channel, typed["prize"]) if "prize" in typed else None
    _require_room(request, channel)
    seed, number, publish = (
        app.entropy(SEED_BYTES),
        app.tournaments.stored.last_number() + 1,
        network.room(channel).publish,
    )
    opened = ev.Opened(
        number=number,
        channel=channel,
        name=given_name(request, typed.get("name", f"Tournament {number}"), "tourney new name=NAME"),
        format=format_,
        best_of=best_of,
        seeding=pick("seed", typed.get("seed", "rating"), _SEEDINGS),
        deadline=_period("deadline", typed["deadline"]) if "deadline" in typed else DEADLINE,
        starts_at=_start(request, typed, check_in, None),
        check_in=check_in,
        late_entry=switch("late", typed.get("late", "on")),
        conditions=conditions,
        prize=prize[1] if prize else "",
        title=prize[0] if prize else 0,
        by=request.user.nick,
        organiser=character_of(app, network, request.user).id,
        seed_hash=digest(seed),
        publish="" if publish == "off" else publish,
    )
    app.tournaments.open(network, channel, opened, ev.Seeded(seed=seed))


def _prize(request: Request, channel: str, typed: str) -> tuple[int, str]:
    permissions.require_presiding(request.network, request.user, channel)
    title = titles.called(request, typed)
    for t in (held.state for held in request.app.tournaments.held_in(request.network, channel)):
        if t.opened.title == title.number and not t.ended:
            raise Refusal("tourney.prize_taken", title=title.state.name, id=t.id)
    return title.number, title.state.name


def _require_room(request: Request, channel: str) -> None:
    running = [
        held for held in request.app.tournaments.held_in(request.network, channel) if not held.state.ended
    ]
    if len(running) >= MAX_OPEN:
        raise Refusal("tourney.too_many", limit=MAX_OPEN)
    for held in () if request.network.presides(request.user, channel) else running:
        if _is_organiser(request, held):
            raise Refusal("tourney.one_at_a_time", id=held.state.id)


def _is_organiser(request: Request, held: Held[Tournament]) -> bool:
    return held.state.opened.organiser in request.app.owners.characters(request.person)


def _theirs(
    request: Request,
    *preferences: Callable[[Held[Tournament]], object],
    also: Callable[[Held[Tournament]], bool] = lambda held: False,
) -> Held[Tournament]:
    def may(held: Held[Tournament]) -> bool:
        return (
            _is_organiser(request, held) or request.network.presides(request.user, held.channel) or also(held)
        )

    held = which(request, may, *preferences, partial(_is_organiser, request))
    if not may(held):
        raise Refusal("tourney.not_organiser", by=held.state.opened.by, id=held.state.id)
    require_heeded(request, held)
    return held


def _require_no_escape(request: Request, held: Held[Tournament], fighting_too: bool = False) -> None:
    """From a forfeit that is on its way, or from a fight."""
    name = own_name(request, held)
    meeting = held.state.meeting_of(name)
    if meeting and (interest.faces_a_forfeit(meeting, name) or (fighting_too and meeting.fight)):
        raise Refusal("tourney.own_bout")


def _is_a_rival(request: Request, held: Held[Tournament]) -> bool:
    """Anyone can open a tournament and enter it, so that alone gives no power over the other entrants."""
    entered = held.state.started and own_name(request, held)
    return bool(entered) and not request.network.presides(request.user, held.channel)


def _require_may_rule_against(request: Request, held: Held[Tournament], name: str) -> None:
    if _is_a_rival(request, held) and not interest.is_late(held.state, name):
        raise Refusal("tourney.rival", name=name, id=held.state.id)


def start(request: Request) -> None:
    tournaments, held = request.app.tournaments, _theirs(request, lambda one: not one.state.started)
    t = held.state
    if request.args.strip(" .!").lower() not in ("", "now"):
        raise Refusal("command.usage", example="tourney set start=2h")
    checks.require_unstarted(t)
    checks.require_two(t)
    if t.opened.check_in and t.check_in_ends is None:
        tournaments.add(held, ev.CheckInOpened())
    else:
        tournaments.act(held, partial(tournaments.begin, held, by=request.user.nick))


def pause(request: Request, paused: bool) -> None:
    def may_resume(held: Held[Tournament]) -> bool:
        return not paused and held.state.paused_by_a_rival and held.state.is_in(own_name(request, held))

    held = _theirs(request, lambda one: one.state.started and one.state.paused != paused, also=may_resume)
    if paused:
        _require_no_escape(request, held)
    rival = paused and _is_a_rival(request, held)
    request.app.tournaments.add(held, ev.Paused(by=request.user.nick, paused=paused, rival=rival))


def set_times(request: Request) -> None:
    held = _theirs(request)
    t, (named, typed) = held.state, _terms(request.args)
    check_known(typed, ("start", "deadline"))
    if named or not typed:
        raise Refusal("command.usage", example="tourney set deadline=3d")
    deadline = _period("deadline", typed["deadline"]) if "deadline" in typed else t.deadline
    _require_no_escape(request, held)
    if deadline < t.deadline and t.started and t.is_in(own_name(request, held)):
        raise Refusal("tourney.own_bout")
    starts_at = _start(request, typed, t.opened.check_in, t.starts_at)
    request.app.tournaments.add(held, ev.Timed(by=request.user.nick, starts_at=starts_at, deadline=deadline))


def _entrant(request: Request, held: Held[Tournament], example: str) -> tuple[str, str]:
    """The entrant whom the words begin with, by name or by nick, and the rest. A name may have several words."""
    app, t, parts = request.app, held.state, request.args.split()
    users = {
        name: held.network.identities.user_of(app.owners.person(p.character))
        for name, p in t.entrants.items()
    }
    nicks = {user.nick: name for name, user in users.items() if user}
    names, exact = (
        Names(t.entrants, lambda: nicks, held.network.link.fold),
        {squash(name) for name in t.entrants},
    )
    if not parts:
        raise Refusal("command.usage", example=example)
    size = max(
        (n for n in range(2, min(len(parts), 8) + 1) if squash(" ".join(parts[:n])) in exact), default=1
    )
    return names.require(unquote(" ".join(parts[:size]))), " ".join(parts[size:])


def drop(request: Request) -> None:
    app = request.app
    held = _theirs(request, lambda one: Names(one.state.entrants).find(request.args.partition(" ")[0]))
    t, own = held.state, own_name(request, held)
    name, why = _entrant(request, held, "tourney drop NAME")
    if not t.is_in(name):
        raise Refusal("tourney.out_already", name=name, id=t.id)
    left = ev.Left(
        name=name, why="dropped", by=request.user.nick, reason=reason(why, "") if why.strip(" :,-") else ""
    )
    if interest.gains_by_dropping(t, app.tournaments.trial(held, left).state, own, name):
        raise Refusal("tourney.own_gain", name=name)
    _require_may_rule_against(request, held, name)
    app.tournaments.add(held, left)
    if (meeting := t.meeting_of(name)) and (bout := app.open_fights.bouts.get(meeting.fight or 0)):
        permissions.require_proctor(bout, request.user, request.person)
        request.rule(bout, rulings.void, reason=left.reason or request.publishable(request.typed))


def award(request: Request) -> None:
    held = _theirs(request, lambda one: one.state.started)
    name, why = _entrant(request, held, "tourney award NAME REASON")
    meeting = held.state.meeting_of(name)
    if meeting is None:
        raise Refusal("tourney.no_bout", name=name, id=held.state.id)
    if own_name(request, held) in meeting.names:
        raise Refusal("tourney.own_bout")
    _require_may_rule_against(request, held, held.state.bracket.matches[meeting.bout].other(name))
    if _is_a_rival(request, held) and name not in meeting.ready:
        raise Refusal("tourney.rival_award", name=name, id=held.state.id)
    why = reason(why, f"tourney award {name} REASON")
    request.app.tournaments.add(
        held, ev.Awarded(bout=meeting.bout, winner=name, by=request.user.nick, reason=why)
    )


def choose(request: Request, replay: bool) -> None:
    request.take_id()
    held = _theirs(
        request, lambda one: one.state.contested, lambda one: request.number in one.state.contested
    )
    t = held.state
    if request.number is None and len(t.contested) > 1:
        raise Refusal("fight.which", fights=[f"F{number}" for number in t.contested[:8]])
    chose = ev.Chose(fight=request.number or next(iter(t.contested), 0), replay=replay, by=request.user.nick)
    request.app.tournaments.trial(held, chose)
    key = t.fights[chose.fight].bout
    at_stake = {key, *(t.bracket.later(key) & t.touched())}
    if any(own_name(request, held) in t.bracket.matches[one].names for one in at_stake):
        raise Refusal("tourney.own_bout")
    request.app.tournaments.add(held, chose)


def cancel(request: Request) -> None:
    held = _theirs(request)
    _require_no_escape(request, held, fighting_too=True)
    if _is_a_rival(request, held) and held.state.fights:
        raise Refusal("tourney.rival_cancel", id=held.state.id)
    request.app.tournaments.add(held, ev.Ended(how="cancelled", by=request.user.nick))


VERBS: dict[str, Callable[[Request], None]] = {
    "new": new,
    "start": start,
    "pause": partial(pause, paused=True),
    "resume": partial(pause, paused=False),
    "set": set_times,
    "drop": drop,
    "award": award,
    "replay": partial(choose, replay=True),
    "stand": partial(choose, replay=False),
    "cancel": cancel,
}
