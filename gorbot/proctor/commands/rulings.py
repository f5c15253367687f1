"""A proctor's commands."""

import re
from functools import partial

from gorbot.chat.parsing import reason
from gorbot.fights import rulings
from gorbot.fights.entering import require_started
from gorbot.proctor import permissions
from gorbot.proctor.commands import which_fight
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.enrolling import Enrolment
from gorbot.proctor.open_fights import Bout
from gorbot.rules.names import Names
from gorbot.rules.notes import Refusal
from gorbot.rules.text import clip, duration, whole_number
from gorbot.rules.typed_terms import unquote
from gorbot.store.journals import Party

MAX_ADJUSTMENT = 100
_ADJUSTMENT = re.compile(r"(.+?)\s+([+−–-])\s?([0-9]+)\b(.*)")


def call(request: Request) -> None:
    request.rule(which_fight.ruled_fight(request), rulings.call_now)


def adjust(request: Request) -> None:
    request.take_id()
    match = _ADJUSTMENT.fullmatch(request.args)
    who = unquote(match[1]) if match else ""
    bout = which_fight.ruled_fight(request, lambda b: b.names().find(who.partition("/")[0]))
    if not match:
        raise Refusal("command.usage", example="adjust Tarl +1 REASON")
    require_started(bout.fight)
    labels = [score.label for score in bout.fight.rules.score(bout.fight.game)]
    name = bout.names().find(who)
    label = name if name in labels else Names(labels).require(who)
    amount = whole_number("adjust", match[3], 1, MAX_ADJUSTMENT) * (1 if match[2] == "+" else -1)
    request.rule(
        bout, rulings.adjust, label=label, amount=amount, reason=reason(match[4], "adjust Tarl +1 REASON")
    )


def seat(request: Request) -> None:
    request.take_id()
    who, _, nick = request.args.rpartition(" ")
    bout = which_fight.ruled_fight(request, lambda b: b.names().find(who))
    if not who:
        raise Refusal("command.usage", example="seat Tarl NEWNICK")
    fight, name = bout.fight, bout.names().require(unquote(who))
    user = request.network.member(nick, bout.channel)
    person = request.network.identities.require(user)
    if name in fight.fates or fight.players[name].npc:
        raise Refusal("seat.not_a_seat", name=name)
    if bout.name_of(person) or person == request.require_person():
        raise Refusal("seat.taken", nick=user.nick, fight=fight.id)
    Enrolment(request.app, request.network, bout.channel, fight.rules, fight.terms).check(user)
    request.rule(bout, partial(rulings.seat, name=name, nick=user.nick), {name: Party("fighter", person)})


def extend(request: Request) -> None:
    bout = which_fight.ruled_fight(request)
    request.rule(bout, rulings.extend, time=duration("extend", request.args))


def adjourn(request: Request) -> None:
    request.rule(which_fight.ruled_fight(request), rulings.adjourn)


def _finished(request: Request) -> Bout | None:
    bout = which_fight.named_fight(request)
    if bout is None or bout.fight.ended is None:
        return None
    permissions.require_proctor(bout, request.user, request.person)
    return bout


def void(request: Request) -> None:
    bout = _finished(request) or which_fight.ruled_fight(request)
    request.rule(bout, rulings.void, reason=reason(request.args, f"void {bout.fight.id} REASON"))


def uphold(request: Request) -> None:
    bout = _finished(request)
    if bout is None:
        raise Refusal("command.usage", example="uphold F12 REASON")
    request.rule(
        bout,
        partial(rulings.review, upheld=True),
        reason=reason(request.args, f"uphold {bout.fight.id} REASON"),
    )


def revive(request: Request) -> None:
    request.take_id()
    called = request.app.characters.called(request.network.name, unquote(request.args))
    dead = [c for c in called if c.died_in and request.number in (None, c.died_in)]
    if len(dead) > 1:
        raise Refusal("fight.which", fights=[f"F{character.died_in}" for character in dead[:8]])
    bout = request.app.open_fights.find(request.network, dead[0].died_in or 0) if dead else None
    if bout is None:
        raise Refusal("revive.not_dead", name=clip(request.args))
    permissions.require_proctor(bout, request.user, request.person)
    name = next(name for name, player in bout.fight.players.items() if player.character == dead[0].id)
    request.rule(bout, rulings.revive, name=name)


COMMANDS = (
    Command("call", call, "call", takes_words=False),
    Command("adjust", adjust, "adjust Tarl +1 REASON"),
    Command("seat", seat, "seat Tarl NEWNICK"),
    Command("extend", extend, "extend 5m"),
    Command("adjourn", adjourn, "adjourn", takes_words=False),
    Command("void", void, "void REASON"),
    Command("uphold", uphold, "uphold F12 REASON"),
    Command("revive", revive, "revive Tarl"),
)
