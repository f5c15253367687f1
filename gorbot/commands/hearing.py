"""The way of one line, from the platform to the answer. Read it from the top.

1. `Hearing.heard` finds out who said it, and opens the job that all the rest happens in.
2. `hear_in_private` or `hear_in_channel` decides what it is: a command, a move, a pose or talk. A page has a
   box for each, so `hear_from_a_box` has nothing to guess.
3. It is done: a command by `running.run_command`, a move by `orders.send_order`, and a pose or talk by `_write`.
4. The job is committed, with any others that arrived at the same time (`Transaction.commit`).
5. Only then is anything said. `Request.reply` and `Delivery.post` hold their messages until the commit.
"""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.commands import guessing, history, newcomers, timing, which_fight
from gorbot.commands.orders import is_stale, order_in_channel, send_order, split_round
from gorbot.commands.people.recovery import phrase_owner, revoke_if_shown
from gorbot.commands.presence import Presence
from gorbot.commands.relaying import write_whole
from gorbot.commands.request import Command, Request
from gorbot.commands.running import find_command, keeps_them_in_play, meet, run_command
from gorbot.commands.sorting import as_a_line, as_paragraphs, guess_sort
from gorbot.engine.network import Network
from gorbot.engine.permissions import is_heeded, unheeded
from gorbot.engine.sittings import Sitting
from gorbot.fights.writing import poses
from gorbot.fights.writing.lines import Sort
from gorbot.parsing import calls, intents, phrases
from gorbot.parsing.calls import Call
from gorbot.platforms.seam import Heard, Link, Priority
from gorbot.rules.model import Mode

TALK_COST = 5  # commands' worth; it ends an exchange with another bot within a few lines
# "That is not a move" is said only of a line that is kept. Talk gets these.
_FOR_TALK = {"move.unknown": "try.talk_options", "order.unknown": "try.talk_prompt"}


# Who said it


class Hearing(Presence):
    """The listener that each link is given."""

    def heard(self, link: Link, message: Heard) -> None:
        network = self._engine.networks[link.name]
        for part in history.parts_of(message, network.room(message.channel).prefix):
            self._hear(network, part)

    def _hear(self, network: Network, message: Heard) -> None:
        engine, text = self._engine, message.text.replace("\n", " ")
        if not text:
            return
        line, thread = f"/me {text}" if message.action else text, message.thread if message.channel else ""
        request = Request(
            engine, self._commands, network, message.user, message.channel, line, None, thread=thread
        )
        prefix = _prefix(request, text)

        def apologise(key: str) -> None:
            if message.channel is None or text.startswith(prefix) or engine.open_fights.of(request.person):
                network.tell(message.user, network.plain(note(key)), Priority.ANSWER)

        def not_stored() -> None:
            apologise("error.storage")
            for sitting in engine.open_fights.of(request.person):
                engine.timekeeper.excuse(sitting)

        engine.transaction.undo(not_stored)  # outside the job, so that only a storage failure reaches it
        with (
            engine.transaction.guard("handling a message", partial(apologise, "error.internal")),
            timing.noting(request, message) if message.sent_at else nullcontext(),
        ):
            request.person = network.identities.find(message.user)
            for sitting in engine.open_fights.of(request.person):
                engine.timekeeper.catch_up(sitting)
            request.unseen, request.offered = message.kind != "typed", message.offered
            if message.channel and not request.unseen:
                if revoke_if_shown(request):
                    return
                timing.log_if_outrun(request)
            call = calls.read_call(text, message.channel is None or request.unseen, network.is_bot, prefix)
            if timing.is_overtaken(request, call):
                hear_only_as_talk(request, call, message, note("writing.missed"))
            elif (
                message.edited_at
                and message.channel
                and call
                and (call.marked or find_command(request, call))
            ):
                hear_only_as_talk(request, call, message, note("writing.edited"))
            elif message.channel is None:
                assert call is not None
                hear_in_private(request, call, message.action)
            elif request.unseen:
                assert call is not None
                hear_from_a_box(request, call, message)
            else:
                request.ignored = not is_heeded(network, message.user, message.channel)
                hear_in_channel(request, None if message.action else call, message)


