"""Finding the command that a line calls, and running it if its sender may, or else answering in one line."""

import logging
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Note, Refusal
from gorbot.commands.fights.fighting import is_in_play
from gorbot.commands.request import Command, Request
from gorbot.engine.background import NotReady
from gorbot.engine.permissions import require_presiding
from gorbot.fights.writing.asides import without_asides
from gorbot.parsing import calls
from gorbot.parsing.calls import Call
from gorbot.store.journals import DamagedFight

log = logging.getLogger(__name__)


def find_command(request: Request, call: Call) -> Command | None:
    command = request.commands.get(call.word)
    if command is None or not command.is_meant(request, call):
        return None
    if not call.rest and "?" in call.body and not command.only_tells:
        return None
    if not (call.marked or command.takes_words) and calls.split_fight(call.rest)[1].strip(" .!"):
        return None
    return None if command.ruleset_verb and not is_in_play(request, command.name) else command


def meet(request: Request, meant: Call | Note, charged: bool = False) -> None:
    """Run what was meant, or say one line about it."""
    if isinstance(meant, Call):
        run_command(request, request.commands[meant.word], meant)
    elif not request.ignored and (charged or request.may()):
        request.refuse(Refusal(meant.key, **meant.values))


def run_command(request: Request, command: Command, call: Call) -> None:
    if request.ignored and not keeps_them_in_play(request, command):
        return
    if not command.is_move and not request.may():
        return
    _carry_out(request, command, call)


def keeps_them_in_play(request: Request, command: Command) -> bool:
    """Say whether they could lose a fight, a bout or a title if this command were ignored."""
    if command.answers_a_summons:
        return any(one.awaits(request) for one in request.declared())

    return command.in_play and bool(request.engine.open_fights.of(request.person))


def _carry_out(request: Request, command: Command, call: Call) -> None:
    request.args = call.rest if command.is_move or command.is_confided else without_asides(call.rest)
    request.marked, request.number, request.command = call.marked, None, command.name
    request.engine.open_fights.answers.changed(request.attempt)
    request.acts = not (command.only_tells or command.any_match_may)
    try:
        if command.where == "channel" and request.channel is None:
            raise Refusal("command.in_channel", command=command.name, channels=_their_channels(request)[:4])
        if command.where == "private" and request.channel is not None:
            request.refuse(Refusal("command.in_private", example=command.example), private=True)
        else:
            _run_or_wait(request, command, call)
    except Refusal as refusal:
        request.refuse(refusal)
    except DamagedFight as damage:
        _failed(request, damage)


def _their_channels(request: Request) -> list[str]:
    channels = request.network.settings.channels
    return [name for name in channels if request.network.link.is_member(request.user, name)] or list(channels)


def _run_or_wait(request: Request, command: Command, call: Call) -> None:
    def again() -> None:
        if user := request.network.link.session(request.user.session):  # else they have gone meanwhile
            request.user = replace(user, by_link=request.user.by_link)
            request.person = request.network.identities.find(user)
            _carry_out(request, command, call)

    if command.who == "operator":
        require_presiding(request.network, request.user, request.channel or "")
    if command.needs_proof and request.person is not None:
        request.require_proof()
    try:
        command.run(request)
    except NotReady as need:
        who = (request.network.name, request.user.session)
        request.engine.background.wait_for(need, who, again, partial(_failed, request))


def _failed(request: Request, error: Exception) -> None:
    if isinstance(error, DamagedFight):
        log.error("%s", error)
        request.refuse(Refusal("fight.damaged", fight=f"F{error.number}"))
    else:
        log.error("Error while reading a fight", exc_info=error)
        request.refuse(Refusal("error.internal"))
