"""What scenes keep on a platform with a history: which entry came of each message, and the stops that wait."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, func, select

from gorbot.base.text import DAY
from gorbot.store.tables.core import scalar
from gorbot.store.tables.history import scene_messages, scene_stops

KEEP_REFUSED = 30 * DAY


@dataclass(frozen=True)
class SceneMessages:
    db: Connection

    def add(self, message: int, scene: int, person: int, entry: int, edited_at: int) -> None:
        """Note a message's first entry. It has several if a command parts its paragraphs."""
        row = {"message": message, "scene": scene, "person": person, "entry": entry, "edited_at": edited_at}
        self.db.execute(scene_messages.insert().prefix_with("OR IGNORE").values(row))

    def of(self, message: int) -> Row[Any] | None:
        return self.db.execute(select(scene_messages).filter_by(message=message)).first()

    def mark_edited(self, message: int, at: int) -> None:
        self.db.execute(scene_messages.update().filter_by(message=message).values(edited_at=at))

    def in_scene(self, scene: int) -> dict[int, int]:
        """Give a scene's messages, with when each was last edited."""
        return {
            row.message: row.edited_at
            for row in self.db.execute(select(scene_messages).filter_by(scene=scene))
        }


@dataclass(frozen=True)
class Stops:
    db: Connection

    def add(self, person: int, scene: int, at: int, ended_by: str = "") -> None:
        row = {"person": person, "scene": scene, "at": at, "ended_by": ended_by}
        self.db.execute(scene_stops.insert().prefix_with("OR REPLACE").values(row))

    def add_refused(self, person: int, at: int) -> None:
        self.take(0, at - KEEP_REFUSED)
        self.add(person, 0, at)

    def refused_after(self, person: int, at: int) -> int | None:
        """Give the time at which this person next tried to leave, and was refused."""
        query = select(func.min(scene_stops.c.at)).filter_by(person=person, scene=0)
        return scalar(self.db, int, query.where(scene_stops.c.at > at))

    def wait_in(self, scene: int, person: int | None = None) -> bool:
        """Say whether an `end` waits in a scene, or a `leave` of this person's."""
        wanted = (scene_stops.c.ended_by != "") | (scene_stops.c.person == person)
        return self.db.execute(select(scene_stops).filter_by(scene=scene).where(wanted)).first() is not None

    def take(self, scene: int, up_to: float) -> Sequence[Row[Any]]:
        """Remove and give a scene's stops up to a time, the earliest first."""
        due = (scene_stops.c.scene == scene) & (scene_stops.c.at <= up_to)
        if rows := self.db.execute(select(scene_stops).where(due).order_by(scene_stops.c.at)).all():
            self.db.execute(scene_stops.delete().where(due))
        return rows