def _prefix(request: Request, text: str) -> str:
    """Give the prefix that marks a command: the channel's own or, in private, that of any channel."""
    network = request.network
    if request.channel:
        return network.room(request.channel).prefix
    if text[:4].replace(" ", "").isalnum():  # every prefix has a mark by then
        return "!"
    return max((mark for mark in network.prefixes() if text.lower().startswith(mark)), key=len, default="!")


# What it is, if the bot missed it, and play has moved on or an edit has put a command in it


def hear_only_as_talk(request: Request, call: Call | None, message: Heard, why: Note) -> None:
    """Log the line and do nothing by it, since it would count at a point where nobody saw it stand."""
    if message.channel is None or (call and (call.marked or find_command(request, call))):
        request.acknowledge(why)
    else:
        for feature in request.engine.features:
            feature.heard(request.network, request.person, message)
    log = as_a_line(replace(message, text=request.text), Sort.ASIDE)
    for sitting, name in _logging(request) if message.channel else ():
        request.act(sitting, partial(log, name=name))


# What it is, if its box has said so


def hear_from_a_box(request: Request, call: Call, message: Heard) -> None:
    network, user, channel = request.network, request.user, request.channel or ""
    request.ignored = not (
        is_heeded(network, user, channel) and network.link.may_write(user, channel, request.thread)
    )
    command = find_command(request, call)
    if message.kind != "command":
        if (seats := _logging(request)) or request.may():
            write_whole(request, seats, message)
    elif not command or command.where == "private" or command.is_move or command.is_confided:
        request.channel, request.ignored = None, False
        hear_in_private(request, call, action=False)
    elif request.ignored and not keeps_them_in_play(request, command):
        request.refuse(unheeded(request.network, request.user, request.channel or ""))
    else:
        run_command(request, command, call)


# What it is, in private


def hear_in_private(request: Request, call: Call, action: bool) -> None:
    if phrases.within(call.body) and call.word != "recover" and len(call.body.split()) <= 8:
        call = replace(call, word="recover", rest=call.body)
    elif call.word != "recover" and (found := phrase_owner(request, request.typed)):
        call = replace(call, word="recover", rest=found[0])  # as anything else, it would be journalled
    elif expected := _code_awaited(request, call.body):
        call = replace(call, word=expected, rest=call.body, marked=True)
    command = None if action else find_command(request, call)
    if not command and (
        meant := guessing.answer_in_words(request, call.body) or newcomers.answer_to(request, call.body)
    ):
        meet(request, meant)
        return
    if command and (call.marked or command.is_move or command.is_apart or command.name == "recover"):
        run_command(request, command, call)
        return
    number, numbered, text = split_round(request, call.body)
    request.number = number
    try:
        sitting, name = which_fight.own_fight(request)
    except Refusal as refusal:
        request.number = None
        if command:
            run_command(request, command, call)
        elif refusal.note.key == "proof.to_fight" or request.offered:
            # Charged as talk, the first would leave no line for `recover`. A press is no talk at all.
            meet(request, refusal.note)
        elif request.may(TALK_COST):
            lost = isinstance(refusal, which_fight.NoSuchFight)
            usual = note("talk.no_fight") if lost else refusal.note
            meet(request, _meant(request, call) or usual, charged=True)
        return
    if is_stale(sitting, name, numbered, request.offered):
        meet(request, note("play.stale"))
        return
    # A move comes before a command of the same name: `retreat` may be a tactic.
    is_a_try = not command and not call.marked and intents.may_be_a_try(text)
    keep = partial(_keep, request, sitting, name) if is_a_try else None
    refused = send_order(request, sitting, name, text, numbered, or_command=command is not None, warn=keep)
    if refused and call.marked and (near := guessing.near_command(request, call)):
        meet(request, near)
        return
    if refused and command:
        request.number = None
        run_command(request, command, call)
    elif refused and (isinstance(refused, Chatter) or sitting.fight.game is None):
        _answer_unread(request, call, refused.note, keep)
    elif refused and intents.holds_a_secret(text):
        meet(request, note("try.secret"))
    elif refused and request.may(warn=partial(_keep, request, sitting, name)):
        request.whisper(sitting, name, refused.note)


def _code_awaited(request: Request, text: str) -> str | None:
    """Name the command that was meant, if this line is only a code and one has been mailed to the user."""
    is_a_code = len(text) in (6, 8) and text.isdigit()
    proven = request.network.identities.proven(request.user)
    expected = request.engine.mail_queue.letters.expected(proven or 0) if is_a_code else None
    return None if expected is None else "recover" if expected.recovers else "confirm"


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


