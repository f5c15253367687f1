"""What people have had removed, and how each kind is removed again from a database that was restored."""

import json
import secrets
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from gorbot.store import numbers
from gorbot.store.database import driver
from gorbot.store.ledgers import Ledgers
from gorbot.store.people.merges import Merge, Merges
from gorbot.store.publication import PUBLIC_TABLES, Publication
from gorbot.store.tables.core import characters, letters, merges, people
from gorbot.store.tables.play import page_links
from gorbot.store.tables.removals import removals, unsettled_networks
from gorbot.store.tables.site import live_writers, private_links

_ADD = "INSERT INTO removals (token, kind, subject) VALUES (lower(hex(randomblob(8))), {}, {})"
_NOBODY = -1  # a person's number that is never given out
# With a letter after it, this notes the last fight, tournament or title that "unpublish" took off the site.
# It is not among the KINDS, since it holds only for the database that has it.
OFF_SITE = "offsite"


class Removal(NamedTuple):
    """One thing that was removed. It names its subject by number, so the record says nothing about anyone."""

    token: str
    kind: str
    subject: int


class RemovalKind(NamedTuple):
    """A kind of removal: how to make it again, and how to notice that it was made."""

    again: Callable[[Connection, int], object]
    # The change to a table that is such a removal, and the column that gives its subject. SQLite then notes it
    # whichever code makes the change. Without these, the code calls `Removals.add`.
    on: str = ""
    subject: str = ""
    detail: str = ""  # the column of `people` that it empties, which a merge may have carried over


def _sql(*statements: str) -> Callable[[Connection, int], object]:
    return lambda db, subject: [db.exec_driver_sql(statement, (subject,)) for statement in statements]


def _forget(db: Connection, person: int) -> None:
    erase_people(driver(db), {person})
    _unsettle(db)


def _disown(db: Connection, character: int) -> None:
    """Take a character from its player and free its name. The row stays, since an open fight may need it."""
    db.execute(characters.update().filter_by(id=character).values(person=None, named=False))
    db.execute(people.update().filter_by(character=character).values(character=None))
    _unsettle(db)


def _unsettle(db: Connection) -> None:
    db.exec_driver_sql("INSERT OR IGNORE INTO unsettled_networks SELECT DISTINCT network FROM characters")


def _unpublish(db: Connection, _: int) -> None:
    """Take everything off the site and drop all waiting letters, since it is not known what people have removed."""
    for table in (*PUBLIC_TABLES, live_writers, private_links, letters, page_links):
        db.execute(table.delete())
    given = numbers.given(db)
    for letter in "FTC":
        Removals(db).add(OFF_SITE + letter, given[letter])


KINDS = {
    "forget": RemovalKind(_forget, detail="id"),
    "unlist": RemovalKind(
        lambda db, fight: Publication(db).remove(fight), "DELETE ON published", "old.fight"
    ),
    "live": RemovalKind(
        _sql("DELETE FROM live_writers WHERE person = ?"), "DELETE ON live_writers", "old.person"
    ),
    "phrase": RemovalKind(
        _sql("UPDATE people SET phrase = NULL WHERE id = ?"),
        "UPDATE OF phrase ON people "
        "WHEN old.phrase IS NOT NULL AND new.phrase IS NOT old.phrase AND new.account IS NULL",
        "old.id",
        detail="phrase",
    ),
    "address": RemovalKind(
        _sql("UPDATE people SET email = NULL WHERE id = ?", "DELETE FROM letters WHERE person = ?"),
        "UPDATE OF email ON people WHEN old.email IS NOT NULL AND new.email IS NOT old.email",
        "old.id",
        detail="email",
    ),
    "unmerge": RemovalKind(lambda db, merge: None, "DELETE ON merges", "old.id"),  # see `_again`
    "character": RemovalKind(_disown, "DELETE ON characters", "old.id"),
    # An unmerge has brought a character back, as a blank row at first. That cancels its earlier deletions.
    "undelete": RemovalKind(lambda db, character: None, "INSERT ON characters WHEN new.name = ''", "new.id"),
    # A link to the play page has been used up, or a person has signed out, or is no longer a proctor there.
    "link": RemovalKind(
        _sql("DELETE FROM page_links WHERE coalesce(person, 0) = ?"),
        "DELETE ON page_links",
        "coalesce(old.person, 0)",
    ),
    "sign_out": RemovalKind(_sql("DELETE FROM browsers WHERE person = ?")),
    "dismiss": RemovalKind(
        _sql("UPDATE visitors SET rank = '' WHERE person = ?"),
        "UPDATE OF rank ON visitors WHEN new.rank = '' AND old.rank != ''",
        "old.person",
    ),
    "disown": RemovalKind(
        _sql("UPDATE visitors SET disowned = 1 WHERE person = ?"),
        "UPDATE OF disowned ON visitors WHEN new.disowned AND NOT old.disowned",
        "old.person",
    ),
    # These two are a restore's own. The second cancels the first that has the same subject.
    "unpublish": RemovalKind(_unpublish),
    "republish": RemovalKind(lambda db, subject: None),
}


