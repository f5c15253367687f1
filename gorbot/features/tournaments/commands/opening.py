"""Opening a tournament, and reading its terms."""

from collections.abc import Mapping
from typing import Literal

from gorbot.base.notes import Refusal, note
from gorbot.base.text import COUNTS, DAY, MINUTE, SECOND, SWITCH, clip, duration, pick, span, squash, switch
from gorbot.commands.request import Request
from gorbot.commands.verbs import given_name, require_channel
from gorbot.engine import arranging, permissions
from gorbot.engine.enrolling import character_of
from gorbot.engine.journalled import Held
from gorbot.engine.opening import SEED_BYTES
from gorbot.engine.people.giving_phrases import offer_phrase
from gorbot.engine.people.returning import ways_to_prove
from gorbot.features.tournaments.brackets.matches import SCORING, Format
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import MAX_ENTRANTS, Tournament
from gorbot.features.tournaments.service import Tournaments
from gorbot.journal.chain import digest
from gorbot.parsing.times import moment
from gorbot.rules.typed_terms import split_terms

MAX_OPEN = 5  # in a channel; anyone but a proctor has one at a time
DEADLINE = 30 * MINUTE
SHORTEST, LONGEST = 5 * SECOND, 30 * DAY
CHECK_IN = 15 * MINUTE
MAX_BOUTS = MAX_ENTRANTS // 2

_TERMS = ("format", "name", "seed", "best", "start", "deadline", "checkin", "late", "prize", "bouts")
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
    at = moment("start", typed["start"], request.engine.clock())
    if at - request.engine.clock() < check_in:
        raise Refusal("tourney.start_too_soon", time=span(check_in))
    return at


def _read_bouts(typed: str) -> int:
    counts = {"all": 0, **COUNTS, **{str(count): count for count in range(1, MAX_BOUTS + 1)}}
    if (count := counts.get(typed.strip(" .,").lower())) is None:
        raise Refusal("tourney.bad_bouts", limit=MAX_BOUTS)
    return count


def _format_called(typed: str) -> str | None:
    return _FORMATS.get(_FORMAT_WORDS.get(squash(typed), squash(typed)))


def _require_only_a_name(named: str, typed: Mapping[str, str]) -> None:
    """Refuse a bare name that holds a format. `swiss Spring Games` may mean one, and `Double Trouble` may not."""
    meant = next((one for one in map(_format_called, named.split()) if one not in (None, "knockout")), None)
    if meant and "format" not in typed:
        raise Refusal("tourney.format_or_name", format=meant, typed=clip(named))


def new(request: Request) -> None:
    engine, network, channel = request.engine, request.network, require_channel(request, "tourney new")
    named, typed = read_terms(request.args)
    if _format_called(named) and "format" not in typed:
        typed["format"] = named
    elif named and "name" in typed:
        raise Refusal("terms.stray", typed=clip(named))
    elif named:
        _require_only_a_name(named, typed)
        typed["name"] = named
    conditions = arranging.read_conditions(engine, network, channel, typed, _TERMS)
    asked = typed.get("format", "knockout")
    format_ = pick("format", _FORMAT_WORDS.get(squash(asked), asked), _FORMATS)
    best_of = pick("best", typed.get("best", "1"), _BEST_OF)
    if conditions.terms.stakes == "death" and (format_, best_of) != ("knockout", 1):
        raise Refusal("tourney.death")
    on = SWITCH.get(squash(typed.get("checkin", "off")))
    check_in = read_period("checkin", typed["checkin"]) if on is None else CHECK_IN if on else 0
    prize = _prize(request, channel, typed["prize"]) if "prize" in typed else None
    _require_room(request, channel)
    tournaments, publish = request.feature(Tournaments), network.room(channel).publish
    seed, number = engine.entropy(SEED_BYTES), tournaments.journals.last_number() + 1
    organiser, presides = character_of(engine, network, request.user), network.presides(request.user, channel)
    identities = network.identities
    if not (
        presides or identities.reaches(request.user, organiser.person, identities.claims.holder(organiser.id))
    ):
        # They could not run what they had opened.
        raise Refusal(
            "proof.needed", other=note("proof.lost_phrase"), ways=ways_to_prove(engine, request.user)
        )
    opened = ev.Opened(
        number=number,
        channel=channel,
        channel_name=request.network.rooms.names.get(channel, ""),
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
        bouts=_read_bouts(typed.get("bouts", "all")),
    )
    tournaments.open(network, channel, opened, ev.Seeded(seed=seed))
    if not presides:
        offer_phrase(engine, network, request.user)


def _prize(request: Request, channel: str, typed: str) -> tuple[int, str]:
    permissions.require_presiding(request.network, request.user, channel)
    prizes = (one.prize_called(request.network, request.channel, typed) for one in request.engine.features)
    number, name = next(filter(None, prizes))
    for t in (held.state for held in request.feature(Tournaments).held_in(request.network, channel)):
        if t.opened.title == number and not t.ended:
            raise Refusal("tourney.prize_taken", title=name, id=t.id)
    return number, name


def _require_room(request: Request, channel: str) -> None:
    here = request.feature(Tournaments).held_in(request.network, channel)
    running = [held for held in here if not held.state.ended]
    if len(running) >= MAX_OPEN:
        raise Refusal("tourney.too_many", limit=MAX_OPEN)
    for held in () if request.network.presides(request.user, channel) else running:
        if is_organiser(request, held):
            raise Refusal("tourney.one_at_a_time", id=held.state.id)


def is_organiser(request: Request, held: Held[Tournament]) -> bool:
    return held.state.opened.organiser in request.engine.owners.characters(request.person)
