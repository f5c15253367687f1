"""How much each user may ask of the bot in a minute."""

from dataclasses import dataclass

from gorbot.base.text import MINUTE

MAX_TRACKED = 5000


@dataclass(slots=True)
class _Bucket:
    left: float
    at: int
    warned: bool = False


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: dict[int, _Bucket] = {}  # by session

    def _bucket(self, who: int, now: int) -> _Bucket:
        bucket = self._buckets.pop(who, None) or _Bucket(self._per_minute, now)
        self._buckets[who] = bucket
        if len(self._buckets) > MAX_TRACKED:
            del self._buckets[next(iter(self._buckets))]
        bucket.left = min(self._per_minute, bucket.left + max(0, now - bucket.at) * self._per_minute / MINUTE)
        bucket.at = now
        bucket.warned &= bucket.left < self._per_minute
        return bucket

    def spend(self, who: int, now: int, cost: int = 1) -> bool:
        if not self._per_minute:
            return True
        bucket = self._bucket(who, now)
        if bucket.left < 1:
            return False
        bucket.left -= cost
        return True

    def first_warning(self, who: int, now: int) -> bool:
        """True once in each spell of flooding. Another bot that answers the warning gets no second one."""
        bucket = self._bucket(who, now)
        warned, bucket.warned = bucket.warned, True
        return not warned
