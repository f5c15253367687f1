"""Storing characters and their belongings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, func, select

from gorbot.base.text import channel_key, name_key, squash
from gorbot.rules.model import Belonging, Data
from gorbot.store.name_words import drop_if_unused, index_name
from gorbot.store.tables.core import aliases, belongings, characters, people, results, scalar


@dataclass(frozen=True, slots=True)
class Character:
    id: int
    person: int | None
    name: str
    named: bool
    verified: bool
    traits: Mapping[str, str]
    died_in: int | None

    def fighting_name(self, nick: str) -> str:
        return self.name if self.named else nick


_ALL = (
    select(*(characters.c[field] for field in Character.__slots__))
    .where(~select(aliases).where(aliases.c.character == characters.c.id).exists())
    .order_by(characters.c.id)
)
_IN_USE = _ALL.where(
    characters.c.id == select(people.c.character).where(people.c.id == bindparam("person")).scalar_subquery()
)
_BY_ID = _ALL.filter_by(id=bindparam("id"))
_OF_PERSON = _ALL.filter_by(person=bindparam("person"))
_CALLED = _ALL.filter_by(network=bindparam("network"), name_key=bindparam("key"))
_SAME_AS = select(aliases.c.same_as).filter_by(character=bindparam("id"))
_RATED_AS = _SAME_AS.where(aliases.c.one_rating)
_ALIASES = select(aliases.c.character).filter_by(same_as=bindparam("id"))
_BELONGINGS = select(belongings).filter_by(character=bindparam("id")).order_by(belongings.c.changed_at)
_USE = people.update().where(people.c.id == bindparam("person"))


@dataclass(frozen=True)
class Characters:
    db: Connection

    def _found(self, query: Executable, **values: object) -> list[Character]:
        return [Character(*row) for row in self.db.execute(query, values)]

    def get(self, character: int) -> Character:
        return self._found(_BY_ID, id=self.resolve(character))[0]

    def resolve(self, character: int, for_rating: bool = False) -> int:
        """Give the character for whom this one's fights count: itself, unless a merge has made it an alias."""
        while same_as := self.db.scalar(_RATED_AS if for_rating else _SAME_AS, {"id": character}):
            character = same_as
        return character

    def with_aliases(self, character: int) -> list[int]:
        """List every id under which this character may stand in a journal."""
        found = [self.resolve(character)]
        for one in found:
            found += self.db.scalars(_ALIASES, {"id": one}).all()
        return found

    def exists(self, character: int | None) -> bool:
        return bool(self._found(_BY_ID, id=character))

    def of(self, person: int) -> list[Character]:
        return self._found(_OF_PERSON, person=person)

    def called(self, network: str, name: str) -> list[Character]:
        return self._found(_CALLED, network=network, key=name_key(name))

    def names(self, network: str) -> list[tuple[int, str]]:
        """List the id and name of each character worth imitating: those with a chosen name or a result."""
        known = characters.c.named | characters.c.id.in_(select(results.c.character))
        query = select(characters.c.id, characters.c.name).where(characters.c.network == network, known)
        return [(row.id, row.name) for row in self.db.execute(query)]

    def in_use(self, person: int) -> Character | None:
        return next(iter(self._found(_IN_USE, person=person)), None)

    def add(self, network: str, person: int, name: str, named: bool, verified: bool) -> Character:
        row = {"network": network, "person": person, "name": name, "name_key": name_key(name), "named": named}
        blank = {"verified": verified, "traits": {}, "city_key": "", "caste_key": ""}
        index_name(self.db, name)
        return self.get(int(self.db.execute(characters.insert(), row | blank).lastrowid))

    def has_record(self, character: int) -> bool:
        return self.db.scalar(select(results.c.id).filter_by(character=character).limit(1)) is not None

    def wins(self, character: int, channel: str) -> int:
        """Count the rated wins in a channel, which can earn a bonus there."""
        won = select(func.count()).select_from(results).where(results.c.rated, results.c.rated_as.is_(None))
        won = won.filter_by(character=character, channel=channel_key(channel), outcome="win")
        return self.db.scalar(won) or 0

    def bring_back(self, character: int, network: str) -> None:
        """Put a blank row under a deleted character's number, for `change` to fill. One that exists is left alone."""
        row = {"id": character, "network": network, "name": "", "name_key": "", "named": False}
        blank = {"verified": False, "traits": {}, "city_key": "", "caste_key": ""}
        self.db.execute(characters.insert().prefix_with("OR IGNORE"), row | blank)

    def use(self, person: int, character: int | None) -> None:
        self.db.execute(_USE, {"person": person, "character": character})

    def change(self, character: int, **values: Any) -> None:
        old = self._key_of(character)
        if "name" in values:
            values["name_key"] = name_key(values["name"])
            index_name(self.db, values["name"])
        if "traits" in values:
            for trait in ("city", "caste"):
                values[f"{trait}_key"] = group_key(values["traits"].get(trait, ""))
        self.db.execute(characters.update().where(characters.c.id == character).values(**values))
        if "name" in values:
            drop_if_unused(self.db, old)

    def _key_of(self, character: int) -> str | None:
        return scalar(self.db, str, select(characters.c.name_key).where(characters.c.id == character))

    def verify_all(self, person: int) -> None:
        self.db.execute(characters.update().where(characters.c.person == person).values(verified=True))

    def delete(self, character: int) -> None:
        for alias in self.db.scalars(_ALIASES, {"id": character}).all():
            self.delete(alias)
        key = self._key_of(character)
        self.db.execute(characters.delete().where(characters.c.id == character))
        drop_if_unused(self.db, key)

    def belongings(self, character: int, now: int) -> list[Belonging]:
        rows = self.db.execute(_BELONGINGS, {"id": character})
        return [Belonging(row.kind, row.name, row.data, now - row.changed_at) for row in rows]

    def keep(self, character: int, kind: str, name: str, data: Data, now: int) -> None:
        row = {"character": character, "kind": kind, "name_key": name_key(name), "name": name, "data": data}
        self.db.execute(belongings.insert().prefix_with("OR REPLACE"), row | {"changed_at": now})

    def discard(self, character: int, kind: str, name: str) -> None:
        which = {"character": character, "kind": kind, "name_key": name_key(name)}
        self.db.execute(belongings.delete().filter_by(**which))


def group_key(name: str) -> str:
    """Give the key of a city or a caste, which is the same for `Warriors`, `warrior` and `the Warriors`."""
    return squash(name.lower().removeprefix("the ")).removesuffix("s")
