"""Taking a line as a fighter's move or order, wherever it was typed."""

from collections.abc import Callable
from functools import partial

from gorbot.base.notes import Chatter, NeedsTarget, Note, Refusal
from gorbot.commands.request import Request
from gorbot.engine.sittings import Sitting
from gorbot.fights import moves
from gorbot.fights.events import Via
from gorbot.fights.state import Phase
from gorbot.parsing import calls
from gorbot.rules.model import Mode

MAX_BACKLOG = 100  # a fight with this many lines unsent takes no more input


def split_round(request: Request, text: str) -> tuple[int | None, int | None, str]:
    own = request.engine.open_fights.of(request.person)
    return calls.split_round(text, lambda word: any(sitting.is_called(word) for sitting in own))


def via(request: Request) -> Via:
    return "page" if request.user.person else "button" if request.unseen else ""


def is_stale(sitting: Sitting, name: str, numbered: int | None, offered: int) -> bool:
    """Say whether a button was offered for a turn that is past. A round may have several turns."""
    fight, due = sitting.fight, sitting.fight.due(name)
    has_answered = due is not None and due.mode is Mode.OPEN and fight.turn_taken.get(name, 0) > offered
    return bool(offered) and (numbered != fight.round or has_answered)


def send_order(
    request: Request,
    sitting: Sitting,
    name: str,
    text: str,
    numbered: int | None,
    or_command: bool = False,
    warn: Callable[[Note], None] | None = None,
) -> Refusal | None:
    fight, delivery = sitting.fight, request.engine.delivery
    if delivery.backlog(fight.number) >= MAX_BACKLOG:
        return Chatter("error.backlog")
    if fight.has_moved(name) and not or_command and not request.may(warn=warn):
        return Chatter("talk.slow_down")  # a new move is always taken, but resends have a limit
    first = fight.published is not None and fight.published.mark == "R0"
    out = first or delivery.result_is_out(fight.number)
    try:
        request.send_secret(
            sitting,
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
                via=via(request),
            ),
        )
    except Refusal as refusal:
        return refusal
    return None


def order_in_channel(request: Request, sitting: Sitting, name: str, body: str, marked: bool) -> bool:
    """Take an open declaration, or warn that a secret move is no secret here. Return True if it was either."""
    fight, due = sitting.fight, sitting.fight.due(name)
    if due is None or due.mode is Mode.POST or name in fight.automatic or fight.phase is Phase.WRITING:
        return False
    _, numbered, text = split_round(request, body)
    if due.mode is Mode.OPEN:
        refused = send_order(request, sitting, name, text, numbered)
        answered = refused is not None and not isinstance(refused, Chatter)
        if refused and answered and request.may():
            request.refuse(refused, private=not marked)
        return answered or not refused
    try:
        fight.rules.read(fight.game, name, text, sitting.names())
    except NeedsTarget:
        pass
    except Refusal:
        return False
    if request.may():
        request.refuse(Refusal("move.in_channel", fight=fight.id), private=True)
    return True
