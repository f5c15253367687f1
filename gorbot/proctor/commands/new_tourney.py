"""Opening a tournament, and reading its terms."""

from collections.abc import Mapping
from typing import Literal

from gorbot.chat.times import moment
from gorbot.fights.journal import digest
from gorbot.proctor import arranging, permissions
from gorbot.proctor.commands import titles
from gorbot.proctor.commands.request import Request
from gorbot.proctor.commands.verbs import given_name, require_channel
from gorbot.proctor.enrolling import character_of
from gorbot.proctor.giving_phrases import offer_phrase
from gorbot.proctor.journalled import Held
from gorbot.proctor.opening import SEED_BYTES
from gorbot.proctor.returning import ways_to_prove
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import DAY, MINUTE, SECOND, SWITCH, clip, duration, pick, span, squash, switch
from gorbot.rules.typed_terms import split_terms
from gorbot.standings.brackets.matches import SCORING, Format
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


def read_terms(text: str) -> tuple[str, dict[str, str]]:
    named, typed = split_terms(text)
    return named, {_ALSO.get(squash(term), squash(term)) or term: value for term, value in typed.items()}


def read_period(term: str, typed: str) -> int:
    if (time := duration(term, typed, LONGEST)) < SHORTEST:
        raise Refusal("tourney.too_short", term=term, shortest=span(SHORTEST))
    return time


def read_start(
    request: Request, typed: Mapping[str, str], check_in: int, otherwise: int | None
) -> int | None:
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
    named, typed = read_terms(request.args)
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
    check_in = read_period("checkin", typed["checkin"]) if on is None else CHECK_IN * on
    prize = _prize(request, channel, typed["prize"]) if "prize" in typed else None
    _require_room(request, channel)
    seed, number, publish = (
        app.entropy(SEED_BYTES),
        app.tournaments.stored.last_number() + 1,
        network.room(channel).publish,
    )
    organiser, presides = character_of(app, network, request.user), network.presides(request.user, channel)
    identities = network.identities
    if not (
        presides or identities.reaches(request.user, organiser.person, identities.claims.holder(organiser.id))
    ):
        # They could not run what they had opened.
        raise Refusal("proof.needed", other=note("proof.lost_phrase"), ways=ways_to_prove(app, request.user))
    opened = ev.Opened(
        number=number,
        channel=channel,
        name=given_name(request, typed.get("name", f"Tournament {number}"), "tourney new name=NAME"),
        format=format_,
        best_of=best_of,
        seeding=pick("seed", typed.get("seed", "rating"), _SEEDINGS),
        deadline=read_period("deadline", typed["deadline"]) if "deadline" in typed else DEADLINE,
        starts_at=read_start(request, typed, check_in, None),
        check_in=check_in,
        late_entry=switch("late", typed.get("late", "on")),
        conditions=conditions,
        prize=prize[1] if prize else "",
        title=prize[0] if prize else 0,
        by=request.user.nick,
        organiser=organiser.id,
        seed_hash=digest(seed),
        publish="" if publish == "off" else publish,
        scoring=SCORING,
    )
    app.tournaments.open(network, channel, opened, ev.Seeded(seed=seed))
    if not presides:
        offer_phrase(app, network, request.user)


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
        if is_organiser(request, held):
            raise Refusal("tourney.one_at_a_time", id=held.state.id)


def is_organiser(request: Request, held: Held[Tournament]) -> bool:
    return held.state.opened.organiser in request.app.owners.characters(request.person)
