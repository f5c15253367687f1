"""Placing a line in time, on a platform where the bot may hear it long after it was sent, and after later ones.

Each line and press leaves its moment beside the entries that it made. A missed line is judged against those moments.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from gorbot.commands.request import Request
from gorbot.engine.core import Engine
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Fight
from gorbot.fights.writing.poses import LAST_WORDS, log_late
from gorbot.parsing.calls import Call, for_journal, split_fight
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
    """Say whether a fight that a missed line could bear on has since opened, begun a round, adjourned or resumed."""
    command = request.commands.get(call.word) if call else None
    if not request.missed_at or (command and command.is_apart):
        return False
    fights, when = request.engine.open_fights, Moments(request.engine.db).not_before
    sittings = fights.of(request.person)
    if not sittings and (request.venue or (command and command.who == "proctor")):
        named = split_fight(call.rest)[0] if call else None
        there = fights.held_at(request.network, None if named else request.venue or None)
        sittings = [one for one in there if named in (None, one.fight.number)]
    return any(
        request.at < when(fight.id, entry)
        for fight in (sitting.fight for sitting in sittings)
        for entry in (fight.published.called_by if fight.published else 1, *fight.breaks[-1:])
    )


def was_on_record(engine: Engine, fight: Fight, name: str, at: int) -> bool:
    """Say whether this writer had entered a fight by that moment, and it was not adjourned."""
    when, author = partial(Moments(engine.db).not_before, fight.id), fight.authors.get(name)
    is_in_a_break = sum(when(entry) <= at for entry in fight.breaks) % 2
    return author is not None and at >= when(author.entered_by) and not is_in_a_break


def _was_on_record(request: Request, fight: Fight, name: str) -> bool:
    return all(was_on_record(request.engine, fight, name, at) for at in (request.missed_at, request.at))


def _was_still_in(request: Request, fight: Fight, name: str) -> bool:
    """Say whether a missed line came before its writer went out of the fight, as they have since."""
    author = fight.authors[name]
    return bool(author.out_at) and request.at < Moments(request.engine.db).not_before(fight.id, author.out_by)


def was_logged(request: Request, sitting: Sitting, name: str) -> bool:
    """Say whether a fight that logs this writer now did so in the same way when the line was written and edited."""
    if not request.missed_at:
        return True
    fight, author = sitting.fight, sitting.fight.authors[name]
    went_out = Moments(request.engine.db).of(fight.id, author.out_by) if author.out_at else None
    is_too_late = went_out is not None and request.at >= went_out + LAST_WORDS
    return _was_on_record(request, fight, name) and not (is_too_late or _was_still_in(request, fight, name))


def log_if_outrun(request: Request) -> None:
    """Log a missed line as talk in each fight that would have kept it, but has since stopped logging its writer."""
    for sitting in request.engine.open_fights.lately_of(request.person) if request.missed_at else ():
        fight, name = sitting.fight, sitting.name_of(request.person) or ""
        if request.is_here(sitting) and request.may_act(sitting) and _was_on_record(request, fight, name):
            is_cut_off = fight.halt == "adjourned" and not fight.authors[name].out_at
            if is_cut_off or _was_still_in(request, fight, name):
                request.act(sitting, partial(log_late, name=name, text=for_journal(request.text)))
