"""Answering CTCP VERSION and PING, out of what the budget has to spare."""

from collections import deque
from collections.abc import Callable

from gorbot import __version__
from gorbot.platforms.irc.lines import one_line
from gorbot.platforms.irc.sender import Sender

ANSWER_EVERY = 5  # seconds
ANSWER_WITHIN = 30
MAX_WAITING = 4
LONGEST_TOKEN = 64


class Ctcp:
    def __init__(self, sender: Sender, clock: Callable[[], float]) -> None:
        self._sender = sender
        self._clock = clock
        self._waiting: deque[tuple[float, str]] = deque(maxlen=MAX_WAITING)
        self._next_at = 0.0

    def asked(self, nick: str, text: str) -> None:
        query, _, token = one_line(text).strip().partition(" ")
        answer = {"VERSION": f"gorbot {__version__}", "PING": token[:LONGEST_TOKEN]}.get(query.upper())
        if answer is not None:
            body = f"{query.upper()} {answer}".strip()
            self._waiting.append((self._clock(), f"NOTICE {nick} :\x01{body}\x01"))
            self.tick()

    def tick(self) -> None:
        now = self._clock()
        while self._waiting and self._waiting[0][0] < now - ANSWER_WITHIN:
            self._waiting.popleft()
        if self._waiting and now >= self._next_at and self._sender.is_idle() and not self._sender.backlog():
            self._next_at = now + ANSWER_EVERY
            self._sender.at_once(self._waiting.popleft()[1])
