"""The last few lines of each channel, held only in memory, by which a quotation or a conversation is known."""

from collections import defaultdict, deque
from functools import partial

from gorbot.base.text import squash

KEPT = 40  # lines of one channel
SHORTEST = 12  # letters; a shorter text may be part of another by chance


class Overheard:
    def __init__(self) -> None:
        self._lines = defaultdict[str, deque[tuple[str, str]]](partial(deque, maxlen=KEPT))

    def add(self, channel: str, nick: str, text: str) -> None:
        self._lines[channel].append((nick, text))

    def has_spoken(self, channel: str, nick: str) -> bool:
        return any(by == nick for by, _ in self._lines[channel])

    def is_anothers(self, channel: str, nick: str, text: str) -> bool:
        """Say whether a text is someone else's line, a part of one, or one with a name or a remark added."""
        quoted = squash(text)
        pairs = (sorted((quoted, squash(line)), key=len) for by, line in self._lines[channel] if by != nick)
        return any(part == whole or (len(part) >= SHORTEST and part in whole) for part, whole in pairs)
