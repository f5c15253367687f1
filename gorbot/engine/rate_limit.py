"""How much each user may ask of the bot in a minute."""

from cachetools import LRUCache

from gorbot.base.text import MINUTE
from gorbot.base.token_bucket import TokenBucket

MAX_TRACKED = 5000


class _Allowance(TokenBucket):
    warned = False


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._allowances = LRUCache[int, _Allowance](MAX_TRACKED)  # by session

    def _allowance(self, who: int, now: int) -> _Allowance:
        allowance = self._allowances.setdefault(who, _Allowance(self._per_minute, self._per_minute, MINUTE))
        allowance.warned &= not allowance.is_full(now)
        return allowance

    def spend(self, who: int, now: int, cost: int = 1) -> bool:
        if not self._per_minute:
            return True
        allowance = self._allowance(who, now)
        if allowed := allowance.has_room(now):
            allowance.spend(now, cost)
        return allowed

    def first_warning(self, who: int, now: int) -> bool:
        """True once in each spell of flooding. Another bot that answers the warning gets no second one."""
        allowance = self._allowance(who, now)
        warned, allowance.warned = allowance.warned, True
        return not warned
