"""Which entry of a scene came of each message, on a platform where messages can be edited."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from gorbot.store.tables.history import scene_messages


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
