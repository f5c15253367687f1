"""Sending at the network's pace, and holding on to each line until the server is known to have it."""

from collections import deque
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from gorbot.transports.irc.pacer import Bucket, Piece, Queue
from gorbot.transports.irc.server import Server
from gorbot.transports.lines import one_line, split_bytes
from gorbot.transports.messages import Outgoing, Priority

MAX_UNCONFIRMED = 20_000
CONFIRM_SOON = 1  # seconds, when the budget has a line to spare for the PING
CONFIRM_ANYWAY = 60


class _Sent(NamedTuple):
    piece: Piece
    target: str
    at: float
    serial: int


class Sender:
    def __init__(self, server: Server, is_in: Callable[[str], bool], clock: Callable[[], float]) -> None:
        self._bucket = Bucket(server.burst, server.lines_per_second, server.bytes_per_second, clock)
        self._queue = Queue(clock)
        self._commands: deque[str] = deque()
        self._unconfirmed: deque[_Sent] = deque()
        self._serials = count(1)
        self._pinged = False
        self._is_in = is_in
        self._clock = clock
        self._write: Callable[[str], None] | None = None
        self._pumping = False

    def start(self, write: Callable[[str], None]) -> None:
        self._write, self._pinged = write, False

    def stop(self) -> None:
        self._write = None
        self._commands.clear()
        self.repeat(lambda target: True)

    def backlog(self) -> int:
        return len(self._queue)

    def is_idle(self) -> bool:
        return self._bucket.is_full()

    def send(self, message: Outgoing, width: int) -> None:
        texts = split_bytes(one_line(message.text), width)
        if not texts:
            message.sent()
            message.confirmed()
            return
        now = self._clock()
        self._queue.add([Piece(message, text, n == len(texts), now) for n, text in enumerate(texts, 1)])
        self.pump()

    def command(self, line: str) -> None:
        """A JOIN, WHO or the like: paced, but ahead of every message."""
        if line not in self._commands:
            self._commands.append(line)
        self.pump()

    def at_once(self, line: str) -> None:
        if self._write:
            self._bucket.spend(line)
            self._write(line)

    def pump(self) -> None:
        if self._pumping:
            return
        self._pumping = True
        try:
            while self._write and self._bucket.has_room() and len(self._unconfirmed) < MAX_UNCONFIRMED:
                if self._commands:
                    self.at_once(self._commands.popleft())
                elif piece := self._queue.take(self._can_go, self._bucket.is_full()):
                    self._transmit(piece)
                else:
                    break
        finally:
            self._pumping = False

    def _can_go(self, message: Outgoing) -> bool:
        return not isinstance(message.to, str) or self._is_in(message.to)

    def _transmit(self, piece: Piece) -> None:
        message = piece.message
        target = message.to if isinstance(message.to, str) else message.to()
        if target is None:
            if piece.last:
                message.undeliverable()
            return
        self.at_once(f"PRIVMSG {target} :{piece.text}")
        if message.priority <= Priority.NEWS:
            self._unconfirmed.append(_Sent(piece, target, self._clock(), next(self._serials)))
        if piece.last:
            message.sent()

    def tick(self) -> None:
        self.pump()
        if self._unconfirmed:
            waited = self._clock() - self._unconfirmed[0].at
            if waited >= (CONFIRM_SOON if self._bucket.is_full() else CONFIRM_ANYWAY):
                self.ping()

    def ping(self) -> None:
        """Its PONG shows that the server is alive, and has every line sent before it."""
        if self._write and not self._pinged:
            self._pinged = True
            self.at_once(f"PING :{next(self._serials)}")

    def ponged(self, token: str) -> None:
        self._pinged = False
        while self._unconfirmed and token.isdecimal() and self._unconfirmed[0].serial < int(token):
            self._confirm(self._unconfirmed.popleft())

    def echoed(self, is_target: Callable[[str], bool], text: str) -> None:
        if sent := next((s for s in self._unconfirmed if s.piece.text == text and is_target(s.target)), None):
            self._unconfirmed.remove(sent)
            self._confirm(sent)

    def _confirm(self, sent: _Sent) -> None:
        if sent.piece.last:
            sent.piece.message.confirmed()

    def repeat(self, is_target: Callable[[str], bool]) -> None:
        """Queue again what may not have arrived."""
        for sent in reversed(self._unconfirmed):
            if is_target(sent.target):
                self._queue.put_back(sent.piece)
        self._unconfirmed = deque(sent for sent in self._unconfirmed if not is_target(sent.target))
