"""The `!tourney` command, and an entrant's verbs: joining, leaving and being ready."""

from gorbot.base.notes import Refusal, note
from gorbot.base.text import words
from gorbot.commands.fights.fighting import MAX_LUCK
from gorbot.commands.request import Command, Request
from gorbot.commands.stakes import require_in_sight
from gorbot.commands.verbs import require_heeded, require_proof_to_stake, run_verb
from gorbot.engine import arranging
from gorbot.engine.enrolling import character_of, free_name
from gorbot.engine.journalled import Held
from gorbot.engine.people.naming import require_living
from gorbot.features.tournaments import standing
from gorbot.features.tournaments.commands import organising
from gorbot.features.tournaments.commands.bracket import bracket, own_name, which
from gorbot.features.tournaments.model import checks
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import Tournament
from gorbot.features.tournaments.service import Tournaments
from gorbot.fights.arranged import is_news, not_lately
from gorbot.fights.dice import dice_text
from gorbot.rules.typed_terms import split_terms
from gorbot.store.journals import Party
from gorbot.wording.news import News


def join(request: Request) -> None:
    engine, network, tournaments = request.engine, request.network, request.feature(Tournaments)
    held = which(request, lambda one: not own_name(request, one), lambda one: not one.state.started)
    t, conditions = held.state, held.state.conditions
    require_heeded(request, held)
    if name := own_name(request, held):
        key = "tourney.entered_already" if t.is_in(name) else "tourney.entered_once"
        request.acknowledge(note(key, name=name, id=t.id))
        return
    luck, typed = split_terms(request.args)
    if len(luck) > MAX_LUCK:
        raise Refusal("terms.too_long", term="words", limit=MAX_LUCK)
    enrolling = arranging.enrolment(engine, network, held.channel, conditions)
    character = character_of(engine, network, request.user)
    name = free_name(character.fighting_name(request.user.nick), None, list(t.entrants))
    if t.started:
        _require_a_newcomer(request, held, name_taken=name != character.fighting_name(request.user.nick))
    enrolling.check_account(request.user)
    seated = enrolling.place(request.user, character, name, name)
    if words(luck) and enrolling.is_a_kit(luck):
        raise Refusal("challenge.bare_term", example=f"!tourney join {enrolling.rules.npc_term}={luck}")
    player = arranging.equipped(enrolling, conditions, seated, typed)
    require_in_sight(request, held.venue, conditions.terms)
    tournaments.add(held, ev.Entered(player=player, words=dice_text(luck)))
    tournaments.note_origin(held, name, request.user)
    entrant = enrolling.rules.describe(player.entrant())
    request.acknowledge(
        note(
            "tourney.entered",
            tournament=t.name,
            id=t.id,
            entrant=entrant,
            stakes=conditions.terms.stakes,
            count=len(held.state.entrants),
        ),
    )


def _require_a_newcomer(request: Request, held: Held[Tournament], name_taken: bool) -> None:
    """Refuse a latecomer who has ruled in the tournament, or who may have had a turn in it already."""
    engine, t = request.engine, held.state
    checks.require_a_late_place(t)
    parties = (party for number in t.fights for party in engine.journals.parties(number).values())
    if request.user.nick in t.rulers or Party("proctor", request.person) in parties:
        raise Refusal("tourney.has_ruled", id=t.id)
    admitted = t.admitted & engine.owners.characters(request.person)
    if not admitted and (name_taken or request.feature(Tournaments).shares_an_origin(held, request.user)):
        raise Refusal("tourney.same_origin", id=t.id, nick=request.user.nick)


