"""A fight round by round, in a few chat lines to a page."""

from collections.abc import Iterable

from gorbot.chat.announce import wrap
from gorbot.chat.telling import outcome, terms_of
from gorbot.chat.voice import Narrator
from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.rules.notes import note
from gorbot.transcripts.record import Record
from gorbot.transcripts.wording import log_voice

LINES_A_PAGE = 3


def digest_pages(entries: Iterable[Entry], voice: Narrator, width: int) -> list[list[str]]:
    record = Record.of(entries)
    fight = record.fight
    parts = [
        voice.say(
            note(
                "log.head", fight=fight.id, kind=fight.kind, names=list(fight.players), terms=terms_of(fight)
            )
        )
    ]
    facts: list[str] = []
    for entry, then in record.each_visible():
        match event := entry.event:
            case ev.Played():
                facts += filter(None, (*event.why, event.line))
                if event.mark and then.published:
                    score = [f"{score.label} {score.shown}" for score in event.score]
                    parts.append(
                        voice.say(
                            note(
                                "log.round",
                                mark=event.mark,
                                facts=facts,
                                score=score,
                                seal=then.published.seal,
                            )
                        )
                    )
                    facts = []
            case ev.Ruled() | ev.Left() | ev.Disputed() | ev.Reviewed():
                parts.append(log_voice(voice).tell(event, then))
    if fight.ended and fight.published:
        parts.append(f"{voice.say(outcome(fight))} (seal {fight.published.seal}).")
    lines = wrap([piece for part in parts for piece in wrap(part.split(), " ", width)], " ", width)
    pages = [lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)]
    for number, page in enumerate(pages[:-1], 1):
        page.append(
            voice.say(note("log.more", page=number, pages=len(pages), fight=fight.id, next=number + 1))
        )
    return pages
