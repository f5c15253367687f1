"""Prose in the channel: poses, callers' posts, and the posts of a turn-based fight."""

import re

from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_under_way
from gorbot.fights.state import Fight, Pen
from gorbot.rules.model import Mode
from gorbot.rules.notes import Chatter, Refusal
from gorbot.rules.text import SECOND

MAX_LINES = 60  # in one pose or post
SPLIT_WAIT = 4 * SECOND  # after a line so long that the client may have split it
PASTE_WAIT = 2 * SECOND  # after any line of a post, since its actions are often pasted one to a line

_CONTINUES = re.compile(r"\s*(?:\+|>>|\(c\)|-c-|\[c\]|\(cont(?:'d|\.)?\))[\s:*]*$", re.IGNORECASE)


def is_writing(fight: Fight, name: str) -> bool:
    """Whether this person's channel lines may belong to the fight just now."""
    if fight.halt:
        return False
    if fight.poses(name):
        return name in fight.writers or (name in fight.groups() and not fight.unwritten())
    if due := fight.due(name):
        return due.mode is Mode.POST
    # A post out of turn is read too: it may be late, or open a new exchange, or need a word in private.
    present = name in fight.standing() and name not in fight.arriving
    return present and any(due.mode is Mode.POST for due in fight.dues)


def write(draft: Draft, name: str, text: str, action: bool, nearly_full: bool) -> None:
    if not is_writing(draft.fight, name):
        return
    if not draft.fight.poses(name):
        _close_finished_posts(draft, name, text)
    fight = draft.fight
    pen = fight.pens.get(name)
    count = len(pen.lines) + 1 if pen else 1
    if count > MAX_LINES or _is_decided(fight):
        return
    if not is_writing(fight, name):
        _submit(draft, name, text, draft.time)  # overtaken by the post just closed, and told so
        return
    more = count < MAX_LINES and bool(_CONTINUES.search(text))
    linger = SPLIT_WAIT if nearly_full else 0
    if not fight.poses(name):
        may_lead_in = (more or nearly_full) and fight.due(name) is not None
        if not (pen or may_lead_in) and _is_talk(draft, name, text):
            return
        linger = linger or min(PASTE_WAIT, (fight.terms.clock or 10 * PASTE_WAIT) // 10)
    draft.add(ev.Posed(name=name, text=text, action=action, more=more, linger=0 if more else linger))
    if not more and not linger and name not in fight.written:
        close_pen(draft, name)


def _close_finished_posts(draft: Draft, name: str, text: str) -> None:
    """An answer shows that the post before it is whole, and so does the start of the same writer's next."""
    fight = draft.fight
    if pen := fight.pens.get(name):
        if pen.closes is not None and fight.rules.starts_post(fight.game, name, _text_of(pen), text):
            close_pen(draft, name)
    elif fight.due(name) is None and not _is_talk(draft, name, text):
        for other, theirs in fight.pens.items():
            if theirs.closes is not None and not fight.poses(other) and other in draft.fight.pens:
                close_pen(draft, other)


def _is_talk(draft: Draft, name: str, text: str) -> bool:
    try:
        draft.fight.rules.read(draft.fight.game, name, text, draft.names)
    except Refusal as refusal:
        return isinstance(refusal, Chatter)
    return False


def _text_of(pen: Pen) -> str:
    return "\n".join(_CONTINUES.sub("", line.text) for line in pen.lines)


def close_pen(draft: Draft, name: str) -> None:
    fight = draft.fight
    draft.add(ev.Finished(name=name))
    if not fight.poses(name) and name in fight.pens and not _is_decided(fight):
        _submit(draft, name, _text_of(fight.pens[name]), fight.pens[name].last)


def _is_decided(fight: Fight) -> bool:
    """A post that closed a moment ago, in this same decision, may have ended the fight."""
    return fight.rules.ending(fight.game, fight.sides) is not None


def _submit(draft: Draft, name: str, text: str, time: int) -> None:
    fight = draft.fight
    try:
        order = fight.rules.read(fight.game, name, text, draft.names).order
        if is_writing(fight, name):
            draft.play(ev.Cause(step="act", now=time, name=name, order=order))
    except Chatter:
        pass
    except Refusal as refusal:
        draft.add(ev.Whispered(name=name, text="", answer=draft.say(refusal.note)))


def finish_writing(draft: Draft, name: str) -> None:
    fight = draft.fight
    require_under_way(fight)
    if name not in (fight.unwritten() + fight.uncalled() if fight.poses(name) else fight.pens):
        raise Refusal("done.nothing", names=fight.awaited()[:8])
    close_pen(draft, name)
