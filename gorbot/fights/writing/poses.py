"""Logging each channel line of those in a fight, as a pose, a call, a post, a reaction, last words or talk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, SECOND
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_under_way
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.asides import without_asides
from gorbot.fights.writing.lines import (
    Line,
    Sort,
    breaks_off,
    finishes,
    goes_on,
    is_continued,
    is_in_character,
    is_sure_to_go_on,
    is_tail,
)
from gorbot.fights.writing.posts import MAX_LINES, SPLIT_WAIT, close_pen, may_post, offer_hint, take_line
from gorbot.rules.model import Mode

POSE_WAIT = 3 * SECOND  # after any last line, for the rest of a split or pasted pose
BROKEN_WAIT = 30 * SECOND  # after a line that breaks off
LAST_WORDS = 5 * MINUTE
MAX_OTHER_LINES = 300  # of talk and reactions, from one person between two calls


def is_logged(fight: Fight, name: str, now: int) -> bool:
    author = fight.authors.get(name)
    if author is None or fight.halt == "adjourned" or (fight.ended and fight.game is None):
        return False
    return author.out_at is None or now < author.out_at + LAST_WORDS


def is_writing(fight: Fight, name: str) -> bool:
    """Say whether this person's prose counts just now: as a pose, a call or a post."""
    return _has_the_floor(fight, name) or may_post(fight, name)


def _has_the_floor(fight: Fight, name: str) -> bool:
    if fight.halt or not fight.poses(name):
        return False
    if name in fight.players:
        return name not in fight.fates
    begun = all(
        fight.is_posing(writer) and not fight.pens[writer].lines[-1].more for writer in fight.unwritten()
    )
    return name in fight.groups() and (begun or name in fight.written or fight.is_posing(name))


def write(
    draft: Draft,
    name: str,
    text: str,
    action: bool,
    may_be_split: bool,
    sort: Sort = Sort.PROSE,
    wait: int = 0,
) -> None:
    """Log one channel line as whatever it counts as. `wait` is how long the channel allows for the rest of a pose."""
    _write(draft, name, Line(text, action, sort, may_be_split), wait)


def write_whole(draft: Draft, name: str, paragraphs: Sequence[str], action: bool) -> None:
    """Log what is certainly a whole pose, call or post, and wait for no more of it."""
    for n, text in enumerate(paragraphs, 1):
        line = Line(text, action and n == 1, may_be_split=n < len(paragraphs), certain=True)
        _write(draft, name, line, POSE_WAIT)
    if name in draft.fight.pens and not draft.fight.halt:
        close_pen(draft, name)


def _write(draft: Draft, name: str, line: Line, wait: int) -> None:
    if not is_logged(draft.fight, name, draft.around.now):
        return
    text, action, sort = line.text, line.action, line.sort
    if draft.fight.authors[name].out_at is not None:
        _keep_last_words(draft, name, replace(line, text=without_asides(text)))
        return
    if sort is not Sort.ASIDE and may_post(draft.fight, name) and take_line(draft, name, line):
        return
    fight = draft.fight
    author = fight.authors[name]
    last, gap = (
        (author.last_posed[0], draft.around.now - author.last_posed[1]) if author.last_posed else (None, 0)
    )
    if _has_the_floor(fight, name) and author.posed < MAX_LINES:
        in_character = sort is Sort.PROSE or bool(last and author.posed and goes_on(last, gap, line))
        if in_character:
            _pose(draft, name, line, wait)
            return
    if author.other >= MAX_OTHER_LINES:
        _hint(draft, name, "full", note("writing.full", fight=fight.id, limit=MAX_OTHER_LINES))
    elif last and not author.posed and is_tail(last, gap, line):
        draft.add(ev.Posed(name=name, text=text, action=action, part="tail"))
    else:
        _log(draft, name, line)
        if sort is not Sort.ASIDE:
            offer_hint(draft, name, text)


def _keep_last_words(draft: Draft, name: str, line: Line) -> None:
    """Keep only what is marked as writing, since whoever is out may think that nobody is logging them."""
    author, now = draft.fight.authors[name], draft.around.now
    if not line.text or author.other >= MAX_OTHER_LINES:
        return
    posed, reacted = author.last_posed, author.last_reacted
    is_a_tail = posed and is_sure_to_go_on(posed[0], now - posed[1], line)
    is_their_rest = reacted and reacted[0].last_words and is_sure_to_go_on(reacted[0], now - reacted[1], line)
    begins_long_action = line.text.startswith("*") and (line.may_be_split or is_continued(line.text))
    marked = line.sort in (Sort.PROSE, Sort.UNCLEAR) and (
        line.action or line.certain or is_in_character(line.text) or begins_long_action
    )
    if is_a_tail and not line.action:
        draft.add(ev.Posed(name=name, text=line.text, part="tail"))
    elif marked or is_their_rest:
        last_words = name in draft.fight.players
        draft.add(ev.Reacted(name=name, text=line.text, action=line.action, last_words=last_words))


