"""The outbox: messages that are committed, and that the server is not yet known to have taken."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from gorbot.base.messages import Message
from gorbot.store.database import driver
from gorbot.store.tables.core import outbox


class Pending(NamedTuple):
    id: int
    network: str
    fight: int | None
    channel: str | None
    person: int | None
    said: Message
    priority: int
    created_at: int
    summons: str | None = None


_COLUMNS = (
    "id",
    "network",
    "fight",
    "channel",
    "person",
    "text",
    "parts",
    "priority",
    "created_at",
    "summons",
)
# Ready-made: these run for every move.
_ADD = f"INSERT INTO outbox ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_REMOVE = "DELETE FROM outbox WHERE id = ?"
_MESSAGE = TypeAdapter(Message)


def _stored(said: Message) -> tuple[str, str | None]:
    """Give the prose, and the rest as JSON if there is any."""
    rest = {name: value for name, value in said._asdict().items() if value != Message._field_defaults[name]}
    return rest.pop("prose", ""), orjson.dumps(rest, default=list).decode() if rest else None


def _read(prose: str, parts: str | None) -> Message:
    return _MESSAGE.validate_python({"prose": prose, **orjson.loads(parts or "{}")})


@dataclass(frozen=True)
class Outbox:
    db: Connection

    def add(self, lines: Sequence[Pending]) -> None:
        driver(self.db).executemany(_ADD, [(*one[:5], *_stored(one.said), *one[6:]) for one in lines])

    def remove(self, ids: Sequence[int]) -> None:
        driver(self.db).executemany(_REMOVE, [(line_id,) for line_id in ids])

    def all(self) -> list[Pending]:
        rows = self.db.execute(select(*(outbox.c[name] for name in _COLUMNS)).order_by(outbox.c.id))
        return [Pending._make((*row[:5], _read(row.text, row.parts), *row[7:])) for row in rows]
