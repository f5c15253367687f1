"""Finding who owns a character. Journals name only characters, so a merge or `forget me` changes none of them."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from gorbot.store.tables.core import characters, scalar

_THEIRS = select(characters.c.id).where(characters.c.person == bindparam("person"))
_OWNER = select(characters.c.person).where(characters.c.id == bindparam("character"))


@dataclass(frozen=True)
class Owners:
    db: Connection

    def person(self, character: int | None) -> int | None:
        return scalar(self.db, int, _OWNER, {"character": character})

    def characters(self, person: int | None) -> set[int]:
        """Give a person's characters, including any that a merge has made aliases."""
        if person is None:
            return set()
        return set(self.db.scalars(_THEIRS, {"person": person}))
