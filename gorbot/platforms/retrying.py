"""Why a connection can fail, and how long to wait before trying again."""

import random
from collections.abc import Callable, Iterator
from typing import Literal

FIRST_DELAY = 2  # seconds
LONGEST_DELAY = 300


class Failure(Exception):
    """Why a connection could not be made or kept. Trying again will not mend one that is `fatal`."""

    def __init__(
        self,
        cause: Literal["DNS", "connection", "TLS", "login", "ban", "nick"],
        detail: str,
        fatal: bool = False,
    ) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        self.fatal = fatal


def delays(jitter: Callable[[float, float], float] = random.uniform) -> Iterator[float]:
    delay = FIRST_DELAY
    while True:
        yield jitter(delay / 2, delay)
        delay = min(LONGEST_DELAY, delay * 2)
