"""Whose line goes next when there are too few for everyone: the most pressing, unless a lighter user cuts in."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gorbot.platforms.irc.load import Loads
from gorbot.platforms.seam import Priority

SPARE = max(Priority) + 1  # the rank of whatever gets only the lines that nobody else wants
PLAY_RUN = 3  # lines of play that go before an answer may cut in: two receipts and their result
IN_PLAY_FOR = 120  # seconds after a line of play, for which the burst is saved for the next


class Bid(NamedTuple):
    """A lane that has a line ready."""

    lane: str
    rank: int  # a Priority, or SPARE
    payers: Sequence[str]
    resting: bool = False  # its wait counts, but for now it gets only a line that would go to waste


class Turns:
    def __init__(self) -> None:
        self._loads = Loads()
        self._passed: Counter[int] = Counter()  # by rank: the lines that have gone while it waited
        self._cut_in = False  # the last line did
        self._in_play_until = 0.0

    def give(self, bids: Sequence[Bid], now: float, budget_is_full: bool) -> Bid | None:
        """Choose the lane whose line goes next, if any should. Among equals, the earlier one wins."""
        lightest: dict[int, tuple[float, Bid]] = {}  # by rank
        for bid in bids:
            if bid.resting and not budget_is_full:
                continue
            load, rank = self._loads.heaviest(bid.payers, now), SPARE if bid.resting else bid.rank
            if rank not in lightest or load < lightest[rank][0]:
                lightest[rank] = load, bid._replace(rank=rank)
        if not lightest:
            self._passed.clear()
            return None
        (leader_load, leader), *others = (lightest[rank] for rank in sorted(lightest))
        if leader.rank == SPARE and now < self._in_play_until and not budget_is_full:
            return None
        cutting = [
            (load, bid) for load, bid in others if load <= leader_load and self._may_cut_in(bid, leader)
        ]
        chosen = min(cutting, key=lambda one: one[0])[1] if cutting else leader
        self._cut_in = chosen is not leader
        self._passed = Counter({c.rank: self._passed[c.rank] + 1 for c in bids if c.rank != chosen.rank})
        self._loads.charge(chosen.payers, now)
        if chosen.rank == Priority.PLAY:
            self._in_play_until = now + IN_PLAY_FOR
        return chosen

    def _may_cut_in(self, bid: Bid, leader: Bid) -> bool:
        """Say whether a lane may go before the leader. None may twice running, or a crowd could hold up a fight."""
        if self._cut_in or bid.rank == SPARE:
            return False
        answer_in_play = leader.rank == Priority.PLAY and bid.rank > Priority.NEWS
        return not answer_in_play or self._passed[bid.rank] >= PLAY_RUN
