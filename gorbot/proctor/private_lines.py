"""A private line: a move, a command, or a question."""

from dataclasses import replace
from functools import partial

from gorbot.chat import intents, phrases
from gorbot.chat.parsing import Call
from gorbot.fights import moves
from gorbot.proctor import guessing
from gorbot.proctor.commands import which_fight
from gorbot.proctor.commands.request import Request
from gorbot.proctor.running import TALK_COST, find_command, meet, run_command, send_order, split_round
from gorbot.rules.notes import Chatter, Refusal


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
            _answer_talk(request, call, Refusal("talk.no_fight") if lost else refusal)
        return
    # A move comes before a command of the same name: `retreat` may be a tactic.
    refused = send_order(request, bout, name, text, numbered, or_command=command is not None)
    if refused and call.marked and (near := guessing.near_command(request, call)):
        meet(request, near)
        return
    if refused and command:
        request.number = None
        run_command(request, command, call)
    elif isinstance(refused, Chatter) and request.may(TALK_COST):
        _answer_talk(request, call, refused)
    elif refused and not isinstance(refused, Chatter) and request.may():
        answer = request.network.voice.say(refused.note)
        request.act(bout, partial(moves.whisper, name=name, typed=request.typed, answer=answer))


def _code_awaited(request: Request, text: str) -> str | None:
    """The command for a code from a letter that is sent by itself."""
    is_a_code = len(text) in (6, 8) and text.isdigit()
    proven = request.network.identities.proven(request.user)
    expected = request.app.mail_queue.letters.expected(proven or 0) if is_a_code else None
    return None if expected is None else "recover" if expected.recovers else "confirm"


def _answer_talk(request: Request, call: Call, usual: Refusal) -> None:
    asks = intents.is_a_question(call.body) and len(call.body.split()) > 2
    meant = guessing.asked_for(request, call) if asks else guessing.near_command(request, call)
    meet(request, meant or usual.note, charged=True)
