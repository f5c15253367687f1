"""Logging each channel line of those in a fight, as a pose, a call, a post, a reaction, last words or talk."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gorbot.base.notes import Refusal, note
from gorbot.base.text import MINUTE, SECOND
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_under_way
from gorbot.fights.state import Author, Fight, Phase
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
    is_the_rest,
)
from gorbot.fights.writing.marks import bears_a_mark, closes_stars, opens_stars
from gorbot.fights.writing.posts import MAX_LINES, SPLIT_WAIT, close_pen, may_post, offer_hint, take_line
from gorbot.fights.writing.talk import log_talk, part_of, tell_once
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


def write_message(draft: Draft, name: str, paragraphs: Sequence[tuple[str, Sort]], wait: int) -> None:
    """Log a message of one or more paragraphs. But for its asides, all of it is a pose if any of it is."""
    kept = [(text, sort) for text, sort in paragraphs if sort is not Sort.ASIDE]
    is_prose = any(sort is Sort.PROSE for _, sort in kept)
    marked = len(kept) > 1 and any(bears_a_mark(text, False) for text, _ in kept)
    for n, (text, sort) in enumerate(paragraphs, 1):
        sort = Sort.PROSE if is_prose and sort is not Sort.ASIDE else sort
        _write(draft, name, Line(text, False, sort, n < len(paragraphs), marked, whole=True), wait)


def log_late(draft: Draft, name: str, text: str, edits: int = 0) -> None:
    """Add a changed or missed message to the log. It is only talk, so it alters nothing that has been decided."""
    if draft.fight.authors[name].other < MAX_OTHER_LINES:
        draft.add(ev.Talked(name=name, text=text, edits=edits))


def write_whole(draft: Draft, name: str, paragraphs: Sequence[str], action: bool) -> None:
    """Log what is certainly a whole pose, call or post, and wait for no more of it."""
    for n, text in enumerate(paragraphs, 1):
        line = Line(text, action and n == 1, may_be_split=n < len(paragraphs), certain=True, whole=True)
        _write(draft, name, line, POSE_WAIT)
    if name in draft.fight.pens and not draft.fight.halt:
        close_pen(draft, name)


def _write(draft: Draft, name: str, line: Line, wait: int) -> None:
    if not is_logged(draft.fight, name, draft.around.now):
        return
    line = _in_context(draft.fight.authors[name], draft.around.now, line)
    text, action, sort = line.text, line.action, line.sort
    if draft.fight.authors[name].out_at is not None:
        _keep_last_words(draft, name, replace(line, text=without_asides(text)))
        return
    may_be_a_post = sort is not Sort.ASIDE and not text.startswith("> ")  # a quoted post must give no orders
    if may_be_a_post and may_post(draft.fight, name) and take_line(draft, name, line):
        return
    fight = draft.fight
    author = fight.authors[name]
    last, gap = (
        (author.last_posed[0], draft.around.now - author.last_posed[1]) if author.last_posed else (None, 0)
    )
    unmarked = False
    if _has_the_floor(fight, name) and author.posed < MAX_LINES:
        begins = sort is Sort.PROSE and not line.closes
        if author.posed:
            counts = sort is Sort.PROSE or bool(last and goes_on(last, gap, line))
        else:
            counts = begins and (not author.marks or line.certain or bears_a_mark(text, action))
        if counts:
            _pose(draft, name, line, wait)
            return
        unmarked = begins or _goes_on_unmarked(author, line)
    if author.other >= MAX_OTHER_LINES:
        tell_once(draft, name, "full", note("writing.full", fight=fight.id, limit=MAX_OTHER_LINES))
    elif unmarked:
        log_talk(draft, name, line, held=True, unmarked=True)
    elif last and not author.posed and (line.closes or is_tail(last, gap, line)):
        draft.add(ev.Posed(name=name, text=text, action=action, part="tail", joins=_joins(line, ev.Posed)))
    else:
        _log(draft, name, line)
        if sort is not Sort.ASIDE:
            offer_hint(draft, name, text)


def _in_context(author: Author, now: int, line: Line) -> Line:
    """Give a line with what its writer's earlier lines say of it."""
    if author.last_line and is_the_rest(author.last_line[0], now - author.last_line[1], line):
        line = replace(line, split_from=author.last_line[0])
    corrects_a_word = not line.split_from and re.fullmatch(r"\w+\*", line.text)
    may_close = line.sort is not Sort.ASIDE and author.is_within_stars(now) and not corrects_a_word
    if may_close and closes_stars(line.text):
        return replace(line, sort=Sort.PROSE, closes=True)
    return replace(line, sort=Sort.ASIDE) if line.sort is Sort.CORRECTION else line


