"""Sharing a small budget of lines: play first, fights in turn, and nobody's chatter at anyone else's cost."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass

from gorbot.transports.messages import Outgoing, Priority

MAX_CHATTER = 200  # lines waiting, in all
MAX_CHATTER_EACH = 12
CHATTER_LIFE = 60  # seconds, after which an answer is no longer wanted
REST = 15  # seconds that a user waits between answers, unless the budget is untouched


class Bucket:
    """`burst` lines at once, then `rate` a second. With a rate of 0 there is no limit."""

    def __init__(self, burst: int, rate: float, bytes_per_second: int, clock: Callable[[], float]) -> None:
        self._burst = burst
        self._rate = rate
        self._bytes_per_second = bytes_per_second
        self._clock = clock
        self._tokens = float(burst)
        self._at = clock()

    def _level(self) -> float:
        now = self._clock()
        self._tokens, self._at = min(self._burst, self._tokens + (now - self._at) * self._rate), now
        return self._tokens

    def has_room(self) -> bool:
        return not self._rate or self._level() >= 1

    def is_full(self) -> bool:
        return not self._rate or self._level() >= self._burst

    def spend(self, line: str) -> None:
        if self._rate:
            by_length = (
                len(line.encode()) * self._rate / self._bytes_per_second if self._bytes_per_second else 0
            )
            self._tokens = self._level() - max(1, by_length)


@dataclass(slots=True, eq=False)
class Piece:
    """One line on the wire. A long message is several, and its callbacks wait for the last."""

    message: Outgoing
    text: str
    last: bool
    queued_at: float


class Queue:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._fights: dict[str, deque[Piece]] = {}  # dicts keep their order, which is the order of turns
        self._urgent: Counter[str] = Counter()  # lanes with play in them, which pulls their other lines along
        self._chatter: dict[str, deque[Piece]] = {}
        self._resting: dict[str, float] = {}
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def add(self, pieces: list[Piece]) -> None:
        message = pieces[0].message
        if message.priority <= Priority.NEWS:
            for piece in pieces:
                self._keep(piece).append(piece)
            return
        own = self._chatter.get(message.lane, deque())
        waiting = [piece.message for lane in self._chatter.values() for piece in lane]
        same = any(
            m.text == message.text
            and (m.to == message.to or (m.lane == message.lane and callable(m.to) and callable(message.to)))
            for m in waiting
        )
        crowded = len(waiting) >= MAX_CHATTER * (2 if message.priority is Priority.ANSWER else 1)
        if not (same or crowded or len(own) >= MAX_CHATTER_EACH):
            self._chatter.setdefault(message.lane, own).extend(pieces)
            self._length += len(pieces)

    def put_back(self, piece: Piece) -> None:
        self._keep(piece).appendleft(piece)

    def _keep(self, piece: Piece) -> deque[Piece]:
        self._length += 1
        if piece.message.priority is Priority.PLAY:
            self._urgent[piece.message.lane] += 1
        return self._fights.setdefault(piece.message.lane, deque())

    def take(self, can_go: Callable[[Outgoing], bool], budget_is_full: bool) -> Piece | None:
        if budget_is_full:
            self._resting.clear()
        for lanes in (self._urgent, self._fights):
            for lane in lanes:
                if can_go(self._fights[lane][0].message):
                    return self._take_kept(lane)
        return self._take_chatter(can_go) if self._chatter else None

    def _take_kept(self, lane: str) -> Piece:
        piece = self._next_in(self._fights, lane)
        if left := self._urgent.pop(lane, 0) - (piece.message.priority is Priority.PLAY):
            self._urgent[lane] = left
        return piece

    def _take_chatter(self, can_go: Callable[[Outgoing], bool]) -> Piece | None:
        now = self._clock()
        for lane in list(self._chatter):
            while lane in self._chatter and self._chatter[lane][0].queued_at < now - CHATTER_LIFE:
                self._next_in(self._chatter, lane)
        self._resting = {lane: until for lane, until in self._resting.items() if until > now}
        # A user gets one line and then rests, so that spam can cost a result one line and no more.
        ready = [
            lane
            for lane, pieces in self._chatter.items()
            if lane not in self._resting and can_go(pieces[0].message)
        ]
        if not ready:
            return None
        lane = min(ready, key=lambda lane: self._chatter[lane][0].message.priority)
        self._resting[lane] = now + REST
        return self._next_in(self._chatter, lane)

    def _next_in(self, lanes: dict[str, deque[Piece]], lane: str) -> Piece:
        pieces = lanes.pop(lane)
        piece = pieces.popleft()
        if pieces:
            lanes[lane] = pieces
        self._length -= 1
        return piece
