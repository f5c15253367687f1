"""The posts of a turn-based fight: gathering each from its lines, and putting it to the rules."""

import re
from collections.abc import Iterable
from itertools import takewhile

from gorbot.base.notes import Chatter, Headless, Refusal
from gorbot.base.text import SECOND
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.state import Fight, Pen
from gorbot.fights.writing import mid_post
from gorbot.fights.writing.lines import Line, Sort, goes_on, is_continued, without_mark
from gorbot.rules.model import Mode, Order

MAX_LINES = 60  # in one pose or post
SPLIT_WAIT = 4 * SECOND  # after a line so long that the client may have split it
PASTE_WAIT = 2 * SECOND  # after any line of a post, since its actions are often pasted one to a line

_ASKS_OF_A_POST = re.compile(r"[a-z][^:,\[]* [^\[]*\?", re.IGNORECASE)  # "so you did 1) row and 2) fire?"


def may_post(fight: Fight, name: str) -> bool:
    if fight.halt or fight.poses(name):
        return False
    if due := fight.due(name):
        return due.mode is Mode.POST
    # A post out of turn is read too: it may be late, or open a new exchange, or need a word in private.
    present = name in fight.standing() and name not in fight.arriving
    return present and any(due.mode is Mode.POST for due in fight.dues)


def take_line(draft: Draft, name: str, line: Line) -> bool:
    """Add a line to its writer's post. Give False if it is no part of one."""
    text = line.text
    if line.sort is Sort.REMARK and _ASKS_OF_A_POST.fullmatch(text) and name not in draft.fight.pens:
        return False
    _close_finished_posts(draft, name, text)
    fight = draft.fight
    pen = fight.pens.get(name)
    count = len(pen.lines) + 1 if pen else 1
    if count > MAX_LINES or _is_decided(fight):
        return False
    if not may_post(fight, name):
        _submit(draft, name, text, draft.time)  # overtaken by the post just closed, and told so
        return False
    more = count < MAX_LINES and is_continued(text)
    if pen:
        belongs = line.sort is Sort.PROSE or goes_on(pen.lines[-1], draft.around.now - pen.at, line)
    else:
        belongs = (more or line.may_be_split) and fight.due(name) is not None
    if not belongs and _is_talk(draft, name, text):
        return False
    if pen:
        mid_post.allow_for_line(draft, name)
    elif isinstance(_refusal(draft, name, text), Headless):
        more = False  # or it would wait to spoil their next post
    pasting = min(PASTE_WAIT, (fight.terms.clock or 10 * PASTE_WAIT) // 10)
    linger = 0 if more else SPLIT_WAIT if line.may_be_split else pasting
    draft.add(ev.Posed(name=name, text=text, action=line.action, more=more, linger=linger))
    return True


def _close_finished_posts(draft: Draft, name: str, text: str) -> None:
    """Close the posts that this line shows to be whole, by answering them or by starting its writer's next."""
    fight = draft.fight
    if pen := fight.pens.get(name):
        if pen.closes is not None and fight.rules.starts_post(fight.game, name, _text_of(pen), text):
            close_pen(draft, name)
    elif fight.due(name) is None and not _is_talk(draft, name, text):
        for other, theirs in fight.pens.items():
            if theirs.closes is not None and not theirs.pose and other in draft.fight.pens:
                close_pen(draft, other)


def _is_talk(draft: Draft, name: str, text: str) -> bool:
    return isinstance(_refusal(draft, name, text), Chatter)


def _refusal(draft: Draft, name: str, text: str) -> Refusal | None:
    try:
        draft.fight.rules.read(draft.fight.game, name, text, draft.names)
    except Refusal as refusal:
        return refusal
    return None


def _text_of(pen: Pen) -> str:
    return "\n".join(without_mark(line.text) for line in pen.lines)


def close_pen(draft: Draft, name: str) -> None:
    """End someone's writing, whether a pose or a post."""
    fight, pen = draft.fight, draft.fight.pens.get(name)
    draft.add(ev.Finished(name=name))
    if pen and not pen.pose and not _is_decided(fight):
        _submit(draft, name, _text_of(pen), pen.last, takewhile(name.__ne__, fight.pens))
        _close_stranded(draft)


def _close_stranded(draft: Draft) -> None:
    """End any unfinished addition to a post that has now been answered, or it would spoil its writer's next."""
    for name in mid_post.unfinished(draft.fight):
        pen = draft.fight.pens.get(name)
        if (
            pen
            and not _is_decided(draft.fight)
            and isinstance(_refusal(draft, name, _text_of(pen)), Headless)
        ):
            close_pen(draft, name)


def close_arrived(draft: Draft) -> None:
    """Take the posts that only wait in case another line follows."""
    for name, pen in draft.fight.pens.items():
        if pen.closes is not None and not pen.pose and name in draft.fight.pens:
            close_pen(draft, name)


def require_unanswered(fight: Fight, order: Order, writing: Iterable[str]) -> None:
    """Refuse a change to a post that someone has begun to answer."""
    if (answerer := fight.rules.answerer(order)) in writing:
        raise Refusal("post.answer_begun", name=answerer)


def offer_hint(draft: Draft, name: str, text: str) -> None:
    fight = draft.fight
    if fight.running and name in fight.standing() and name not in fight.arriving and not _is_decided(fight):
        for hint, said in fight.rules.hints(fight.game, name, text):
            if hint not in fight.authors[name].hints:
                draft.whisper(name, said, hint=hint)
                return


def _is_decided(fight: Fight) -> bool:
    """Say whether the rules have an ending, as they may after a post that closed in this same decision."""
    return fight.rules.ending(fight.game, fight.sides) is not None


def _submit(draft: Draft, name: str, text: str, time: int, earlier: Iterable[str] = ()) -> None:
    """Put a whole post to the rules, or whisper why not. `earlier` is whoever was writing when it began."""
    fight = draft.fight
    try:
        order = fight.rules.read(fight.game, name, text, draft.names).order
        if may_post(fight, name):
            require_unanswered(fight, order, earlier)
            draft.play(ev.Cause(step="act", now=time, name=name, order=order))
    except Chatter:
        pass
    except Refusal as refusal:
        draft.whisper(name, refusal.note)
    offer_hint(draft, name, text)
