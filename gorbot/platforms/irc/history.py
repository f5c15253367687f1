"""Telling a live message from one that a server or a bouncer is replaying."""

import re
from collections.abc import Callable
from datetime import datetime

from cachetools import FIFOCache

from gorbot.platforms.irc.wire import Received

REMEMBERED_IDS = 2000
_REPLAY_BATCHES = re.compile(r"history|playback", re.IGNORECASE)


class History:
    def __init__(self, wall_clock: Callable[[], float]) -> None:
        self._wall_clock = wall_clock
        self._ids = FIFOCache[str, None](REMEMBERED_IDS)  # they outlive a connection, like a bouncer's buffer
        self.reset()

    def reset(self) -> None:
        self._skew: float | None = None  # the server's clock less ours
        self._since: dict[str, float] = {"": self._wall_clock()}  # by our clock; "" is for private messages
        self._batches: set[str] = set()
        self._playing_back: set[str] = set()

    def observe(self, line: Received) -> None:
        """Take note of any line that is not itself a chat message."""
        if line.command == "BATCH":
            sign, name = line.param(0)[:1], line.param(0)[1:]
            replay = _REPLAY_BATCHES.search(line.param(1)) or line.tags.get("batch") in self._batches
            if sign == "+" and replay and len(self._batches) < REMEMBERED_IDS:
                self._batches.add(name)
            elif sign == "-":
                self._batches.discard(name)
        elif (line.command.isdecimal() or line.command == "PONG") and (sent := _time(line)) is not None:
            self._skew = sent - self._wall_clock()  # a reply to the bot is never a replay

    def joined(self, channel: str, line: Received) -> None:
        self._since[channel] = self._wall_clock()
        if self._skew is None and (sent := _time(line)) is not None:
            self._skew = sent - self._wall_clock()

    def is_replay(self, line: Received, channel: str) -> bool:
        if line.nick == "***":  # ZNC brackets its playback so, for clients that have no server-time
            starts = "complete" not in line.param(1).lower()
            self._playing_back = self._playing_back | {channel} if starts else self._playing_back - {channel}
            return True
        if channel in self._playing_back or line.tags.get("batch") in self._batches:
            return True
        if msgid := line.tags.get("msgid"):
            if msgid in self._ids:
                return True
            self._ids[msgid] = None
        sent = _time(line)
        # Some servers stamp whole seconds.
        return sent is not None and sent - (self._skew or 0) < self._since.get(channel, 0) - 1


def _time(line: Received) -> float | None:
    try:
        return datetime.fromisoformat(line.tags["time"]).timestamp() if "time" in line.tags else None
    except (ValueError, OverflowError):
        return None
