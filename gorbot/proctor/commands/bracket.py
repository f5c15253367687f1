"""Finding the tournament that a line means, and saying how it stands."""

from collections.abc import Callable, Sequence

from gorbot.chat import brackets
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.commands.verbs import named_journal, narrowed
from gorbot.proctor.journalled import Held
from gorbot.rules.names import Names
from gorbot.rules.notes import Note, Refusal, note
from gorbot.standings.tournaments.state import Tournament


def which(request: Request, *preferences: Callable[[Held[Tournament]], object]) -> Held[Tournament]:
    tournaments = request.app.tournaments
    if named := named_journal(request, tournaments):
        return named
    found = narrowed(tournaments.held_in(request.network, request.channel), *preferences)
    if len(found) != 1:
        options = [f"{held.state.id} ({held.state.name})" for held in found[:5]]
        raise Refusal("tourney.which" if found else "tourney.none", options=options)
    return found[0]


def own_name(request: Request, held: Held[Tournament]) -> str:
    return request.app.tournaments.entrant(held.state, request.person) or ""


def bracket(request: Request) -> None:
    tournaments, network, now = request.app.tournaments, request.network, request.app.clock()
    held = named_journal(request, tournaments)
    if not (held or tournaments.held_in(network, request.channel)):
        last = tournaments.stored.rows(network.name, request.channel, most=1)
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
        request.reply(*brackets.halt(t), brackets.next_for(t, name, now))
    elif t.ended:
        request.reply(
            note("bracket.ended", name=t.name, id=t.id, outcome=brackets.outcome(t)), *brackets.halt(t)
        )
        _list(request, "bracket.table", brackets.places(t))
        _list(request, "bracket.results", brackets.results(t))
    elif t.started:
        _list(request, "bracket.running", brackets.bouts(t, now), *brackets.halt(t), name=t.name, id=t.id)
        if places := brackets.places(t):
            _list(request, "bracket.table", places)
        elif (name := own_name(request, held)) and not t.meeting_of(name):
            request.reply(brackets.next_for(t, name, now))
    else:
        request.reply(note("bracket.signing_up", id=t.id, what=brackets.describe(t, now)))
        names = [name + "*" * (name in t.checked_in) for name in t.entrants]
        _list(
            request, "bracket.checking_in" if t.check_in_ends else "bracket.entrants", names, count=len(names)
        )


def _list(request: Request, key: str, items: Sequence[Note | str], *after: Note, **values: str | int) -> None:
    """As many as fit in one line."""
    say, width = request.network.voice.say, request.network.link.width(request.channel or request.user.nick)
    for count in range(len(items), 0, -1):
        more = [note("bracket.more", count=len(items) - count)] * (count < len(items))
        line = " ".join(map(say, (note(key, items=[*items[:count], *more], **values), *after)))
        if len(line.encode()) <= width or count == 1:
            request.reply(line)
            return
    if after:
        request.reply(*after)


COMMANDS = (Command("bracket", bracket, "bracket", ("brackets",), only_tells=True),)