def _cancelled(recorded: Sequence[Removal]) -> set[Removal]:
    """Give those that are not to be made again, since another among these has undone them."""
    republished = {one.subject for one in recorded if one.kind == "republish"}
    undeleted = {one.subject: place for place, one in enumerate(recorded) if one.kind == "undelete"}
    return {
        one
        for place, one in enumerate(recorded)
        if (one.kind in ("unpublish", "republish") and one.subject in republished)
        or (one.kind in ("character", "undelete") and place <= undeleted.get(one.subject, -1))
    }


def unpublishing() -> Removal:
    """Make the removal that stands in for a lost record."""
    return Removal(secrets.token_hex(8), "unpublish", secrets.randbelow(10**9))


def republishing(recorded: Iterable[Removal]) -> list[Removal]:
    """Make a removal that cancels each "unpublish" among these."""
    return [
        Removal(secrets.token_hex(8), "republish", one.subject) for one in recorded if one.kind == "unpublish"
    ]


@dataclass(frozen=True)
class Removals:
    db: Connection

    def watch(self) -> None:
        """Note from now on every removal that this connection makes."""
        for name, kind in KINDS.items():
            if kind.on:
                note = _ADD.format(f"'{name}'", kind.subject)
                driver(self.db).execute(
                    f"CREATE TEMP TRIGGER IF NOT EXISTS note_{name} AFTER {kind.on} BEGIN {note}; END"
                )

    def add(self, kind: str, subject: int) -> None:
        """Note a removal that changes no watched table. It stands or falls with the job's transaction."""
        driver(self.db).execute(_ADD.format("?", "?"), (kind, subject))

    def extend_to_merged(self, removal: Removal) -> None:
        """Note the same of the people whom its subject used to be, since a backup may hold them apart."""
        if detail := KINDS[removal.kind].detail:
            kept = self.db.scalar(select(people.c[detail]).filter_by(id=removal.subject))
            for moved in self.db.scalars(select(merges.c.moved).filter_by(person=removal.subject)).all():
                if moved["person"][detail] != kept:
                    self.add(removal.kind, moved["person"]["id"])

    def last_id(self) -> int:
        return driver(self.db).execute("SELECT max(id) FROM removals").fetchone()[0] or 0

    def since(self, last_id: int = 0) -> list[Removal]:
        query = "SELECT token, kind, subject FROM removals WHERE id > ? ORDER BY id"
        return [Removal(*row) for row in driver(self.db).execute(query, (last_id,))]

    def subjects(self, kind: str) -> set[int]:
        return set(self.db.scalars(select(removals.c.subject).filter_by(kind=kind)))

    def lacking(self, recorded: Iterable[Removal]) -> list[Removal]:
        had = set(self.db.scalars(select(removals.c.token)))
        return [removal for removal in recorded if removal.token not in had and removal.kind in KINDS]

    def apply(self, recorded: Sequence[Removal], ledgers: Ledgers) -> list[Removal]:
        """Make each of these that the database has not had, in order, and return those that were made."""
        cancelled, made = _cancelled(recorded), []
        for removal in self.lacking(recorded):
            self.db.execute(removals.insert(), removal._asdict())
            if removal not in cancelled:
                self._again(removal, ledgers)
                made.append(removal)
        return made

    def _again(self, removal: Removal, ledgers: Ledgers) -> None:
        if removal.kind != "unmerge":
            KINDS[removal.kind].again(self.db, removal.subject)
        elif row := self.db.execute(select(merges).filter_by(id=removal.subject)).first():
            Merges(self.db, ledgers).undo(Merge(*row))

    def forget(self, person: int) -> None:
        """Erase a person, and note that the copies of the database have yet to follow."""
        before = self.last_id()
        self.add("forget", person)
        self.extend_to_merged(*self.since(before))
        self.db.execute(removals.update().where(removals.c.id > before).values(erasing=True))
        erase_people(driver(self.db), {person})

    def is_erasing(self) -> bool:
        return self.db.scalar(select(removals.c.id).filter_by(erasing=True)) is not None

    def mark_erased(self, last_id: int) -> None:
        self.db.execute(
            removals.update().where(removals.c.id <= last_id, removals.c.erasing).values(erasing=False)
        )

    def settle(self, network: str, forget: Callable[[int], None]) -> None:
        """After a restore, call `forget` with a stand-in who owns all the characters that have no owner."""
        if self.db.scalar(select(unsettled_networks).filter_by(network=network)):
            self.db.execute(unsettled_networks.delete().filter_by(network=network))
            self.db.execute(people.insert(), {"id": _NOBODY, "network": network})
            self.db.execute(
                characters.update().filter_by(network=network, person=None).values(person=_NOBODY)
            )
            forget(_NOBODY)
            self.db.execute(people.delete().filter_by(id=_NOBODY))


