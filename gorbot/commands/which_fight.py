"""Finding the fight that a line means."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from gorbot.base.notes import Refusal
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Phase

Preference: TypeAlias = Callable[[Sitting], object]


class NoSuchFight(Refusal):
    """The user has no fight that would do, as opposed to several, or one that is over."""


def named_fight(request: Request) -> Sitting | None:
    request.take_id()
    if request.number is None:
        return None
    if request.may_watch(request.number) and (
        sitting := request.engine.open_fights.find(request.network, request.number)
    ):
        return sitting
    raise Refusal("fight.unknown", fight=f"F{request.number}")


def _not_open(request: Request, number: int) -> Refusal:
    """Give the refusal for a fight that is not open. It reads no journal, so a stray move costs no replay."""
    journals, network = request.engine.journals, request.network.name
    if journals.final(network, number) is not None:
        return Refusal("fight.over", fight=f"F{number}")
    key = "fight.damaged" if journals.network_of(number) == network else "fight.unknown"
    return Refusal(key, fight=f"F{number}")


def choose(
    request: Request, candidates: Sequence[Sitting], missing: str, *preferences: Preference
) -> Sitting:
    """Pick the one fight that is meant, or refuse. Each preference narrows the field, if any fight meets it."""
    request.take_id()
    if request.number is not None:
        named = request.engine.open_fights.sittings.get(request.number)
        if named is None or named.network is not request.network:
            raise _not_open(request, request.number)
        candidates = [sitting for sitting in candidates if sitting is named]
    for preferred in preferences if len(candidates) > 1 else ():
        candidates = [sitting for sitting in candidates if preferred(sitting)] or candidates
    if not candidates:
        raise NoSuchFight(missing)
    if len(candidates) > 1:
        raise Refusal("fight.which", fights=[sitting.fight.id for sitting in candidates[:8]])
    if request.acts and (
        request.fighter_name(candidates[0])
        or not request.network.presides(request.user, candidates[0].channel)
    ):
        request.require_may_act(candidates[0])
    return candidates[0]


def own_fights(request: Request) -> list[Sitting]:
    return [
        sitting for sitting in request.engine.open_fights.of(request.person) if request.fighter_name(sitting)
    ]


def own_fight(request: Request, *preferences: Preference) -> tuple[Sitting, str]:
    usual = (
        lambda one: one.fight.running,
        lambda one: one.fight.phase is not Phase.CHALLENGE,
        request.is_here,
    )
    sitting = choose(request, own_fights(request), "fight.not_yours", *preferences, *usual)
    return sitting, request.fighter_name(sitting) or ""


def nearby_fights(request: Request) -> list[Sitting]:
    request.take_id()
    return request.engine.open_fights.held_at(request.network, None if request.number else request.venue)


def watched_fights(request: Request) -> list[Sitting]:
    return [sitting for sitting in nearby_fights(request) if request.may_watch(sitting.fight.number)]


def named_or_last(request: Request) -> int | None:
    """Give the number that was typed or else, if no open fight could be meant, that of the user's last fight."""
    request.take_id()
    person = request.person
    if request.number is None and person and not request.engine.open_fights.of(person):
        watching = request.channel and not request.unseen and watched_fights(request)
        request.number = None if watching else request.engine.journals.last_fight_of(person)
    return request.number


def any_fight(request: Request, *preferences: Preference) -> Sitting:
    """Find the fight that is named, else the user's own, else the only one here, else the user's last."""
    if named_or_last(request) is not None and (named := named_fight(request)):
        return named
    own = request.engine.open_fights.of(request.person)
    usual = (request.is_here, lambda one: one in own, request.fighter_name, lambda one: one.fight.running)
    candidates = list(dict.fromkeys(own + watched_fights(request)))
    return choose(request, candidates, "fight.none", *preferences, *usual)


def ruled_fight(request: Request, *preferences: Preference) -> Sitting:
    nearby = nearby_fights(request)
    mine = [sitting for sitting in nearby if request.is_proctor(sitting)]
    for sitting in () if mine else nearby:
        permissions.require_no_entrant(sitting, request.user, request.person)
    missing = "proctor.only" if nearby else "fight.none"
    if own_fights(request):
        missing = "proctor.fighter"
    elif any(sitting.name_of(request.person, "fighter") for sitting in nearby):
        missing = "proctor.fallen"
    usual = (lambda one: one.name_of(request.person), lambda one: one.fight.running)
    return choose(request, mine, missing, *preferences, *usual)
