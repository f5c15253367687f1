"""Waking fights when their clocks say so, and never charging anyone for time when the bot could not hear."""

from collections.abc import Callable
from functools import partial

from gorbot.fights import clocks
from gorbot.fights.draft import Draft
from gorbot.fights.state import Phase
from gorbot.proctor.batch import Batch
from gorbot.proctor.courier import Courier
from gorbot.proctor.desk import Bout, Desk
from gorbot.proctor.venue import Venue
from gorbot.rules.notes import note
from gorbot.rules.text import MINUTE, SECOND
from gorbot.store.journals import Journals
from gorbot.transports.messages import Outgoing, Priority

HEARTBEAT = 5 * SECOND
FRESH = 2  # seconds; a server silent for longer is probed before anyone is ruled late
TOLERATED_DELAY = SECOND


class Timekeeper:
    def __init__(
        self, desk: Desk, courier: Courier, journals: Journals, batch: Batch, clock: Callable[[], int]
    ) -> None:
        self._desk = desk
        self._courier = courier
        self._journals = journals
        self._batch = batch
        self._clock = clock
        self._alarms: dict[int, int] = {}
        self._not_before: dict[int, int] = {}  # after an error or a failed write
        self._away: dict[int, int] = {}  # fight -> when the bot was last known to be listening
        self._delays: dict[int, int] = {}
        self._reminding: set[int] = set()
        self._next_heartbeat = 0
        courier.on_delay = self._delayed

    def start(self, venue: Venue) -> None:
        alive = {channel: self._journals.alive_at(venue.name, channel) for channel in venue.settings.channels}
        for bout in self._desk.held_in(venue, None):
            self._away[bout.fight.number] = max(alive.get(bout.channel, 0), bout.fight.last_at)

    def left(self, venue: Venue, channel: str) -> None:
        for bout in self._desk.held_in(venue, channel):
            self._away.setdefault(bout.fight.number, self._last_heard(venue))

    def excuse(self, bout: Bout) -> None:
        """The bot cannot take moves just now, so nobody may be late. Once it can, the time is given back."""
        self._away.setdefault(bout.fight.number, bout.fight.last_at)

    def entered(self, venue: Venue, channel: str) -> None:
        for bout in self._desk.held_in(venue, channel):
            with self._batch.guard(f"resuming {bout.fight.id}"):
                self.catch_up(bout)

    def catch_up(self, bout: Bout) -> None:
        """Give a fight back the time for which the bot was away, and say once where it stands."""
        number = bout.fight.number
        if number not in self._away or not bout.venue.link.is_in(bout.channel):
            return
        since = self._away.pop(number)
        self._batch.undo(partial(self._away.__setitem__, number, since))
        self._delays.pop(number, None)

        def resume(draft: Draft) -> None:
            clocks.stand_still(draft, since)
            for name in bout.parties:
                clocks.notice(draft, name, self._is_present(bout, name))

        self._desk.act(bout, resume)
        if bout.fight.running and not bout.fight.halt:
            self._batch.after(partial(self._remind, bout))

    def _remind(self, bout: Bout) -> None:
        number = bout.fight.number
        if number not in self._reminding:
            self._reminding.add(number)
            for line in bout.announcer().status(bout.fight, note("status.back")):
                done = partial(self._reminding.discard, number)
                bout.venue.link.send(
                    Outgoing(bout.channel, line.text, Priority.NEWS, f"fight {number}", sent=done)
                )

    def notice(self, person: int | None) -> None:
        """Someone came or went."""
        for bout in self._desk.of(person):
            if bout.fight.number not in self._away and (name := bout.name_of(person)):
                self._desk.act(bout, partial(clocks.notice, name=name, present=self._is_present(bout, name)))

    def _is_present(self, bout: Bout, name: str) -> bool:
        user = bout.user_of(name)
        return user is not None and bout.venue.link.is_member(user, bout.channel)

    def _last_heard(self, venue: Venue) -> int:
        return self._clock() - round(venue.link.silence() * SECOND)

    def _delayed(self, number: int, delay: int) -> None:
        bout = self._desk.bouts.get(number)
        if bout and delay > TOLERATED_DELAY and (bout.fight.terms.clock or bout.fight.phase is Phase.REVEAL):
            self._delays[number] = delay

    def tick(self) -> None:
        now = self._clock()
        while self._delays:
            number, delay = self._delays.popitem()
            if (bout := self._desk.bouts.get(number)) and number not in self._away:
                # No more than has been charged: time away has been given back already.
                time = min(delay, bout.fight.time(now) - bout.fight.waiting_since)
                with self._batch.guard(f"timing F{number}"):
                    self._desk.act(bout, partial(clocks.allow_for_queue, time=max(0, time)))
        while self._desk.changed:
            self._set_alarm(self._desk.changed.pop(), now)
        due = [number for number, at in self._alarms.items() if at <= now]
        for number in dict.fromkeys((*self._away, *due)):
            if number in self._desk.bouts and self._not_before.get(number, 0) <= now:
                self._wake(self._desk.bouts[number], now)
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + HEARTBEAT
            self.heartbeat()

    def next_alarm(self) -> int | None:
        awake = (max(at, self._not_before.get(n, 0)) for n, at in self._alarms.items() if n not in self._away)
        return min(awake, default=None)

    def _set_alarm(self, number: int, now: int) -> None:
        self._alarms.pop(number, None)
        if number not in self._desk.bouts:
            self._not_before.pop(number, None)
            self._away.pop(number, None)
            return
        with self._batch.guard(f"timing F{number}"):
            if (at := clocks.alarm(self._desk.bouts[number].fight, now)) is not None:
                self._alarms[number] = at

    def _wake(self, bout: Bout, now: int) -> None:
        number, link = bout.fight.number, bout.venue.link
        if not link.is_in(bout.channel):
            self.excuse(bout)
            return
        if self._batch.failing:
            self.excuse(bout)
            self._not_before[number] = now + SECOND
        with self._batch.guard(
            f"timing F{number}", partial(self._not_before.__setitem__, number, now + MINUTE)
        ):
            if number in self._away:
                self.catch_up(bout)
            elif link.silence() > FRESH:
                link.probe()
            elif self._courier.result_is_out(number) and (bout.fight.awaited() or not link.backlog()):
                self._desk.act(bout, clocks.tick)

    def heartbeat(self) -> None:
        """Note that the bot is listening, so that after a crash the clocks resume from about here."""
        rooms = {
            (b.venue.name, b.channel): b.venue
            for n, b in self._desk.bouts.items()
            if n in self._alarms and n not in self._away
        }
        if rooms and not self._batch.failing:
            with self._batch.guard("noting the time"):
                self._batch.schedule()
                for (network, channel), venue in rooms.items():
                    self._journals.mark_alive(network, channel, self._last_heard(venue))
