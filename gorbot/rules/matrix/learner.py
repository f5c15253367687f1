"""The sparring partner's choice of move, from resolved rounds alone."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from gorbot.rules.model import Dice

Round = tuple[str, str]  # the bot's move and the opponent's

# What a habit may hang on: nothing, their last move, the whole last round, or their last two moves.
_CONTEXTS: tuple[tuple[int, Callable[[Sequence[Round]], Hashable]], ...] = (
    (0, lambda last: None),
    (1, lambda last: last[0][1]),
    (1, lambda last: last[0]),
    (2, lambda last: (last[0][1], last[1][1])),
)
_DOUBT = 1.5  # imagined contrary sightings, so that one coincidence is not a habit


def counter_move(
    payoff: Mapping[str, Mapping[str, int]], allowed: Sequence[str], past: Sequence[Round], dice: Dice
) -> str:
    """Choose the move that gains most against the opponent's plainest habit, or a random one if there is none."""
    gains = dict.fromkeys(allowed, 0.0)
    for depth, context in _CONTEXTS:
        if len(past) <= depth:
            continue
        current = context(past[len(past) - depth :])
        seen = Counter(past[i][1] for i in range(depth, len(past)) if context(past[i - depth : i]) == current)
        for move in allowed:
            gain = sum(payoff[move][theirs] * times for theirs, times in seen.items())
            gains[move] = max(gains[move], gain / (seen.total() + _DOUBT))
    best = [move for move in allowed if gains[move] == max(gains.values())]
    return best[dice.roll(len(best)) - 1]
