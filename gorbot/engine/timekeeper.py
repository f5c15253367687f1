"""Waking fights when their clocks say so, and never charging anyone for time when the bot could not speak or hear."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from time import perf_counter
from typing import TypeVar

from gorbot.base.notes import note
from gorbot.base.text import MINUTE, SECOND
from gorbot.engine.alerting import alert_to_high_stakes
from gorbot.engine.delivery import Delivery
from gorbot.engine.network import Network
from gorbot.engine.open_fights import OpenFights
from gorbot.engine.shares import is_spare, share_of
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.transaction import Transaction
from gorbot.fights import clocks
from gorbot.fights.draft import Draft
from gorbot.fights.events import AnyEvent, Clocked, Reminded, Stood, Voted
from gorbot.fights.flow import ready
from gorbot.fights.state import Fight, Phase
from gorbot.platforms.seam import Outgoing, Overhearing, Priority
from gorbot.store.journals import Journals

HEARTBEAT = 5 * SECOND
BRIEF_MUTE = MINUTE  # no reminder follows one, since nothing was missed and what was refused is sent again


def _runs_by_itself(fight: Fight) -> bool:
    return fight.phase is Phase.ORDERS and not fight.halt and ready(fight)


def _warns(fight: Fight, events: Sequence[AnyEvent]) -> bool:
    """Say whether these events tell someone that their time is running: a reminder, or the day before a claim."""
    if fight.halt:
        return bool(fight.stalling) and any(
            isinstance(one, Voted) and one.motion == "resume" for one in events
        )
    return isinstance(events[-1], Reminded)


def _is_worth_giving_back(fight: Fight, delay: int) -> bool:
    """Say whether to give a delay back. With no clock only a long one matters, as it brings adjournment nearer."""
    return bool(fight.terms.clock) or fight.phase is Phase.REVEAL or delay >= MINUTE


T = TypeVar("T")


class Timekeeper:
    def __init__(
        self,
        open_fights: OpenFights,
        delivery: Delivery,
        journals: Journals,
        transaction: Transaction,
        clock: Callable[[], int],
    ) -> None:
        self._open_fights = open_fights
        self._delivery = delivery
        self._journals = journals
        self._transaction = transaction
        self._clock = clock
        self._alarms: dict[int, int] = {}
        self._not_before: dict[int, int] = {}  # after an error or a failed write
        self._away: dict[int, int] = {}  # fight -> when the bot was last known to be listening
        self._owed: dict[int, int] = {}  # fight -> time away before its last entry, not yet given back
        self._muted: dict[int, int] = {}  # fight -> since when, if the bot has heard all along
        self._stranded: set[int] = set()  # fights whose fighters were told that the clocks had stopped
        self._noticed: dict[int, tuple[int, int]] = {}  # fight -> a wait's start, and the notice added to it
        self._restarted: set[int] = set()  # fights at high stakes that are owed notice, as a clock runs again
        self._changed: set[int] = set()  # fights whose alarms need working out again
        self._reminding: set[int] = set()
        self._next_heartbeat = 0
        self.most_at_once = math.inf  # seconds; the fights that do not fit are left to the next tick

    def decided(self, decided: Decided) -> None:
        note_change = partial(self._changed.add, decided.sitting.fight.number)
        self._transaction.undo(note_change)
        note_change()
        sitting, events = decided.sitting, [step.entry.event for step in decided.steps]
        if _warns(sitting.fight, events):
            self._delivery.mark_warning(sitting.fight.number)
        if sitting.fight.terms.high_stakes and any(isinstance(e, Clocked) and e.running for e in events):
            self._transaction.after(partial(self._restarted.add, sitting.fight.number))
        if sitting.fight.ended or sitting.network.link.is_in(sitting.venue):
            return
        number, (entry, _) = sitting.fight.number, decided.steps[0]
        if number in self._away and not isinstance(entry.event, Stood):
            # Time away is counted from a fight's last entry, so this one would hide what went before.
            owed = self._owed.get(number, 0)
            self._transaction.undo(partial(self._owed.__setitem__, number, owed))
            self._owed[number] = owed + max(0, entry.at - max(self._away[number], decided.before.last_at))
        self.excuse(sitting)  # it may have been opened just now

    def start(self, network: Network) -> None:
        alive_at = cache(partial(self._journals.alive_at, network.name))
        for sitting in self._open_fights.held_in(network, None):
            self._away[sitting.fight.number] = max(alive_at(sitting.venue), sitting.fight.last_at)
            self._changed.add(sitting.fight.number)

    def left(self, network: Network, venue: str) -> None:
        hears = isinstance(network.link, Overhearing) and network.link.hears(venue)
        for sitting in self._open_fights.held_at(network, venue):
            number = sitting.fight.number
            if not hears:
                self._muted.pop(number, None)
            elif number not in self._away:
                self._muted[number] = self._clock()
            self._away.setdefault(number, network.last_heard(self._clock()))

    def excuse(self, sitting: Sitting) -> None:
        """Count the bot as away from a fight, so that nobody is late. The time is given back once it takes moves."""
        self._away.setdefault(sitting.fight.number, sitting.fight.last_at)

    def strand(self, sitting: Sitting) -> None:
        """Have a fight give notice when it goes on, since whoever reopens its thread chooses the moment."""
        self._stranded.add(sitting.fight.number)
        self._muted.pop(sitting.fight.number, None)

    def moved(self, sitting: Sitting) -> None:
        """Have a fight give notice in its new place, even if it has in this wait. It can move only once."""
        self.strand(sitting)
        self._noticed.pop(sitting.fight.number, None)

    def entered(self, network: Network, venue: str) -> None:
        for sitting in self._for_a_moment(self._open_fights.held_at(network, venue)):
            with self._transaction.guard(f"resuming {sitting.fight.id}"):
                self.catch_up(sitting)

    def catch_up(self, sitting: Sitting) -> None:
        """Give a fight back the time for which the bot was away, and say once where it stands."""
        number = sitting.fight.number
        if number not in self._away:
            return
        since = self._away[number]
        if not sitting.network.link.is_in(sitting.venue):
            # Give back the time so far, or the line that is being handled could be found late.
            if self._clock() - max(since, sitting.fight.last_at) >= SECOND:
                self._open_fights.act(sitting, partial(self._give_back, since=since))
            return
        self._transaction.undo(partial(self._away.__setitem__, number, since))
        del self._away[number]
        self._delivery.take_delay(number)  # it is part of the time away
        brief = number in self._muted and self._clock() - self._muted.pop(number) < BRIEF_MUTE
        is_sudden = number in self._stranded or (sitting.fight.terms.high_stakes and not brief)

        def resume(draft: Draft) -> None:
            self._give_back(draft, since)
            if is_sudden:
                self._give_notice(draft)
                self._transaction.after(partial(self._stranded.discard, number))
            for name in sitting.parties:
                clocks.notice(draft, name, sitting.is_present(name))

        self._open_fights.act(sitting, resume)
        if is_sudden and not sitting.fight.halt:
            alert_to_high_stakes(self._delivery, sitting, sitting.fight.standing())
        fight = sitting.fight
        has_all = bool(closing := fight.closing_poses()) and set(fight.awaited()) <= set(closing)
        if fight.running and not (fight.halt or brief or has_all):
            self._transaction.after(partial(self._remind, sitting))

    def _give_notice(self, draft: Draft) -> None:
        """Leave whoever is awaited time to come back, since they did not choose when the clock would run again.

        One wait grows only so far, or closing a thread would save one from being late. High stakes have no such
        limit, since the other side could use it up and then kill by the clock.
        """
        fight = draft.fight
        number, wait = fight.number, fight.waiting_since
        noticed, given = self._noticed.get(number, (wait, 0))
        given = given if noticed == wait and not fight.terms.high_stakes else 0
        if time := min(clocks.short_of_notice(fight, draft.around.now), clocks.NOTICE - given):
            clocks.allow_for_queue(draft, time)
        self._transaction.after(partial(self._noticed.__setitem__, number, (wait, given + time)))

    def _give_back(self, draft: Draft, since: int) -> None:
        clocks.stand_still(draft, since)
        if owed := self._owed.pop(draft.fight.number, 0):
            self._transaction.undo(partial(self._owed.__setitem__, draft.fight.number, owed))
            draft.add(Stood(time=max(0, min(owed, draft.time - draft.fight.waiting_since)), why="away"))

    def _remind(self, sitting: Sitting) -> None:
        number = sitting.fight.number
        if number not in self._reminding:
            self._reminding.add(number)
            for line in sitting.announcer().status(sitting.fight, note("status.back")):
                done = partial(self._reminded, number, self._clock())
                text = sitting.network.worded(line.message, sitting.channel)
                sitting.network.link.send(
                    Outgoing(
                        sitting.venue,
                        text,
                        Priority.NEWS,
                        f"fight {number}",
                        sent=done,
                        share=partial(share_of, sitting),
                        awaited=sitting.awaited_users,
                    )
                )

    def _reminded(self, number: int, queued_at: int) -> None:
        """Count a reminder's wait as a delay, since until it was sent nobody knew where the fight stood."""
        self._reminding.discard(number)
        self._delivery.add_delay(number, self._clock() - queued_at)

    def notice(self, person: int | None) -> None:
        """Tell a person's fights whether they are present, after they have come or gone."""
        for sitting in self._open_fights.of(person):
            if sitting.fight.number not in self._away and (name := sitting.name_of(person)):
                self._open_fights.act(
                    sitting, partial(clocks.notice, name=name, present=sitting.is_present(name))
                )

    def tick(self) -> None:
        now = self._clock()
        for number in self._delivery.delayed():
            sitting = self._open_fights.sittings.get(number)
            if sitting and _runs_by_itself(sitting.fight) and self._has_more_to_say(sitting.fight):
                continue  # any entry would set off its next round
            delay = self._delivery.take_delay(number)
            if sitting and number not in self._away and _is_worth_giving_back(sitting.fight, delay):
                # No more than has been charged: time away has been given back already.
                time = min(delay, sitting.fight.time(now) - sitting.fight.waiting_since)
                with self._transaction.guard(f"timing F{number}"):
                    self._open_fights.act(sitting, partial(clocks.allow_for_queue, time=max(0, time)))
        while self._restarted:
            if sitting := self._open_fights.sittings.get(self._restarted.pop()):
                with self._transaction.guard(f"timing {sitting.fight.id}"):
                    self._open_fights.act(sitting, self._give_notice)
        while self._changed:
            self._set_alarm(self._changed.pop(), now)
        due = [number for number, at in self._alarms.items() if at <= now]
        for number in self._for_a_moment(dict.fromkeys((*self._away, *due))):
            if number in self._open_fights.sittings and self._not_before.get(number, 0) <= now:
                self._wake(self._open_fights.sittings[number], now)
        if now >= self._next_heartbeat:
            self._next_heartbeat = now + HEARTBEAT
            self.heartbeat()

    def _for_a_moment(self, fights: Iterable[T]) -> Iterator[T]:
        until = perf_counter() + self.most_at_once
        for fight in fights:
            yield fight
            if perf_counter() > until:
                return

    def next_alarm(self) -> int | None:
        awake = (max(at, self._not_before.get(n, 0)) for n, at in self._alarms.items() if n not in self._away)
        return min(awake, default=None)

    def _set_alarm(self, number: int, now: int) -> None:
        self._alarms.pop(number, None)
        if number not in self._open_fights.sittings:
            self._not_before.pop(number, None)
            self._away.pop(number, None)
            self._muted.pop(number, None)
            self._stranded.discard(number)
            self._noticed.pop(number, None)
            self._owed.pop(number, None)
            return
        with self._transaction.guard(f"timing F{number}"):
            if (at := clocks.alarm(self._open_fights.sittings[number].fight, now)) is not None:
                self._alarms[number] = at

    def _wake(self, sitting: Sitting, now: int) -> None:
        number, link = sitting.fight.number, sitting.network.link
        if not link.is_in(sitting.venue):
            self.excuse(sitting)
            return
        if self._transaction.failing:
            self.excuse(sitting)
            self._not_before[number] = now + SECOND
        with self._transaction.guard(
            f"timing F{number}", partial(self._not_before.__setitem__, number, now + MINUTE)
        ):
            if number in self._away:
                self.catch_up(sitting)
            elif clocks.finished_poses(sitting.fight, now):  # it makes nobody late, so it is worth no probe
                self._open_fights.act(sitting, clocks.close_poses)
            elif self._has_more_to_say(sitting.fight) or sitting.is_awaiting_sign_on():
                pass  # and no probe, which would only delay what it is waiting for
            elif _runs_by_itself(sitting.fight) or link.has_heard_all(sitting.venue):
                self._open_fights.act(sitting, clocks.tick)

    def _has_more_to_say(self, fight: Fight) -> bool:
        """Say whether a fight's clock must wait for messages that have yet to be sent.

        Between people only a result, a warning or a reminder counts, or one could hold the clock back with chatter.
        """
        if fight.number in self._reminding or self._delivery.is_warning(fight.number):
            return True
        if fight.awaited() and not is_spare(fight):
            return not self._delivery.result_is_out(fight.number)
        return self._delivery.backlog(fight.number) > 0

    def heartbeat(self) -> None:
        """Note that the bot is listening, so that after a crash the clocks resume from about here."""
        rooms = {
            (sitting.network.name, sitting.venue): sitting.network
            for number, sitting in self._open_fights.sittings.items()
            if number in self._alarms and number not in self._away
        }
        if rooms and not self._transaction.failing:
            with self._transaction.guard("noting the time"):
                self._transaction.schedule()
                for (name, venue), network in rooms.items():
                    self._journals.mark_alive(name, venue, network.last_heard(self._clock()))
