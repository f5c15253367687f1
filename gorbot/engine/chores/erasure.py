"""Finishing `forget me`, in the write-ahead log and in every copy of the database, before saying that it is done."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from gorbot.base.notes import Note, note
from gorbot.base.text import MINUTE, SECOND
from gorbot.engine.background import Runner
from gorbot.engine.transaction import Transaction
from gorbot.store.backups.copies import Asker, Forgotten, erase_from_copies
from gorbot.store.database import StoreProblem, empty_log
from gorbot.store.places import Places
from gorbot.store.removals import Removals

PATIENCE = 3 * SECOND  # after which an asker hears that the work goes on
RETRY = 10 * MINUTE

log = logging.getLogger(__name__)


@dataclass
class _Waiting:
    tell: Callable[[Note], None]
    since: int
    erased: bool = False  # from the copies
    told: bool = False  # that it takes a while


class Erasure:
    def __init__(
        self,
        db: Connection,
        places: Places,
        lineage: int,
        transaction: Transaction,
        clock: Callable[[], int],
        run: Runner,
    ) -> None:
        self._db, self._removals = db, Removals(db)
        self._places, self._lineage = places, lineage
        self._transaction, self._clock, self._run = transaction, clock, run
        self._waiting: dict[Asker, _Waiting] = {}
        self._busy = False
        # When each is next due. The last run may have stopped with either unfinished.
        self._scrub_at: int | None = 0
        self._erase_at: int | None = 0

    def forget(self, person: int | None, asker: Asker, tell: Callable[[Note], None]) -> None:
        """Erase a person, and tell them once no copy holds them. With no `person`, a copy may still hold the asker."""
        if person is not None:
            self._transaction.write()  # their waiting messages go too
            self._removals.forget(person)

        def begin() -> None:
            self._waiting[asker] = _Waiting(tell, self._clock())
            self._scrub_at = self._erase_at = 0
            self._go_on()

        self._transaction.after(begin)

    def tick(self) -> None:
        if self._waiting or self._is_due(self._scrub_at) or (self._is_due(self._erase_at) and not self._busy):
            self._transaction.after(self._go_on)

    def _is_due(self, at: int | None) -> bool:
        return at is not None and self._clock() >= at

    def _go_on(self) -> None:
        if self._is_due(self._scrub_at):  # erased rows stay in the log for as long as any reader has it open
            self._scrub_at = self._clock() + SECOND
            if empty_log(self._db):
                self._scrub_at = None
        if self._is_due(self._erase_at) and not self._busy:
            self._start()
        for asker, one in list(self._waiting.items()):
            if one.erased and self._scrub_at is None:
                del self._waiting[asker]
                one.tell(note("forget.done"))
            elif not one.told and self._clock() >= one.since + PATIENCE:
                one.told = True
                one.tell(note("erasure.under_way"))

    def _start(self) -> None:
        asking = {asker: one for asker, one in self._waiting.items() if not one.erased}
        people = frozenset(self._removals.subjects("forget"))
        lately = bool(asking) or self._removals.is_erasing()
        finished = partial(self._finished, self._removals.last_id(), list(asking.values()))
        self._erase_at = None
        if people or asking:
            self._busy = True
            forgotten = Forgotten(self._lineage, people, tuple(asking), lately)
            self._run(partial(erase_from_copies, self._places, forgotten), finished)

    def _finished(self, last_id: int, asking: list[_Waiting], outcome: Callable[[], None]) -> None:
        self._busy = False
        try:
            outcome()
        except Exception as error:
            unforeseen = None if isinstance(error, StoreProblem) else error
            log.error("%s", "Cannot erase from a backup" if unforeseen else error, exc_info=unforeseen)
            if self._erase_at is None:
                self._erase_at = self._clock() + RETRY
            for one in asking:
                if not one.told:
                    one.told = True
                    one.tell(note("erasure.held_up"))
            return
        for one in asking:
            one.erased = True
        with self._transaction.guard("finishing an erasure"):
            self._transaction.after(self._go_on)
            self._removals.mark_erased(last_id)
