"""A private line: a move, a command, or a question."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.commands import guessing, which_fight
from gorbot.commands.request import Request
from gorbot.commands.running import TALK_COST, find_command, meet, run_command, send_order, split_round
from gorbot.engine.open_fights import Bout
from gorbot.parsing import intents, phrases
from gorbot.parsing.calls import Call

# "That is not a move" is said only of a line that is kept. Talk gets these.
_FOR_TALK = {"move.unknown": "try.talk_options", "order.unknown": "try.talk_prompt"}


def hear_in_private(request: Request, call: Call, action: bool) -> None:
    if phrases.within(call.body) and call.word != "recover" and len(call.body.split()) <= 8:
        call = replace(call, word="recover", rest=call.body)
    elif expected := _code_awaited(request, call.body):
        call = replace(call, word=expected, rest=call.body, marked=True)
    command = None if action else find_command(request, call)
    if not command and (meant := guessing.answer_in_words(request, call.body)):
        meet(request, meant)
        return
    if command and (call.marked or command.is_move or command.name == "recover"):
        run_command(request, command, call)
        return
    number, numbered, text = split_round(request, call.body)
    request.number = number
    try:
        bout, name = which_fight.own_fight(request)
    except Refusal as refusal:
        request.number = None
        if command:
            run_command(request, command, call)
        elif (
            refusal.note.key == "proof.to_fight"
        ):  # charged as talk, it would leave them no line for `recover`
            meet(request, refusal.note)
        elif request.may(TALK_COST):
            lost = isinstance(refusal, which_fight.NoSuchFight)
            usual = note("talk.no_fight") if lost else refusal.note
            meet(request, _meant(request, call) or usual, charged=True)
        return
    # A move comes before a command of the same name: `retreat` may be a tactic.
    is_a_try = not command and not call.marked and intents.may_be_a_try(text)
    keep = partial(_keep, request, bout, name) if is_a_try else None
    refused = send_order(request, bout, name, text, numbered, or_command=command is not None, warn=keep)
    if refused and call.marked and (near := guessing.near_command(request, call)):
        meet(request, near)
        return
    if refused and command:
        request.number = None
        run_command(request, command, call)
    elif refused and (isinstance(refused, Chatter) or bout.fight.game is None):
        _answer_unread(request, call, refused.note, keep)
    elif refused and intents.holds_a_secret(text):
        meet(request, note("try.secret"))
    elif refused and request.may(warn=partial(_keep, request, bout, name)):
        request.whisper(bout, name, refused.note)


def _answer_unread(request: Request, call: Call, usual: Note, keep: Callable[[Note], None] | None) -> None:
    """Answer a fighter's line in which no move was found. `keep` is given if it has the shape of a try."""
    meant = _meant(request, call)
    if meant or usual.key == "move.waiting":  # it is no move, and theirs is in
        keep = None
    if not request.may(TALK_COST, keep):
        return
    if keep:
        keep(usual)
    else:
        meet(request, meant or replace(usual, key=_FOR_TALK.get(usual.key, usual.key)), charged=True)


def _keep(request: Request, bout: Bout, name: str, answer: Note) -> None:
    """Journal a line that may have been talk after all, and say so, since the other side will read it."""
    request.whisper(bout, name, note("try.kept", answer=answer))


def _code_awaited(request: Request, text: str) -> str | None:
    """The command for a code from a letter that is sent by itself."""
    is_a_code = len(text) in (6, 8) and text.isdigit()
    proven = request.network.identities.proven(request.user)
    expected = request.engine.mail_queue.letters.expected(proven or 0) if is_a_code else None
    return None if expected is None else "recover" if expected.recovers else "confirm"


def _meant(request: Request, call: Call) -> Call | Note | None:
    asks = intents.is_a_question(call.body) and len(call.body.split()) > 2
    return guessing.asked_for(request, call) if asks else guessing.near_command(request, call)
