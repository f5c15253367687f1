"""Which fights are on the site, and the private links to whole logs."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, func, literal_column, select

from gorbot.fights.journal import digest
from gorbot.store.journals import channel_key
from gorbot.store.site_tables import private_links, published
from gorbot.store.tables import entries, fights, parties, scalar

TOKEN_BYTES = 16
TOKEN = f"[0-9a-f]{{{2 * TOKEN_BYTES}}}"  # a pattern


class Progress(NamedTuple):
    length: int  # of the journal
    ended: bool


@dataclass(frozen=True)
class Publication:
    db: Connection

    def add(self, fight: int, network: str, channel: str, level: str) -> None:
        row = {"fight": fight, "network": network, "channel": channel_key(channel), "level": level}
        self.db.execute(published.insert(), row)

    def end(self, fight: int, at: int) -> None:
        self.db.execute(published.update().where(published.c.fight == fight).values(ended_at=at))

    def has(self, fight: int) -> bool:
        return self.db.scalar(select(published.c.fight).where(published.c.fight == fight)) is not None

    def channel_of(self, network: str, fight: int) -> str | None:
        """Of any fight, published or not."""
        return scalar(self.db, str, select(fights.c.channel).filter_by(id=fight, network=network))

    def remove(self, fight: int) -> bool:
        return bool(self.db.execute(published.delete().where(published.c.fight == fight)).rowcount)

    def remove_all_of(self, person: int) -> None:
        theirs = select(parties.c.fight).where(parties.c.person == person)
        self.db.execute(published.delete().where(published.c.fight.in_(theirs)))

    def progress(self, numbers: Collection[int]) -> dict[int, Progress]:
        """Of those that are still published."""
        length = select(func.max(entries.c.n)).where(entries.c.fight == published.c.fight).scalar_subquery()
        query = select(published.c.fight, length, published.c.ended_at).where(published.c.fight.in_(numbers))
        return {fight: Progress(n, at is not None) for fight, n, at in self.db.execute(query).all()}


@dataclass(frozen=True)
class PrivateLinks:
    """Only a token's hash is kept, so a copy of the database holds no working link."""

    db: Connection

    def add(self, token: str, fight: int, person: int, expires_at: int) -> None:
        row = {"token_hash": digest(token), "fight": fight, "person": person, "expires_at": expires_at}
        self.db.execute(private_links.insert(), row)

    def prune(self, person: int, keep: int, now: int) -> None:
        """Drop everyone's expired links, and all but this person's newest."""
        theirs = private_links.c.person == person
        newest = select(private_links.c.token_hash).where(theirs).order_by(literal_column("rowid").desc())
        surplus = theirs & private_links.c.token_hash.not_in(newest.limit(keep))
        self.db.execute(private_links.delete().where(surplus | (private_links.c.expires_at <= now)))

    def fight_of(self, token: str, now: int) -> int | None:
        valid = (private_links.c.token_hash == digest(token), private_links.c.expires_at > now)
        return scalar(self.db, int, select(private_links.c.fight).where(*valid))
