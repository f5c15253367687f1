"""The rounds of a round robin, and of a Swiss."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from gorbot.features.tournaments.brackets.matches import NOBODY, Pairs


def robin_rounds(seeds: Sequence[str]) -> list[Pairs]:
    """Pair every round, holding the first place and rotating the others. The number of places must be even."""
    places, rounds = list(seeds), []
    for _ in range(len(places) - 1):
        rounds.append(tuple(zip(places[: len(places) // 2], reversed(places), strict=False)))
        places.insert(1, places.pop())
    return rounds


def swiss_rounds(entrants: int) -> int:
    return (entrants - 1).bit_length()


def swiss_round(ranked: Sequence[str], earlier: Sequence[Pairs]) -> Pairs | None:
    """Pair the next round from `ranked`, which is by score and then seed. Give None if a rematch is unavoidable."""
    pairs = [pair for pairs in earlier for pair in pairs]
    met = {*pairs, *(pair[::-1] for pair in pairs)}
    byes = Counter(first for first, second in pairs if second == NOBODY)

    @cache
    def pair_off(left: tuple[str, ...]) -> Pairs | None:
        if not left:
            return ()
        for other in left[1:] if earlier else [left[len(left) // 2]]:  # at first, top half meets bottom half
            rest = tuple(name for name in left[1:] if name != other)
            if (left[0], other) not in met and (others := pair_off(rest)) is not None:
                return ((left[0], other), *others)
        return None

    if len(ranked) % 2 == 0:
        return pair_off(tuple(ranked)) or None
    for resting in sorted(ranked, key=lambda name: (byes[name], -ranked.index(name))):
        if others := pair_off(tuple(name for name in ranked if name != resting)):
            return (*others, (resting, NOBODY))
    return None
