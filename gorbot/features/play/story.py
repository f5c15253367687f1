"""The lines that a page shows: the bot's messages, and what the parties to a fight have written.

A stored line is written in the job that caused it, so a page that was away, or a crash, misses none. A passing
line is an answer that may hold a link or a phrase, and so is kept only in memory.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import orjson
from cachetools import TTLCache
from sqlalchemy import Connection, select

from gorbot.base.messages import Message
from gorbot.base.text import DAY, HOUR
from gorbot.fights import events as ev
from gorbot.store.channel_names import with_names
from gorbot.store.database import driver
from gorbot.store.tables.core import fights
from gorbot.store.tables.play import page_lines

KEEP_FOR = 7 * DAY
AT_ONCE = 300  # lines of one fight in one answer
MAX_PASSING = 60  # for one person
MAX_READERS = 20_000

Line: TypeAlias = dict[str, Any]

# Ready-made: these run for every move.
_ADD = (
    "INSERT INTO page_lines (fight, person, at, line, entry, browser)"
    " SELECT :fight, :person, :at, :line, :entry, :browser"
    " WHERE :person IS NULL OR EXISTS (SELECT 1 FROM people WHERE id = :person)"
)
_OF_A_FIGHT = (
    "SELECT id, line FROM page_lines WHERE fight = ? AND id > ? AND (person IS NULL OR person = ?)"
    " ORDER BY id LIMIT ?"
)
_OF_NO_FIGHT = (
    "SELECT id, line FROM page_lines WHERE person = ? AND fight IS NULL AND id > ? ORDER BY id LIMIT ?"
)


def of_the_bot(message: Message, private: bool) -> Line:
    line = {
        "kind": "private" if private else "call",
        "prose": " ".join(filter(None, (message.prose, *message.items))),
        "tagged": str(message._replace(prose="", items=())),
    }
    # A fight's own choices are in its panel, where they are always up to date.
    offered = [{"label": one.label, "text": one.text} for one in message.choices if not one.who]
    return {**line, "buttons": offered} if offered else line


def of_a_writer(event: ev.AnyEvent) -> Line | None:
    """Give the line for something that a party wrote. An open order is left out, since it may have come in private."""
    if isinstance(event, ev.Talked) and not event.edits:
        return {"kind": "talk", "name": event.name, "text": event.text, "action": event.action}
    if isinstance(event, ev.Reacted) or (
        isinstance(event, ev.Posed) and event.part != "order" and not event.was
    ):
        action = event.action and not event.joins  # or the writer's name would come in mid-sentence
        return {"kind": "pose", "name": event.name, "text": event.text, "action": action}
    return None


def as_read(line: Line, names: Mapping[str, str]) -> Line:
    """Give a line with the channels that the bot speaks of by their names of today."""
    return line | {part: with_names(line[part], names) for part in ("prose", "tagged") if part in line}


class Story:
    def __init__(self, db: Connection, clock: Callable[[], int]) -> None:
        self._db = db
        self._clock = clock
        self._passing = TTLCache[int, deque[tuple[str, Line]]](
            MAX_READERS, HOUR, clock
        )  # by person or claimant
        self._number = 0  # of the last passing line

    def add(
        self,
        fight: int | None,
        person: int | None,
        line: Line,
        entry: int | None = None,
        browser: str | None = None,
    ) -> None:
        row = {"fight": fight, "person": person, "at": self._clock(), "line": orjson.dumps(line).decode()}
        driver(self._db).execute(_ADD, row | {"entry": entry, "browser": browser})

    def add_passing(self, readers: Iterable[int], line: Line, browser: str = "") -> None:
        """Keep a line in memory, perhaps for one browser. Its `id` is that of the stored line which it follows."""
        (last,) = driver(self._db).execute("SELECT max(id) FROM page_lines").fetchone()
        self._number = max(self._number + 1, self._clock() * 1000)  # so it goes on rising after a restart
        line = {**line, "id": last or 0, "passing": self._number}
        for who in readers:
            self._passing[who] = kept = self._passing.get(who) or deque(maxlen=MAX_PASSING)
            kept.append((browser, line))

    def stored(self, fight: int, who: int, after: int) -> list[Line]:
        """Give the next lines of a fight that this reader may see. Fight 0 has their lines about no fight."""
        query, values = (_OF_A_FIGHT, (fight, after, who)) if fight else (_OF_NO_FIGHT, (who, after))
        rows = driver(self._db).execute(query, (*values, AT_ONCE))
        return [{**orjson.loads(line), "id": n, "fight": fight} for n, line in rows]

    def passing(self, who: int, browser: str, after: int) -> list[Line]:
        kept = self._passing.get(who, ())
        return [line for meant, line in kept if meant in ("", browser) and line["passing"] > after]

    def drop_passing(self, who: int) -> None:
        self._passing.pop(who, None)

    def prune(self) -> None:
        before = self._clock() - KEEP_FOR
        still_read = select(fights.c.id).where(fights.c.ended_at.is_(None) | (fights.c.ended_at > before))
        old = page_lines.c.fight.is_(None) | page_lines.c.fight.not_in(still_read)
        self._db.execute(page_lines.delete().where(page_lines.c.at < before, old))
