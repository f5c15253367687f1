"""Sending at the network's pace, and holding on to each line until the server is known to have taken it."""

import logging
from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter

from gorbot.base.token_bucket import TokenBucket
from gorbot.platforms.irc.gag import FIRST_PAUSE, Gag, fallback
from gorbot.platforms.irc.in_flight import InFlight, Sent
from gorbot.platforms.irc.lines import DIMMING, dimmed, lay_out
from gorbot.platforms.irc.pacer import Piece, Queue
from gorbot.platforms.irc.refusals import NO_SUCH_NICK, Rejection
from gorbot.platforms.irc.server import Server
from gorbot.platforms.seam import Outgoing, Priority

MAX_UNCONFIRMED = 20_000
CONFIRM_SOON = 1  # seconds, when the budget has a line to spare for the PING
CONFIRM_ANYWAY = 60
CONFIRM_EVERY = 200  # lines, since each is held in memory until then
PRIVATE_TRIES = 3
PRIVATE_PAUSE = 60  # Solanum allows one more correspondent a minute
CHORE_AFTER = 4  # lines that must be in hand for messages, or have gone to them, before the next chore

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Progress:
    pieces: int  # that the server has yet to take
    outcome: Callable[[], None]  # what to tell once there are none
    rejections: int = 0