def merged_people(raw: sqlite3.Connection) -> list[tuple[int, int, dict[str, Any]]]:
    """List each merge's number, the person who remains, and what was moved. The first schema has none."""
    if not raw.execute("SELECT 1 FROM sqlite_master WHERE name = 'merges'").fetchone():
        return []
    rows = raw.execute("SELECT id, person, moved FROM merges").fetchall()
    return [(merge, person, json.loads(moved)) for merge, person, moved in rows]


def erase_people(raw: sqlite3.Connection, gone: Collection[int]) -> None:
    """Erase these people from a database of any schema. What else is theirs goes by its foreign keys."""
    tables = {name for (name,) in raw.execute("SELECT name FROM sqlite_master")}
    for merge, person, moved in merged_people(raw):
        if moved["person"]["id"] in gone:
            _erase_merged(raw, merge, person, moved)
    for person in gone:
        for table in tables.intersection(one.name for one in PUBLIC_TABLES):
            raw.execute(
                f"DELETE FROM {table} WHERE fight IN (SELECT fight FROM parties WHERE person = ?)", (person,)
            )
        # A code for recovering their record is filed under whoever asked for it.
        address = "address = (SELECT email FROM people WHERE id = ?)"
        raw.execute(f"DELETE FROM letters WHERE code IS NOT NULL AND {address}", (person,))
        raw.execute(f"DELETE FROM confirmations WHERE {address}", (person,))
        raw.execute("DELETE FROM outbox WHERE person = ?", (person,))
        raw.execute("DELETE FROM people WHERE id = ?", (person,))


def _erase_merged(raw: sqlite3.Connection, merge: int, person: int, moved: dict[str, Any]) -> None:
    """Erase someone who is part of another person here, since that merge was undone later."""
    for column in ("email", "phrase"):
        raw.execute(
            f"UPDATE people SET {column} = NULL WHERE id = ? AND {column} = ?",
            (person, moved["person"][column]),
        )
    raw.execute("DELETE FROM letters WHERE address = ?", (moved["person"]["email"],))
    raw.executemany(
        "DELETE FROM handles WHERE (network, nick, userhost) = (:network, :nick, :userhost)", moved["handles"]
    )
    raw.executemany("UPDATE parties SET person = NULL WHERE fight = ? AND name = ?", moved["seats"])
    theirs = [one[:1] for one in moved["characters"]]
    raw.executemany("UPDATE characters SET person = NULL WHERE id = ?", theirs)
    raw.executemany("UPDATE people SET character = NULL WHERE character = ?", theirs)
    raw.execute("DELETE FROM merges WHERE id = ?", (merge,))
