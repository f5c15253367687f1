"""Asking someone to call a fight, or to judge it."""

import re
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.enrolling import free_name
from gorbot.engine.open_fights import Bout
from gorbot.fights import officials
from gorbot.fights.draft import Draft
from gorbot.fights.state import Phase
from gorbot.store.journals import Party


def _nominee(request: Request, bout: Bout, nick: str) -> tuple[str, dict[str, Party]]:
    user = request.user if nick.lower() == "me" else request.network.member(nick, bout.channel)
    person = request.network.identities.require(user)
    request.require_person()
    if bout.name_of(person, "fighter", "former"):
        raise Refusal("official.fighter", name=user.nick)
    if name := bout.name_of(person):
        return name, {}
    name = free_name(user.nick, bout)
    return name, {name: Party("nominee", person)}


def _callers(bout: Bout) -> list[str]:
    return [name for name, official in bout.fight.officials.items() if official.office == "caller"]


def caller(request: Request) -> None:
    """`!caller Vika`, `!caller Vika for Marcus, Tarl, Kamchak`, `!caller bot`"""

    def calls(bout: Bout) -> bool:
        name = bout.name_of(request.person) or ""
        return name in _callers(bout) and bout.fight.officials[name].serving

    def may_choose(bout: Bout) -> bool:
        challenger = (
            bout.fight.phase is Phase.CHALLENGE and bout.name_of(request.person) == bout.fight.opened_by
        )
        return calls(bout) or challenger or request.is_proctor(bout)

    bout = which_fight.choose(
        request,
        list(filter(may_choose, which_fight.nearby_fights(request))),
        "caller.not_yours",
        calls,
        lambda b: b.name_of(request.person),
    )
    permissions.require_heeded(bout, request.user)
    nick, _, rest = request.args.partition(" ")
    if not nick:
        raise Refusal("command.usage", example="caller Vika")
    own = bout.name_of(request.person)
    if nick.lower() == "bot" or request.network.is_bot(nick):
        if not _callers(bout):
            raise Refusal("caller.is_bot", fight=bout.fight.id)
        request.act(bout, partial(officials.stand_down, names=[own or ""] if calls(bout) else _callers(bout)))
        return
    listed = re.sub(r"^for\s+", "", rest.strip(), flags=re.IGNORECASE)
    parts = (
        re.split(r",|\s+and\s+", listed)
        if "," in listed
        else [w for w in listed.split() if w.lower() != "and"]
    )
    group = [bout.names().require(part) for part in parts if part.strip()]
    name, seats = _nominee(request, bout, nick)

    def nominate(draft: Draft, by: str) -> None:
        officials.nominate_caller(draft, by, name, group)

    if own or any(party.person == request.person for party in seats.values()):
        request.engine.open_fights.act(bout, partial(nominate, by=own or name), seats)
    else:
        request.rule(bout, nominate, seats)


def judge(request: Request) -> None:
    bout, by = which_fight.own_fight(request)
    permissions.require_heeded(bout, request.user, playing=True)
    if len(request.args.split()) != 1:
        raise Refusal("command.usage", example="judge Vika")
    name, seats = _nominee(request, bout, request.args.strip())
    if (
        bout.network.part_in(bout.fight.part_of, request.network.member(request.args.strip(), bout.channel))
        == "entrant"
    ):
        raise Refusal("tourney.entrant_as_judge", name=name, id=bout.fight.part_of)
    request.engine.open_fights.act(bout, partial(officials.nominate_judge, by=by, name=name), seats)


COMMANDS = (Command("caller", caller, "caller Vika"), Command("judge", judge, "judge Vika"))
