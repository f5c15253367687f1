"""Carrying the messages that must not be lost, from the outbox to a link."""

from bisect import insort
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from gorbot.base.messages import Message
from gorbot.base.text import DAY, SECOND
from gorbot.engine.network import Network
from gorbot.engine.transaction import Transaction
from gorbot.platforms.seam import Outgoing, Priority, Share, User
from gorbot.store.outbox import Outbox, Pending

MAX_PARKED = 5  # messages kept for one absent person
MAX_REFUSED = 1000  # messages that a channel would not take, and that are remembered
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
        awaited: Callable[[int], list[User]],
        summon: Callable[[Network, str, int], None],
        posted: Callable[[Pending, int | None], None],
    ) -> None:
        self._posted = posted
        self._people_of = people_of
        self._awaited = awaited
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
        self._sent_on: set[int] = set()  # the messages that a link still holds, and must not send
        self._refused = deque[Pending](maxlen=MAX_REFUSED)
        self._next_expiry = 0
        self._delays: dict[int, int] = {}
        self._warnings: dict[int, int] = {}  # fight -> the message that warns of its clock

    def resume(self, network: str) -> None:
        """Send again whatever the last run left."""
        for pending in self._stored:
            if pending.network != network:
                continue
            if pending.created_at < self._clock() - KEEP_FOR:
                self._done.append(pending.id)
            elif pending.summons:
                self._park(pending)
            else:
                self._hand_over(pending)
        self._stored = [pending for pending in self._stored if pending.network != network]

    def post(
        self,
        network: str,
        fight: int | None,
        to: str | int,
        said: Message,
        priority: Priority,
        summons: str | None = None,
        about: int | None = None,
    ) -> None:
        """Queue a message for a venue or a person, to go once the job is committed.

        A `summons` to a tournament or a title goes out of date, so one that has had to wait is worded afresh.
        It waits its turn among the messages of `fight`. `about` is the fight that it concerns, if another; 0 is none.
        """
        self._last_id += 1
        channel, person = (to, None) if isinstance(to, str) else (None, to)
        pending = Pending(
            self._last_id, network, fight, channel, person, said, int(priority), self._clock(), summons
        )
        self._transaction.undo(partial(self._strike, pending))
        self._unsent[fight][pending.id] = pending
        self._transaction.messages.append(pending)
        self._transaction.after(partial(self._hand_over, pending))
        self._posted(pending, fight if about is None else about)
        if channel and network in self._networks:
            self._networks[network].overheard.add(channel, said.speaker, said.prose)

    def send_on(self, fight: int, left: str, venue: str) -> None:
        """Send to a fight's new venue the messages that were waiting for the one that it has left."""
        for pending in [one for one in self._unsent.get(fight, {}).values() if one.channel == left]:
            self.post(pending.network, fight, venue, pending.said, Priority(pending.priority), about=0)
            self._transaction.after(partial(self._sent_on.add, pending.id))
            self._transaction.after(partial(self._finish, pending))

    def backlog(self, fight: int) -> int:
        return len(self._unsent.get(fight, ()))

    @property
    def last_posted(self) -> int:
        return self._last_id

    def is_waiting(self, fight: int | None, message_id: int) -> bool:
        return message_id in self._unsent.get(fight, ())

    def result_is_out(self, fight: int) -> bool:
        unsent = self._unsent.get(fight, {}).values()
        return not any(pending.channel and pending.priority == Priority.PLAY for pending in unsent)

    def holds_back(self, fight: int, made_by: int) -> bool:
        """Say whether a fight's channel has refused, or has yet to get, any message that was made by that time."""
        missing = (*self._unsent.get(fight, {}).values(), *self._refused)
        return any(one.fight == fight and one.channel and one.created_at <= made_by for one in missing)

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
        parked = self._parked.pop(person, [])
        for pending in parked:
            if pending.summons:
                self._done.append(pending.id)
            else:
                self._hand_over(pending)
        missed = [(pending.network, pending.summons) for pending in parked if pending.summons]
        for network, journal in dict.fromkeys(missed):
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
        for person, parked in list(self._parked.items()):
            if parked[-1].created_at < self._clock() - KEEP_FOR:
                self._done += [pending.id for pending in self._parked.pop(person)]

    def _hand_over(self, pending: Pending) -> None:
        network = self._networks[pending.network]

        def users() -> list[User]:
            # A receipt or a brief tells of a move, so a connection that only matches its person never gets it.
            proven = network.identities.proven_users(pending.person)
            if proven or pending.priority == Priority.PLAY:
                return proven
            return network.identities.users_of(pending.person)

        share = self._share_of(network, pending.fight) if pending.fight else Share
        to = pending.channel or pending.person
        is_a_warning = self._warnings.get(pending.fight or 0) == pending.id
        calls_on = pending.priority == Priority.PLAY or pending.said.choices or is_a_warning
        self._await(pending)
        network.link.send(
            Outgoing(
                pending.channel or users,
                pending.said,
                Priority(pending.priority),
                lane=f"fight {pending.fight}" if pending.fight else f"notices to {to}",
                sent=partial(self._sent, pending, share),
                confirmed=partial(self._finish, pending),
                undeliverable=partial(self._park, pending),
                refused=partial(self._await, pending),
                abandoned=partial(self._abandon, pending),
                share=share,
                wanted=lambda: pending.id not in self._sent_on,
                stored=f"{pending.id} {pending.created_at}",
                awaited=users
                if pending.summons
                else partial(self._awaited, pending.fight or 0)
                if calls_on
                else tuple,
            )
        )

    def _await(self, pending: Pending) -> None:
        self._unsent[pending.fight][pending.id] = pending

    def _finish(self, pending: Pending) -> None:
        self._sent(pending)  # it still counts as unsent if it was ever refused
        self._done.append(pending.id)

    def _strike(self, pending: Pending) -> bool:
        unsent = self._unsent[pending.fight]
        struck = unsent.pop(pending.id, None) is not None
        if not unsent:
            del self._unsent[pending.fight]
        return struck

    def _sent(self, pending: Pending, share: Callable[[], Share] = Share) -> None:
        if self._strike(pending) and pending.channel and pending.fight:
            warned = self._warnings.get(pending.fight) == pending.id and self._warnings.pop(pending.fight)
            if warned or pending.priority == Priority.PLAY or share().spare:
                self.add_delay(pending.fight, self._clock() - pending.created_at)

    def _abandon(self, pending: Pending) -> None:
        """Send the fighters what their channel will never take, so that a word filter cannot hide their fight."""
        if pending.id in self._sent_on:
            return
        self._finish(pending)
        self._refused.append(pending)
        with self._transaction.guard("passing on a refused line"):
            for person in self._people_of(pending.fight) if pending.channel and pending.fight else ():
                self.post(pending.network, pending.fight, person, pending.said, Priority.NEWS)

    def _park(self, pending: Pending) -> None:
        """Keep a message for a person who cannot be reached, and drop their oldest if there are too many."""
        assert pending.person is not None
        self._strike(pending)
        parked = self._parked[pending.person]
        insort(parked, pending, key=lambda one: one.id)  # fights take turns, so they do not come in order
        if len(parked) > MAX_PARKED:
            self._done.append(parked.pop(0).id)
