"""An allowance that is spent, and grows back with time."""


class TokenBucket:
    """It holds up to `size` tokens, and gains `gain` in each `period`. Spending may leave it in debt."""

    def __init__(self, size: int, gain: float, period: int = 1) -> None:
        self._size, self._gain, self._period = size, gain, period
        self._tokens, self._at = float(size), 0.0

    def level(self, now: float) -> float:
        gained = max(0, now - self._at) * self._gain / self._period
        self._tokens, self._at = min(self._size, self._tokens + gained), now
        return self._tokens

    def has_room(self, now: float, tokens: int = 1) -> bool:
        """Say whether it holds so many tokens, or is full. A bucket that gains nothing sets no limit."""
        return not self._gain or self.level(now) >= min(tokens, self._size)

    def is_full(self, now: float) -> bool:
        return self.has_room(now, self._size)

    def spend(self, now: float, tokens: float = 1) -> None:
        self._tokens = self.level(now) - tokens
