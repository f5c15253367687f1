"""Which of their words writers have released to the public."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlalchemy import Connection, inspect, select

from gorbot.store.database import driver
from gorbot.store.publication import Publication
from gorbot.store.tables.site import live_writers, private_links, published, released_words, told_to_release

# A line is "listed" once its writer has been shown it, and then "chosen" by them. A "live" one went out as it came,
# and is "withdrawn" if its message was deleted during the fight.
State: TypeAlias = Literal["listed", "chosen", "live", "withdrawn"]
PUBLIC = ("chosen", "live")

_IS_RELEASED = f"SELECT 1 FROM released_words WHERE fight = ? AND n = ? AND state IN {PUBLIC}"


@dataclass(frozen=True)
class ReleasedWords:
    db: Connection

    def has(self, fight: int, n: int) -> bool:
        return driver(self.db).execute(_IS_RELEASED, (fight, n)).fetchone() is not None

    def in_any_schema(self, fight: int) -> tuple[frozenset[int], bool]:
        """Give a fight's released lines, and whether its scenes are on the site, with no need for an upgrade."""
        tables = inspect(self.db).get_table_names()
        states = self.states(fight) if released_words.name in tables else {}
        level = Publication(self.db).level_of(fight) if published.name in tables else None
        return frozenset(n for n, state in states.items() if state in PUBLIC), level == "scenes"

    def states(self, fight: int) -> dict[int, State]:
        query = select(released_words.c.n, released_words.c.state).filter_by(fight=fight)
        return {row.n: row.state for row in self.db.execute(query)}

    def put(self, fight: int, lines: Iterable[int], state: State, person: int) -> None:
        if rows := [{"fight": fight, "n": n, "state": state, "person": person} for n in lines]:
            self.db.execute(released_words.insert().prefix_with("OR REPLACE"), rows)

    def drop(self, fight: int, lines: Iterable[int]) -> None:
        self.db.execute(released_words.delete().filter_by(fight=fight).where(released_words.c.n.in_(lines)))

    def revise(self, fight: int) -> None:
        """Note that earlier lines have been released or taken back."""
        upsert = "INSERT INTO word_revisions VALUES (?, 1) ON CONFLICT (fight) DO UPDATE SET revision = revision + 1"
        self.db.exec_driver_sql(upsert, (fight,))

    def change(self, fight: int, lines: range, old: State, new: State) -> None:
        within = released_words.c.n.between(lines.start, lines.stop - 1)
        if self.db.execute(
            released_words.update().filter_by(fight=fight, state=old).where(within).values(state=new)
        ).rowcount:
            self.revise(fight)

    def take_back(self, fight: int, person: int, *states: State) -> None:
        """Undo what this person released in a fight, and end their private links to it."""
        theirs = released_words.delete().filter_by(fight=fight, person=person)
        if self.db.execute(theirs.where(released_words.c.state.in_(states))).rowcount:
            self.revise(fight)
        self.db.execute(private_links.delete().filter_by(fight=fight, person=person))

    def is_live(self, person: int) -> bool:
        return self.db.scalar(select(live_writers).filter_by(person=person)) is not None

    def set_live(self, person: int, live: bool) -> None:
        if live:
            self.db.execute(live_writers.insert().prefix_with("OR IGNORE"), {"person": person})
        else:
            self.db.execute(live_writers.delete().filter_by(person=person))

    def pass_live(self, person: int, to: int) -> bool:
        """Carry `publish live` to the row under which the same writer goes on. Return False if it was not set."""
        if live := self.is_live(person):
            self.set_live(person, False)
            self.set_live(to, True)
        return live

    def tell_once(self, fight: int, name: str) -> bool:
        """Note that a writer is told how to release their words. Return False if they were told before."""
        row = {"fight": fight, "name": name}
        return bool(self.db.execute(told_to_release.insert().prefix_with("OR IGNORE"), row).rowcount)
