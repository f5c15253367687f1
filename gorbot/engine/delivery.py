"""Carrying the messages that must not be lost, from the outbox to a link."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from gorbot.base.messages import Message
from gorbot.base.text import DAY, SECOND
from gorbot.engine.network import Network
from gorbot.engine.transaction import Transaction
from gorbot.platforms.seam import Outgoing, Priority, Share
from gorbot.store.outbox import Outbox, Pending

MAX_PARKED = 5  # lines kept for one absent person
KEEP_FOR = 7 * DAY
TOLERATED_DELAY = SECOND


class Delivery:
    def __init__(
        self,
        outbox: Outbox,
        transaction: Transaction,
        networks: Mapping[str, Network],
        clock: Callable[[], int],
        share_of: Callable[[Network, int], Callable[[], Share]],
        people_of: Callable[[int], Iterable[int]],
        summon: Callable[[Network, str, int], None],
    ) -> None:
        self._people_of = people_of
        self._summon = summon
        self._share_of = share_of
        self._outbox = outbox
        self._transaction = transaction
        self._networks = networks
        self._clock = clock
        self._stored = outbox.all()
        self._last_id = self._stored[-1].id if self._stored else 0
        self._unsent: dict[int | None, dict[int, Pending]] = defaultdict(dict)  # by fight
        self._parked: dict[int, list[Pending]] = defaultdict(list)  # by person
        self._done: list[int] = []
        self._next_expiry = 0
        self._delays: dict[int, int] = {}
        self._warnings: dict[int, int] = {}  # fight -> the line that warns of its clock

    def resume(self, network: str) -> None:
        """Send again whatever the last run left."""
        for line in self._stored:
            if line.network != network:
                continue
            if line.created_at < self._clock() - KEEP_FOR:
                self._done.append(line.id)
            elif line.summons:
                self._park(line)
            else:
                self._hand_over(line)
        self._stored = [line for line in self._stored if line.network != network]

    def post(
        self,
        network: str,
        fight: int | None,
        to: str | int,
        said: Message,
        priority: Priority,
        summons: str | None = None,
    ) -> None:
        """Queue a message for a channel or a person, to go once the job is committed.

        A `summons` to a tournament or a title goes out of date, so one that has had to wait is worded afresh.
        """
        self._last_id += 1
        channel, person = (to, None) if isinstance(to, str) else (None, to)
        line = Pending(
            self._last_id, network, fight, channel, person, said, int(priority), self._clock(), summons
        )
        self._transaction.undo(partial(self._strike, line))
        self._unsent[fight][line.id] = line
        self._transaction.lines.append(line)
        self._transaction.after(partial(self._hand_over, line))

    def backlog(self, fight: int) -> int:
        return len(self._unsent.get(fight, ()))

    @property
    def last_posted(self) -> int:
        return self._last_id

    def is_waiting(self, fight: int | None, line: int) -> bool:
        return line in self._unsent.get(fight, ())

    def result_is_out(self, fight: int) -> bool:
        unsent = self._unsent.get(fight, {}).values()
        return not any(line.channel and line.priority == Priority.PLAY for line in unsent)

    def mark_warning(self, fight: int) -> None:
        """Note that the message just posted says how much time is left, so that the time starts when it is sent."""
        self._transaction.undo(partial(self._warnings.pop, fight, None))
        self._warnings[fight] = self._last_id

    def is_warning(self, fight: int) -> bool:
        return fight in self._warnings

    def add_delay(self, fight: int, delay: int) -> None:
        if delay > TOLERATED_DELAY:
            self._delays[fight] = delay

    def take_delay(self, fight: int) -> int:
        """Give, once only, how long a fight's last result or cue, or any message of a spar, waited to be sent."""
        return self._delays.pop(fight, 0)

    def delayed(self) -> list[int]:
        return list(self._delays)

    def welcome(self, person: int) -> None:
        """Send what was kept for a person while they were away."""
        lines = self._parked.pop(person, [])
        for line in lines:
            if line.summons:
                self._done.append(line.id)
            else:
                self._hand_over(line)
        for network, journal in dict.fromkeys((line.network, line.summons) for line in lines if line.summons):
            self._summon(self._networks[network], journal, person)

    def forget(self, person: int) -> None:
        self._parked.pop(person, None)

    def sweep(self) -> None:
        """Clear delivered and expired messages out of the outbox."""
        if self._clock() >= self._next_expiry:
            self._expire()
        if self._done:
            done, self._done = self._done, []
            self._transaction.undo(lambda: self._done.extend(done))
            self._outbox.remove(done)

    def _expire(self) -> None:
        self._next_expiry = self._clock() + DAY
        for person, lines in list(self._parked.items()):
            if lines[-1].created_at < self._clock() - KEEP_FOR:
                self._done += [line.id for line in self._parked.pop(person)]

    def _hand_over(self, line: Pending) -> None:
        network = self._networks[line.network]

        def nick() -> str | None:
            # A receipt or a brief tells of a move, so a connection that only matches its person never gets it.
            user = network.identities.proven_user(line.person)
            if user is None and line.priority != Priority.PLAY:
                user = network.identities.user_of(line.person)
            return user.nick if user else None

        share = self._share_of(network, line.fight) if line.fight else Share
        self._await(line)
        network.link.send(
            Outgoing(
                line.channel or nick,
                line.said,
                Priority(line.priority),
                lane=f"fight {line.fight}" if line.fight else f"notices to {line.channel or line.person}",
                sent=partial(self._sent, line, share),
                confirmed=partial(self._finish, line),
                undeliverable=partial(self._park, line),
                refused=partial(self._await, line),
                abandoned=partial(self._abandon, line),
                share=share,
            )
        )

    def _await(self, line: Pending) -> None:
        self._unsent[line.fight][line.id] = line

    def _finish(self, line: Pending) -> None:
        self._sent(line)  # it still counts as unsent if it was ever refused
        self._done.append(line.id)

    def _strike(self, line: Pending) -> bool:
        unsent = self._unsent[line.fight]
        struck = unsent.pop(line.id, None) is not None
        if not unsent:
            del self._unsent[line.fight]
        return struck

    def _sent(self, line: Pending, share: Callable[[], Share] = Share) -> None:
        if self._strike(line) and line.channel and line.fight:
            warned = self._warnings.get(line.fight) == line.id and self._warnings.pop(line.fight)
            if warned or line.priority == Priority.PLAY or share().spare:
                self.add_delay(line.fight, self._clock() - line.created_at)

    def _abandon(self, line: Pending) -> None:
        """Send the fighters what their channel will never take, so that a word filter cannot hide their fight."""
        self._finish(line)
        with self._transaction.guard("passing on a refused line"):
            for person in self._people_of(line.fight) if line.channel and line.fight else ():
                self.post(line.network, line.fight, person, line.said, Priority.NEWS)

    def _park(self, line: Pending) -> None:
        """Keep a message for a person who cannot be reached, and drop their oldest if there are too many."""
        assert line.person is not None
        self._strike(line)
        parked = self._parked[line.person]
        insort(parked, line, key=lambda one: one.id)  # fights take turns, so they do not come in order
        if len(parked) > MAX_PARKED:
            self._done.append(parked.pop(0).id)
