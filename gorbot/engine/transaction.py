"""One commit for all the jobs that arrived together. Each job is all or nothing, and is silent until on disk."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from gorbot.base.notes import Refusal
from gorbot.fights.journal import Entry
from gorbot.store.backups.removal_record import RemovalRecord
from gorbot.store.database import STORAGE_ERRORS, cause, commit, driver, roll_back
from gorbot.store.journals import Journals
from gorbot.store.outbox import Outbox, Pending

Action: TypeAlias = Callable[[], object]

log = logging.getLogger(__name__)


class _Mark(NamedTuple):
    """How far the transaction had got when a job began."""

    entries: int = 0
    messages: int = 0
    after: int = 0
    undo: int = 0
    written: tuple[int, int] = (0, 0)
    savepoint: bool = False  # needed only if an earlier job has written


class Transaction:
    def __init__(
        self,
        db: Connection,
        soon: Callable[[Action], object],
        record: RemovalRecord,
        require_in_place: Action,
    ) -> None:
        self._require_in_place = require_in_place
        self._db = db
        self._record = record
        self._soon = soon
        self._scheduled = False
        self.entries: list[tuple[int, Entry]] = []
        self.messages: list[Pending] = []
        self._written = (0, 0)  # how many of each the database has been handed
        self._after: list[Action] = []
        self._undo: list[Action] = []
        self._number = 0  # a mark is good only within one transaction
        self.failing = False

    def after(self, action: Action) -> None:
        """Do this once the job is safely committed."""
        self._after.append(action)
        self.schedule()

    def undo(self, action: Action) -> None:
        """Do this if the job is taken back. Give it before making the change, which may itself fail halfway."""
        self._undo.append(action)
        self.schedule()

    def schedule(self) -> None:
        """Commit once everything that has already arrived is handled."""
        if not self._scheduled:
            self._scheduled = True
            self._soon(self.commit)

    @property
    def is_settled(self) -> bool:
        """Whether all that is in memory is on disk, and so may be shown."""
        return not (self._undo or self.entries or driver(self._db).in_transaction)

    def write(self) -> None:
        """Hand the rows gathered so far to the database, uncommitted, so that they can be read back."""
        if entries := self.entries[self._written[0] :]:
            Journals(self._db).append(entries)
        if messages := self.messages[self._written[1] :]:
            Outbox(self._db).add(messages)
        self._written = (len(self.entries), len(self.messages))

    @contextmanager
    def guard(
        self, doing: str, failed: Action = lambda: None, refused: Callable[[Refusal], object] | None = None
    ) -> Iterator[None]:
        """Run one job. An error takes it back whole; a storage failure takes back every uncommitted job.

        If `refused` is given, a refusal is no error, though it too takes the job back.
        """
        number, raw = self._number, driver(self._db)
        mark = _Mark(
            len(self.entries),
            len(self.messages),
            len(self._after),
            len(self._undo),
            self._written,
            raw.in_transaction,
        )
        try:
            if mark.savepoint:
                raw.execute("SAVEPOINT job")
            try:
                yield
            except STORAGE_ERRORS:
                raise
            except Exception as error:
                self._take_back(mark if number == self._number else _Mark())
                if refused and isinstance(error, Refusal):
                    refused(error)
                else:
                    log.exception("Error while %s", doing)
                    failed()
            if mark.savepoint and number == self._number:
                raw.execute("RELEASE job")
        except STORAGE_ERRORS as error:
            self._abandon(error)

    def commit(self) -> None:
        self._scheduled = False
        if self._db.closed:  # at shutdown, a scheduled commit can outlive the last one
            return
        try:
            self.write()
            wrote = driver(self._db).in_transaction
            if wrote:
                self._require_in_place()
            with self._record.ahead() if wrote else nullcontext():
                commit(self._db)
        except Exception as error:
            self._abandon(error)
            return
        if self.failing and wrote:
            log.warning("The database takes writes again.")
            self.failing = False
        after, self._after, self._undo = self._after, [], []
        self.entries, self.messages, self._written = [], [], (0, 0)
        self._number += 1
        waiting = deque(after)
        while waiting:  # one guard serves until an action fails or writes
            with self.guard("sending"):
                waiting.popleft()()
                while waiting and not self._scheduled:
                    waiting.popleft()()

    def _abandon(self, error: Exception) -> None:
        if not self.failing:
            why = cause(error) if isinstance(error, (OSError, *STORAGE_ERRORS)) else type(error).__name__
            log.error("Cannot write to the database: %s. No move is taken until that clears.", why)
        self.failing = True
        self._number += 1
        self._take_back(_Mark())

    def _take_back(self, mark: _Mark) -> None:
        if mark.savepoint:
            driver(self._db).execute("ROLLBACK TO job")
        else:
            roll_back(self._db)
        undo = self._undo[mark.undo :]
        del self.entries[mark.entries :], self.messages[mark.messages :]
        del self._after[mark.after :], self._undo[mark.undo :]
        self._written = mark.written
        for action in reversed(undo):
            action()
