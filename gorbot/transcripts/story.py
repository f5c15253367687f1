"""A record laid out for people to read. The text and the page show the same story."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from gorbot.chat.telling import outcome, standing, terms_of
from gorbot.chat.voice import Narrator
from gorbot.fights import events as ev
from gorbot.fights.journal import Entry, timestamp
from gorbot.fights.moves import receipt
from gorbot.fights.state import Fight
from gorbot.rules.model import Listing, Plot, Score
from gorbot.rules.notes import Note
from gorbot.transcripts.long_lists import Reread, Spooled
from gorbot.transcripts.record import Record
from gorbot.transcripts.wording import log_voice


@dataclass(frozen=True)
class Row:
    time: str
    style: Literal["pose", "call", "fact", "score", "ruling", "aside", "typed", "answer"]
    text: str
    who: str = ""

    @property
    def day(self) -> str:
        return self.time[:10]


@dataclass
class Story:
    title: str
    facts: list[tuple[str, str]]
    finished: bool
    rounds: Spooled[tuple[str, list[Row]]] = field(default_factory=Spooled)
    windows: dict[str, Spooled[Row]] = field(default_factory=dict)
    scores: list[tuple[str, tuple[Score, ...]]] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)  # every cell already worded


def _utc(at: int) -> str:
    return timestamp(at)[:19].replace("T", " ")


def _heading(mark: str) -> str:
    return "Opening" if mark == "R0" else {"R": "Round ", "P": "Post "}.get(mark[:1], mark[:1]) + mark[1:]


def story_of(record: Record, voice: Narrator) -> Story:
    fight, voice = record.fight, log_voice(voice)
    sides = list(dict.fromkeys(fight.sides.values()))
    story = Story(f"{fight.id}: {' v '.join(sides[:4])}", _facts(record, voice), fight.ended is not None)
    rows: list[Row] = []
    played, latest = 0, None
    for entry, then in record.each_visible():
        event = entry.event
        if isinstance(event, ev.Whispered | ev.Locked | ev.Committed | ev.Briefed | ev.Standing):
            if event.name not in story.windows:
                story.windows[event.name] = Spooled()
            story.windows[event.name].extend(_private(_utc(entry.at), event, then, voice))
            continue
        rows += _public(entry, then, voice)
        if isinstance(event, ev.Played):
            played, latest = played + 1, _dated(entry, event, then)
            if event.mark:
                story.rounds.extend([(_heading(event.mark), rows)])
                story.scores.append((event.mark, event.score))
                rows = []
    if rows:
        story.rounds.extend([("The end" if fight.ended else "The challenge", rows)])
    for exhibit in fight.rules.exhibits(Reread(lambda: _history(record), played, latest)) if latest else ():
        if isinstance(exhibit, Plot):
            story.plots.append(exhibit)
        else:
            cells = [[voice.say(c) if isinstance(c, Note) else c for c in row] for row in exhibit.rows]
            story.listings.append(Listing(exhibit.title, exhibit.columns, cells))
    return story


def _dated(entry: Entry, event: ev.Played, then: Fight) -> tuple[str, Any]:
    return _utc(entry.at - (then.time(entry.at) - event.cause.now)), then.game


def _history(record: Record) -> Iterator[tuple[str, Any]]:
    for entry, then in record.steps:
        if isinstance(entry.event, ev.Played):
            yield _dated(entry, entry.event, then)


def _facts(record: Record, voice: Narrator) -> list[tuple[str, str]]:
    fight = record.fight
    facts = [
        (
            "Fight",
            f"{fight.kind} in {fight.channel}, opened {_utc(fight.opened_at)} UTC by {fight.opened_by}",
        ),
        ("Terms", " ".join(terms_of(fight))),
    ]
    for player in fight.players.values():
        described = (
            voice.say(fight.rules.describe(player.entrant())) if player.kit is not None else player.name
        )
        status = "played by the bot" if player.npc else "logged in" if player.verified else "unverified"
        side = f", on {player.side}'s side" if player.side != player.name else ""
        facts.append(("Fighter", f"{described}{side}; {status}"))
    if fight.ended:
        facts.append(("Result", voice.say(outcome(fight))))
    else:
        state = "Not finished. Only resolved rounds are shown, and no private window."
        facts.append(("Result", state if fight.published else f"{fight.id} {voice.say(standing(fight))}."))
    if record.spectator:
        facts.append(("Copy", "A spectator's. The private windows and the talk are withheld."))
    if fight.rules.rolls_dice:
        facts += [("Seed hash", fight.seed_hash), *([("Seed", fight.ended.seed)] if fight.ended else [])]
    return facts + ([("Last seal", fight.published.seal)] if fight.published else [])


def _public(entry: Entry, fight: Fight, voice: Narrator) -> list[Row]:
    time = _utc(entry.at)
    sealed = f"seal {entry.seal}" if fight.published and fight.published.n == entry.n else ""
    match event := entry.event:
        case ev.Posed():
            return [Row(time, "pose", f"{'/me ' * event.action}{event.text}", event.name)]
        case ev.Played():
            score = [f"{score.label} {score.shown}" for score in event.score]
            tagged = " | ".join(filter(None, (*([event.line] if event.line else score), sealed)))
            rolls = ", ".join(f"d{sides}={face}" for sides, face in event.rolls)
            rows = [
                Row(time, "call", event.call),
                *(Row(time, "fact", fact) for fact in event.why),
                Row(time, "aside", f"Dice: {rolls}" * bool(rolls)),
                Row(
                    time,
                    "score",
                    f"[{fight.id} {event.mark}] {tagged}"
                    if event.mark
                    else tagged * (event.cause.step == "adjust"),
                ),
            ]
            return [row for row in rows if row.text]
        case ev.Unblinded():
            return [Row(time, "fact", f"{name} committed {digest}") for name, digest in event.digests.items()]
        case ev.Cued() if event.writers:
            return [Row(time, "aside", f"[{fight.id} R{event.round}] write: {', then '.join(event.writers)}")]
        case ev.Reminded():
            return [Row(time, "aside", event.text)]
    said = voice.tell(event, fight)
    ruling = isinstance(event, ev.Ruled | ev.Disputed | ev.Reviewed | ev.Revived | ev.Ended)
    rows = [Row(time, "ruling" if ruling else "aside", said)] if said else []
    return rows + (
        [Row(time, "score", f"[{fight.id} over] {voice.say(outcome(fight))} | {sealed}")] if sealed else []
    )


def _private(
    time: str,
    event: ev.Whispered | ev.Locked | ev.Committed | ev.Briefed | ev.Standing,
    fight: Fight,
    voice: Narrator,
) -> list[Row]:
    if isinstance(event, ev.Briefed):
        return [Row(time, "answer", event.text, "proctor")]
    answer = (
        event.answer if isinstance(event, ev.Whispered) else event.said or voice.say(receipt(fight, event))
    )
    return [Row(time, "typed", event.text, event.name)] * bool(event.text) + [
        Row(time, "answer", answer, "proctor")
    ]
