"""How much of the line budget each payer has had lately."""

from collections.abc import Iterable
from math import exp

MEMORY = 60  # seconds, in which a load fades to about a third
HEAVIEST = 10  # lines; with no ceiling, someone drawn into a flood would pay for it for minutes
FORGOTTEN = 5 * MEMORY


class Loads:
    def __init__(self) -> None:
        self._loads: dict[str, tuple[float, float]] = {}  # and when it was last added to, the oldest first

    def heaviest(self, payers: Iterable[str], now: float) -> float:
        known = filter(None, map(self._loads.get, payers))
        return max((load * exp((at - now) / MEMORY) for load, at in known), default=0)

    def charge(self, payers: Iterable[str], now: float) -> None:
        for payer in payers:
            load = min(HEAVIEST, self.heaviest([payer], now) + 1)
            self._loads.pop(payer, None)
            self._loads[payer] = load, now
        while self._loads and self._loads[oldest := next(iter(self._loads))][1] < now - FORGOTTEN:
            del self._loads[oldest]
