"""Lines that have gone to the server, until it is known which it took and which it refused.

A server answers in order, and an error names a target but not a line. So either each line is echoed or refused
in turn, or else the errors are counted up to a checkpoint: a question that the server answers after them.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, takewhile

from gorbot.platforms.irc.pacer import Piece
from gorbot.platforms.irc.refusals import NO_SUCH_NICK, Rejection
from gorbot.platforms.seam import Priority

_NO_ECHO = Rejection("", "the server did not pass the line on")


@dataclass(slots=True, eq=False)
class Sent:
    piece: Piece
    text: str
    target: str  # folded
    at: float
    echoes: bool  # the server will echo it, if it takes it
    serial: int = 0
    rejection: Rejection | None = None

    @property
    def kept(self) -> bool:
        return self.piece.message.priority <= Priority.NEWS

    @property
    def channel(self) -> str | None:
        to = self.piece.message.to
        return to if isinstance(to, str) else None


class InFlight:
    def __init__(self, taken: Callable[[Sent], None], refused: Callable[[Sent, Rejection], None]) -> None:
        self._taken = taken
        self._refused = refused
        self._serials = count(1)
        self.lines: deque[Sent] = deque()
        self.checkpoints: deque[tuple[int, float]] = deque()  # unanswered: the serial, and when it was sent
        self.unchecked: set[str] = set()  # targets of the lines since the last checkpoint
        self.selective: set[str] = set()  # targets that have taken some lines and refused others
        self.closing: set[str] = set()  # targets just seen to close to the bot

    def add(self, sent: Sent) -> None:
        sent.serial = next(self._serials)
        self.lines.append(sent)
        self.unchecked.add(sent.target)

    def checkpoint(self, now: float) -> int:
        self.unchecked.clear()
        self.checkpoints.append((next(self._serials), now))
        return self.checkpoints[-1][0]

    def echoed(self, is_target: Callable[[str], bool], text: str) -> bool:
        """Count an echoed line as taken, and say whether one was waiting. Its text may be censored or stripped."""
        oldest = None
        for sent in self.lines:
            if sent.echoes and is_target(sent.target):
                if sent.text == text:
                    oldest = sent
                    break
                oldest = oldest or sent
        if oldest:
            self.lines.remove(oldest)
            self._taken(oldest)
        return oldest is not None

    def error(self, target: str | None, rejection: Rejection) -> bool:
        """Match an error to the line that caused it, and say whether it takes a checkpoint to be sure which."""
        suspects = (s for s in self.lines if not s.rejection and target in (s.target, None))
        if (sent := next(suspects, None)) is None:
            return False
        if sent.echoes:
            self.lines.remove(sent)
            self._refused(sent, rejection)
            return False
        sent.rejection = rejection
        if target is None:  # it may have been any line before the next checkpoint
            end = self.checkpoints[0][0] if self.checkpoints else self.lines[-1].serial
            for other in takewhile(lambda s: s.serial <= end, suspects):
                other.rejection = rejection
        return True

    def answered(self, serial: int) -> None:
        """Settle every line before this checkpoint, which the server has now answered."""
        while self.checkpoints and self.checkpoints[0][0] <= serial:
            self.checkpoints.popleft()
        by_target: dict[str, list[Sent]] = defaultdict(list)
        while self.lines and self.lines[0].serial < serial:
            sent = self.lines.popleft()
            if sent.echoes and sent.channel:  # a private line's echo may come from another server, and later
                sent.rejection = sent.rejection or _NO_ECHO
            by_target[sent.target].append(sent)
        for target, lines in by_target.items():
            self._settle(target, lines)
        self.closing.clear()

    def _settle(self, target: str, lines: list[Sent]) -> None:
        rejections = [sent.rejection for sent in lines if sent.rejection]
        if not rejections:
            lost = []
        elif len(rejections) == len(lines) or target in self.closing or rejections[0].code == NO_SUCH_NICK:
            lost = lines[-len(rejections) :]
        else:  # there is no telling which, and a line said twice is better than a line lost
            self.selective.add(target)
            lost = [sent for sent in lines if sent.kept] or lines[-1:]
        for sent in lines:
            if sent in lost:
                self._refused(sent, rejections[-1])
            else:
                self._taken(sent)

    def recall(self, is_target: Callable[[str], bool]) -> list[Sent]:
        """Stop waiting for these lines."""
        recalled = [sent for sent in self.lines if is_target(sent.target)]
        self.lines = deque(sent for sent in self.lines if not is_target(sent.target))
        return recalled
