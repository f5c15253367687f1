"""How much each user may ask of the bot in a minute."""

from dataclasses import dataclass

from gorbot.rules.text import MINUTE

MAX_TRACKED = 5000


@dataclass(slots=True)
class _Purse:
    left: float
    at: int
    warned: bool = False


class Allowance:
    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._purses: dict[int, _Purse] = {}  # by session

    def _purse(self, who: int, now: int) -> _Purse:
        purse = self._purses.pop(who, None) or _Purse(self._per_minute, now)
        self._purses[who] = purse
        if len(self._purses) > MAX_TRACKED:
            del self._purses[next(iter(self._purses))]
        purse.left = min(self._per_minute, purse.left + max(0, now - purse.at) * self._per_minute / MINUTE)
        purse.at = now
        purse.warned &= purse.left < self._per_minute
        return purse

    def spend(self, who: int, now: int, cost: int = 1) -> bool:
        if not self._per_minute:
            return True
        purse = self._purse(who, now)
        if purse.left < 1:
            return False
        purse.left -= cost
        return True

    def first_warning(self, who: int, now: int) -> bool:
        """True once in each spell of flooding. Another bot that answers the warning gets no second one."""
        purse = self._purse(who, now)
        warned, purse.warned = purse.warned, True
        return not warned
