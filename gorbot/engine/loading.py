"""Bringing fights from their journals into memory, without holding up the event loop."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from gorbot.base.text import DAY
from gorbot.fights.apply import apply, restore
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.fights.writing.poses import LAST_WORDS
from gorbot.store.database import read_database
from gorbot.store.journals import Journals

BRIEFLY = 0.01  # seconds
UNREAD_FOR = 7 * DAY  # after its end, for which a fight waits for its venue to be read


def restore_briefly(entries: Iterable[Entry]) -> Fight | None:
    """Restore a fight from its entries, or give None if that takes longer than the loop can spare."""
    fight, deadline = None, time.perf_counter() + BRIEFLY
    for entry in entries:
        if time.perf_counter() > deadline:
            return None
        fight = apply(fight, entry)
    return fight


def read_fight(data_dir: Path, number: int) -> Fight:
    with read_database(data_dir) as db:
        return restore(Journals(db).read(number))


def wanted_at_start(journals: Journals, network: str, now: int) -> Sequence[int]:
    """List the open fights, and those that may still take last words or missed lines."""
    # Bounded both ways, or a clock that was set back would load the whole archive.
    closing = journals.ended_between(network, now - LAST_WORDS, now + LAST_WORDS)
    unread = journals.unread(network, now - UNREAD_FOR)
    return list(dict.fromkeys([*journals.unfinished(network), *unread, *closing]))


def read_at_start(data_dir: Path, network: str, now: int) -> dict[int, Fight | Exception]:
    with read_database(data_dir) as db:
        return read_each(Journals(db), network, now)


def read_each(journals: Journals, network: str, now: int) -> dict[int, Fight | Exception]:
    """Restore the fights that are wanted at the start. One that fails gives its error, so that the rest go on."""
    loaded: dict[int, Fight | Exception] = {}
    for number in wanted_at_start(journals, network, now):
        try:
            loaded[number] = restore(journals.read(number))
        except Exception as error:
            loaded[number] = error
    return loaded
