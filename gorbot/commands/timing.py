"""Placing a line in time, on a platform where the bot may hear it long after it was sent, and after later ones.

Each line and press leaves its moment beside the entries that it made. A missed line is judged against those moments.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from gorbot.commands.request import Request
from gorbot.engine.core import Engine
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Fight
from gorbot.fights.writing.poses import LAST_WORDS
from gorbot.parsing.calls import Call
from gorbot.platforms.seam import Heard
from gorbot.store.history import LoggedMessages, Moments, Venues


@contextmanager
def noting(request: Request, message: Heard) -> Iterator[None]:
    """Note that a line was heard, and what came of it, in the job that hears it. So it is heard once."""
    engine, made = request.engine, defaultdict[int, list[int]](list)
    request.at, request.missed_at = message.at, message.sent_at if message.was_missed else 0
    before = len(engine.transaction.entries)
    yield
    engine.transaction.schedule()
    person = request.network.identities.find(request.user)
    if message.id and (message.channel or person):
        venue, whose = message.thread or message.channel or "", None if message.channel else person
        Venues(engine.db).hear(request.network.name, venue, message.id, whose)
    for number, entry in engine.transaction.entries[before:]:
        made[number].append(entry.n)
    for number, entries in made.items():
        first, last = entries[0], entries[-1]
        Moments(engine.db).add(f"F{number}", first, last, message.at)
        if message.id and message.channel and person:
            LoggedMessages(engine.db).add(message.id, number, person, first, last, message.edited_at)


def is_overtaken(request: Request, call: Call | None) -> bool:
    """Say whether a fight that a missed line could bear on has since opened, or begun another round."""
    if not request.missed_at:
        return False
    if call and (command := request.commands.get(call.word)) and command.is_apart:
        return False
    fights, moments = request.engine.open_fights, Moments(request.engine.db)
    sittings = fights.of(request.person) or (
        fights.held_at(request.network, request.venue) if request.venue else []
    )
    return any(
        request.at < moments.not_before(fight.id, fight.published.called_by if fight.published else 1)
        for fight in (sitting.fight for sitting in sittings)
    )


def logged_since(engine: Engine, fight: Fight, name: str) -> int:
    """Give the platform's time from which a fight has logged this writer without a break."""
    author = fight.authors.get(name)
    return Moments(engine.db).not_before(fight.id, author.logged_from) if author else 0


def was_logged(request: Request, sitting: Sitting, name: str) -> bool:
    """Say whether a fight that logs this writer now did so when the line was written, and when it was edited."""
    if not request.missed_at:
        return True
    fight, author = sitting.fight, sitting.fight.authors[name]
    went_out = Moments(request.engine.db).of(fight.id, author.out_by) if author.out_at else None
    is_too_late = went_out is not None and request.at >= went_out + LAST_WORDS
    return request.missed_at >= logged_since(request.engine, fight, name) and not is_too_late
