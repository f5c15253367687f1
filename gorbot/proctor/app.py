"""Everything that a command may need, built once."""

import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial

from sqlalchemy import Connection

from gorbot.chat.voice import Narrator
from gorbot.config.library import Library
from gorbot.config.settings import Network as NetworkSettings
from gorbot.config.settings import Settings
from gorbot.fights.state import Fight
from gorbot.proctor import giving_phrases
from gorbot.proctor.background import Background, Runner, at_once
from gorbot.proctor.captives import Captives
from gorbot.proctor.delivery import Delivery
from gorbot.proctor.feature import Feature
from gorbot.proctor.identities import Identities
from gorbot.proctor.jobs.erasure import Erasure
from gorbot.proctor.jobs.mail_queue import MailQueue
from gorbot.proctor.loading import read_fight
from gorbot.proctor.network import Network
from gorbot.proctor.open_fights import OpenFights
from gorbot.proctor.prizes import Handovers
from gorbot.proctor.proposals import Applicant, Proposal, Waiting
from gorbot.proctor.publishing import Publishing
from gorbot.proctor.rate_limit import RateLimit
from gorbot.proctor.restored import Restored
from gorbot.proctor.rooms import Rooms
from gorbot.proctor.scenes import Scenes
from gorbot.proctor.scoring import Scoring
from gorbot.proctor.shares import Shares
from gorbot.proctor.timekeeper import Timekeeper
from gorbot.proctor.titles import Titles
from gorbot.proctor.tournaments import Tournaments
from gorbot.proctor.transaction import Action, Transaction
from gorbot.proctor.unmerged import Unmerged
from gorbot.store.characters import Characters
from gorbot.store.database import watch_files
from gorbot.store.journals import Journals
from gorbot.store.listings import Listings
from gorbot.store.outbox import Outbox
from gorbot.store.owners import Owners
from gorbot.store.people import People
from gorbot.store.records import Records
from gorbot.store.removal_record import RemovalRecord
from gorbot.transports.messages import Link


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class App:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        db: Connection,
        soon: Callable[[Action], object],
        clock: Callable[[], int] = wall_clock,
        entropy: Callable[[int], str] = secrets.token_hex,
        run: Runner = at_once,
    ) -> None:
        self.settings = settings
        self.library = library
        self.db = db
        self.clock = clock
        self.entropy = entropy  # that many random bytes, in hex
        self.journals = Journals(db)
        self.people = People(db)
        self.characters = Characters(db)
        self.owners = Owners(db)
        self.records = Records(db)
        self.listings = Listings(db)
        self.networks: dict[str, Network] = {}
        settings.places.clear_unfinished()
        self.removal_record = RemovalRecord(db, settings.places)
        self.transaction = Transaction(db, soon, self.removal_record, watch_files(settings.data_dir))
        self.background = Background(self.transaction, run)
        self.delivery = Delivery(
            Outbox(db),
            self.transaction,
            self.networks,
            clock,
            lambda network, fight: self.shares.of(network, fight),
        )
        self.scoring = Scoring(db, self.transaction, clock)
        self.open_fights = OpenFights(
            db,
            self.transaction,
            self.delivery,
            clock,
            entropy,
            self.scoring.unrated,
            partial(read_fight, settings.data_dir),
        )
        self.shares: Shares = Shares(self.open_fights.bouts, self.journals, self.delivery, self.transaction)
        self.proposals = Waiting(Proposal, db, self.transaction, clock)
        self.applicants = Waiting(Applicant, db, self.transaction, clock)
        self.delivery.people_of = self._fighters
        self.timekeeper = Timekeeper(self.open_fights, self.delivery, self.journals, self.transaction, clock)
        self.mail_queue = MailQueue(settings.mail, db, self.transaction, self.delivery, self.networks, clock)
        self.erasure = Erasure(db, settings.places, self.removal_record.lineage, self.transaction, clock, run)
        for subscriber in (self.scoring.decided, self.mail_queue.decided, self.timekeeper.decided):
            self.open_fights.subscribe(subscriber)
        self.open_fights.subscribe(Handovers(db, self.delivery, clock).decided)
        self.publishing = Publishing(self)
        self.captives = Captives(self)
        self.titles = Titles(self)
        self.tournaments = Tournaments(self)
        self.delivery.summon = self._summon
        self.scenes = Scenes(self)
        self.unmerged = Unmerged(self)
        self.features: tuple[Feature, ...] = (
            self.publishing,
            self.titles,
            self.tournaments,
            self.captives,
            self.scenes,
            self.unmerged,
            Restored(self),
        )
        for feature in self.features:
            self.open_fights.subscribe(feature.decided)
        self.open_fights.subscribe(self.shares.decided)
        self.open_fights.subscribe(partial(giving_phrases.to_entrants, self))

    def _fighters(self, fight: int) -> list[int]:
        return [
            person for role, person in self.journals.parties(fight).values() if person and role == "fighter"
        ]

    def _summon(self, network: Network, journal: str, person: int) -> None:
        self.tournaments.summon(network, journal, person)
        self.titles.summon(network, journal, person)

    def add_network(
        self, link: Link, network: NetworkSettings, loaded: Mapping[int, Fight | Exception] | None = None
    ) -> None:
        """`loaded` is what `read_at_start` gave, if it was run."""
        fights = self.open_fights
        added = self.networks[network.name] = Network(
            link,
            network,
            Narrator(self.library.catalogue, lambda: link.nick, self.settings.site),
            Identities(
                link,
                self.people,
                self.transaction,
                lambda person: bool(fights.of(person)),
                fights.move_seats,
                fights.reload_parties,
            ),
            RateLimit(network.flood.commands_per_minute),
            Rooms(link, network, self.library.packs, self.db, self.transaction, self.clock),
            lambda tournament, user: self.tournaments.part_in(self.networks[network.name], tournament, user),
        )
        fights.resume(added, loaded)
        self.timekeeper.start(added)
        self.delivery.resume(added.name)
        self.proposals.resume()
        self.applicants.resume()
        for feature in self.features:
            feature.start(added)

    def left(self, network: Network, channel: str) -> None:
        self.timekeeper.left(network, channel)
        for feature in self.features:
            feature.left(network, channel)

    def next_alarm(self) -> int | None:
        alarms = (self.timekeeper.next_alarm(), *(feature.next_alarm() for feature in self.features))
        return min((at for at in alarms if at is not None), default=None)

    def tick(self) -> None:
        self.timekeeper.tick()
        self.open_fights.let_go()
        if not self.transaction.failing:
            with self.transaction.guard("clearing the outbox"):
                self.delivery.sweep()
            with self.transaction.guard("rating a ladder"):
                self.scoring.tick()
            self.erasure.tick()
            self.proposals.tick()
            self.applicants.tick()
            for feature in self.features:
                feature.tick()