class Sender:
    def __init__(
        self,
        server: Server,
        is_in: Callable[[str], bool],
        clock: Callable[[], float],
        fold: Callable[[str], str] = str.lower,
        may_try: Callable[[str], bool] = lambda channel: True,
        gag_changed: Callable[[str], None] = lambda channel: None,
    ) -> None:
        self._server = server
        self._bucket = TokenBucket(server.burst, server.lines_per_second)
        self._queue = Queue(clock, paced=bool(server.lines_per_second))
        self._commands: deque[str] = deque()
        self._flight = InFlight(self._taken, self._refused)
        self._progress: dict[Outgoing, _Progress] = {}  # of the messages that must not be lost
        self._later: list[tuple[float, Piece]] = []  # private lines that were refused
        self._is_in = is_in
        self._clock = clock
        self._fold = fold
        self._may_try = may_try
        self._gag_changed = gag_changed
        self._write: Callable[[str], None] | None = None
        self._since_chore = 0  # lines of messages
        self._pumping = False
        self._echoes_lag = False
        self._question: Callable[[], str] | None = None
        self.gags: dict[str, Gag] = {}  # by channel
        self.colored: set[str] = set()  # the channels that are known to allow color
        self.may_filter = True  # the server may refuse a line for its words
        self.echoes = False  # the server echoes each line that it takes

    def start(self, write: Callable[[str], None], question: Callable[[], str] | None = None) -> None:
        """Begin to send. `question` gives a line to use for checkpoints, where a PING would not reach the server."""
        self._write, self._question, self._echoes_lag = write, question, False
        self._since_chore = CHORE_AFTER
        self.pump()

    def stop(self) -> None:
        self._write = None
        self._commands.clear()
        self._flight.checkpoints.clear()
        self.repeat(lambda target: True)

    def backlog(self) -> int:
        return len(self._queue)

    def is_idle(self) -> bool:
        return self._bucket.is_full(self._clock())

    def unanswered(self) -> float:
        """Give the seconds for which the server has owed an answer."""
        return self._clock() - self._flight.checkpoints[0][1] if self._flight.checkpoints else 0

    # Going out

    def send(self, message: Outgoing, width: int) -> None:
        texts = lay_out(message.said, width - DIMMING if self._server.color else width)
        if not texts:
            message.sent()
            message.confirmed()
            return
        now = self._clock()
        if message.priority <= Priority.NEWS:
            self._progress[message] = _Progress(len(texts), message.confirmed)
        self._queue.add([Piece(message, text, n == len(texts), now) for n, text in enumerate(texts, 1)])
        self.pump()

    def command(self, line: str) -> None:
        """Queue a JOIN, a WHO or the like, which is paced but goes ahead of every message."""
        if line not in self._commands:
            self._commands.append(line)
        self.pump()

    def has_commands(self) -> bool:
        return bool(self._commands)

    def take_turn(self) -> bool:
        """Say whether a chore, such as joining one more channel, may give its commands now.

        Chores take what messages leave, or else one turn in every few, so that neither holds up the other.
        """
        has_turn = self._bucket.has_room(self._clock(), CHORE_AFTER) or self._since_chore >= CHORE_AFTER
        if not (self._write and has_turn) or self._commands:
            return False
        self._since_chore = 0
        return True

    def at_once(self, line: str) -> None:
        if self._write:
            lines, size = self._server.lines_per_second, self._server.bytes_per_second
            self._bucket.spend(self._clock(), max(1, len(line.encode()) * lines / size) if size else 1)
            self._write(line)

    def pump(self) -> None:
        if self._pumping:
            return
        self._pumping = True
        try:
            while (
                self._write
                and self._bucket.has_room(self._clock())
                and len(self._flight.lines) < MAX_UNCONFIRMED
            ):
                if self._commands:
                    self.at_once(self._commands.popleft())
                elif self.gags and (channel := next(filter(self._is_due, self.gags), None)):
                    self._try(channel, self.gags[channel])
                elif piece := self._queue.take(self._can_go, self._bucket.is_full(self._clock())):
                    self._deliver(piece)
                else:
                    break
        finally:
            self._pumping = False

    def _can_go(self, message: Outgoing) -> bool:
        return not isinstance(message.to, str) or (self._is_in(message.to) and message.to not in self.gags)

    def _deliver(self, piece: Piece) -> None:
        message = piece.message
        target = message.target()
        if target is None:
            self._give_up(piece, message.undeliverable)
            return
        self._transmit(piece, target, dimmed(piece.text) if target in self.colored else piece.text)
        self._since_chore += 1
        if piece.last:
            message.sent()

    def _is_due(self, channel: str) -> bool:
        gag, target = self.gags[channel], self._fold(channel)
        ready = not gag.trial and gag.try_at <= self._clock() and self._may_try(channel)
        return ready and not any(sent.target == target for sent in self._flight.lines)

    def _try(self, channel: str, gag: Gag) -> None:
        gag.trial = self._transmit(gag.held[0], channel, gag.text())
        if not gag.trial.echoes:
            self._checkpoint()

    def _transmit(self, piece: Piece, target: str, text: str) -> Sent:
        sent = Sent(piece, text, self._fold(target), self._clock(), self.echoes and not self._echoes_lag)
        # With a checkpoint between two lines, an error is known to be about one of them. It costs a line.
        unpaced = not self._server.lines_per_second
        worth_it = (self.may_filter and unpaced) or sent.target in self._flight.selective
        if sent.channel and not sent.echoes and worth_it and sent.target in self._flight.unchecked:
            self._checkpoint()
        self.at_once(f"PRIVMSG {target} :{text}")
        self._flight.add(sent)
        return sent

    def tick(self) -> None:
        now, due = self._clock(), []
        while self._later and self._later[0][0] <= now:
            due.append(self._later.pop(0)[1])
        self._put_back(due)
        self.pump()
        if lines := self._flight.lines:
            wanted = self.gags or (self._bucket.is_full(self._clock()) and any(sent.kept for sent in lines))
            wait = CONFIRM_SOON if wanted else CONFIRM_ANYWAY
            if now - lines[0].at >= wait or len(lines) >= CONFIRM_EVERY:
                self.ping()

    def ping(self) -> None:
        """Send a checkpoint, unless one is out. Its answer shows that the server has dealt with all before it."""
        if not self._flight.checkpoints:
            self._checkpoint()

    def _checkpoint(self) -> None:
        if self._write:
            serial = self._flight.checkpoint(self._clock())
            self.at_once(self._question() if self._question else f"PING :{serial}")

    # What the server made of it

    def ponged(self, token: str) -> None:
        """Take in the answer to a checkpoint. One without a serial is to the oldest."""
        if waiting := self._flight.checkpoints:
            self._flight.answered(min(int(token), waiting[-1][0]) if token.isdecimal() else waiting[0][0])
            self.pump()

    def echoed(self, is_target: Callable[[str], bool], text: str) -> None:
        if not self._flight.echoed(is_target, text) and any(map(is_target, self.gags)):
            self._echoes_lag = True  # the PONG overtook it, so here a missing echo proves nothing
        self.pump()

    def refused(self, rejection: Rejection) -> None:
        target = None if rejection.target is None else self._fold(rejection.target)
        if self._flight.error(target, rejection):
            self.ping()
        self.pump()

    def channel_changed(self, channel: str, closing: bool) -> None:
        """Note a kick, or a change of mode that may bear on who can speak."""
        (self._flight.closing.add if closing else self._flight.closing.discard)(self._fold(channel))
        if channel in self.gags and not closing:
            self.gags[channel].start_again(self._clock())

    def _taken(self, sent: Sent) -> None:
        gag = self.gags.get(sent.channel or "")
        if not (sent.channel and gag and gag.trial is sent):
            self._done(sent.piece)
        elif gag.passed():
            if sent.text != sent.piece.text:
                log.warning("%s: %s took a line only in its short form", self._server.name, sent.channel)
            gag.held.pop(0)
            self._done(sent.piece)
            self.ungag(sent.channel)

    def _refused(self, sent: Sent, rejection: Rejection) -> None:
        if sent.channel:
            self._refused_by_channel(sent, sent.channel, rejection)
        elif progress := self._progress.get(sent.piece.message):
            piece = sent.piece
            progress.rejections += 1
            if progress.rejections >= PRIVATE_TRIES * progress.pieces:
                self._give_up(piece, piece.message.undeliverable)
            elif rejection.code == NO_SUCH_NICK:  # they may be here under another
                insort(self._later, (self._clock(), piece), key=itemgetter(0))
            else:
                piece.text = (rejection.may_be_the_text and fallback(piece)) or piece.text
                self._later.append((self._clock() + PRIVATE_PAUSE, piece))

    def _refused_by_channel(self, sent: Sent, channel: str, rejection: Rejection) -> None:
        piece, gag = sent.piece, self.gags.get(channel)
        if sent.text != piece.text:  # it may have been the color, and the next try has none
            self.colored.discard(channel)
        if gag is None:
            self.gags[channel] = Gag(rejection.reason, self._clock() + FIRST_PAUSE, [piece])
            piece.message.refused()
            self._gag_changed(channel)
        elif gag.trial is not sent:
            gag.held.append(piece)
            piece.message.refused()
        elif gag.failed(rejection, self._clock()):
            log.warning(
                "%s: gave up a line that %s refuses: %s", self._server.name, channel, rejection.reason
            )
            self._give_up(gag.held.pop(0), piece.message.abandoned)
            self.ungag(channel)

    def _give_up(self, piece: Piece, tell: Callable[[], None]) -> None:
        if progress := self._progress.get(piece.message):
            progress.outcome = tell
            self._done(piece)
        elif piece.last:
            tell()

    def _done(self, piece: Piece) -> None:
        if progress := self._progress.get(piece.message):
            progress.pieces -= 1
            if not progress.pieces:
                self._progress.pop(piece.message).outcome()

    def ungag(self, channel: str) -> None:
        if gag := self.gags.pop(channel, None):
            if gag.trial:
                self._flight.recall(self._fold(channel).__eq__)
            self._put_back(gag.held)
            self._gag_changed(channel)

    def _put_back(self, pieces: Iterable[Piece]) -> None:
        for piece in reversed(list(pieces)):
            if piece.message in self._progress:
                self._queue.put_back(piece)

    def repeat(self, is_target: Callable[[str], bool]) -> None:
        """Queue again what was refused, and what may not have arrived."""
        trials = [gag.trial for gag in self.gags.values()]
        pieces = [sent.piece for sent in self._flight.recall(is_target) if sent not in trials]
        self._put_back(pieces)
        for piece in pieces:
            if isinstance(piece.message.to, str):
                piece.message.refused()
        for channel in list(filter(is_target, self.gags)):
            self.ungag(channel)
