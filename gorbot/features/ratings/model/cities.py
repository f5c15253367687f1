"""What a fight counts as for the cities of those who fought it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from gorbot.features.ratings.model.ratings import Finish
from gorbot.fights.results import Outcome

_BEST_FIRST: tuple[Outcome, ...] = ("win", "draw", "loss")


def city_outcomes(finished: Sequence[Finish], city_of: Mapping[int, str]) -> dict[str, Outcome]:
    """Give one outcome for each city, however many it sent: the best that any of them had against another city."""
    times = Counter(one.character for one in finished)  # a merge may have put one character in it twice
    rated = [one for one in finished if one.rated and times[one.character] == 1]
    citizens = [(city_of[one.character], one) for one in rated if one.character in city_of]
    victors = {one.side for one in finished if one.outcome == "win"}
    met = {
        (city, one.outcome)
        for city, one in citizens
        if any(city != theirs and _are_opposed(one, other, victors) for theirs, other in citizens)
    }
    return {city: next(best for best in _BEST_FIRST if (city, best) in met) for city, _ in sorted(met)}


def _are_opposed(one: Finish, other: Finish, victors: Collection[str]) -> bool:
    """Say whether a fight settled anything between these two.

    Two who both lost to a third have settled nothing. But one who gave up has lost, though their side won.
    """
    settled = one.outcome != other.outcome or one.outcome == "draw" or one.side in victors
    return one.side != other.side and settled
