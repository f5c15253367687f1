"""The people who can use the play page, and who answers for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, bindparam, func, select

from gorbot.store.tables.core import characters
from gorbot.store.tables.play import page_lines, visitors

Rank: TypeAlias = Literal["", "proctor", "host"]

_ONE = select(visitors).where(visitors.c.person == bindparam("person"))


class Visitor(NamedTuple):
    person: int
    network: str
    nick: str  # on the network; empty for someone who has only the page
    origin: str
    channels: list[str]
    sponsor: int | None = None
    rank: Rank = ""
    through: Sequence[int] = ()
    disowned: bool = False


@dataclass(frozen=True)
class Visitors:
    db: Connection

    def get(self, person: int) -> Visitor | None:
        row = self.db.execute(_ONE, {"person": person}).first()
        return Visitor(*row) if row else None

    def put(self, visitor: Visitor) -> None:
        row = visitor._asdict()
        if not self.db.execute(visitors.update().filter_by(person=visitor.person), row).rowcount:
            self.db.execute(visitors.insert(), row)

    def sponsor_of(self, person: int) -> int:
        """Give whoever answers for this person, who may be themself."""
        visitor = self.get(person)
        return (visitor and visitor.sponsor) or person

    def guests_of(self, sponsor: int) -> list[Visitor]:
        return [Visitor(*row) for row in self.db.execute(select(visitors).filter_by(sponsor=sponsor))]

    def at_the_same_origin(self, person: int) -> set[int]:
        """Give this person, and all others who were last at their origin on the network."""
        own = self.get(person)
        if not (own and own.nick):
            return {person}
        alike = select(visitors.c.person).filter_by(network=own.network)
        return set(self.db.scalars(alike.where(func.lower(visitors.c.origin) == func.lower(own.origin))))

    def characters_of_kin(self, person: int) -> list[int]:
        """List the characters of this person's sponsor and all that sponsor's guests, or else of their own guests."""
        sponsor = self.sponsor_of(person)
        kin = characters.c.person.in_(select(visitors.c.person).filter_by(sponsor=sponsor)) | (
            characters.c.person == sponsor
        )
        return list(self.db.scalars(select(characters.c.id).where(kin))) if self.get(person) else []

    def ranked(self, network: str) -> list[Visitor]:
        query = select(visitors).where(visitors.c.network == network, visitors.c.rank != "")
        return [Visitor(*row) for row in self.db.execute(query)]

    def written_in(self, browser: str, fight: int) -> set[int]:
        """Give the entries of a fight that were written in the browser with this tag."""
        return set(self.db.scalars(select(page_lines.c.entry).filter_by(fight=fight, browser=browser)))
