"""Marks by which an open tournament knows its entrants again, under any nick and after `forget me`."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection, select

from gorbot.store.tables.series import entry_marks

DIGITS = 5  # enough to tell a field of entrants apart, and too few to give a host away


def _mark(tournament: int, origin: str) -> str:
    return sha256(f"{tournament} {origin}".encode()).hexdigest()[:DIGITS]


@dataclass(frozen=True)
class EntryMarks:
    db: Connection

    def add(self, tournament: int, character: int, origins: Iterable[str]) -> None:
        for origin in origins:
            row = {"tournament": tournament, "mark": _mark(tournament, origin), "character": character}
            self.db.execute(entry_marks.insert().prefix_with("OR IGNORE"), row)

    def bearers(self, tournament: int, origins: Iterable[str]) -> set[int]:
        """Find the characters that have been marked with any of these origins."""
        query = select(entry_marks.c.character).filter_by(tournament=tournament)
        marks = [_mark(tournament, origin) for origin in origins]
        return set(self.db.scalars(query.where(entry_marks.c.mark.in_(marks))))

    def clear(self, tournament: int) -> None:
        self.db.execute(entry_marks.delete().filter_by(tournament=tournament))
