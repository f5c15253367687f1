"""The bot's time: close to UTC, but counted by a clock that nobody can set."""

import logging
import time
from collections.abc import Callable

from gorbot.base.text import DAY, SECOND, span
from gorbot.engine.core import Engine
from gorbot.store.journals import Journals

DRIFT = 5 * SECOND  # from the system clock; less is let be
LONGEST_GAP = 10 * SECOND  # it is read ten times a second, so after longer the bot was not running
SLOWING = 0.01

log = logging.getLogger(__name__)


class SteadyClock:
    """A clock that never runs backwards, and leaps forwards only in `follow`. Its two sources give seconds."""

    def __init__(
        self,
        journals: Journals,
        system: Callable[[], float] = time.time,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._system = system
        self._monotonic = monotonic
        now = system() * SECOND
        # Open fights must go on from their own time. Without any, a date that was far wrong can be left behind.
        newest, open_fights = journals.newest_time(), journals.open_time()
        self._now = max(now, open_fights, newest if newest < now + DAY else 0)
        self._read_at = monotonic()
        self._ahead = False

    def __call__(self) -> int:
        read_at = self._monotonic()
        # On Windows, and in a paused virtual machine, the monotonic clock runs on through a sleep.
        passed = (read_at - self._read_at) * SECOND
        if passed <= LONGEST_GAP:
            self._now += passed * (1 - SLOWING) if self._ahead else passed
        self._read_at = read_at
        return round(self._now)

    def follow(self, engine: Engine) -> None:
        """Keep to the system clock: by running slow if that is behind, or by a leap that no fight pays for."""
        lag = round(self._system() * SECOND) - self()
        if lag > DRIFT:
            log.warning(
                "The system clock jumped %s ahead, or the machine slept. No fight is charged.", span(lag)
            )
            for network in engine.networks.values():
                for channel in network.settings.channels:
                    engine.left(network, channel)
            self._now += lag
        elif lag < -DRIFT and not self._ahead:
            log.warning(
                "The system clock is %s behind the bot's, which runs 1%% slow until they agree.", span(-lag)
            )
        self._ahead = lag < (0 if self._ahead else -DRIFT)
