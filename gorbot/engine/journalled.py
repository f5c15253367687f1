"""The base of a feature that keeps journals of its own, with deadlines that never charge for the bot's absence."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic

from cachetools import FIFOCache

from gorbot.base.messages import Message
from gorbot.base.text import MINUTE, SECOND
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.open_fights import SALT_BYTES
from gorbot.journal.chain import FIRST_LINK, Linked
from gorbot.journal.series import Change, E, S, Series, write_entry
from gorbot.platforms.seam import Priority
from gorbot.store.history import Venues
from gorbot.store.series import DamagedJournal, SeriesJournals
from gorbot.wording.news import News

MAX_RECALLED = 8
HEARTBEAT = MINUTE

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Held(Generic[S]):
    """One journal's state, with where it is held and where its chain ends."""

    number: int
    network: Network
    channel: str
    state: S
    last: Linked[Any] | None = None
    away_since: int | None = None
    not_before: int = 0  # after an error
    to_summon: set[int] = field(default_factory=set)  # people who are back, and missed a summons
    thread: str = ""

    @property
    def venue(self) -> str:
        return self.thread or self.channel


class Journalled(Feature, ABC, Generic[S, E]):
    series: Series[S, E]
    keeps_closed = False  # in memory

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.journals: SeriesJournals[S, E] = SeriesJournals(engine.db, self.series)
        self._venues = Venues(engine.db)
        self.held: dict[int, Held[S]] = {}
        self._recalled = FIFOCache[int, Held[S]](MAX_RECALLED)
        self._next_heartbeat = self._next_look = 0

    # What each kind supplies

    @abstractmethod
    def alarm(self, state: S) -> int | None: ...

    @abstractmethod
    def ring(self, held: Held[S], change: Change[S, E]) -> None:
        """Add to the change whatever happens now that the journal's alarm is due."""

    def stand_still(self, held: Held[S], time: int) -> None:
        """Move a journal's deadlines on, since the bot was away for this long."""

    def came_back(self, held: Held[S]) -> None:
        """Hear that the bot is in this journal's venue again, and has heard what it missed there."""

    def settle(self, held: Held[S], change: Change[S, E]) -> None:
        """Add to the change whatever follows from it at once."""

    @abstractmethod
    def news(self, before: S, change: Change[S, E]) -> Iterable[News]: ...

    def changed(self, held: Held[S], before: S, fight: int | None) -> None:
        """Act on a change that has just been journalled and announced."""

    def open_fights(self, held: Held[S]) -> None:
        """Open any of this journal's fights for which both sides are ready."""

    def summons(self, held: Held[S], person: int) -> Iterable[News]:
        """Give the news that tells this person what is due from them now, if anything is."""
        return ()

    # Finding

    def start(self, network: Network) -> None:
        for row in reversed(self.journals.rows(network.name, open=None if self.keeps_closed else True)):
            if held := self._load(network, row.number):
                assert held.last is not None
                held.away_since = max(self.engine.journals.alive_at(network.name, held.venue), held.last.at)
                self.held[held.number] = held

    def _load(self, network: Network, number: int) -> Held[S] | None:
        row = self.journals.row(number)
        if row is None or row.network != network.name:
            return None
        try:
            entries = self.journals.read(number)
        except DamagedJournal as damage:
            log.error("%s", damage)
            return None
        channel, thread = (
            network.spelling(row.channel),
            self._venues.thread_of(f"{self.series.letter}{number}"),
        )
        return Held(number, network, channel, self.series.restore(entries), entries[-1], thread=thread)

    def find(self, network: Network, number: int) -> Held[S] | None:
        held = self.held.get(number) or self._recalled.get(number) or self._load(network, number)
        if held and number not in self.held:
            self._recalled[number] = held
        return held if held and held.network is network else None

    def named_by(self, network: Network, journal: str) -> Held[S] | None:
        """Find a journal by an id such as a fight's `part_of`, if it is of this series."""
        return self.find(network, int(journal[1:])) if journal.startswith(self.series.letter) else None

    def held_in(self, network: Network, channel: str | None = None) -> list[Held[S]]:
        return [
            one for one in self.held.values() if one.network is network and channel in (None, one.channel)
        ]

    # Changing

    def open(self, network: Network, channel: str, opened: E, *events: E, thread: str = "") -> Held[S]:
        number, now = self.journals.last_number() + 1, self.engine.clock()
        held = Held(number, network, channel, self.series.first(opened, now), thread=thread)
        change = Change(self.series, held.state, now, [(opened, held.state)])
        for event in events:
            change.add(event)
        self._venues.set_thread(f"{self.series.letter}{number}", thread)
        self._take(held, change, None)
        return held

    def add(self, held: Held[S], *events: E, fight: int | None = None) -> None:
        """Journal and announce events, or refuse with nothing changed. The messages follow those of `fight`."""
        change = self.trial(held, *events)
        self.settle(held, change)
        self._take(held, change, fight)

    def act(self, held: Held[S], decide: Callable[[Change[S, E]], None]) -> None:
        change = self.trial(held)
        decide(change)
        self.add(held, *(event for event, _ in change.steps))

    def trial(self, held: Held[S], *events: E) -> Change[S, E]:
        change = Change(self.series, held.state, self.engine.clock())
        for event in events:
            change.add(event)
        return change

    def _take(self, held: Held[S], change: Change[S, E], fight: int | None) -> None:
        before, last, entries = held.state, held.last, []
        for event, _ in change.steps:
            n, previous = (last.n + 1, last.hash) if last else (1, FIRST_LINK)
            entries.append(
                last := write_entry(n, change.now, event, self.engine.entropy(SALT_BYTES), previous)
            )
        if not entries:
            return
        self.engine.transaction.undo(partial(self._set, held, before, held.last))
        self.journals.append(held.number, held.network.name, held.channel, entries, change.state)
        self._set(held, change.state, last)
        self.announce(held, list(self.news(before, change)), fight)
        self.changed(held, before, fight)

    def _set(self, held: Held[S], state: S, last: Linked[E] | None) -> None:
        held.state, held.last = state, last
        self._recalled.pop(held.number, None)
        if last and (self.keeps_closed or self.series.listing(state).open):
            self.held[held.number] = held
        else:
            self.held.pop(held.number, None)

    def announce(self, held: Held[S], news: Sequence[News], fight: int | None = None) -> None:
        """Send news. Each hearer gets as few messages as will hold theirs."""
        network, gathered = held.network, dict[tuple[int | None, bool], list[Message]]()
        assert held.last is not None
        journal = f"{self.series.letter}{held.number}"
        for said, to, sealed, summons in news:
            theirs = gathered.setdefault((to, summons and to is not None), [])
            earlier = theirs.pop().prose if theirs and not theirs[-1].tag else ""
            message = Message(f"{earlier} {network.worded(said, held.channel).prose if said else ''}".strip())
            if sealed:
                result = (network.voice.say(sealed[1]),)
                message = message._replace(tag=f"[{journal} {sealed[0]}]", score=result, seal=held.last.seal)
            theirs.append(message)
        for (to, summons), messages in gathered.items():
            hearer = held.venue if to is None else self.engine.owners.person(to)
            for message in messages:
                if hearer and (message.prose or message.tag):
                    lane, calls_to = None if to else fight, journal if summons else None
                    self.engine.delivery.post(
                        network.name, lane, hearer, message, Priority.NEWS, calls_to, about=0
                    )

    def summon(self, network: Network, journal: str, person: int) -> None:
        """Summon again a person who is back. If the bot was away too, wait until the deadlines have moved."""
        if held := self.named_by(network, journal):
            held.to_summon.add(person)
            if held.away_since is None:
                self._send_summonses(held)

    def _send_summonses(self, held: Held[S]) -> None:
        while held.to_summon:
            self.announce(held, list(self.summons(held, held.to_summon.pop())))

    # Time

    def venues(self, network: Network) -> dict[str, str]:
        return {held.venue: held.channel for _, held in self._with_alarms() if held.network is network}

    def left(self, network: Network, venue: str) -> None:
        for held in (one for one in self.held_in(network) if one.venue == venue):
            held.away_since = held.away_since or network.last_heard(self.engine.clock())

    def _with_alarms(self) -> list[tuple[int, Held[S]]]:
        return [(at, held) for held in self.held.values() if (at := self.alarm(held.state)) is not None]

    def _alarms(self) -> list[tuple[int, Held[S]]]:
        return [
            (max(at, held.not_before), held) for at, held in self._with_alarms() if held.away_since is None
        ]

    def next_alarm(self) -> int | None:
        return min((at for at, _ in self._alarms()), default=None)

    def tick(self) -> None:
        now = self.engine.clock()
        looking = now >= self._next_look
        self._next_look = now + SECOND if looking else self._next_look
        for held in list(self.held.values()):
            if not held.network.link.is_in(held.venue):
                self.left(held.network, held.venue)
            elif held.not_before <= now:
                doing = f"timing {self.series.letter}{held.number}"
                with self.engine.transaction.guard(doing, partial(setattr, held, "not_before", now + MINUTE)):
                    self._wake(held, now, looking)
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + HEARTBEAT
            self._heartbeat()

    def _wake(self, held: Held[S], now: int, looking: bool) -> None:
        if (since := held.away_since) is not None:
            self.engine.transaction.undo(partial(setattr, held, "away_since", since))
            held.away_since = None
            if self.alarm(held.state) is not None and now - since >= SECOND:
                self.stand_still(held, now - since)
            self.came_back(held)
        self._send_summonses(held)
        if looking:
            self.open_fights(held)
        at = self.alarm(held.state)
        if at is not None and at <= now and held.network.link.has_heard_all(held.venue):
            self.act(held, partial(self.ring, held))

    def _heartbeat(self) -> None:
        """Note that the bot is listening, so that after a crash the deadlines go on from about here."""
        rooms = {(held.network.name, held.venue): held.network for _, held in self._alarms()}
        if rooms:
            with self.engine.transaction.guard("noting the time"):
                self.engine.transaction.schedule()
                for (name, venue), network in rooms.items():
                    self.engine.journals.mark_alive(name, venue, network.last_heard(self.engine.clock()))


def narrowed(candidates: Sequence[Held[S]], *preferences: Callable[[Held[S]], object]) -> Sequence[Held[S]]:
    """Narrow the candidates by each preference in turn, passing over any that none of them meets."""
    for preferred in preferences:
        candidates = [held for held in candidates if preferred(held)] or candidates
    return candidates
