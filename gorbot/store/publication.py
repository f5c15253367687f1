"""Which fights are on the site, and the private links to whole transcripts."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, func, literal_column, select

from gorbot.base.text import channel_key
from gorbot.journal.chain import digest
from gorbot.store.tables.core import entries, fights, parties, scalar
from gorbot.store.tables.site import private_links, published, released_words, word_revisions

TOKEN_BYTES = 16
TOKEN = f"[0-9a-f]{{{2 * TOKEN_BYTES}}}"  # a pattern
PUBLIC_TABLES = (published, released_words)


class FightProgress(NamedTuple):
    length: int  # of the journal
    released: int  # it changes whenever a line is released or taken back
    ended_at: int | None


@dataclass(frozen=True)
class Publication:
    db: Connection

    def add(self, fight: int, network: str, channel: str, level: str) -> None:
        row = {"fight": fight, "network": network, "channel": channel_key(channel), "level": level}
        self.db.execute(published.insert(), row)

    def end(self, fight: int, at: int) -> None:
        self.db.execute(published.update().where(published.c.fight == fight).values(ended_at=at))

    def set_halt(self, fight: int, how: str) -> None:
        self.db.execute(published.update().where(published.c.fight == fight).values(halt=how))

    def level_of(self, fight: int) -> str | None:
        return scalar(self.db, str, select(published.c.level).where(published.c.fight == fight))

    def channel_of(self, network: str, fight: int) -> str | None:
        """Give the channel of any fight, whether it is published or not."""
        return scalar(self.db, str, select(fights.c.channel).filter_by(id=fight, network=network))

    def remove(self, fight: int) -> bool:
        """Take a fight off the site, and take back all that was released of it."""
        removed = (self.db.execute(table.delete().filter_by(fight=fight)) for table in PUBLIC_TABLES)
        return sum(result.rowcount for result in removed) > 0

    def remove_all_of(self, person: int) -> None:
        theirs = select(parties.c.fight).where(parties.c.person == person)
        for table in PUBLIC_TABLES:
            self.db.execute(table.delete().where(table.c.fight.in_(theirs)))

    def progress(self, numbers: Collection[int]) -> dict[int, FightProgress]:
        """Say how far each of these fights has got, leaving out any that is not published."""
        length = select(func.max(entries.c.n)).where(entries.c.fight == published.c.fight).scalar_subquery()
        revision = select(word_revisions.c.revision).where(word_revisions.c.fight == published.c.fight)
        released = func.coalesce(revision.scalar_subquery(), 0)
        query = select(published.c.fight, length, released, published.c.ended_at)
        rows = self.db.execute(query.where(published.c.fight.in_(numbers)))
        return {fight: FightProgress(*rest) for fight, *rest in rows}


@dataclass(frozen=True)
class PrivateLinks:
    """The private links to whole transcripts. Only hashes are kept, so a copy of the database holds no working link."""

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
