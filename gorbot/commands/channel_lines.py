"""A channel line: kept in the log of each fight that its writer is in, and perhaps a command or an order too."""

from functools import partial

from gorbot.base.notes import Chatter, NeedsTarget, Refusal, note
from gorbot.commands import guessing
from gorbot.commands.request import Command, Request
from gorbot.commands.running import TALK_COST, find_command, meet, run_command, send_order, split_round
from gorbot.engine.open_fights import Bout
from gorbot.fights import writing
from gorbot.fights.lines import Sort
from gorbot.fights.state import Phase
from gorbot.parsing import calls, intents
from gorbot.parsing.calls import Call
from gorbot.parsing.prose import sort_of
from gorbot.platforms.seam import Heard
from gorbot.rules.model import Mode


def hear_in_channel(request: Request, call: Call | None, message: Heard) -> None:
    seats = _logging(request)
    names = [name for bout, _ in seats for name in (*bout.parties, *bout.fight.players, *bout.nicks())]
    if seats and (addressed := request.network.link.user(message.text.partition(":")[0])):
        names.append(addressed.nick)  # so that a word to a bystander is known for one
    sort = sort_of(message.text, message.action, names) if seats or call else Sort.UNCLEAR
    command = call and find_command(request, call)
    if command and call and call.loose and not _is_plain(command, call, sort):
        command = None
    meant = None if command else guessing.answer_in_words(request, call.body if call else message.text)
    if command or (call and call.marked and call.body[:1].isalnum()):
        sort = Sort.ASIDE
    else:
        for feature in request.engine.features:
            feature.heard(request.network, request.person, message)
    taken = [_hear(request, *seat, call, message, sort, may_order=not command) for seat in seats]
    if command and call:
        run_command(request, command, call)
    elif meant:
        meet(request, meant)
    elif call and not any(taken):
        _guess(request, call, sort is Sort.PROSE and bool(seats))
    if command or meant:  # their challenge or acceptance is the first line that is kept
        request.person = request.network.identities.find(request.user)
        for seat in _logging(request):
            if seat not in seats:
                _hear(request, *seat, call, message, sort, may_order=False)


def _is_plain(command: Command, call: Call, sort: Sort) -> bool:
    """Whether a mangled command is safe to run. `Proctor yield` may be a taunt to a sparring partner."""
    if call.marked:
        return command.name != "accept"  # which is taken as words, since there may be stakes
    return sort is not Sort.PROSE and (command.only_tells or command.where == "channel")


def _logging(request: Request) -> list[tuple[Bout, str]]:
    seats = request.engine.open_fights.logging(request.person)
    return [seat for seat in seats if request.is_here(seat[0]) and request.may_act(seat[0])]


def _hear(
    request: Request,
    bout: Bout,
    name: str,
    call: Call | None,
    message: Heard,
    sort: Sort,
    may_order: bool,
) -> bool:
    """Put a line into one fight. True if it was an order, or was answered as one."""
    fight, text, marked = bout.fight, message.text, bool(call and call.marked)
    due = fight.due(name)
    # An order may read like prose, and come after an early pose. Out of turn, an action is never one.
    declaring = due is not None and due.mode is Mode.OPEN and not (due.optional and message.action)
    out_of_turn = due is not None and due.optional
    posing = not declaring and (out_of_turn or (sort is Sort.PROSE and writing.is_writing(fight, name)))
    ordered = False
    if may_order and not (posing or fight.halt or calls.is_out_of_character(text)):
        ordered = _channel_order(request, bout, name, call.body if call else text, marked)
    if bout.fight.length == fight.length:  # else it is journalled already, as a declaration
        decision = partial(
            writing.write,
            name=name,
            text=calls.for_journal(text),
            action=message.action,
            may_be_split=message.may_be_split,
            sort=sort,
            wait=request.network.room(bout.channel).pose_wait,
        )
        request.act(bout, decision)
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


def _channel_order(request: Request, bout: Bout, name: str, body: str, marked: bool) -> bool:
    """Take an open declaration, or warn that a secret move is no secret here. True if it was either."""
    fight, due = bout.fight, bout.fight.due(name)
    if due is None or due.mode is Mode.POST or name in fight.automatic or fight.phase is Phase.WRITING:
        return False
    _, numbered, text = split_round(request, body)
    if due.mode is Mode.OPEN:
        refused = send_order(request, bout, name, text, numbered)
        answered = refused is not None and not isinstance(refused, Chatter)
        if refused and answered and request.may():
            request.refuse(refused, private=not marked)
        return answered or not refused
    try:
        fight.rules.read(fight.game, name, text, bout.names())
    except NeedsTarget:
        pass
    except Refusal:
        return False
    if request.may():
        request.refuse(Refusal("move.in_channel", fight=fight.id), private=True)
    return True