def leave(request: Request) -> None:
    held = which(request, lambda one: one.state.is_in(own_name(request, one)))
    t, name = held.state, own_name(request, held)
    if words(request.args):
        raise Refusal("command.usage", example="tourney leave")
    if not t.is_in(name):
        raise Refusal("tourney.not_in", id=t.id)
    if (meeting := t.meeting_of(name)) and meeting.fight:
        raise Refusal("tourney.finish_first", fight=f"F{meeting.fight}")
    require_proof_to_stake(request, t.opened.conditions, t.entrants[name].character)
    if t.started:  # since it is then for good
        request.require_proof_to_change(request.engine.characters.get(t.entrants[name].character or 0))
    request.feature(Tournaments).add(held, ev.Left(name=name, why="left"))
    request.acknowledge(note("tourney.left", id=t.id))


def _is_awaited(request: Request, held: Held[Tournament]) -> bool:
    return request.feature(Tournaments).is_awaited(held.state, request.person)


def is_awaited(request: Request) -> bool:
    here = request.feature(Tournaments).held_in(request.network, request.channel)
    return any(_is_awaited(request, held) for held in here)


def ready(request: Request) -> None:
    engine, tournaments, now = request.engine, request.feature(Tournaments), request.engine.clock()
    held = which(request, lambda one: _is_awaited(request, one), lambda one: own_name(request, one))
    t, name = held.state, own_name(request, held)
    if not name:
        request.acknowledge(note("tourney.not_in", id=t.id))
    elif not _is_awaited(request, held):
        request.acknowledge(note("tourney.nothing_due"), *standing.halt(t), standing.next_for(t, name, now))
    else:
        require_heeded(request, held, playing=True)
        require_proof_to_stake(request, t.opened.conditions, t.entrants[name].character)
        require_living(
            engine, request.network, request.user, engine.characters.get(t.entrants[name].character or 0)
        )
        require_in_sight(request, held.venue, t.opened.conditions.terms)
        tournaments.note_origin(held, name, request.user)
        if t.started:
            _ready_to_fight(request, held, name)
        else:
            tournaments.add(held, ev.Readied(name=name))
            request.acknowledge(note("tourney.checked_in", id=t.id))


def _ready_to_fight(request: Request, held: Held[Tournament], name: str) -> None:
    tournaments, now = request.feature(Tournaments), request.engine.clock()
    meeting = held.state.meeting_of(name)
    assert meeting is not None
    if news := is_news(meeting.ready, name, now):
        tournaments.add(held, ev.Readied(name=name))
    t, meeting = held.state, held.state.meetings[meeting.bout]
    if t.halted:
        request.acknowledge(note("arranged.noted"), *standing.halt(t))
    elif waiting := not_lately(meeting.ready, meeting.names, now):
        request.acknowledge(note("arranged.noted"), note("arranged.waiting", name=waiting[0]))
        said = note(
            "tourney.foe_ready", name=name, bout=standing.bout_name(t, meeting.bout), channel=held.channel
        )
        foe = t.entrants[waiting[0]].character
        tournaments.announce(held, [News(said, foe, summons=True)] if news else [])
    else:
        try:
            tournaments.open_bout(held, meeting)
        except Refusal as refusal:
            request.acknowledge(note("arranged.not_yet"), refusal.note)


_VERBS = {"": bracket, "join": join, "leave": leave, "ready": ready, **organising.VERBS}
_ALSO = {
    **dict.fromkeys(("enter", "in", "signup", "register"), "join"),
    **dict.fromkeys(("quit", "withdraw", "out"), "leave"),
    **dict.fromkeys(("checkin", "check-in", "here"), "ready"),
    **dict.fromkeys(("status", "show", "list", "info", "bracket", "standings"), ""),
    **dict.fromkeys(("create", "open"), "new"),
    **dict.fromkeys(("dq", "kick", "remove"), "drop"),
    "begin": "start",
    "unpause": "resume",
    "refight": "replay",
    "keep": "stand",
}

COMMANDS = (
    Command(
        "tourney",
        lambda request: run_verb(request, "tourney", _VERBS, _ALSO),
        "tourney new format=double name=Spring Games as=warrior",
        ("tournament", "tourny"),
        takes="[action] [details]",
        actions=_VERBS,
        answers_a_summons=True,
        awaits=is_awaited,
    ),
)
