"""The open fights, and the one path by which any fight changes."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from cachetools import FIFOCache
from sqlalchemy import Connection

from gorbot.base.notes import note
from gorbot.engine import loading
from gorbot.engine.answers import Answers, move_of
from gorbot.engine.background import NotReady
from gorbot.engine.delivery import Delivery
from gorbot.engine.network import Network
from gorbot.engine.people.seats import mark_new_seats
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.transaction import Transaction
from gorbot.fights import events as ev
from gorbot.fights.draft import Step, Surroundings
from gorbot.fights.flow import Command, decide
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.poses import is_logged
from gorbot.platforms.seam import Priority
from gorbot.store.history import Venues
from gorbot.store.journals import DamagedFight, Journals, Party
from gorbot.wording.telling import outcome

SALT_BYTES = 16
MAX_RECALLED = 32  # more than one command can name

log = logging.getLogger(__name__)


class OpenFights:
    def __init__(
        self,
        db: Connection,
        transaction: Transaction,
        delivery: Delivery,
        clock: Callable[[], int],
        entropy: Callable[[int], str],
        unrated: Callable[[Sitting, Fight], Mapping[str, str]],
        read_slowly: Callable[[int], Fight],
        journalled: Callable[[Decided], None],
        decided: Callable[[Decided], None],
    ) -> None:
        """`read_slowly` is safe to call off the loop. The last two hear of a change before and after its messages."""
        self._read_slowly = read_slowly
        self._unrated = unrated
        self._journals = Journals(db)
        self._venues = Venues(db)
        self._transaction = transaction
        self._delivery = delivery
        self._clock = clock
        self._salt = partial(entropy, SALT_BYTES)
        self.sittings: dict[int, Sitting] = {}
        self._by_person: dict[int | None, dict[int, Sitting]] = defaultdict(dict)
        self._closing: dict[int, Sitting] = {}  # over, but still taking last words
        self._closing_by_person: dict[int | None, set[int]] = {}
        self.unread: dict[int, Sitting] = {}  # over, but lines from before the end may be still to come
        self._recalled = FIFOCache[int, Sitting](MAX_RECALLED)  # finished fights that were lately named
        self.answers = Answers(transaction)
        self._journalled = journalled
        self._decided = decided

    def resume(self, network: Network, loaded: Mapping[int, Fight | Exception] | None = None) -> None:
        if loaded is None:
            loaded = loading.read_each(self._journals, network.name, self._clock())
        unread = self._journals.unread(network.name, self._clock() - loading.UNREAD_FOR)
        for number, fight in loaded.items():
            with self._transaction.guard(f"loading F{number}"):
                try:
                    if isinstance(fight, Exception):
                        raise fight
                    self._set(sitting := self._sitting(network, fight), fight, sitting.parties)
                    if number in unread:
                        self.unread[number] = sitting
                except DamagedFight as damage:
                    self._report(network, damage)

    def _report(self, network: Network, damage: DamagedFight) -> None:
        log.error("%s", damage)
        text = network.plain(note("fight.damaged", fight=f"F{damage.number}"))
        with suppress(DamagedFight):
            for role, person in self._journals.parties(damage.number).values():
                if person and role == "fighter":
                    self._delivery.post(network.name, None, person, text, Priority.NEWS)

    def let_go(self) -> None:
        """Drop the finished fights that take no more last words, the oldest first."""
        while self._closing and not self._takes_last_words(
            (sitting := next(iter(self._closing.values()))).fight
        ):
            self._stop_closing(sitting)

    def _stop_closing(self, sitting: Sitting) -> None:
        for party in sitting.parties.values() if self._closing.pop(sitting.fight.number, None) else ():
            numbers = self._closing_by_person.get(party.person, set())
            numbers.discard(sitting.fight.number)
            if not numbers:
                self._closing_by_person.pop(party.person, None)

    def _takes_last_words(self, fight: Fight) -> bool:
        return fight.ended is not None and any(
            is_logged(fight, name, self._clock()) for name in fight.authors
        )

    def _wait_for_unread(self, sitting: Sitting) -> None:
        self._transaction.undo(partial(self.unread.pop, sitting.fight.number, None))
        self._journals.set_unread(sitting.fight.number, True)
        self.unread[sitting.fight.number] = sitting

    def stop_waiting_for(self, network: Network, venue: str) -> None:
        """Let go of the fights that ended while a venue was unread, since nothing more will be found there."""
        for number, sitting in list(self.unread.items()):
            if sitting.network is network and sitting.venue == venue:
                self._transaction.undo(partial(self.unread.update, {number: self.unread.pop(number)}))
                self._journals.set_unread(number, False)

    def lately_of(self, person: int | None) -> list[Sitting]:
        """List this person's open fights, and the finished ones that may yet get a line of theirs."""
        closing = (self._closing[number] for number in self._closing_by_person.get(person, ()))
        unread = (sitting for sitting in self.unread.values() if sitting.name_of(person))
        return list(dict.fromkeys([*self.of(person), *closing, *unread])) if person else []

    def logging(self, person: int | None) -> list[tuple[Sitting, str]]:
        """List the fights that keep this person's lines, with their name in each. Entering one leaves the others."""
        seats = [(sitting, name) for sitting in self.lately_of(person) if (name := sitting.name_of(person))]
        authors = {seat: author for seat in seats if (author := seat[0].fight.authors.get(seat[1]))}
        active = [seat for seat, author in authors.items() if seat[0].fight.running and author.out_at is None]
        latest = sorted(authors, key=lambda seat: (authors[seat].entered_at, seat[0].fight.number))[-1:]
        fighting = any(name in sitting.fight.players for sitting, name in active)
        kept = dict.fromkeys(active if fighting else active + latest)
        return [(sitting, name) for sitting, name in kept if is_logged(sitting.fight, name, self._clock())]

    def _held(self, number: int) -> Sitting | None:
        held = (self.sittings, self._closing, self.unread, self._recalled)
        return next((each[number] for each in held if number in each), None)

    def find(self, network: Network, number: int) -> Sitting | None:
        """Find any fight of this network, open or finished. Raise NotReady for a long one that is not in memory."""
        if sitting := self._held(number):
            return sitting if sitting.network is network else None
        if self._journals.network_of(number) != network.name:
            return None
        self._transaction.write()
        if fight := loading.restore_briefly(self._journals.read(number)):
            return self._recall(network, fight)
        raise NotReady(
            number,
            partial(self._read_slowly, number),
            partial(self._recall, network),
            self._journals.length(number),
        )

    def _recall(self, network: Network, fight: Fight) -> Sitting | None:
        number = fight.number
        self._transaction.write()
        if not self._held(number) and fight.length == self._journals.length(
            number
        ):  # else it changed meanwhile
            self._recalled[number] = self._sitting(network, fight)
        return self._held(number)

    def _sitting(self, network: Network, fight: Fight) -> Sitting:
        parties, thread = self._journals.parties(fight.number), self._venues.thread_of(fight.id)
        return Sitting(fight, network, parties, network.spelling(fight.channel), thread)

    def of(self, person: int | None) -> list[Sitting]:
        return list(self._by_person.get(person, {}).values()) if person is not None else []

    def held_in(self, network: Network, channel: str | None) -> list[Sitting]:
        return [
            sitting
            for sitting in self.sittings.values()
            if sitting.network is network and channel in (None, sitting.channel)
        ]

    def held_at(self, network: Network, venue: str | None) -> list[Sitting]:
        """Do as `held_in` does, but tell a channel from its threads."""
        return [sitting for sitting in self.held_in(network, None) if venue in (None, sitting.venue)]

    def fighting(self, person: int | None) -> Sitting | None:
        """Give the running fight in which this person still stands, if there is one."""
        for sitting in self.of(person):
            name = sitting.name_of(person, "fighter")
            if sitting.fight.running and name and name not in sitting.fight.fates:
                return sitting
        return None

    def next_number(self) -> int:
        return self._journals.next_number()

    def around(self, network: Network, sitting: Sitting | None = None) -> Surroundings:
        nicks, voice = sitting.nicks if sitting else dict, network.voice
        unrated: Callable[[Fight], Mapping[str, str]] = (
            partial(self._unrated, sitting) if sitting else lambda ended: {}
        )
        return Surroundings(self._clock(), self._salt, voice, nicks, network.link.fold, voice.tell, unrated)

    def open(
        self, network: Network, steps: Sequence[Step], parties: Mapping[str, Party], thread: str
    ) -> Sitting:
        sitting = Sitting(steps[0].fight, network, {}, steps[0].fight.channel, thread)
        self._transaction.undo(partial(self._unfile, sitting))
        self._journals.open(network.name, sitting.fight)
        self._venues.set_thread(sitting.fight.id, thread)
        self.take(sitting, steps, parties)
        return sitting

    def act(
        self, sitting: Sitting, command: Command, seats: Mapping[str, Party | None] | None = None
    ) -> list[Step]:
        """Decide, journal and announce. `seats` take effect only if the command is not refused."""
        steps = self.trial(sitting, command)
        if steps:
            self.take(sitting, steps, seats or {})
        return steps

    def trial(self, sitting: Sitting, command: Command) -> list[Step]:
        """Give the steps that a command would lead to, and keep nothing."""
        return decide(sitting.fight, command, self.around(sitting.network, sitting))

    def leave_the_thread(self, sitting: Sitting) -> None:
        """Hold a fight in its channel itself from now on."""
        self._transaction.undo(partial(setattr, sitting, "thread", sitting.thread))
        left, sitting.thread = sitting.venue, ""
        self._venues.set_thread(sitting.fight.id, "")
        self._delivery.send_on(sitting.fight.number, left, sitting.venue)

    def reload_parties(self, numbers: Iterable[int]) -> None:
        """Read again who has each seat in these fights, after the store has changed that."""
        for number in numbers:
            if sitting := self._held(number):
                self._transaction.undo(partial(self._set, sitting, sitting.fight, sitting.parties))
                self._set(sitting, sitting.fight, self._journals.parties(number))

    def move_seats(self, earlier: int, person: int) -> None:
        for sitting in self.of(earlier):
            has_no_seat = sitting.name_of(person) == sitting.name_of(person, "former")
            if (name := sitting.name_of(earlier)) and has_no_seat:
                self._seat(sitting, {name: Party(sitting.parties[name].role, person)})

    def take(self, sitting: Sitting, steps: Sequence[Step], seats: Mapping[str, Party | None]) -> None:
        """Journal and announce what has just been decided."""
        fight, before = steps[-1].fight, sitting.fight
        changes: dict[str, Party | None] = dict(seats)
        for entry, _ in steps:
            self._follow_roles(sitting, entry.event, changes)
        mark_new_seats(sitting, steps, changes)
        if changes:
            self._seat(sitting, changes)
        lines = sitting.announcer().decision(steps)
        if fight.kind != before.kind:
            self._journals.change_kind(fight)
        if fight.phase is Phase.OVER:
            self._journals.close(fight, sitting.network.voice.say(outcome(fight)))
            if not before.ended and fight.game is not None and sitting.network.link.has_unread(sitting.venue):
                self._wait_for_unread(sitting)
        self._transaction.undo(partial(self._set, sitting, before, sitting.parties))
        self._transaction.entries += [(fight.number, step.entry) for step in steps]
        self._set(sitting, fight, sitting.parties)
        decided = Decided(sitting, before, steps)
        self.answers.decided(decided)
        self._journalled(decided)
        for line in lines:
            text = sitting.network.worded(line.message, sitting.channel)
            priority = Priority.PLAY if line.urgent and fight.game is not None else Priority.NEWS
            to: str | int | None = None
            if line.to is None:
                to = sitting.venue
            elif line.to in sitting.parties:
                to = sitting.hearer(line.to) if line.urgent else sitting.parties[line.to].person
            if line.passing and line.to and (user := sitting.user_of(line.to)):
                topics = [move_of(fight.id, line.to)] if line.refuses else []
                wanted = self.answers.while_true(*topics)
                self._transaction.after(
                    partial(sitting.network.tell, user, text, Priority.ANSWER, None, wanted)
                )
            elif to is not None:
                self._delivery.post(sitting.network.name, fight.number, to, text, priority)
        self._decided(decided)

    def _follow_roles(self, sitting: Sitting, event: ev.AnyEvent, changes: dict[str, Party | None]) -> None:
        """Add the changes of seat that an event brings. Someone who was only asked keeps no claim on the log."""
        if isinstance(event, ev.Appointed | ev.Dismissed):
            party = changes.get(event.name) or sitting.parties[event.name]
            if isinstance(event, ev.Dismissed) and party.role == "nominee":
                changes[event.name] = None
            elif isinstance(event, ev.Appointed) and party.role == "nominee":
                changes[event.name] = Party("official", party.person)
        elif isinstance(event, ev.Left) and event.name in sitting.fight.arriving:
            changes[event.name] = None

    def _seat(self, sitting: Sitting, changes: Mapping[str, Party | None]) -> None:
        for name, party in changes.items():
            if party:
                self._journals.seat(sitting.fight.number, name, party)
            else:
                self._journals.unseat(sitting.fight.number, name)
        self._transaction.undo(partial(self._set, sitting, sitting.fight, sitting.parties))
        parties = {name: party for name, party in {**sitting.parties, **changes}.items() if party}
        self._set(sitting, sitting.fight, parties)

    def _set(self, sitting: Sitting, fight: Fight, parties: Mapping[str, Party]) -> None:
        refile = parties is not sitting.parties or (fight.ended is None) != (fight.number in self.sittings)
        closing = self._takes_last_words(fight)
        if refile:
            self._unfile(sitting)
        if refile or not closing:
            self._stop_closing(sitting)
        sitting.fight, sitting.parties = fight, parties
        if refile and fight.ended is None:
            self._file(sitting)
        if closing:
            self._closing[fight.number] = sitting
            for party in parties.values():
                self._closing_by_person.setdefault(party.person, set()).add(fight.number)

    def _file(self, sitting: Sitting) -> None:
        self.sittings[sitting.fight.number] = sitting
        for party in sitting.parties.values():
            if party.role != "former":
                self._by_person[party.person][sitting.fight.number] = sitting

    def _unfile(self, sitting: Sitting) -> None:
        self.sittings.pop(sitting.fight.number, None)
        for party in sitting.parties.values():
            self._by_person[party.person].pop(sitting.fight.number, None)
            if not self._by_person[party.person]:
                del self._by_person[party.person]
