"""A fight in a few chat lines to a page: its rounds in brief, its writing, or its posts as judged."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gorbot.base.notes import note
from gorbot.base.text import wrap
from gorbot.fights import events as ev
from gorbot.transcripts.record import Record
from gorbot.transcripts.story import Row, story_of, told
from gorbot.transcripts.wording import log_voice
from gorbot.wording.telling import outcome, terms_of
from gorbot.wording.voice import Narrator

LINES_A_PAGE = 3
PARTS = ("digest", "writing", "posts")


class Pages(NamedTuple):
    pages: list[list[str]]
    marks: dict[str, int]  # the page on which each round or post begins, from 1


def usual_part(kind: str) -> str:
    """Give the part that is shown by default. For a sea fight that is its posts, since it has no other facts."""
    return "posts" if kind == "naval" else "digest"


def log_pages(record: Record, voice: Narrator, width: int, part: str) -> Pages:
    fight = record.fight
    head = note("log.head", fight=fight.id, kind=fight.kind, names=list(fight.players), terms=terms_of(fight))
    passages = [
        ("", voice.say(head)),
        *{"digest": _digest, "writing": _writing, "posts": _posts}[part](record, voice),
    ]
    if fight.ended and fight.published:
        passages.append(("", f"{voice.say(outcome(fight))} (seal {fight.published.seal})."))
    if part != "writing" and fight.terms.poses and fight.game is not None:
        passages.append(("", voice.say(note("log.see_writing", fight=fight.id))))
    lines: list[str] = []
    marks: dict[str, int] = {}
    for mark, text in passages:
        pieces = wrap(text.split(), " ", width)
        if mark and part != "digest":  # it starts a line, to be found by eye
            lines += pieces[:1]
        else:
            lines[-1:] = wrap([*lines[-1:], *pieces[:1]], " ", width)
        marks.setdefault(mark, (len(lines) - 1) // LINES_A_PAGE + 1)
        lines += pieces[1:]
    pages = [lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)]
    key = "log.more" if part == usual_part(fight.kind) else "log.more_of"
    for number, page in enumerate(pages[:-1], 1):
        more = note(key, page=number, pages=len(pages), fight=fight.id, next=number + 1, part=part)
        page.append(voice.say(more))
    return Pages(pages, marks)


def _digest(record: Record, voice: Narrator) -> Iterator[tuple[str, str]]:
    facts: list[str] = []
    for entry, then in record.each_visible():
        match event := entry.event:
            case ev.Played():
                facts += filter(None, (*event.why, event.line))
                if event.mark and then.published:
                    score = [f"{score.label} {score.shown}" for score in event.score]
                    seal = then.published.seal
                    said = note("log.round", mark=event.mark, facts=facts, score=score, seal=seal)
                    yield event.mark, voice.say(said)
                    facts = []
            case ev.Ruled() | ev.Claimed() | ev.Left() | ev.Argued() | ev.Disputed() | ev.Reviewed():
                yield "", told(event, then, log_voice(voice, then))


def _writing(record: Record, voice: Narrator) -> Iterator[tuple[str, str]]:
    for heading, rows in story_of(record, voice).rounds:
        if written := [_spoken(row) for row in rows if row.style in ("pose", "call", "ruling")]:
            word, _, number = heading.partition(" ")
            yield word[0] + number if number.isdigit() else heading, f"{heading}: {' '.join(written)}"


def _spoken(row: Row) -> str:
    who = f"* {row.who}" if row.action else f"<{row.who}>" if row.who else ""
    return " ".join(filter(None, (who, f"({row.label})" if row.label else "", row.text)))


def _posts(record: Record, voice: Narrator) -> Iterator[tuple[str, str]]:
    story = story_of(record, voice)
    for listing in story.listings:
        yield from map(_listed, listing.rows)
    rulings = (row for _, rows in story.rounds for row in rows if row.style == "ruling")
    yield from (("", f"({row.time[11:]}) {row.text}") for row in rulings)


def _listed(cells: Sequence[object]) -> tuple[str, str]:
    """Give a listing's row as a mark and a text. The bot's remarks go in braces, to stand apart from the post."""
    heading, text, *remarks = map(str, cells)
    said = " ".join(filter(None, remarks))
    mark = re.match(r"P[0-9]+", heading)
    parts = (f"{heading}:" if heading else "", text, f"{{{said}}}" if said else "")
    return mark[0] if mark else "", " ".join(parts)
