"""Prose in the channel: poses, callers' posts, and the posts of a turn-based fight."""

import re

from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_under_way
from gorbot.fights.state import Fight, Phase
from gorbot.rules.model import Mode
from gorbot.rules.notes import Chatter, Refusal
from gorbot.rules.text import SECOND

MAX_LINES = 60  # in one pose or post
SPLIT_WAIT = 4 * SECOND  # after a line so long that the client may have split it
PASTE_WAIT = 2 * SECOND  # after any line of a post, since its actions are often pasted one to a line

_CONTINUES = re.compile(r"\s*(?:\+|>>|\(c\)|-c-|\[c\]|\(cont(?:'d|\.)?\))[\s:*]*$", re.IGNORECASE)


def is_writing(fight: Fight, name: str) -> bool:
    """Whether this person's channel lines belong to the fight just now."""
    if fight.halt:
        return False
    if fight.phase is Phase.WRITING:
        return name in fight.writers or (name in fight.groups() and not fight.unwritten())
    due = fight.due(name)
    return fight.phase is Phase.ORDERS and due is not None and due.mode is Mode.POST


def write(draft: Draft, name: str, text: str, action: bool, nearly_full: bool) -> None:
    for other, theirs in draft.fight.pens.items():
        if other != name and theirs.closes is not None and draft.fight.phase is Phase.ORDERS:
            close_pen(draft, other)  # an answer shows that the post before it is whole
    fight = draft.fight
    pen = fight.pens.get(name)
    count = len(pen.lines) + 1 if pen else 1
    if not is_writing(fight, name) or count > MAX_LINES:
        return
    more = count < MAX_LINES and bool(_CONTINUES.search(text))
    linger = SPLIT_WAIT if nearly_full else 0
    if fight.phase is Phase.ORDERS:
        if not (pen or more or nearly_full) and _is_talk(draft, name, text):
            return
        linger = linger or min(PASTE_WAIT, (fight.terms.clock or 10 * PASTE_WAIT) // 10)
    draft.add(ev.Posed(name=name, text=text, action=action, more=more, linger=0 if more else linger))
    if not more and not linger and name not in fight.written:
        close_pen(draft, name)


def _is_talk(draft: Draft, name: str, text: str) -> bool:
    try:
        draft.fight.rules.read(draft.fight.game, name, text, draft.names)
    except Refusal as refusal:
        return isinstance(refusal, Chatter)
    return False


def close_pen(draft: Draft, name: str) -> None:
    fight = draft.fight
    draft.add(ev.Finished(name=name))
    if fight.phase is Phase.WRITING or name not in fight.pens:
        return
    pen = fight.pens[name]
    text = "\n".join(_CONTINUES.sub("", line.text) for line in pen.lines)
    try:
        order = fight.rules.read(fight.game, name, text, draft.names).order
        draft.play(ev.Cause(step="act", now=pen.last, name=name, order=order))
    except Chatter:
        pass
    except Refusal as refusal:
        draft.add(ev.Whispered(name=name, text="", answer=draft.say(refusal.note)))


def finish_writing(draft: Draft, name: str) -> None:
    fight = draft.fight
    require_under_way(fight)
    owed = (
        name in fight.unwritten() + fight.uncalled() if fight.phase is Phase.WRITING else name in fight.pens
    )
    if not owed:
        raise Refusal("done.nothing", names=fight.awaited()[:8])
    close_pen(draft, name)
