"""The lanes that wait for a small budget of lines. Chatter is merged and shed, and the rest is kept."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gorbot.platforms.irc.turns import SPARE, Bid, Turns
from gorbot.platforms.seam import Outgoing, Priority, Share

MAX_CHATTER = 200  # lines waiting, in all
MAX_CHATTER_EACH = 12
CHATTER_LIFE = 60  # seconds, after which an answer is no longer wanted
REST = 15  # seconds that a user waits between answers, unless the budget is untouched


@dataclass(slots=True, eq=False)
class Piece:
    """One line on the wire. A long message is several, and its callbacks wait for the last."""

    message: Outgoing
    text: str
    last: bool
    queued_at: float


class Queue:
    def __init__(self, clock: Callable[[], float], paced: bool = True) -> None:
        self._clock = clock
        self._turns = Turns() if paced else None
        self._shares: dict[str, Callable[[], Share]] = {}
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
        self._drop_unwanted(message.lane)
        own = self._chatter.get(message.lane, deque())
        same = any(
            m.said == message.said and (m.to == message.to or (callable(m.to) and callable(message.to)))
            for m in (piece.message for piece in own)
        )
        waiting = sum(map(len, self._chatter.values()))
        crowded = waiting >= MAX_CHATTER * (2 if message.priority is Priority.ANSWER else 1)
        if not (same or crowded or len(own) >= MAX_CHATTER_EACH):
            self._chatter.setdefault(message.lane, own).extend(pieces)
            self._length += len(pieces)

    def put_back(self, piece: Piece) -> None:
        self._keep(piece).appendleft(piece)

    def _keep(self, piece: Piece) -> deque[Piece]:
        self._length += 1
        if piece.message.priority is Priority.PLAY:
            self._urgent[piece.message.lane] += 1
        if self._turns and piece.message.share:
            self._shares[piece.message.lane] = piece.message.share
        return self._fights.setdefault(piece.message.lane, deque())

    def take(self, can_go: Callable[[Outgoing], bool], budget_is_full: bool) -> Piece | None:
        if self._chatter:
            self._shed()
        if self._turns is None:
            return self._take_first(can_go)
        now = self._clock()
        untouched = budget_is_full and not self._fights
        self._resting = {
            lane: until for lane, until in self._resting.items() if until > now and not untouched
        }
        bid = self._turns.give(list(self._bids(can_go)), now, budget_is_full)
        if bid is None:
            return None
        if bid.lane in self._fights:
            return self._take_kept(bid.lane)
        self._resting[bid.lane] = now + REST
        return self._take_chatter(bid.lane)

    def _take_first(self, can_go: Callable[[Outgoing], bool]) -> Piece | None:
        """Take the first line that can go, play first. With no limit on the pace there is nothing to share."""
        for lanes in (self._urgent, self._fights):
            for lane in lanes:
                if can_go(self._fights[lane][0].message):
                    return self._take_kept(lane)
        for lane, pieces in self._chatter.items():
            if can_go(pieces[0].message):
                return self._take_chatter(lane)
        return None

    def _bids(self, can_go: Callable[[Outgoing], bool]) -> Iterator[Bid]:
        for lane, pieces in self._fights.items():
            if can_go(pieces[0].message):
                share = self._shares.get(lane, Share)()
                rank = SPARE if share.spare else Priority.PLAY if lane in self._urgent else Priority.NEWS
                yield Bid(lane, rank, (lane, *share.payers))
        # A user gets one line and then rests, so that spam can cost a result one line and no more.
        for lane, pieces in self._chatter.items():
            if can_go(message := pieces[0].message):
                yield Bid(lane, message.priority, (lane,), lane in self._resting)

    def _take_kept(self, lane: str) -> Piece:
        piece = self._next_in(self._fights, lane)
        if left := self._urgent.pop(lane, 0) - (piece.message.priority is Priority.PLAY):
            self._urgent[lane] = left
        if self._shares and lane not in self._fights:
            self._shares.pop(lane, None)
        return piece

    def _take_chatter(self, lane: str) -> Piece:
        """Take a lane's next answer, and drop its twins in others. They merge only now, so none waits on a spammer."""
        piece = self._next_in(self._chatter, lane)
        to, said = piece.message.to, piece.message.said
        for other, pieces in list(self._chatter.items()) if piece.last and isinstance(to, str) else ():
            for answered in [p for p in pieces if p.message.to == to and p.message.said == said]:
                pieces.remove(answered)
                self._length -= 1
            if not pieces:
                del self._chatter[other]
        return piece

    def _shed(self) -> None:
        stale = self._clock() - CHATTER_LIFE
        for lane in list(self._chatter):
            self._drop_unwanted(lane)
            while lane in self._chatter and self._chatter[lane][0].queued_at < stale:
                self._next_in(self._chatter, lane)

    def _drop_unwanted(self, lane: str) -> None:
        for piece in [piece for piece in self._chatter.get(lane, ()) if not piece.message.wanted()]:
            self._chatter[lane].remove(piece)
            self._length -= 1
            if not self._chatter[lane]:
                del self._chatter[lane]

    def _next_in(self, lanes: dict[str, deque[Piece]], lane: str) -> Piece:
        pieces = lanes.pop(lane)
        piece = pieces.popleft()
        if pieces:
            lanes[lane] = pieces
        self._length -= 1
        return piece
