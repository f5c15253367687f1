"""A record laid out for people to read. The text and the page show the same story."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from gorbot.base.notes import Note, note
from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.fights.moves import receipt
from gorbot.fights.state import Fight
from gorbot.fights.writing.lines import without_mark
from gorbot.journal.chain import timestamp
from gorbot.journal.long_lists import Reread, Spooled
from gorbot.journal.withholding import WITHHELD
from gorbot.rules.model import Listing, Plot, Score
from gorbot.transcripts.record import Record
from gorbot.transcripts.shipped import differences
from gorbot.transcripts.wording import log_voice
from gorbot.wording.telling import outcome, standing, terms_of
from gorbot.wording.voice import Narrator


@dataclass(frozen=True)
class Row:
    time: str
    style: Literal["pose", "call", "fact", "score", "ruling", "aside", "typed", "answer", "talk", "withheld"]
    text: str
    who: str = ""
    action: bool = False
    label: str = ""  # for writing that is no pose: "call", "order", "reaction" or "last words"
    n: int = 0  # the entry, for writing
    score: tuple[Score, ...] = ()  # for a score line that gives one
    seal: str = ""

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
    talk: Spooled[Row] = field(default_factory=Spooled)
    differences: list[str] = field(default_factory=list)  # for a host's own pack: a heading, then each one


def _utc(at: int) -> str:
    return timestamp(at)[:19].replace("T", " ")


def heading_of(mark: str) -> str:
    return "Opening" if mark == "R0" else {"R": "Round ", "P": "Post "}.get(mark[:1], mark[:1]) + mark[1:]


class Sections:
    """A story's rows, gathered under their headings.

    The last section is kept open, since reactions and late tails belong to it, and `!done` can move a line.
    """

    def __init__(
        self,
        keep: Callable[[Iterable[tuple[str, list[Row]]]], None],
        keep_talk: Callable[[Iterable[Row]], None],
    ) -> None:
        self._keep, self._keep_talk = keep, keep_talk
        self.rows: list[Row] = []
        self._heading = ""
        self._last: list[Row] = []
        self._talk: list[Row] = []

    def write(self, entry: Entry, event: ev.Posed | ev.Reacted | ev.Talked, then: Fight) -> None:
        text = event.text if event.text != WITHHELD else getattr(event, "bare", "") or WITHHELD
        style: Literal["pose", "withheld"] = "withheld" if text == WITHHELD else "pose"
        row = Row(_utc(entry.at), style, text, event.name, event.action, n=entry.n)
        if isinstance(event, ev.Talked):
            self._talk.append(replace(row, style="talk", label="edited" if event.edits else ""))
            return
        if isinstance(event, ev.Posed) and event.was:
            for rows in (self.rows, self._last, self._talk):
                row = next((replace(row, time=was.time) for was in rows if was.n == event.was), row)
                rows[:] = [was for was in rows if was.n != event.was]
        if event.joins and self._join(row):
            return
        if isinstance(event, ev.Reacted):
            row = replace(row, label="last words" if event.last_words else "reaction")
            (self.rows if self.rows or then.ended or not self._last else self._last).append(row)
        elif event.part == "tail":
            self._add_tail(row)
        else:
            self.rows.append(replace(row, label=event.part if event.part in ("call", "order") else ""))

    def _join(self, row: Row) -> bool:
        """Add the rest of a split line to its beginning. Give False if either part is withheld."""
        own = [
            (was.n, rows, i)
            for rows in (self._last, self.rows)
            for i, was in enumerate(rows)
            if was.who == row.who
        ]
        if not own:
            return False
        _, rows, i = max(own, key=lambda found: found[0])
        if both_shown := row.style == rows[i].style == "pose":
            rows[i] = replace(rows[i], text=f"{without_mark(rows[i].text)} {row.text}")
        return both_shown

    def _add_tail(self, row: Row) -> None:
        for rows in (self.rows, self._last):
            own = [i for i, was in enumerate(rows) if was.who == row.who and was.label in ("", "call")]
            if own:
                rows.insert(own[-1] + 1, replace(row, label=rows[own[-1]].label))
                return
        self.rows.append(row)

    def close(self, heading: str) -> None:
        if self._last:
            self._keep([(self._heading, self._last)])
        self._keep_talk(self._talk)
        self._heading, self._last, self.rows, self._talk = heading, self.rows, [], []

    def still_open(self, heading: str) -> list[tuple[str, list[Row]]]:
        """Give the sections that `finish` would keep now."""
        return [
            (title, list(rows)) for title, rows in ((self._heading, self._last), (heading, self.rows)) if rows
        ]

    def finish(self, heading: str) -> None:
        self.close(heading)
        self.close("")


def story_of(record: Record, voice: Narrator, in_windows: bool = True) -> Story:
    """Lay a record out. Private lines go in a window for each person, or else among the rows of their round."""
    fight, voice = record.fight, log_voice(voice, record.fight)
    sides = list(dict.fromkeys(fight.sides.values()))
    story = Story(f"{fight.id}: {' v '.join(sides[:4])}", _facts(record, voice), fight.ended is not None)
    sections, played, latest = Sections(story.rounds.extend, story.talk.extend), 0, None
    for entry, then in record.each_visible():
        match event := entry.event:
            case (
                ev.Whispered() | ev.Locked() | ev.Committed() | ev.Briefed() | ev.Standing() | ev.Commanded()
            ):
                rows = _private(_utc(entry.at), event, then, voice)
                if fight.channel_name:
                    rows = [
                        replace(row, text=row.text.replace(fight.channel, fight.channel_name)) for row in rows
                    ]
                if in_windows:
                    if event.name not in story.windows:
                        story.windows[event.name] = Spooled()
                    story.windows[event.name].extend(rows)
                else:
                    labels = {"typed": "private", "answer": f"to {event.name}"}
                    sections.rows += [replace(row, label=labels[row.style]) for row in rows]
            case ev.Posed() | ev.Reacted() | ev.Talked():
                sections.write(entry, event, then)
            case _:
                sections.rows += public_rows(entry, then, voice)
        if fight.format > 1:  # format 1 reads as it always did
            _note_what_decides(story, event, fight)
        if (judge := _judge(event, then)) and ("Judge", judge) not in story.facts:
            story.facts.insert([name for name, _ in story.facts].index("Result"), ("Judge", judge))
        if isinstance(event, ev.Played):
            played, latest = played + 1, dated(entry, event, then)
            if event.mark:
                sections.close(heading_of(event.mark))
                story.scores.append((event.mark, event.score))
    sections.finish("The end" if fight.ended else "The challenge")
    if latest:
        story.plots, story.listings = exhibits(fight, Reread(lambda: history(record), played, latest), voice)
    return story


def exhibits(
    fight: Fight, games: Reread[tuple[str, Any]], voice: Narrator
) -> tuple[list[Plot], list[Listing]]:
    plots, listings = [], []
    for exhibit in fight.rules.exhibits(games):
        if isinstance(exhibit, Plot):
            plots.append(exhibit)
        else:
            cells = [[voice.say(c) if isinstance(c, Note) else c for c in row] for row in exhibit.rows]
            listings.append(Listing(exhibit.title, exhibit.columns, cells))
    return plots, listings


def _note_what_decides(story: Story, event: ev.AnyEvent, fight: Fight) -> None:
    """Add to the story how a host's own tables differ, or the words that feed the dice."""
    if isinstance(event, ev.Opened):
        story.differences = differences(event)
    elif isinstance(event, ev.Accepted | ev.Lucked) and fight.rules.rolls_dice:
        name = event.player.name if isinstance(event, ev.Accepted) else event.name
        place = len(story.facts) - (1 if fight.published else 0)  # before the last seal
        story.facts.insert(place, ("Dice text", f'"{event.text}", from {name}'))


