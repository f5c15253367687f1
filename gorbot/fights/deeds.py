"""Deeds: whatever can decide a result, other than a move.

The channel hears of each, with who did it and under a seal, so that a host cannot make one up unseen.
"""

import re
from collections.abc import Iterable

from gorbot.fights import events as ev
from gorbot.fights.state import Fight
from gorbot.rules.model import Lapse


def doer(event: ev.AnyEvent) -> str:
    """Give the name that the event's sentence must hold, if there is one."""
    match event:
        case ev.Left() | ev.Automated() | ev.Claimed() | ev.Lucked() | ev.Voted():
            return event.name
        case ev.Joined():
            return event.player.name
        case ev.Ruled() | ev.Reviewed() | ev.Ended():
            return event.by
    return ""


def must_be_said(event: ev.AnyEvent) -> list[str]:
    """List what no wording may leave out of the event's sentence."""
    words = [f'"{event.text}"'] if isinstance(event, ev.Lucked) else []
    return [name, *words] if (name := doer(event)) else []


def holding(said: str, parts: Iterable[str]) -> str:
    """Give a sentence with whichever of these parts it lacks added to it, since a host may reword it."""
    lacking = [part for part in parts if not holds(said, part)]
    return f"{said} ({', '.join(lacking)})".lstrip() if lacking else said


def holds(said: str, part: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", said))


def lapses_in(cause: ev.Cause) -> dict[str, Lapse]:
    """Give those whom a step goes on without."""
    missed_a_turn = cause.step == "act" and not cause.verb and cause.order is None
    return {cause.name: "late"} if missed_a_turn else dict(cause.lapses)


def is_a_deed(event: ev.AnyEvent, before: Fight, after: Fight) -> bool:
    match event:
        case ev.Voted():
            return event.motion == "draw"
        case ev.Halted():
            return bool(event.silent)
        case ev.Slipped():
            return True
        case ev.Played() if event.cause.step == "ring":
            return not after.rules.only_warned(before.game, after.game)
        case ev.Played():
            return bool((event.call or event.line) and (event.cause.verb or lapses_in(event.cause)))
    return bool(doer(event))


def shows_its_seal(event: ev.AnyEvent) -> bool:
    """Say whether the channel is shown a seal for this event of a running fight."""
    if isinstance(event, ev.Played):
        return not event.line and (bool(event.mark) or event.cause.step == "adjust")
    return isinstance(event, ev.Unblinded | ev.Sealed)
