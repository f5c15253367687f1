"""Finishing `forget me`: erased rows stay in the database's files for as long as any reader has it open."""

from collections.abc import Callable

from gorbot.proctor.transaction import Transaction
from gorbot.rules.text import SECOND
from gorbot.store.people import People


class Erasure:
    def __init__(self, people: People, transaction: Transaction, clock: Callable[[], int]) -> None:
        self._people = people
        self._transaction = transaction
        self._clock = clock
        self._due_at: int | None = 0  # the last run may have stopped with one unfinished

    def forget(self, person: int) -> None:
        self._transaction.write()  # their waiting lines go too
        self._people.forget(person)
        self._transaction.after(self._scrub)

    def tick(self) -> None:
        if self._due_at is not None and self._clock() >= self._due_at:
            self._transaction.after(self._scrub)

    def _scrub(self) -> None:
        self._due_at = self._clock() + SECOND
        if self._people.scrub():
            self._due_at = None
