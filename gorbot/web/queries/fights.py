"""The fights that the site may list. Every query walks an index from a key, so none grows with the archive.

The site's queries are plain SQL: each request has a new connection, and SQLAlchemy would take four times
as long to build them as SQLite does to answer.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection

from gorbot.fights.events import Ended
from gorbot.fights.journal import Entry, read_entry
from gorbot.journal.chain import follows
from gorbot.rules.model import Fate
from gorbot.store.chains import DamagedFight, rows_of
from gorbot.store.database import driver

_BATCH = 200  # entries; the database is free between batches


class PublicChannel(NamedTuple):
    """A channel that publishes today."""

    network: str
    key: str
    level: str
    name: str
    label: str  # its name, with its network if several publish


class Listed(NamedTuple):
    number: int
    channel: PublicChannel
    level: str  # as its opening said
    kind: str
    pack: str
    stakes: str
    opened_at: int
    ended_at: int | None
    result: str
    halt: str  # "paused" or "adjourned", while it is
    fighters: list[str]


def among(name: str) -> str:
    """Give the SQL for the members of a list that is passed as one value."""
    return f"(SELECT value FROM json_each(:{name}))"


def is_public_channel(table: str) -> str:
    """Give the SQL condition that a row's channel publishes. It compares one text, so SQLite walks no channel."""
    return f"{table}.network || char(10) || {table}.channel IN {among('channels')}"


def is_public(fight: str) -> str:
    """Give the SQL condition that the fight with this number is public. Nothing else on the site decides that."""
    return f"EXISTS (SELECT 1 FROM published pub WHERE pub.fight = {fight} AND {is_public_channel('pub')})"


_LISTED = f"""
    SELECT f.id, f.network, f.channel, level, kind, pack, stakes, opened_at, f.ended_at, coalesce(result, ''), halt
    FROM fights f JOIN published ON published.fight = f.id
    WHERE f.id IN {among("numbers")} AND {is_public("f.id")}"""
_FIGHTERS = (
    f"SELECT fight, name FROM parties WHERE fight IN {among('numbers')} AND role = 'fighter' ORDER BY rowid"
)
_SCORES = f"""
    SELECT p.fight, score FROM published p LEFT JOIN finals USING (fight)
    WHERE p.fight IN {among("numbers")} AND {is_public("p.fight")}"""
_UNDER_WAY = f"""
    SELECT fight FROM published p WHERE ended_at IS NULL AND {is_public("p.fight")}
    ORDER BY halt != '', fight DESC LIMIT :most"""
_RECENT = """
    SELECT ended_at, fight FROM published WHERE network = :network AND channel = :channel AND ended_at IS NOT NULL
    ORDER BY ended_at DESC, fight DESC LIMIT :most"""
_NUMBERED = """
    SELECT fight FROM published WHERE network = :network AND channel = :channel AND fight >= :first AND fight < :before
    ORDER BY fight DESC LIMIT :most"""
_FIRST_OPENED = "SELECT id FROM fights WHERE opened_at >= :since ORDER BY opened_at, id LIMIT 1"
_ENDING = f"""
    SELECT body, hash FROM entries WHERE fight = :fight AND instr(body, '"kind":"ended"') AND {is_public(":fight")}
    ORDER BY n DESC LIMIT 1"""
_ENTRIES = f"SELECT n, body, hash FROM entries WHERE fight = :fight AND n > :n ORDER BY n LIMIT {_BATCH}"


@dataclass(frozen=True)
class PublicFights:
    db: Connection
    channels: Sequence[PublicChannel]

    @cached_property
    def _places(self) -> str:
        return json.dumps([f"{channel.network}\n{channel.key}" for channel in self.channels])

    def rows(self, query: str, **values: object) -> list[Any]:
        """Run a query and fetch all its rows, so that no read stays open. A list is passed as `among` needs it."""
        given = {
            key: json.dumps(value) if isinstance(value, list) else value for key, value in values.items()
        }
        return driver(self.db).execute(query, {"channels": self._places, **given}).fetchall()

    def column(self, query: str, **values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, **values)]

    def channel(self, network: str, key: str) -> PublicChannel:
        return next(one for one in self.channels if (one.network, one.key) == (network, key))

    def listed(self, numbers: list[int]) -> list[Listed]:
        """List those of these fights that are public, in the order given."""
        found = {}
        for number, network, key, *facts in self.rows(_LISTED, numbers=numbers):
            found[number] = Listed._make((number, self.channel(network, key), *facts, []))
        for number, name in self.rows(_FIGHTERS, numbers=list(found)):
            found[number].fighters.append(name)
        return [found[number] for number in numbers if number in found]

    def scores(self, numbers: list[int]) -> dict[int, dict[str, str]]:
        """Give the final score of each of these fights that is public, by name. A running fight's is empty."""
        rows = self.rows(_SCORES, numbers=numbers)
        return {
            number: {one["label"]: one["shown"] for one in json.loads(score or "[]")}
            for number, score in rows
        }

    def under_way(self, most: int) -> list[Listed]:
        return self.listed(self.column(_UNDER_WAY, most=most))

    def recent(self, most: int) -> list[Listed]:
        """List finished fights, the latest to end first."""
        return self._of_each_channel(_RECENT, most)

    def _of_each_channel(self, query: str, most: int, **values: object) -> list[Listed]:
        """Run a query for each public channel and merge the fights, so that other channels cost nothing."""
        rows = [
            row
            for channel in self.channels
            for row in self.rows(query, network=channel.network, channel=channel.key, most=most, **values)
        ]
        return self.listed([row[-1] for row in sorted(rows, reverse=True)[:most]])

    def between(self, since: int | None, until: int | None, before: int) -> range:
        """Give the numbers of the fights that opened in a period. Fights are numbered as they open."""
        first = 0 if since is None else min([before, *self.column(_FIRST_OPENED, since=since)])
        return range(first, min([before, *self.column(_FIRST_OPENED, since=until)]))

    def newest(self, numbers: range, most: int) -> list[Listed]:
        return self._of_each_channel(_NUMBERED, most, first=numbers.start, before=numbers.stop)

    def fates(self, number: int) -> dict[str, Fate]:
        """Say how each fighter went out of a finished fight, if it is public."""
        with rows_of(number):
            endings = [read_entry(*row).event for row in self.rows(_ENDING, fight=number)]
        return next((one.fates for one in endings if isinstance(one, Ended)), {})

    def revision(self, number: int) -> int:
        """Give a number that changes as lines are released after they were written, or are taken back."""
        query = "SELECT total(revision) FROM word_revisions WHERE fight = :fight"
        return int(self.column(query, fight=number)[0])

    def entries_after(self, number: int, n: int, previous: str) -> Iterator[Entry]:
        """Yield the entries after entry `n`, whose hash is `previous`. The state needs the private ones too."""
        while True:
            with rows_of(number):
                rows = self.rows(_ENTRIES, fight=number, n=n)
            for n, body, stored in rows:
                if not follows(previous, body, stored):
                    raise DamagedFight(number, f"entry {n} does not match its hash")
                previous = stored
                yield read_entry(body, stored)
            if len(rows) < _BATCH:
                return
