"""The services that commands and features are given, and the base class of a feature."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from gorbot.config.library import Library
from gorbot.config.settings import Network as NetworkSettings
from gorbot.config.settings import Settings
from gorbot.engine.alerting import alert_to_high_stakes, caught_waiting
from gorbot.engine.background import Background, Runner
from gorbot.engine.chores.erasure import Erasure
from gorbot.engine.delivery import Delivery
from gorbot.engine.hooks import Hooks
from gorbot.engine.loading import read_fight
from gorbot.engine.mail.queue import MailQueue
from gorbot.engine.network import Network, Part
from gorbot.engine.open_fights import OpenFights
from gorbot.engine.people.identities import Identities
from gorbot.engine.proposals import Applicant, Proposal, Waiting
from gorbot.engine.rate_limit import RateLimit
from gorbot.engine.rooms import Rooms
from gorbot.engine.shares import Shares
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.timekeeper import Timekeeper
from gorbot.engine.transaction import Action, Transaction
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Link, User
from gorbot.store.backups.removal_record import RemovalRecord
from gorbot.store.database import watch_files
from gorbot.store.journals import Journals
from gorbot.store.ledgers import Ledgers
from gorbot.store.listings import Listings
from gorbot.store.outbox import Outbox, Pending
from gorbot.store.people.characters import Characters
from gorbot.store.people.handles import People
from gorbot.store.people.merges import Merges
from gorbot.store.people.owners import Owners
from gorbot.store.series import SeriesJournals
from gorbot.wording.voice import Narrator

F = TypeVar("F", bound=Hooks)


class Engine:
    """The running bot's services. It names no feature and no platform: `gorbot/app.py` adds those."""

    def __init__(
        self,
        settings: Settings,
        library: Library,
        db: Connection,
        ledgers: Ledgers,
        soon: Callable[[Action], object],
        clock: Callable[[], int],
        entropy: Callable[[int], str],
        run: Runner,
    ) -> None:
        self.settings = settings
        self.library = library
        self.db = db
        self.clock = clock
        self.entropy = entropy  # that many random bytes, in hex
        self.features: list[Hooks] = []
        self.networks: dict[str, Network] = {}
        self.journals = Journals(db)
        self.people = People(db)
        self.merges = Merges(db, ledgers)
        self.characters = Characters(db)
        self.owners = Owners(db)
        self.listings = Listings(db)
        settings.places.clear_unfinished()
        self.removal_record = RemovalRecord(db, settings.places, ledgers)
        self.transaction = Transaction(db, soon, self.removal_record, watch_files(settings.data_dir))
        self.background = Background(self.transaction, run)
        self.delivery = Delivery(
            Outbox(db),
            self.transaction,
            self.networks,
            clock,
            share_of=lambda network, fight: self.shares.of(network, fight),
            people_of=self._fighters,
            awaited=self._awaited,
            summon=self._summon,
            posted=self._posted,
        )
        read_slowly = partial(read_fight, settings.data_dir)
        self.open_fights = OpenFights(
            db,
            self.transaction,
            self.delivery,
            clock,
            entropy,
            self._unrated,
            read_slowly,
            self._journalled,
            self._decided,
        )
        self.shares: Shares = Shares(
            self.open_fights.sittings, self.journals, self.delivery, self.transaction
        )
        self.proposals = Waiting(Proposal, db, self.transaction, clock)
        self.applicants = Waiting(Applicant, db, self.transaction, clock)
        self.timekeeper = Timekeeper(self.open_fights, self.delivery, self.journals, self.transaction, clock)
        self.mail_queue = MailQueue(settings.mail, db, self.transaction, self.delivery, self.networks, clock)
        self.erasure = Erasure(db, settings.places, self.removal_record.lineage, self.transaction, clock, run)

    def add(self, feature: F) -> F:
        """Add a feature. They hear of everything in the order in which they were added."""
        self.features.append(feature)
        return feature

    def feature(self, kind: type[F]) -> F:
        """Give a feature to its own commands."""
        return next(one for one in self.features if isinstance(one, kind))

    def series_journals(self) -> dict[str, SeriesJournals[Any, Any]]:
        """Give the journals that features keep, by the letter of their ids."""
        return {one.journals.series.letter: one.journals for one in self.features if one.journals}

    def cited(self, network: Network, person: int | None, text: str) -> str:
        for feature in self.features:
            text = feature.cited(network, person, text)
        return text

    def _journalled(self, decided: Decided) -> None:
        for feature in self.features:
            feature.journalled(decided)

    def _decided(self, decided: Decided) -> None:
        self.mail_queue.decided(decided)
        self.timekeeper.decided(decided)
        alert_to_high_stakes(self.delivery, decided.sitting, caught_waiting(decided))
        for feature in self.features:
            feature.decided(decided)
        self.shares.decided(decided)

    def _posted(self, message: Pending, about: int | None) -> None:
        for feature in self.features:
            feature.posted(message, about)

    def _unrated(self, sitting: Sitting, ended: Fight) -> Mapping[str, str]:
        return {name: why for one in self.features for name, why in one.unrated(sitting, ended).items()}

    def _part_in(self, network: str, journal: str, user: User) -> Part:
        parts = (one.part_in(self.networks[network], journal, user) for one in self.features if journal)
        return next((part for part in parts if part), "")

    def _fighters(self, fight: int) -> list[int]:
        return [
            person for role, person in self.journals.parties(fight).values() if person and role == "fighter"
        ]

    def _awaited(self, fight: int) -> list[User]:
        sitting = self.open_fights.sittings.get(fight)
        if sitting and sitting.fight.halt and sitting.fight.stalling:
            return list(filter(None, map(sitting.user_of, sitting.fight.stalling)))
        return sitting.awaited_users() if sitting else []

    def _summon(self, network: Network, journal: str, person: int) -> None:
        for feature in self.features:
            feature.summon(network, journal, person)

    def add_network(
        self, link: Link, network: NetworkSettings, loaded: Mapping[int, Fight | Exception] | None = None
    ) -> None:
        """Take up a network, and resume its fights. `loaded` is what `read_at_start` gave, if it was run."""
        fights, recall = self.open_fights, partial(self.journals.phrases, network.name)
        added = self.networks[network.name] = Network(
            link,
            network,
            Narrator(self.library.catalogue, lambda: link.nick, self.settings.site, recall),
            Identities(
                link,
                self.people,
                self.transaction,
                lambda person: bool(fights.of(person)),
                fights.move_seats,
                fights.reload_parties,
            ),
            RateLimit(network.flood.commands_per_minute),
            Rooms(link, network, self.library, self.db, self.transaction, self.clock),
            partial(self._part_in, network.name),
        )
        added.identities.recall()
        fights.resume(added, loaded)
        self.timekeeper.start(added)
        self.delivery.resume(added.name)
        self.proposals.resume()
        self.applicants.resume()
        for feature in self.features:
            feature.start(added)

    def left(self, network: Network, venue: str) -> None:
        self.timekeeper.left(network, venue)
        for feature in self.features:
            feature.left(network, venue)

    def next_alarm(self) -> int | None:
        alarms = (self.timekeeper.next_alarm(), *(feature.next_alarm() for feature in self.features))
        return min((at for at in alarms if at is not None), default=None)

    def tick(self) -> None:
        self.timekeeper.tick()
        self.open_fights.let_go()
        if not self.transaction.failing:
            with self.transaction.guard("clearing the outbox"):
                self.delivery.sweep()
            self.erasure.tick()
            self.proposals.tick()
            self.applicants.tick()
            for feature in self.features:
                feature.tick()


class Feature(Hooks):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
