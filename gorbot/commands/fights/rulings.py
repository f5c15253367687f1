"""The commands by which a proctor rules on a fight, and a fighter assents to a ruling."""

import re
from collections.abc import Callable
from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.base.text import clip, duration, whole_number
from gorbot.commands import which_fight
from gorbot.commands.fights import hand_back
from gorbot.commands.fights.reviewing import require_may_bring_back, review, say_what_stands
from gorbot.commands.people import merging
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions, ruling
from gorbot.engine.enrolling import free_name
from gorbot.engine.sittings import Sitting
from gorbot.fights import rulings
from gorbot.fights.entering import require_started
from gorbot.parsing.calls import reason, split_fights
from gorbot.platforms.seam import Priority
from gorbot.rules.names import Names
from gorbot.rules.typed_terms import unquote
from gorbot.store.journals import Party

MAX_ADJUSTMENT = 100
MAX_REVIEWED = 20  # fights in one command
MAX_NAME_WORDS = 8
_ADJUSTMENT = re.compile(r"(.+?)\s+([+−–-])\s?([0-9]+)\b(.*)")


def call(request: Request) -> None:
    request.rule(which_fight.ruled_fight(request), rulings.call_now)


def adjust(request: Request) -> None:
    request.take_id()
    match = _ADJUSTMENT.fullmatch(request.args)
    who = unquote(match[1]) if match else ""
    sitting = which_fight.ruled_fight(request, lambda one: one.names().find(who.partition("/")[0]))
    if not match:
        raise Refusal("command.usage", example="adjust Tarl +1 REASON")
    require_started(sitting.fight)
    labels = [score.label for score in sitting.fight.rules.score(sitting.fight.game)]
    name = sitting.names().find(who)
    label = name if name in labels else Names(labels).require(who)
    amount = whole_number("adjust", match[3], 1, MAX_ADJUSTMENT) * (1 if match[2] == "+" else -1)
    request.rule(
        sitting, rulings.adjust, label=label, amount=amount, reason=reason(match[4], "adjust Tarl +1 REASON")
    )


def seat(request: Request) -> None:
    request.take_id()
    who, _, nick = request.args.rpartition(" ")
    if hand_back.is_meant(request, who):
        hand_back.hand_back(request, who, nick)
        return
    sitting = which_fight.ruled_fight(request, lambda one: one.names().find(who))
    if not who:
        raise Refusal("command.usage", example="seat Tarl NEWNICK")
    fight, name = sitting.fight, sitting.names().require(unquote(who))
    user = request.network.member(nick, sitting.channel)
    person = request.network.identities.require(user)
    if name in fight.fates or fight.players[name].npc:
        raise Refusal("seat.not_a_seat", name=name)
    if sitting.name_of(person) == name and not sitting.is_present(name):
        merging.vouch(request, sitting.channel, user, name)
        return
    former = sitting.name_of(person, "former")
    if sitting.name_of(person) != former or person == request.require_person():
        raise Refusal("seat.taken", nick=user.nick, fight=fight.id)
    holder = sitting.parties[name].person
    seats: dict[str, Party | None] = {name: Party("fighter", person)}
    seats[free_name(f"{name} (earlier)", sitting)] = Party("former", holder)
    request.rule(sitting, rulings.seat, seats, name=name, nick=user.nick)
    if holder and sitting.name_of(person, "fighter"):
        merging.after_seating(request, sitting, name, holder, user)


def eject(request: Request) -> None:
    request.take_id()
    parts = request.args.split()

    def split(sitting: Sitting) -> tuple[str, str] | None:
        """Split the words into a fighter and a reason. A name may have several words, so take the longest that fits."""
        for size in range(min(len(parts), MAX_NAME_WORDS), 0, -1):
            typed = unquote(" ".join(parts[:size]).rstrip(":,"))
            if sitting.is_called(typed) or size == 1:
                return (name, " ".join(parts[size:])) if (name := sitting.names().find(typed)) else None
        return None

    sitting = which_fight.ruled_fight(request, split)
    if not parts:
        raise Refusal("command.usage", example="eject Tarl REASON")
    name, why = split(sitting) or (sitting.names().require(parts[0]), "")
    review(request, [sitting], partial(rulings.eject, name=name), reason(why, f"eject {name} REASON"))


