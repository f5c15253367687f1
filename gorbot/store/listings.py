"""Lists of finished fights, which need no journal: the history, and the disputes that wait for an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from gorbot.store.journals import channel_key
from gorbot.store.tables import disputes, fights, results


class Dispute(NamedTuple):
    fight: int
    name: str
    reason: str


@dataclass(frozen=True)
class Listings:
    db: Connection

    def history(
        self, network: str, channel: str | None, character: int | None, skip: int, most: int
    ) -> Sequence[Row[Any]]:
        """The latest first. Challenges that came to nothing are left out."""
        query = select(fights).where(
            fights.c.network == network,
            fights.c.ended_at.is_not(None),
            fights.c.result.not_in(["declined", "lapsed", "withdrawn"]),
        )
        if channel:
            query = query.where(fights.c.channel == channel_key(channel))
        if character:
            query = query.where(
                fights.c.id.in_(select(results.c.fight).where(results.c.character == character))
            )
        query = query.order_by(fights.c.ended_at.desc(), fights.c.id.desc())
        return self.db.execute(query.offset(skip).limit(most)).all()

    def add_dispute(self, dispute: Dispute) -> None:
        self.db.execute(disputes.insert(), dispute._asdict())

    def answer_disputes(self, fight: int) -> None:
        self.db.execute(disputes.delete().where(disputes.c.fight == fight))

    def disputes(self, network: str, channel: str) -> list[Dispute]:
        """The oldest first."""
        query = select(disputes.c.fight, disputes.c.name, disputes.c.reason).join(fights)
        query = query.where(fights.c.network == network, fights.c.channel == channel_key(channel))
        return [Dispute(*row) for row in self.db.execute(query.order_by(disputes.c.id))]
