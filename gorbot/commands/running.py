"""Carrying out a command or an order, wherever it was typed."""

import logging
from collections.abc import Callable
from functools import partial

from gorbot.base.notes import Chatter, Note, Refusal
from gorbot.commands.fights.fighting import is_in_play
from gorbot.commands.request import Command, Request
from gorbot.engine.background import NotReady
from gorbot.engine.open_fights import Bout
from gorbot.fights import moves
from gorbot.fights.asides import without_asides
from gorbot.parsing import calls
from gorbot.parsing.calls import Call
from gorbot.store.journals import DamagedFight

MAX_BACKLOG = 100  # a fight with this many lines unsent takes no more input
TALK_COST = 5  # commands' worth; it ends an exchange with another bot within a few lines

log = logging.getLogger(__name__)


def find_command(request: Request, call: Call) -> Command | None:
    command = request.commands.get(call.word)
    if command is None:
        return None
    if not call.rest and "?" in call.body and not command.only_tells:
        return None
    if not (call.marked or command.takes_words) and calls.split_fight(call.rest)[1].strip(" .!"):
        return None
    return None if command.ruleset_verb and not is_in_play(request, command.name) else command


def run_command(request: Request, command: Command, call: Call) -> None:
    if request.ignored and not _keeps_them_in_play(request, command):
        return
    if not command.is_move and not request.may():
        return
    _carry_out(request, command, call)


def _keeps_them_in_play(request: Request, command: Command) -> bool:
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
            request.user, request.person = user, request.network.identities.find(user)
            _carry_out(request, command, call)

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


def meet(request: Request, meant: Call | Note, charged: bool = False) -> None:
    """Run what was meant, or say one line about it."""
    if isinstance(meant, Call):
        run_command(request, request.commands[meant.word], meant)
    elif not request.ignored and (charged or request.may()):
        request.refuse(Refusal(meant.key, **meant.values))


def split_round(request: Request, text: str) -> tuple[int | None, int | None, str]:
    own = request.engine.open_fights.of(request.person)
    return calls.split_round(text, lambda word: any(bout.is_called(word) for bout in own))


def send_order(
    request: Request,
    bout: Bout,
    name: str,
    text: str,
    numbered: int | None,
    or_command: bool = False,
    warn: Callable[[Note], None] | None = None,
) -> Refusal | None:
    fight, delivery = bout.fight, request.engine.delivery
    if delivery.backlog(fight.number) >= MAX_BACKLOG:
        return Chatter("error.backlog")
    if fight.has_moved(name) and not or_command and not request.may(warn=warn):
        return Chatter("talk.slow_down")  # a new move is always taken, but resends have a limit
    first = fight.published is not None and fight.published.mark == "R0"
    out = first or delivery.result_is_out(fight.number)
    try:
        request.send_secret(
            bout,
            name,
            partial(
                moves.send_order,
                name=name,
                typed=request.typed,
                text=text,
                numbered=numbered,
                result_out=out,
                edited=calls.is_an_edit(request.text),
                private=request.channel is None,
            ),
        )
    except Refusal as refusal:
        return refusal
    return None
