"""What a page shows beside the story: each fight's score, what it waits for, and a button for each choice.

A panel is made for one reader. It holds their own waiting move, and never another's.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from gorbot.base.notes import Note, note
from gorbot.engine import ruling
from gorbot.engine.core import Engine
from gorbot.engine.people import returning
from gorbot.engine.sittings import Sitting
from gorbot.features.play.service import Visit
from gorbot.fights import clocks, entering, motions, voices
from gorbot.fights import events as ev
from gorbot.fights.state import Fight, Phase
from gorbot.journal.chain import digest
from gorbot.rules.model import Mode, Score, canonical
from gorbot.wording.telling import listed_terms

MAX_NAMES = 8

Panel: TypeAlias = dict[str, Any]


class Button(NamedTuple):
    key: str  # of its wording, under `button`
    command: str
    moment: object = ""  # a tap is stale once this has changed
    asks: bool = False  # it cannot be undone, so the page asks first
    urgent: bool = False  # someone is waiting for this answer
    name: str = ""

    @property
    def stamp(self) -> str:
        return f"{self.command} {self.moment}"


def rooms_of(visit: Visit) -> list[str]:
    return [channel for channel in visit.network.settings.channels if channel in visit.visitor.channels]


def stamps(engine: Engine, visit: Visit, sitting: Sitting) -> set[str]:
    """Give the stamp of each button that this reader would now be shown."""
    name = sitting.name_of(visit.visitor.person) or ""
    return {_moves_stamp(sitting.fight, name), *(button.stamp for button in _buttons(engine, sitting, name))}


def of_an_open_fight(engine: Engine, visit: Visit, sitting: Sitting) -> Panel:
    fight, say, person = sitting.fight, visit.network.voice.say, visit.visitor.person
    name = sitting.name_of(person) or ""
    may_act, limit = returning.may_act(sitting, visit.user, person), clocks.runs_out(fight)
    own = sitting.claim_on(name).sender
    held = fight.own_order(name) if visit.network.identities.reaches(visit.user, person, own) else None
    panel = {
        "number": fight.number,
        "name": name,
        "title": say(note("play.title", sides=list(dict.fromkeys(fight.sides.values()))[:MAX_NAMES])),
        "stakes": say(note(f"invite.stakes.{fight.terms.stakes}")),
        "running": fight.running,
        "round": fight.round if fight.game else 0,
        "score": _score(fight.rules.score(fight.game) if fight.game else (), fight.fates),
        "writers": list(fight.players),
        "status": say(
            _status(fight, name) if may_act else returning.kept_out_of(engine, sitting, visit.user)
        ),
        "also": say(also) if (also := _also(fight, name)) else "",
        "awaits": _owed(fight, name) if may_act else "",
        "limit": limit and {"at": limit[0], "then": say(note(f"play.then.{limit[1]}"))},
        "locked": held.label if held and name not in fight.automatic else "",
        "writes": name in fight.authors and fight.halt != "adjourned" and fight.game is not None,
        "buttons": [_drawn(visit, fight.id, button) for button in _buttons(engine, sitting, name) if may_act],
    }
    if (
        (due := fight.due(name))
        and due.mode is not Mode.SECRET
        and name in fight.awaited()
        and not fight.halt
    ):
        panel["prompt"] = say(due.prompt)
    if name in fight.players and fight.players[name].kit is None:
        panel["kit"] = fight.rules.kit_terms
    if may_act and (stamp := _moves_stamp(fight, name)):
        choices = fight.rules.offered_choices(fight.game, name)
        panel |= {"stamp": stamp, "moves": [choice._asdict() for choice in choices]}
    if fight.terms.blind and due and due.mode is Mode.SECRET:
        commitment = fight.commitments.get(name)
        posted = fight.posted[0] if fight.posted and fight.phase is Phase.REVEAL else {}
        panel["blind"] = {
            "try": fight.voided,
            "committed": commitment.digest if commitment else "",
            "posted": posted,
        }
    return panel


def of_a_finished_fight(engine: Engine, visit: Visit, number: int) -> Panel | None:
    """Make the panel from the fight's first entry and its final row, so that it costs no replay."""
    final, say = engine.journals.final(visit.network.name, number), visit.network.voice.say
    opened, parties = next(engine.journals.read(number)).event, engine.journals.parties(number)
    if final is None or not isinstance(opened, ev.Opened):
        return None
    name = next(name for name, party in parties.items() if party.person == visit.visitor.person)
    fighters = [one for one, party in parties.items() if party.role == "fighter"]
    terms = listed_terms(opened.pack, opened.terms, opened.contest)
    foes = [parties[one].person for one in fighters if one != name]
    users = visit.network.identities.users_of(foes[0]) if len(foes) == 1 else []
    foe = next(
        (one for one in users if visit.network.link.user(one.nick) == one), None
    )  # a stranger may have the nick
    again = f"!{opened.contest} {foe.nick}" if foe else "!invite" if foes else "!spar"
    again += f" {opened.contest}" * (again == "!invite") + "".join(
        f" {term}" for term in terms if " " not in term
    )
    buttons = (
        [Button("again", again, asks=opened.terms.high_stakes)]
        if name in fighters and not opened.part_of
        else []
    )
    return {
        "number": number,
        "name": name,
        "title": say(note("play.title", sides=[player.name for player in opened.players])),
        "result": final.result,
        "over": True,
        "score": _score(final.score, {}),
        "writers": fighters,
        "status": say(note("play.status.over", result=final.result)),
        "writes": any(
            one.fight.number == number for one, _ in engine.open_fights.logging(visit.visitor.person)
        ),
        "buttons": [{**_drawn(visit, f"F{number}", button), "stamp": ""} for button in buttons],
    }


