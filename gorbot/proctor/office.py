"""Everything that a command may need, built once."""

import secrets
import time
from collections.abc import Callable

from sqlalchemy import Connection

from gorbot.chat.voice import Narrator
from gorbot.config.library import Library
from gorbot.config.settings import Network, Settings
from gorbot.proctor.allowance import Allowance
from gorbot.proctor.batch import Action, Batch
from gorbot.proctor.courier import Courier
from gorbot.proctor.desk import Desk
from gorbot.proctor.identities import Identities
from gorbot.proctor.postroom import Postroom
from gorbot.proctor.timekeeper import Timekeeper
from gorbot.proctor.venue import Venue
from gorbot.store.characters import Characters
from gorbot.store.journals import Journals
from gorbot.store.outbox import Outbox
from gorbot.store.people import People
from gorbot.store.records import Records
from gorbot.transports.messages import Link


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class Office:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        db: Connection,
        soon: Callable[[Action], object],
        clock: Callable[[], int] = wall_clock,
        entropy: Callable[[int], str] = secrets.token_hex,
    ) -> None:
        self.settings = settings
        self.library = library
        self.db = db
        self.clock = clock
        self.entropy = entropy  # that many random bytes, in hex
        self.journals = Journals(db)
        self.people = People(db)
        self.characters = Characters(db)
        self.records = Records(db)
        self.venues: dict[str, Venue] = {}
        self.batch = Batch(db, soon)
        self.courier = Courier(Outbox(db), self.batch, self.venues, clock)
        self.desk = Desk(db, self.batch, self.courier, clock, entropy)
        self.timekeeper = Timekeeper(self.desk, self.courier, self.journals, self.batch, clock)
        self.postroom = Postroom(settings.mail, db, self.batch, self.courier, self.venues, clock)
        self.desk.on_ended = self.postroom.fight_ended

    def add_venue(self, link: Link, network: Network) -> None:
        venue = Venue(
            link,
            network,
            Narrator(self.library.catalogue, lambda: link.nick),
            Identities(
                link, self.people, self.batch, lambda person: bool(self.desk.of(person)), self.desk.move_seats
            ),
            Allowance(network.flood.commands_per_minute),
        )
        self.venues[network.name] = venue
        self.desk.resume(venue)
        self.timekeeper.start(venue)
        self.courier.resume(network.name)

    def tick(self) -> None:
        self.timekeeper.tick()
        with self.batch.guard("clearing the outbox"):
            if not self.batch.failing:
                self.courier.sweep()
