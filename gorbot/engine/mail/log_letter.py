"""The subject and the body of a letter that carries a fight's log. A dispute comes before all else."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gorbot.base.notes import Note, note
from gorbot.base.text import clip
from gorbot.fights import events as ev
from gorbot.fights.state import Fight
from gorbot.transcripts.plain import as_text, line_of, section
from gorbot.transcripts.record import Record
from gorbot.transcripts.story import Story, heading_of, story_of
from gorbot.wording.telling import outcome
from gorbot.wording.voice import Narrator

MAX_ROUNDS = 3  # that are set out ahead of the log
IN_A_SUBJECT = 60  # characters of a reason

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNTS = {word: str(n) for words in (_ORDINALS, _NUMBERS) for n, word in enumerate(words, 1)}
_NAMED = re.compile(
    rf"\b(?:(?P<noun>round|post|r|p) ?#?(?P<count>[0-9]{{1,6}}|(?<= )(?:{'|'.join(_NUMBERS)}))"
    rf"|(?P<place>[0-9]{{1,6}}(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)? (?P<of>round|post))\b"
)


class Appeal(NamedTuple):
    """A dispute, or a proctor's ruling on the result."""

    n: int  # its entry
    event: ev.Disputed | ev.Reviewed
    reason: str
    nth: int  # of its kind, from 1


def log_letter(record: Record, voice: Narrator, entry: int | None) -> tuple[str, str]:
    """Give the subject and the body. `entry` is what the letter tells of, or None if it was asked for."""
    fight, say, appeals = record.fight, voice.catalogue.say, list(_appeals(record))
    story = story_of(record, voice, in_windows=not appeals)
    # A letter may wait, and so be written after later disputes and rulings.
    known = [one for one in appeals if entry is None or one.n <= entry]
    rounds, is_named = _in_question(story, known or appeals)
    body = [
        "".join(f"{line}\n" for line in _lead(fight, story, appeals, rounds, is_named, voice)),
        say(note("letter.log_body", fight=fight.id)),
        say(note("letter.log_online", url=f"{voice.site}/check")) if voice.site else "",
        *as_text(story, record, voice),
    ]
    return say(_subject(fight, known, rounds if is_named else (), asked=entry is None)), "".join(body)


def _appeals(record: Record) -> Iterator[Appeal]:
    argued, rulings = "", 0
    for entry, then in record.each_visible():
        match event := entry.event:
            case ev.Argued():
                argued = event.text
            case ev.Disputed():
                yield Appeal(entry.n, event, event.reason or argued, then.disputed)
            case ev.Reviewed():
                rulings += 1
                yield Appeal(entry.n, event, event.reason, rulings)


def _in_question(story: Story, appeals: Sequence[Appeal]) -> tuple[list[str], bool]:
    """Give the headings of the rounds to show first, and whether anyone named them.

    If nobody did, it is the last round with a ruling in it, or else the last of all.
    """
    if not appeals:
        return [], False
    played = {heading: any(row.style == "ruling" for row in rows) for heading, rows in story.rounds}
    rounds = [heading for heading in played if heading[-1].isdigit()]
    if rounds:  # a round that was never called is under the last heading
        noun, last = rounds[-1].split()
        unfinished = f"{noun} {int(last) + 1}"
    else:
        unfinished = heading_of("R1")
    for appeal in reversed(appeals):
        marks = (
            (one["noun"] or one["of"])[0].upper() + _COUNTS.get(n := one["count"] or one["place"], n)
            for one in _NAMED.finditer(appeal.reason.lower())
        )
        if named := [one for one in dict.fromkeys(map(heading_of, marks)) if one in (*rounds, unfinished)]:
            return named[:MAX_ROUNDS], True
        if isinstance(appeal.event, ev.Disputed):
            break
    return ([heading for heading in rounds if played[heading]] or rounds or [unfinished])[-1:], False


def _subject(fight: Fight, appeals: Sequence[Appeal], rounds: Sequence[str], asked: bool) -> Note:
    plain = note("letter.log_subject", fight=fight.id, names=list(dict.fromkeys(fight.sides.values()))[:4])
    if not fight.ended:
        mark = heading_of(fight.published.mark).lower() if fight.published else ""
        return note("letter.subject.so_far" if mark else "letter.subject.challenge", log=plain, round=mark)
    if not appeals:
        return plain if asked else note("letter.subject.over", log=plain)
    last = appeals[-1]
    told = note(
        f"letter.subject.{_what(last)}",
        log=plain,
        name=last.event.name if isinstance(last.event, ev.Disputed) else last.event.by,
        round=note("letter.subject.round", rounds=[one.lower() for one in rounds]) if rounds else "",
        nth=note(f"letter.subject.nth.{last.event.kind}", n=last.nth) if last.nth > 1 else "",
        reason=""
        if getattr(last.event, "unheard", False)
        else note("letter.subject.reason", reason=clip(last.reason, IN_A_SUBJECT)),
    )
    return note("letter.subject.asked", subject=told) if asked else told


def _what(appeal: Appeal) -> str:
    if isinstance(appeal.event, ev.Disputed):
        return "disputed"
    return "restored" if appeal.event.restores else "upheld" if appeal.event.upheld else "voided"


def _lead(
    fight: Fight,
    story: Story,
    appeals: Sequence[Appeal],
    rounds: Sequence[str],
    is_named: bool,
    voice: Narrator,
) -> Iterator[str]:
    """Give the lines that open the letter of a disputed fight: each dispute and ruling, and then the rounds."""
    if not appeals:
        return
    for one in appeals:
        name = one.event.name if isinstance(one.event, ev.Disputed) else one.event.by
        yield voice.say(note(f"letter.lead.{_what(one)}", name=name, fight=fight.id, reason=one.reason))
    yield voice.say(
        note("letter.lead.waiting" if fight.disputes else "letter.lead.settled", result=outcome(fight))
    )
    headings = [one.lower() for one in rounds]
    yield voice.say(note("letter.lead.named" if is_named else "letter.lead.unnamed", rounds=headings))
    shown = {heading: rows for heading, rows in story.rounds if heading in (*rounds, "The end")}
    for heading in rounds:
        yield from section(heading, map(line_of, shown.get(heading) or shown["The end"]))
    yield ""