def _score(scores: Iterable[Score], fates: Mapping[str, str]) -> list[dict[str, Any]]:
    return [{**score.model_dump(), "out": fates.get(score.label, "")} for score in scores]


def _drawn(visit: Visit, fight: str, button: Button) -> dict[str, Any]:
    def worded(table: str) -> str:
        return visit.network.voice.say(note(f"{table}.{button.key}", fight=fight, name=button.name))

    question = worded("question") if button.asks else ""
    return {
        "label": worded("button"),
        "text": button.command,
        "stamp": button.stamp,
        "asks": question,
        "urgent": button.urgent,
    }


def _owed(fight: Fight, name: str) -> str:
    """Name what a fight waits for from this party, if anything."""
    if name not in fight.awaited() or (fight.halt and not fight.awaits_reveals):
        return ""
    if fight.phase is Phase.ORDERS:
        due = fight.due(name)
        return "post" if due and due.mode is Mode.POST else "move"
    if fight.phase is Phase.WRITING:
        return "pose" if name in fight.players else "call"
    return "answer" if fight.phase is Phase.CHALLENGE else "reveal"


def _status(fight: Fight, name: str) -> Note:
    if fight.halt and not fight.awaits_reveals:
        return note("play.status.halted", how=fight.halt)
    if name in fight.officials and not fight.officials[name].willing:
        return note(f"play.yours.{fight.officials[name].office}")
    if owed := _owed(fight, name):
        return note(f"play.yours.{owed}")
    others = fight.awaited()[:MAX_NAMES]
    return (
        note(f"play.theirs.{_owed(fight, others[0])}", names=others)
        if others
        else note("play.status.playing")
    )


def _also(fight: Fight, name: str) -> Note | None:
    """Say who else is awaited along with this party, and who writes before them."""
    awaited = fight.awaited()
    if len(awaited) < 2 or not _owed(fight, name):
        return None
    if fight.phase is Phase.WRITING and (earlier := awaited[: awaited.index(name)]):
        return note("play.status.after", names=earlier[:MAX_NAMES])
    return note("play.status.also", names=[other for other in awaited if other != name][:MAX_NAMES])


def _moves_stamp(fight: Fight, name: str) -> str:
    """Give the stamp of this fighter's move buttons, or nothing if they owe no move.

    An open order may be asked for several times in a round, so its stamp follows the game.
    """
    due, held = fight.due(name), fight.own_order(name)
    if not due or _owed(fight, name) != "move" or name in fight.automatic:
        return ""
    asked = _digest_of_the_game(fight) if due.mode is Mode.OPEN else digest(held.label if held else "")[:12]
    return f"move {fight.round} {fight.voided} {asked}"


def _digest_of_the_game(fight: Fight) -> str:
    return digest(canonical(fight.stored))[:12]


def _buttons(engine: Engine, sitting: Sitting, name: str) -> Iterator[Button]:
    fight, official, player = (
        sitting.fight,
        sitting.fight.officials.get(name),
        sitting.fight.players.get(name),
    )
    if (official and not official.willing) or (player and player.kit is None):
        yield Button("accept", f"!accept {fight.id}", urgent=True)
        yield Button("decline", f"!decline {fight.id}", urgent=True)
    elif fight.phase is Phase.CHALLENGE and name == fight.opened_by and not fight.part_of:
        yield Button("withdraw", f"!withdraw {fight.id}", urgent=True)
    if (waiting := ruling.proposal_for(engine, sitting)) and name in set(waiting[1].needed) - set(
        waiting[1].agreed
    ):
        yield Button("assent", f"!assent {fight.id}", waiting[1].until, urgent=True)
    if _owed(fight, name) in ("pose", "call"):
        yield Button("done", f"!done {fight.id}", fight.round)
    if fight.game is not None and name in fight.standing():
        yield from _for_a_fighter(engine, fight, name)


def _for_a_fighter(engine: Engine, fight: Fight, name: str) -> Iterator[Button]:
    for one in engine.applicants.of(fight.number).values():
        if one.player and name in entering.yet_to_admit(fight, one.agreed):
            yield Button(
                "admit",
                f'!admit {fight.id} "{one.player.name}"',
                one.until,
                urgent=True,
                name=one.player.name,
            )
    for other, official in fight.officials.items():
        if official.office == "judge" and not official.agreed and name not in official.backers:
            yield Button("judge", f"!judge {fight.id} {other.replace(' ', '_')}", urgent=True, name=other)
    for motion in ("resume", "draw") if fight.halt else ("pause", "draw"):
        voters = voices.voters(fight, motion)
        if name not in voters:
            key, ends_it = f"agree.{motion}" if voters else motion, motion == "draw"
            urgent = bool(voters) or motion == "resume"
            yield Button(key, f"!{motion} {fight.id}", (fight.round, bool(voters)), ends_it, urgent)
    has_waited = engine.clock() >= fight.stalling_since + motions.CLAIM_AFTER
    if fight.halt and fight.stalling and name not in fight.stalling and has_waited:
        yield Button("claim", f"!claim {fight.id}", asks=True)
    for verb, urgent in fight.rules.offered_verbs(fight.game, name).items():
        yield Button(verb, f"!{verb} {fight.id}", _digest_of_the_game(fight) if urgent else "", True, urgent)
    if not (name in fight.acted or fight.rolled or fight.part_of):
        yield Button("leave", f"!withdraw {fight.id}", asks=True)
    yield Button("yield", f"!yield {fight.id}", asks=True)
