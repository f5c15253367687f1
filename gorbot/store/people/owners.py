"""Whose a character is. Journals name only characters, so a merge or `forget me` needs no change to them."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from gorbot.store.tables.core import characters, scalar


@dataclass(frozen=True)
class Owners:
    db: Connection

    def person(self, character: int | None) -> int | None:
        return scalar(self.db, int, select(characters.c.person).where(characters.c.id == character))

    def characters(self, person: int | None) -> set[int]:
        """Those that a merge has made aliases too."""
        if person is None:
            return set()
        return set(self.db.scalars(select(characters.c.id).where(characters.c.person == person)))
