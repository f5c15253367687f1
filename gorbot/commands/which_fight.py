"""Finding the fight that a line means."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from gorbot.base.notes import Refusal
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.open_fights import Bout
from gorbot.fights.state import Phase

Preference: TypeAlias = Callable[[Bout], object]


class NoSuchFight(Refusal):
    """The user has no fight that would do, as opposed to several, or one that is over."""


def named_fight(request: Request) -> Bout | None:
    request.take_id()
    if request.number is None:
        return None
    if bout := request.engine.open_fights.find(request.network, request.number):
        return bout
    raise Refusal("fight.unknown", fight=f"F{request.number}")


def _not_open(request: Request, number: int) -> Refusal:
    """It needs no journal, so that a stray move costs no replay."""
    journals, network = request.engine.journals, request.network.name
    over = journals.final(network, number) is not None
    key = (
        "fight.over"
        if over
        else "fight.damaged"
        if journals.network_of(number) == network
        else "fight.unknown"
    )
    return Refusal(key, fight=f"F{number}")


def choose(request: Request, candidates: Sequence[Bout], missing: str, *preferences: Preference) -> Bout:
    """The one fight that is meant. Each preference narrows the field, if any fight meets it."""
    request.take_id()
    if request.number is not None:
        named = request.engine.open_fights.bouts.get(request.number)
        if named is None or named.network is not request.network:
            raise _not_open(request, request.number)
        candidates = [bout for bout in candidates if bout is named]
    for preferred in preferences if len(candidates) > 1 else ():
        candidates = [bout for bout in candidates if preferred(bout)] or candidates
    if not candidates:
        raise NoSuchFight(missing)
    if len(candidates) > 1:
        raise Refusal("fight.which", fights=[bout.fight.id for bout in candidates[:8]])
    if request.acts and (
        request.fighter_name(candidates[0])
        or not request.network.presides(request.user, candidates[0].channel)
    ):
        request.require_may_act(candidates[0])
    return candidates[0]


def own_fights(request: Request) -> list[Bout]:
    return [bout for bout in request.engine.open_fights.of(request.person) if request.fighter_name(bout)]


def own_fight(request: Request, *preferences: Preference) -> tuple[Bout, str]:
    usual = (lambda b: b.fight.running, lambda b: b.fight.phase is not Phase.CHALLENGE, request.is_here)
    bout = choose(request, own_fights(request), "fight.not_yours", *preferences, *usual)
    return bout, request.fighter_name(bout) or ""


def nearby_fights(request: Request) -> list[Bout]:
    request.take_id()
    return request.engine.open_fights.held_in(request.network, None if request.number else request.channel)


def named_or_last(request: Request) -> int | None:
    """The number that was typed or else, if no open fight could be meant, that of the user's last fight."""
    request.take_id()
    person = request.person
    if request.number is None and person and not request.engine.open_fights.of(person):
        watching = request.channel and nearby_fights(request)
        request.number = None if watching else request.engine.journals.last_fight_of(person)
    return request.number


def any_fight(request: Request, *preferences: Preference) -> Bout:
    """The fight named, else the user's own, else the only one here, else the user's last."""
    if named_or_last(request) is not None and (named := named_fight(request)):
        return named
    own = request.engine.open_fights.of(request.person)
    usual = (request.is_here, lambda b: b in own, request.fighter_name, lambda b: b.fight.running)
    candidates = list(dict.fromkeys(own + nearby_fights(request)))
    return choose(request, candidates, "fight.none", *preferences, *usual)


def ruled_fight(request: Request, *preferences: Preference) -> Bout:
    nearby = nearby_fights(request)
    mine = [bout for bout in nearby if request.is_proctor(bout)]
    for bout in () if mine else nearby:
        permissions.require_no_entrant(bout, request.user, request.person)
    missing = "proctor.fighter" if own_fights(request) else "proctor.only" if nearby else "fight.none"
    usual = (lambda b: b.name_of(request.person), lambda b: b.fight.running)
    return choose(request, mine, missing, *preferences, *usual)
