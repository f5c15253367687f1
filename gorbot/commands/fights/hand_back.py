"""A fighter's word that someone under another nick is the opponent who dropped out."""

from functools import partial

from gorbot.base.notes import Refusal
from gorbot.commands import which_fight
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.enrolling import Enrolment, free_name
from gorbot.engine.open_fights import Bout
from gorbot.engine.people import returning
from gorbot.fights import rulings
from gorbot.rules.typed_terms import unquote
from gorbot.store.journals import Party
from gorbot.store.people.claims import NOBODY, SeatClaim


def is_meant(request: Request, who: str) -> bool:
    """Whether this `!seat` is about someone who is missing from the user's own fight."""
    return any(
        request.number in (None, bout.fight.number)
        and (name := bout.names().find(unquote(who)))
        and name != request.fighter_name(bout)
        and not bout.user_of(name)
        for bout in which_fight.own_fights(request)
    )


def hand_back(request: Request, who: str, nick: str) -> None:
    """The seat passes without its waiting move or its log, since the new holder has proved nothing."""
    network = request.network
    bout, by = which_fight.own_fight(request, lambda b: b.names().find(unquote(who)))
    fight, name = bout.fight, bout.names().require(unquote(who))
    permissions.require_heeded(bout, request.user, playing=True)
    _require_may_hand_back(bout, by, name)
    user = network.member(nick, bout.channel)
    person = network.identities.require(user)
    former = bout.name_of(person, "former")
    if bout.name_of(person) != former:
        raise Refusal("seat.taken", nick=user.nick, fight=fight.id)
    Enrolment(request.engine, network, bout.channel, fight.rules, fight.terms).check(user)
    seats = {
        name: Party("fighter", person),
        free_name(f"{name} (earlier)", bout): Party("former", bout.parties[name].person),
    }
    request.engine.open_fights.act(bout, partial(rulings.seat, by=by, name=name, nick=user.nick), seats)
    network.identities.marks.mark_seat(fight.number, name, SeatClaim(NOBODY, NOBODY))


def _require_may_hand_back(bout: Bout, by: str, name: str) -> None:
    fight = bout.fight
    if name in fight.fates or fight.players[name].npc:
        raise Refusal("seat.not_a_seat", name=name)
    if bout.user_of(name) or by not in returning.may_hand_back(bout, name):
        raise Refusal("hand_back.proctor", name=name, fight=fight.id)
