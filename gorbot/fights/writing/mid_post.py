"""Waiting for the rest of a post when a limit would otherwise run out on its writer.

The fight's time stands still for that wait, so the post is not made late by it, and nobody else's clock pays.
"""

from collections.abc import Sequence

from gorbot.base.text import MINUTE
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft, run
from gorbot.fights.state import Fight
from gorbot.rules.model import Mode

POST_WAIT = 5 * MINUTE  # in all, until the next post is judged


def unfinished(fight: Fight) -> list[str]:
    """Give those who have begun a post, and have said that there is more."""
    return [name for name, pen in fight.pens.items() if not pen.pose and pen.closes is None]


def cut_short(fight: Fight, writers: Sequence[str], time: int) -> list[str]:
    """Give those of these writers whom the ruleset's alarm would silence. A mere warning silences nobody."""
    if not writers:
        return []
    rules, game = fight.rules, run(fight, ev.Cause(step="ring", now=time))[0].state
    still = {due.name for due in rules.awaited(game) if due.mode is Mode.POST and not due.optional}
    owing = fight.owing(Mode.POST)
    return [n for n in writers if (n in owing and n not in still) or rules.fates(game) != fight.fates]


def put_off(fight: Fight, limit: int, writers: Sequence[str]) -> int:
    """Give the time until which a limit waits for these writers."""
    left = POST_WAIT - fight.post_wait
    return max([limit, *(min(fight.pens[name].last, limit) + left for name in writers)])


def allow_for_line(draft: Draft, name: str) -> None:
    """Before a further line of a post, turn the time back to just short of a limit that has waited for it."""
    ring = draft.fight.rules.alarm(draft.fight.game)
    running = draft.fight.stopped_at is None
    if running and ring is not None and draft.time >= ring and cut_short(draft.fight, [name], ring):
        turn_back(draft, ring - 1)


def turn_back(draft: Draft, to: int) -> None:
    if (time := min(draft.time - to, POST_WAIT - draft.fight.post_wait)) > 0:
        draft.add(ev.Stood(time=time, why="post"))
