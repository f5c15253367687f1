"""What proctors set from a channel, and the record of who did what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Table, bindparam, select

from gorbot.base.text import channel_key
from gorbot.store.channel_names import ChannelNames
from gorbot.store.database import has_table
from gorbot.store.tables.core import actions, ignores, room_settings

_ROWS_OF = {
    table: select(table).filter_by(network=bindparam("network"), channel=bindparam("channel"))
    for table in (room_settings, ignores)
}


class Ignore(NamedTuple):
    target: str  # an account, or a mask
    label: str
    until: int | None


@dataclass(frozen=True)
class StoredChannel:
    db: Connection
    network: str
    name: str

    def _key(self) -> dict[str, str]:
        return {"network": self.network, "channel": channel_key(self.name)}

    def _rows(self, table: Table) -> Sequence[Row[Any]]:
        return self.db.execute(_ROWS_OF[table], self._key()).all()

    def _replace(self, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
        self.db.execute(table.delete().filter_by(**self._key()))
        if rows:
            self.db.execute(table.insert(), [{**self._key(), **row} for row in rows])

    def settings(self) -> dict[str, str]:
        return {row.key: row.value for row in self._rows(room_settings)}

    def set_settings(self, settings: Mapping[str, str]) -> None:
        self._replace(room_settings, [{"key": key, "value": value} for key, value in settings.items()])

    def ignores(self) -> list[Ignore]:
        return [Ignore(row.target, row.label, row.until) for row in self._rows(ignores)]

    def set_ignores(self, ignored: Sequence[Ignore]) -> None:
        self._replace(ignores, [one._asdict() for one in ignored])

    def record(self, at: int, by: str, action: str, detail: str) -> None:
        self.db.execute(
            actions.insert(), {**self._key(), "at": at, "by": by, "action": action, "detail": detail}
        )


def recorded_actions(db: Connection, channel: str | None, limit: int) -> Sequence[Row[Any]]:
    """List what proctors have done outside fights, the newest first."""
    if not has_table(db, actions.name):  # the bot has not yet upgraded it
        return []
    query = select(actions).order_by(actions.c.id.desc()).limit(limit)
    if channel:
        query = query.where(actions.c.channel.in_(ChannelNames(db).keys_for(channel)))
    return db.execute(query).all()
