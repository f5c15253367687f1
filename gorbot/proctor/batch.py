"""One commit for everything that arrived together. Nothing is said until it is on disk."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from sqlalchemy import Connection

from gorbot.fights.journal import Entry
from gorbot.store.database import STORAGE_ERRORS, cause, commit, driver, roll_back
from gorbot.store.journals import Journals
from gorbot.store.outbox import Outbox, Pending

Action: TypeAlias = Callable[[], object]

log = logging.getLogger(__name__)


class Batch:
    def __init__(self, db: Connection, soon: Callable[[Action], object]) -> None:
        self._db = db
        self._soon = soon
        self._scheduled = False
        self.entries: list[tuple[int, Entry]] = []
        self.lines: list[Pending] = []
        self._after: list[Action] = []
        self._undo: list[Action] = []
        self.failing = False

    def after(self, action: Action) -> None:
        """Do this once the batch is safely committed."""
        self._after.append(action)
        self.schedule()

    def undo(self, action: Action) -> None:
        """Do this if it is not."""
        self._undo.append(action)
        self.schedule()

    def schedule(self) -> None:
        """Commit once everything that has already arrived is handled."""
        if not self._scheduled:
            self._scheduled = True
            self._soon(self.commit)

    def write(self) -> None:
        """Hand the rows gathered so far to the database, uncommitted, so that they can be read back."""
        if self.entries:
            Journals(self._db).append(self.entries)
        if self.lines:
            Outbox(self._db).add(self.lines)
        self.entries, self.lines = [], []

    @contextmanager
    def guard(self, doing: str, failed: Action = lambda: None) -> Iterator[None]:
        """A storage failure takes back the whole batch. Any other error stops only this one job."""
        try:
            yield
        except STORAGE_ERRORS as error:
            self._abandon(error)
        except Exception:
            log.exception("Error while %s", doing)
            failed()

    def commit(self) -> None:
        self._scheduled = False
        if self._db.closed:  # at shutdown, a scheduled commit can outlive the last one
            return
        try:
            self.write()
            wrote = driver(self._db).in_transaction
            commit(self._db)
        except STORAGE_ERRORS as error:
            self._abandon(error)
            return
        if self.failing and wrote:
            log.warning("The database takes writes again.")
            self.failing = False
        after, self._after, self._undo = self._after, [], []
        for action in after:
            with self.guard("sending"):
                action()

    def _abandon(self, error: Exception) -> None:
        if not self.failing:
            log.error("Cannot write to the database: %s. No move is taken until that clears.", cause(error))
        self.failing = True
        undo = self._undo
        self.entries, self.lines, self._after, self._undo = [], [], [], []
        roll_back(self._db)
        for action in reversed(undo):
            action()
