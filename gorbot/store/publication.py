"""Which fights are on the site, and the private links to whole logs."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from gorbot.store.journals import channel_key
from gorbot.store.site_tables import published
from gorbot.store.tables import parties, scalar

WRITERS = ("fighter", "former", "official")


@dataclass(frozen=True)
class Publication:
    db: Connection

    def add(self, fight: int, network: str, channel: str, level: str) -> None:
        row = {"fight": fight, "network": network, "channel": channel_key(channel), "level": level}
        self.db.execute(published.insert(), row)

    def end(self, fight: int, at: int) -> None:
        self.db.execute(published.update().where(published.c.fight == fight).values(ended_at=at))

    def level(self, fight: int) -> str | None:
        return scalar(self.db, str, select(published.c.level).where(published.c.fight == fight))

    def remove(self, fight: int) -> None:
        self.db.execute(published.delete().where(published.c.fight == fight))

    def remove_all_of(self, person: int) -> None:
        theirs = select(parties.c.fight).where(parties.c.person == person, parties.c.role != "nominee")
        self.db.execute(published.delete().where(published.c.fight.in_(theirs)))