def _keep(request: Request, sitting: Sitting, name: str, answer: Note) -> None:
    """Journal a line that may have been talk after all, and say so, since the other side will read it."""
    request.whisper(sitting, name, note("try.kept", answer=answer))


def _meant(request: Request, call: Call) -> Call | Note | None:
    asks = intents.is_a_question(call.body) and len(call.body.split()) > 2
    return guessing.asked_for(request, call) if asks else guessing.near_command(request, call)


# What it is, in a channel


def hear_in_channel(request: Request, call: Call | None, message: Heard) -> None:
    seats, whole = _logging(request), message
    message = replace(whole, text=whole.text.replace("\n", " "))
    sort = guess_sort(request, seats, message) if seats or call else Sort.UNCLEAR
    command = call and find_command(request, call)
    if command and call and call.loose and not _is_plain(command, call, sort):
        command = None
    meant = None if command else guessing.answer_in_words(request, call.body if call else message.text)
    asked = None if meant or call or message.action else newcomers.answer_in_channel(request, message.text)
    request.network.overheard.add(request.channel or "", request.user.nick, message.text)
    if command or asked or (call and call.marked and call.body[:1].isalnum()):
        sort, log = Sort.ASIDE, as_a_line(message, Sort.ASIDE)
    else:
        log = as_paragraphs(request, seats, whole) if whole.id and seats else as_a_line(message, sort)
        for feature in request.engine.features:
            feature.heard(request.network, request.person, message)
    taken = [_write(request, *seat, call, message, sort, log, may_order=not command) for seat in seats]
    if command and call:
        run_command(request, command, call)
    elif answer := meant or asked:
        meet(request, answer)
    elif call and not any(taken):
        _guess(request, call, sort is Sort.PROSE and bool(seats))
    if command or meant:  # their challenge or acceptance is the first line that is kept
        request.person = request.network.identities.find(request.user)
        for seat in _logging(request):
            if seat not in seats:
                _write(request, *seat, call, message, sort, log, may_order=False)


def _is_plain(command: Command, call: Call, sort: Sort) -> bool:
    """Say whether a mangled command is safe to run. `Proctor yield` may be a taunt to a sparring partner."""
    if call.marked:
        return command.name != "accept"  # which is taken as words, since there may be stakes
    return sort is not Sort.PROSE and (command.only_tells or command.where == "channel")


def _logging(request: Request) -> list[tuple[Sitting, str]]:
    return [
        (sitting, name)
        for sitting, name in request.engine.open_fights.logging(request.person)
        if request.is_here(sitting) and request.may_act(sitting) and timing.was_logged(request, sitting, name)
    ]


def _write(
    request: Request,
    sitting: Sitting,
    name: str,
    call: Call | None,
    message: Heard,
    sort: Sort,
    log: Callable[..., None],
    may_order: bool,
) -> bool:
    """Put a line into one fight. Return True if it was an order, or was answered as one."""
    fight, text, marked = sitting.fight, message.text, bool(call and call.marked)
    due = fight.due(name)
    # An order may read like prose, and come after an early pose. Out of turn, an action is never one.
    declaring = due is not None and due.mode is Mode.OPEN and not (due.optional and message.action)
    out_of_turn = due is not None and due.optional
    posing = not declaring and (out_of_turn or (sort is Sort.PROSE and poses.is_writing(fight, name)))
    ordered = False
    if may_order and not (posing or fight.halt or calls.is_out_of_character(text)):
        ordered = order_in_channel(request, sitting, name, call.body if call else text, marked)
    if sitting.fight.length == fight.length:  # else it is journalled already, as a declaration
        request.act(sitting, partial(log, name=name, wait=request.network.room(sitting.channel).pose_wait))
    return ordered


def _guess(request: Request, call: Call, in_character: bool) -> None:
    if call.marked:
        if near := guessing.near_command(request, call):
            meet(request, near)
        return
    asks = intents.is_a_question(call.body)
    to_the_bot = not call.loose or asks or guessing.near_command(request, call)
    wants_an_answer = (asks or not in_character) and not intents.is_courtesy(call.body)
    if to_the_bot and wants_an_answer and request.may(TALK_COST):
        meet(request, guessing.asked_for(request, call) or note("help.start"), charged=True)
