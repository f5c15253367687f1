"""Lists of finished fights, which need no journal: the history, and the disputes that wait for an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from gorbot.base.text import channel_key
from gorbot.store.tables.core import disputes, fights, parties, results

_CAME_TO_NOTHING = ("declined", "lapsed", "withdrawn")


class Dispute(NamedTuple):
    fight: int
    name: str
    reason: str


@dataclass(frozen=True)
class Listings:
    db: Connection

    def history(
        self,
        network: str,
        channel: str | None,
        character: int | None,
        skip: int,
        most: int,
        party: int | None = None,
    ) -> Sequence[Row[Any]]:
        """List finished fights, the latest first. Challenges that came to nothing are left out."""
        query = select(fights).where(
            fights.c.network == network,
            fights.c.ended_at.is_not(None),
            fights.c.result.not_in(_CAME_TO_NOTHING),
        )
        if channel:
            query = query.where(fights.c.channel == channel_key(channel))
        if character:
            theirs = select(results.c.fight).where(results.c.character == character)
            query = query.where(fights.c.id.in_(theirs))
        if party:
            query = query.where(fights.c.id.in_(select(parties.c.fight).filter_by(person=party)))
        query = query.order_by(fights.c.ended_at.desc(), fights.c.id.desc())
        return self.db.execute(query.offset(skip).limit(most)).all()

    def channels_of(self, person: int) -> list[str]:
        """List the channels in which a person has fought, the most frequent first."""
        fought = (parties.c.person == person) & (parties.c.role == "fighter")
        begun = fights.c.result.is_(None) | fights.c.result.not_in(_CAME_TO_NOTHING)
        query = select(fights.c.channel).join(parties).where(fought, begun).group_by(fights.c.channel)
        return list(self.db.scalars(query.order_by(func.count().desc(), func.min(fights.c.id))))

    def is_unrated(self, fight: int) -> bool:
        return set(self.db.scalars(select(results.c.rated).where(results.c.fight == fight))) == {False}

    def add_dispute(self, dispute: Dispute) -> None:
        self.db.execute(disputes.insert(), dispute._asdict())

    def answer_disputes(self, fight: int) -> None:
        self.db.execute(disputes.delete().where(disputes.c.fight == fight))

    def disputes(self, network: str, channel: str) -> list[Dispute]:
        """List a channel's unanswered disputes, the oldest first."""
        query = select(disputes.c.fight, disputes.c.name, disputes.c.reason).join(fights)
        query = query.where(fights.c.network == network, fights.c.channel == channel_key(channel))
        return [Dispute(*row) for row in self.db.execute(query.order_by(disputes.c.id))]
