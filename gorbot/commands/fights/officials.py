"""The commands that ask someone to call a fight, or to judge it."""

import re
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.enrolling import free_name
from gorbot.engine.sittings import Sitting
from gorbot.fights import officials
from gorbot.fights.draft import Draft
from gorbot.fights.state import Phase
from gorbot.store.journals import Party


def _nominee(request: Request, sitting: Sitting, nick: str) -> tuple[str, dict[str, Party]]:
    user = request.user if nick.lower() == "me" else request.network.member(nick, sitting.channel)
    person = request.network.identities.require(user)
    request.require_person()
    if sitting.name_of(person, "fighter", "former"):
        raise Refusal("official.fighter", name=user.nick)
    if name := sitting.name_of(person):
        return name, {}
    name = free_name(request.network.link.name_of(user), sitting)
    return name, {name: Party("nominee", person)}


def _callers(sitting: Sitting) -> list[str]:
    return [name for name, official in sitting.fight.officials.items() if official.office == "caller"]


def caller(request: Request) -> None:
    """Choose who calls a fight: `!caller Vika`, `!caller Vika for Marcus, Tarl, Kamchak` or `!caller bot`."""

    def calls(sitting: Sitting) -> bool:
        name = sitting.name_of(request.person) or ""
        return name in _callers(sitting) and sitting.fight.officials[name].serving

    def may_choose(sitting: Sitting) -> bool:
        challenger = (
            sitting.fight.phase is Phase.CHALLENGE
            and sitting.name_of(request.person) == sitting.fight.opened_by
        )
        return calls(sitting) or challenger or request.is_proctor(sitting)

    sitting = which_fight.choose(
        request,
        list(filter(may_choose, which_fight.nearby_fights(request))),
        "caller.not_yours",
        calls,
        lambda one: one.name_of(request.person),
    )
    permissions.require_heeded(sitting, request.user)
    nick, _, rest = request.args.partition(" ")
    if not nick:
        raise Refusal("command.usage", example="caller Vika")
    own = sitting.name_of(request.person)
    if nick.lower() == "bot" or request.network.is_bot(nick):
        if not _callers(sitting):
            raise Refusal("caller.is_bot", fight=sitting.fight.id)
        request.act(
            sitting, partial(officials.stand_down, names=[own or ""] if calls(sitting) else _callers(sitting))
        )
        return
    listed = re.sub(r"^for\s+", "", rest.strip(), flags=re.IGNORECASE)
    parts = (
        re.split(r",|\s+and\s+", listed)
        if "," in listed
        else [w for w in listed.split() if w.lower() != "and"]
    )
    group = [sitting.names().require(part) for part in parts if part.strip()]
    name, seats = _nominee(request, sitting, nick)

    def nominate(draft: Draft, by: str) -> None:
        officials.nominate_caller(draft, by, name, group)

    if own or any(party.person == request.person for party in seats.values()):
        request.engine.open_fights.act(sitting, partial(nominate, by=own or name), seats)
    else:
        request.rule(sitting, nominate, seats)


def judge(request: Request) -> None:
    sitting, by = which_fight.own_fight(request)
    permissions.require_heeded(sitting, request.user, playing=True)
    if len(request.args.split()) != 1:
        raise Refusal("command.usage", example="judge Vika")
    name, seats = _nominee(request, sitting, request.args.strip())
    user = request.network.member(request.args.strip(), sitting.channel)
    if sitting.network.part_in(sitting.fight.part_of, user) == "entrant":
        raise Refusal("tourney.entrant_as_judge", name=name, id=sitting.fight.part_of)
    request.engine.open_fights.act(sitting, partial(officials.nominate_judge, by=by, name=name), seats)


COMMANDS = (
    Command("caller", caller, "caller Vika", takes="[fight] @nick"),
    Command("judge", judge, "judge Vika", takes="[fight] @nick"),
)