def _pose(draft: Draft, name: str, line: Line, wait: int) -> None:
    fight, clock = draft.fight, draft.fight.terms.clock
    earlier = [posed.text for posed in fight.pens[name].lines] if fight.is_posing(name) else []
    room = fight.authors[name].posed + 1 < MAX_LINES
    marked = room and is_continued(line.text)
    # Whoever has had their turn may add to it, but cannot hold the round open without end.
    owed = name not in fight.written and name not in fight.automatic
    owed &= fight.phase is not Phase.WRITING or name in fight.writers or name not in fight.players
    linger = max(wait, SPLIT_WAIT if line.may_be_split else 0)
    linger = min(linger, clock // 10) if clock else linger
    if (marked or (room and breaks_off([*earlier, line.text]))) and not fight.overruns(name, draft.time):
        linger = max(linger, min(BROKEN_WAIT, clock // 3) if clock else BROKEN_WAIT)
    more = marked and owed
    draft.add(
        ev.Posed(
            name=name,
            text=line.text,
            action=line.action,
            more=more,
            linger=0 if more else linger,
            part=_part(fight, name),
        )
    )
    if not more and not linger:
        close_pen(draft, name)
    if fight.phase is Phase.ORDERS and (unmoved := _unmoved_enemies(fight, name)):
        _hint(draft, name, "early", note("writing.early", names=unmoved[:8]))


def _part(fight: Fight, name: str) -> Literal["pose", "call"]:
    return "pose" if name in fight.players else "call"


def _unmoved_enemies(fight: Fight, name: str) -> list[str]:
    return [other for other in fight.owing(Mode.SECRET) if fight.sides[other] != fight.sides[name]]


def _log(draft: Draft, name: str, line: Line) -> None:
    fight, author = draft.fight, draft.fight.authors[name]
    last = author.last_reacted
    if line.sort is Sort.PROSE or (last and finishes(last[0], draft.around.now - last[1], line)):
        draft.add(ev.Reacted(name=name, text=line.text, action=line.action))
        if not fight.halt and name in fight.uncalled() and name in fight.briefs:
            _hint(draft, name, "early call", note("writing.early_call", names=fight.unwritten()[:8]))
        return
    held = line.sort is not Sort.ASIDE and not author.posed and _has_the_floor(fight, name)
    draft.add(ev.Talked(name=name, text=line.text, action=line.action, held=held))
    if held and fight.phase is Phase.WRITING and name in fight.awaited():
        wrote = any(isinstance(event, ev.Reacted) for _, event in author.loose)
        key = "writing.wrote_early" if wrote else "writing.talk"
        _hint(draft, name, "talk", note(key, what=note(f"writing.{_part(fight, name)}")))


def _hint(draft: Draft, name: str, hint: str, said: Note) -> None:
    if hint not in draft.fight.authors[name].hints:
        draft.whisper(name, said, hint=hint)


def finish_writing(draft: Draft, name: str) -> None:
    """Finish someone's writing at `!done`. With no pose yet, their reactions or else their talk become one."""
    fight = draft.fight
    require_under_way(fight)
    author = fight.authors.get(name)
    loose = author.loose if author and not author.posed and _has_a_turn(fight, name) else ()
    chosen = [(n, event) for n, event in loose if isinstance(event, ev.Reacted)] or loose
    awaited = name in fight.unwritten() + fight.uncalled() and fight.phase is Phase.WRITING
    early = fight.phase is not Phase.WRITING and name not in fight.written and (chosen or fight.poses(name))
    if not (awaited or early or chosen or name in fight.pens):
        if name in fight.written:
            return  # they are done already, and saying so is no mistake
        raise Refusal("done.nothing", names=fight.awaited()[:8])
    for n, event in chosen[-MAX_LINES:]:
        draft.add(ev.Posed(name=name, text=event.text, action=event.action, part=_part(fight, name), was=n))
    close_pen(draft, name)
    if early and chosen:  # nothing else would show that it worked
        draft.whisper(name, note("writing.kept", round=fight.round))


def _has_a_turn(fight: Fight, name: str) -> bool:
    """Say whether they write in this exchange, now or later."""
    if name not in fight.players:
        return fight.phase is Phase.WRITING and name in fight.groups()
    return fight.terms.poses and name not in fight.lapses and name in fight.rules.writers(fight.game)