def _judge(event: ev.AnyEvent, then: Fight) -> str:
    """Give the judge whom an event shows, if any. At sea, whoever rules is one. Format 1 names none."""
    if then.format == 1:
        return ""
    if isinstance(event, ev.Appointed) and then.officials[event.name].office == "judge":
        return event.name
    return event.by if isinstance(event, ev.Ruled) and then.kind == "naval" else ""


def dated(entry: Entry, event: ev.Played, then: Fight) -> tuple[str, Any]:
    return _utc(entry.at - (then.time(entry.at) - event.cause.now)), then.game


def history(record: Record) -> Iterator[tuple[str, Any]]:
    for entry, then in record.steps:
        if isinstance(entry.event, ev.Played):
            yield dated(entry, entry.event, then)


def _facts(record: Record, voice: Narrator) -> list[tuple[str, str]]:
    fight = record.fight
    facts = [
        (
            "Fight",
            f"{fight.kind} in {fight.channel_name or fight.channel}, "
            f"opened {_utc(fight.opened_at)} UTC by {fight.opened_by}",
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
    if record.withholds_words:
        facts.append(("Words", "Only those that their writers have released are shown, and no asides."))
    if fight.rules.rolls_dice:
        facts += [("Seed hash", fight.seed_hash), *([("Seed", fight.ended.seed)] if fight.ended else [])]
    return facts + ([("Last seal", fight.published.seal)] if fight.published else [])


def public_rows(entry: Entry, fight: Fight, voice: Narrator) -> list[Row]:
    time = _utc(entry.at)
    seal = entry.seal if fight.published and fight.published.n == entry.n else ""
    sealed = f"seal {seal}" if seal else ""
    match event := entry.event:
        case ev.Played():
            score = [f"{score.label} {score.shown}" for score in event.score]
            tagged = " | ".join(filter(None, (*([event.line] if event.line else score), sealed)))
            if event.mark:
                tagged = f"[{fight.id} {event.mark}] {tagged}"
            elif event.cause.step != "adjust" and not event.rescored:
                tagged = ""
            rolls = ", ".join(f"d{sides}={face}" for sides, face in event.rolls)
            rows = [
                Row(time, "call", event.call if event.call != WITHHELD else event.unquoted or WITHHELD),
                *(
                    Row(time, "fact", fact)
                    for fact in event.why
                    if fact != WITHHELD and (fact not in event.call or fight.format == 1)
                ),
                *(
                    Row(time, "aside", f'Dice text: "{text}", from {name}')
                    for name, text in sorted(event.cause.secrets.items())
                ),
                Row(time, "aside", f"Dice: {rolls}" if rolls else ""),
                Row(time, "score", tagged, score=() if event.line else event.score, seal=seal),
            ]
            return [row for row in rows if row.text]
        case ev.Unblinded():
            rows = [Row(time, "fact", f"{name} committed {digest}") for name, digest in event.digests.items()]
            return [*rows, Row(time, "score", sealed, seal=seal)] if seal else rows
        case ev.Sealed() if fight.published:
            scores = tuple(fight.rules.score(fight.game))
            tagged = " | ".join((*(f"{one.label} {one.shown}" for one in scores), sealed))
            text = f"[{fight.id} {fight.published.mark}] {tagged}"
            return [Row(time, "score", text, score=scores, seal=entry.seal)]
        case ev.Cued() if event.writers:
            return [Row(time, "aside", f"[{fight.id} R{event.round}] write: {', then '.join(event.writers)}")]
        case ev.Reminded():
            return [Row(time, "aside", event.text)]
    said = told(event, fight, voice)
    ruling = isinstance(event, ev.Ruled | ev.Argued | ev.Disputed | ev.Reviewed | ev.Revived | ev.Ended)
    rows = [Row(time, "ruling" if ruling else "aside", said)] if said else []
    if isinstance(event, ev.Ended) and event.aside:
        rows.append(Row(time, "aside", event.aside))
    if sealed:
        last = f"[{fight.id} over] {voice.say(outcome(fight))} | {sealed}"
        rows.append(Row(time, "score", last, seal=entry.seal))
    return rows


def told(event: ev.AnyEvent, fight: Fight, voice: Narrator) -> str:
    """Give an event's sentence. A judge's command is given whole, though the channel heard only what came of it."""
    if isinstance(event, ev.Ruled) and event.ruling == "verb" and fight.format > 2:
        return voice.say(note("event.ruled.verb", by=event.by, detail=event.detail))
    return voice.tell(event, fight)


def _private(
    time: str,
    event: ev.Whispered | ev.Locked | ev.Committed | ev.Briefed | ev.Standing | ev.Commanded,
    fight: Fight,
    voice: Narrator,
) -> list[Row]:
    if isinstance(event, ev.Briefed):
        return [Row(time, "answer", event.text, "proctor")]
    if isinstance(event, ev.Commanded):  # the channel heard the answer
        return [Row(time, "typed", event.text, event.name)]
    answer = (
        event.answer if isinstance(event, ev.Whispered) else event.said or voice.say(receipt(fight, event))
    )
    typed = [Row(time, "typed", event.text, event.name)] if event.text else []
    return [*typed, Row(time, "answer", answer, "proctor")]