def assent(request: Request) -> None:
    engine = request.engine
    named = which_fight.named_fight(request)
    sittings = (
        [named] if named else [engine.open_fights.find(request.network, n) for n in engine.proposals.fights()]
    )
    asked = [
        (sitting, name)
        for sitting in sittings
        if sitting
        and (name := sitting.name_of(request.person))
        and (waiting := ruling.proposal_for(engine, sitting))
        and name in waiting[1].needed
    ]
    for sitting in sittings if not asked else ():
        if sitting and sitting.name_of(request.person) and (waiting := ruling.proposal_for(engine, sitting)):
            raise Refusal("assent.not_yours", names=waiting[1].needed[:8])
    if len(asked) != 1:
        raise Refusal("fight.which" if asked else "assent.nothing", fights=[one.fight.id for one, _ in asked])
    request.require_proof(asked[0][0])
    permissions.require_heeded(asked[0][0], request.user, playing=True)
    sitting, name = asked[0]
    was_void = sitting.fight.is_void()
    if waiting_for := ruling.assent(engine, sitting, name):
        request.reply(note("assent.noted", names=waiting_for[:8]), priority=Priority.ANSWER)
    elif sitting.fight.is_void() and not was_void:
        say_what_stands(request, sitting)


def extend(request: Request) -> None:
    sitting = which_fight.ruled_fight(request)
    request.rule(sitting, rulings.extend, time=duration("extend", request.args))


def adjourn(request: Request) -> None:
    request.rule(which_fight.ruled_fight(request), rulings.adjourn)


def _finished(request: Request) -> Sitting | None:
    sitting = which_fight.named_fight(request)
    if sitting is None or sitting.fight.ended is None:
        return None
    permissions.require_proctor(sitting, request.user, request.person)
    return sitting


def _review_several(request: Request, command: str, decision: Callable[..., None]) -> bool:
    """Rule on several fights at once, as in `!void F8 F9 REASON`. Return False if fewer than two are named."""
    numbers, rest = split_fights(request.args)
    if len(numbers) < 2:
        return False
    if len(numbers) > MAX_REVIEWED:
        raise Refusal("void.too_many", limit=MAX_REVIEWED)
    why = reason(rest, f"{command} {' '.join(f'F{number}' for number in numbers[:3])} REASON")
    sittings = []
    for number in numbers:  # all are checked before any is ruled on
        request.number = number
        sitting = which_fight.named_fight(request)
        assert sitting is not None
        permissions.require_proctor(sitting, request.user, request.person)
        name = sitting.name_of(request.person) or ""
        if command == "uphold":
            require_may_bring_back(request, sitting)
        ruling.checked(request.engine, sitting, partial(decision, by=name, reason=why), {})
        sittings.append(sitting)
    review(request, sittings, decision, why)
    return True


def void(request: Request) -> None:
    if not _review_several(request, "void", rulings.void):
        sitting = _finished(request) or which_fight.ruled_fight(request)
        review(request, [sitting], rulings.void, reason(request.args, f"void {sitting.fight.id} REASON"))


def uphold(request: Request) -> None:
    decision = partial(rulings.review, upheld=True)
    if not _review_several(request, "uphold", decision):
        sitting = _finished(request)
        if sitting is None:
            if request.number is not None:
                raise Refusal("dispute.running", fight=f"F{request.number}")
            raise Refusal("command.usage", example="uphold F12 REASON")
        require_may_bring_back(request, sitting)
        review(request, [sitting], decision, reason(request.args, f"uphold {sitting.fight.id} REASON"))


def revive(request: Request) -> None:
    request.take_id()
    called = request.engine.characters.called(request.network.name, unquote(request.args))
    dead = [c for c in called if c.died_in and request.number in (None, c.died_in)]
    if len(dead) > 1:
        raise Refusal("fight.which", fights=[f"F{character.died_in}" for character in dead[:8]])
    sitting = request.engine.open_fights.find(request.network, dead[0].died_in or 0) if dead else None
    if sitting is None:
        raise Refusal("revive.not_dead", name=clip(request.args))
    permissions.require_proctor(sitting, request.user, request.person)
    resolve = request.engine.characters.resolve
    name = next(name for name, p in sitting.fight.players.items() if resolve(p.character or 0) == dead[0].id)
    request.rule(sitting, rulings.revive, name=name)


COMMANDS = (
    Command("call", call, "call", takes="[fight]", who="proctor"),
    Command("adjust", adjust, "adjust Tarl +1 REASON", takes="[fight] name amount reason", who="proctor"),
    Command("seat", seat, "seat Tarl NEWNICK", takes="[fight] name @nick", who="proctor"),
    Command("eject", eject, "eject Tarl REASON", takes="[fight] name reason", who="proctor"),
    Command("assent", assent, "assent", takes="[fight]", who="party", in_play=True),
    Command("extend", extend, "extend 5m", takes="[fight] time", who="proctor"),
    Command("adjourn", adjourn, "adjourn", takes="[fight]", who="proctor", steers_recording=True),
    Command("void", void, "void REASON", takes="[fight] reason", who="proctor"),
    Command("uphold", uphold, "uphold F12 REASON", takes="[fight] reason", who="proctor"),
    Command("revive", revive, "revive Tarl", takes="[fight] name", who="proctor"),
)
