"""Whether the bot could have written an entry just then. replay.py asks only whether the rules agree with it.

These checks are part of each format: loosen one if play comes to allow more, and tighten one only for a new format.
"""

from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.verify.life_cycle import blind, clocks, entering, exits, orders, people, sequence, steps
from gorbot.verify.life_cycle.trail import Trail, Wrong

__all__ = ["Trail", "Wrong", "check"]


def check(trail: Trail, before: Fight, entry: Entry, after: Fight) -> None:
    """Raises Wrong. It must be given every entry that is not withheld, in order."""
    trail.reach(before, entry)
    sequence.check(trail, entry)
    _check_event(trail, entry.event)
    people.check_said(trail, entry.event)
    steps.check_outcome(trail, entry.event, after)
    trail.note(entry, new_wait=after.waiting_since != before.waiting_since)


def _check_event(trail: Trail, event: ev.AnyEvent) -> None:
    match event:
        case ev.Opened():
            entering.opened(trail, event)
        case ev.Accepted():
            entering.accepted(trail, event)
        case ev.Lucked():
            entering.luck(trail, event)
        case ev.Mustered():
            entering.mustered(trail, event)
        case ev.Joined():
            entering.joined(trail, event)
        case ev.Automated():
            orders.automated(trail, event)
        case ev.Standing():
            orders.standing(trail, event)
        case ev.Committed():
            orders.committed(trail, event)
        case ev.Locked():
            orders.locked(trail, event)
        case ev.Whispered() if event.revealed:
            blind.misrevealed(trail, event)
        case ev.Slipped():
            blind.slipped(trail, event)
        case ev.Unblinded() | ev.Cued():
            orders.closed(trail, event)
        case ev.Played():
            steps.played(trail, event)
        case ev.Claimed():
            exits.claimed(trail, event)
        case ev.Left():
            exits.left(trail, event)
        case ev.Ended():
            exits.ended(trail, event)
        case ev.Halted() | ev.Resumed() | ev.Reminded() | ev.Clocked() | ev.Stood() | ev.Finished():
            clocks.check(trail, event)
        case _:
            people.check(trail, event)
