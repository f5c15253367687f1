"""Lines that were decided, and that the server is not yet known to have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select

from gorbot.store.database import driver
from gorbot.store.tables.core import outbox


class Pending(NamedTuple):
    id: int
    network: str
    fight: int | None
    channel: str | None
    person: int | None
    text: str
    priority: int
    created_at: int
    summons: str | None = None


# Ready-made: these run for every move.
_ADD = f"INSERT INTO outbox ({', '.join(Pending._fields)}) VALUES ({', '.join('?' * len(Pending._fields))})"
_REMOVE = "DELETE FROM outbox WHERE id = ?"


@dataclass(frozen=True)
class Outbox:
    db: Connection

    def add(self, lines: Sequence[Pending]) -> None:
        driver(self.db).executemany(_ADD, lines)

    def remove(self, ids: Sequence[int]) -> None:
        driver(self.db).executemany(_REMOVE, [(line_id,) for line_id in ids])

    def all(self) -> list[Pending]:
        return [Pending(*row) for row in self.db.execute(select(outbox).order_by(outbox.c.id))]
