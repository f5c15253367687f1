"""The marks that say whether a person or a claimant took each seat, kept in memory since every line needs them."""

from cachetools import FIFOCache

from gorbot.engine.transaction import Transaction
from gorbot.store.people.claims import Claims, SeatClaim

MAX_KEPT = 10_000  # fights; more than can be open


class Marks:
    def __init__(self, claims: Claims, transaction: Transaction) -> None:
        self._claims = claims
        self._transaction = transaction
        self._kept = FIFOCache[int, dict[str, SeatClaim]](MAX_KEPT)

    def seats(self, fight: int) -> dict[str, SeatClaim]:
        if fight not in self._kept:
            self._kept[fight] = self._claims.seats(fight)
        return self._kept[fight]

    def mark_seat(self, fight: int, name: str, claim: SeatClaim) -> None:
        if self.seats(fight).get(name, SeatClaim()) != claim:
            self._transaction.undo(self._kept.clear)
            self._claims.mark_seat(fight, name, claim)
            del self._kept[fight]

    def changed(self) -> None:
        """Forget the marks in memory, after the store has changed them."""
        self._transaction.undo(self._kept.clear)
        self._kept.clear()
