"""`!seat` from a fighter, who gives a missing opponent's seat back to them under a new nick."""

from functools import partial

from gorbot.base.notes import Refusal
from gorbot.commands import which_fight
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.enrolling import free_name
from gorbot.engine.people import returning
from gorbot.engine.sittings import Sitting
from gorbot.fights import rulings
from gorbot.rules.typed_terms import unquote
from gorbot.store.journals import Party
from gorbot.store.people.claims import NOBODY, SeatClaim


def is_meant(request: Request, who: str) -> bool:
    """Say whether this `!seat` is about someone who is missing from the user's own fight."""
    return any(
        request.number in (None, sitting.fight.number)
        and (name := sitting.names().find(unquote(who)))
        and name != request.fighter_name(sitting)
        and not sitting.user_of(name)
        for sitting in which_fight.own_fights(request)
    )


def hand_back(request: Request, who: str, nick: str) -> None:
    """Give a seat to this nick, without its waiting move or its log, since the new holder has proved nothing."""
    network = request.network
    sitting, by = which_fight.own_fight(request, lambda one: one.names().find(unquote(who)))
    fight, name = sitting.fight, sitting.names().require(unquote(who))
    permissions.require_heeded(sitting, request.user, playing=True)
    _require_may_hand_back(sitting, by, name)
    user = network.member(nick, sitting.channel)
    person = network.identities.require(user)
    former = sitting.name_of(person, "former")
    if sitting.name_of(person) != former:
        raise Refusal("seat.taken", nick=user.nick, fight=fight.id)
    request.enrolment(sitting).check(user)
    seats = {
        name: Party("fighter", person),
        free_name(f"{name} (earlier)", sitting): Party("former", sitting.parties[name].person),
    }
    request.engine.open_fights.act(sitting, partial(rulings.seat, by=by, name=name, nick=user.nick), seats)
    network.identities.marks.mark_seat(fight.number, name, SeatClaim(NOBODY, NOBODY))


def _require_may_hand_back(sitting: Sitting, by: str, name: str) -> None:
    fight = sitting.fight
    if name in fight.fates or fight.players[name].npc:
        raise Refusal("seat.not_a_seat", name=name)
    if sitting.user_of(name) or by not in returning.may_hand_back(sitting, name):
        raise Refusal("hand_back.proctor", name=name, fight=fight.id)
