"""Finding the tournament that a line means, and saying how it stands."""

from collections.abc import Callable, Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.commands.request import Command, Request
from gorbot.commands.verbs import named_journal
from gorbot.engine.journalled import Held, narrowed
from gorbot.features.tournaments import standing
from gorbot.features.tournaments.model.state import Tournament
from gorbot.features.tournaments.service import Tournaments
from gorbot.rules.names import Names


def which(request: Request, *preferences: Callable[[Held[Tournament]], object]) -> Held[Tournament]:
    tournaments = request.feature(Tournaments)
    if named := named_journal(request, tournaments):
        return named
    found = narrowed(tournaments.held_in(request.network, request.channel), *preferences)
    if len(found) != 1:
        options = [f"{held.state.id} ({held.state.name})" for held in found[:5]]
        raise Refusal("tourney.which" if found else "tourney.none", options=options)
    return found[0]


def own_name(request: Request, held: Held[Tournament]) -> str:
    return request.feature(Tournaments).entrant(held.state, request.person) or ""


def bracket(request: Request) -> None:
    tournaments, network, now = request.feature(Tournaments), request.network, request.engine.clock()
    held = named_journal(request, tournaments)
    if not (held or tournaments.held_in(network, request.channel)):
        last = tournaments.journals.rows(network.name, request.channel, most=1)
        held = tournaments.find(network, last[0].number) if last else None
    held = held or which(
        request,
        lambda one: one.state.name.lower() == request.args.lower(),
        lambda one: Names(one.state.entrants).find(request.args),
        lambda one: own_name(request, one),
    )
    t = held.state
    if request.args and request.args.lower() != t.name.lower():
        name = (request.args.lower() == "me" and own_name(request, held)) or Names(t.entrants).require(
            request.args
        )
        request.reply(*standing.halt(t), standing.next_for(t, name, now))
    elif t.ended:
        request.reply(
            note("bracket.ended", name=t.name, id=t.id, outcome=standing.outcome(t)), *standing.halt(t)
        )
        _list(request, "bracket.table", standing.places(t))
        _list(request, "bracket.results", standing.results(t))
    elif t.started:
        _list(request, "bracket.running", standing.bouts(t, now), *standing.halt(t), name=t.name, id=t.id)
        if places := standing.places(t):
            _list(request, "bracket.table", places)
        elif (name := own_name(request, held)) and not t.meeting_of(name):
            request.reply(standing.next_for(t, name, now))
    else:
        request.reply(note("bracket.signing_up", id=t.id, what=standing.describe(t, now)))
        names = [f"{name}*" if name in t.checked_in else name for name in t.entrants]
        _list(
            request, "bracket.checking_in" if t.check_in_ends else "bracket.entrants", names, count=len(names)
        )


def _list(request: Request, key: str, items: Sequence[Note | str], *after: Note, **values: str | int) -> None:
    """Answer with as many of the items as fit in one line."""
    say, width = request.network.voice.say, request.network.link.width(request.channel or request.user.nick)
    for count in range(len(items), 0, -1):
        more = [note("bracket.more", count=len(items) - count)] if count < len(items) else []
        line = " ".join(map(say, (note(key, items=[*items[:count], *more], **values), *after)))
        if len(line.encode()) <= width or count == 1:
            request.reply(line)
            return
    if after:
        request.reply(*after)


COMMANDS = (Command("bracket", bracket, "bracket", ("brackets",), takes="[tournament]", only_tells=True),)