def _joins(line: Line, kind: type[ev.Event]) -> bool:
    return isinstance(line.split_from, kind)


def _goes_on_unmarked(author: Author, line: Line) -> bool:
    """Say whether a line that is not plainly prose is more of a pose that lacked its mark."""
    last = author.last_line and author.last_line[0]
    follows = line.sort is Sort.UNCLEAR or line.split_from is not None
    return isinstance(last, ev.Talked) and last.unmarked and bool(author.unmarked()) and follows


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
        draft.add(ev.Posed(name=name, text=line.text, part="tail", joins=_joins(line, ev.Posed)))
    elif marked or is_their_rest:
        _react(draft, name, line, last_words=name in draft.fight.players)


def _react(draft: Draft, name: str, line: Line, last_words: bool = False) -> None:
    joins = _joins(line, ev.Reacted)
    draft.add(ev.Reacted(name=name, text=line.text, action=line.action, last_words=last_words, joins=joins))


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
    unfinished = breaks_off([*earlier, line.text]) or _awaits_a_star(fight.authors[name], earlier, line)
    if (marked or (room and unfinished)) and not fight.overruns(name, draft.time):
        linger = max(linger, min(BROKEN_WAIT, clock // 3) if clock else BROKEN_WAIT)
    more = marked and owed
    draft.add(
        ev.Posed(
            name=name,
            text=line.text,
            action=line.action,
            more=more,
            linger=0 if more else linger,
            part=part_of(fight, name),
            joins=_joins(line, ev.Posed),
        )
    )
    if not more and not linger:
        close_pen(draft, name)
    if fight.phase is Phase.ORDERS and (unmoved := _unmoved_enemies(fight, name)):
        tell_once(draft, name, "early", note("writing.early", names=unmoved[:8]))


def _awaits_a_star(author: Author, earlier: Sequence[str], line: Line) -> bool:
    """Say whether a pose has yet to close its stars. Whoever left their last ones open is not waited for."""
    if earlier:
        return opens_stars(" ".join([*earlier, line.text]))
    return opens_stars(line.text) and not line.action and author.stars_open_at is None


def _unmoved_enemies(fight: Fight, name: str) -> list[str]:
    return [other for other in fight.owing(Mode.SECRET) if fight.sides[other] != fight.sides[name]]


def _log(draft: Draft, name: str, line: Line) -> None:
    fight, author = draft.fight, draft.fight.authors[name]
    last = author.last_reacted
    if line.sort is Sort.PROSE or (last and finishes(last[0], draft.around.now - last[1], line)):
        _react(draft, name, line)
        if not fight.halt and name in fight.uncalled() and name in fight.briefs:
            tell_once(draft, name, "early call", note("writing.early_call", names=fight.unwritten()[:8]))
    else:
        held = line.sort is not Sort.ASIDE and not author.posed and _has_the_floor(fight, name)
        log_talk(draft, name, line, held)


def finish_writing(draft: Draft, name: str) -> None:
    """Finish someone's writing at `!done`. With no pose yet, what they last wrote becomes one."""
    fight = draft.fight
    require_under_way(fight)
    author = fight.authors.get(name)
    chosen = _meant_as_a_pose(author) if author and not author.posed and _has_a_turn(fight, name) else []
    awaited = name in fight.unwritten() + fight.uncalled() and fight.phase is Phase.WRITING
    early = fight.phase is not Phase.WRITING and name not in fight.written and (chosen or fight.poses(name))
    if not (awaited or early or chosen or name in fight.pens):
        if name in fight.written:
            return  # they are done already, and saying so is no mistake
        raise Refusal("done.nothing", names=fight.awaited()[:8])
    for place, (n, event) in enumerate(chosen[-MAX_LINES:]):
        part, text, joins = part_of(fight, name), event.text, event.joins and place > 0
        draft.add(ev.Posed(name=name, text=text, action=event.action, part=part, was=n, joins=joins))
    close_pen(draft, name)
    if early and chosen:  # nothing else would show that it worked
        draft.whisper(name, note("writing.kept", round=fight.round))


def _meant_as_a_pose(author: Author) -> Sequence[tuple[int, ev.Reacted | ev.Talked]]:
    """Give the lines that only lacked a mark, or else their latest reaction, or else their talk."""
    reaction = [
        (n, event) for n, event in author.loose if isinstance(event, ev.Reacted) and n >= author.reacting_from
    ]
    return author.unmarked() or reaction or author.loose


def _has_a_turn(fight: Fight, name: str) -> bool:
    """Say whether they write in this exchange, now or later."""
    if name not in fight.players:
        return fight.phase is Phase.WRITING and name in fight.groups()
    return fight.terms.poses and name not in fight.lapses and name in fight.rules.writers(fight.game)
