"""Who won and lost a fight, and what that does to their ratings: Weng and Lin's, through OpenSkill."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, permutations
from operator import attrgetter
from typing import NamedTuple

from gorbot.fights.results import OPPOSITE, Outcome, duel_outcomes, outcomes
from gorbot.fights.state import Fight


class Finish(NamedTuple):
    character: int
    side: str
    outcome: Outcome
    rated: bool = True
    duel: Outcome | None = None  # for the two whose duel grew into this brawl


class Rating(NamedTuple):
    """An estimate of a character's skill, and how uncertain it is. The default is a newcomer's."""

    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def points(self) -> float:
        """A cautious estimate, so that a long record outranks one lucky win. A newcomer stands at 1000."""
        return 1000 + 20 * (self.mu - 3 * self.sigma)


def finishes(fight: Fight) -> list[Finish]:
    """List how each player finished. The list is empty unless the result stands and they were on two sides or more."""
    if not fight.counts():
        return []
    assert fight.ended is not None
    duel, unrated = duel_outcomes(fight), fight.ended.unrated
    found = [
        Finish(
            fight.players[name].character or 0,
            fight.sides[name],
            outcome,
            name not in unrated,
            duel.get(name),
        )
        for name, outcome in outcomes(fight).items()
    ]
    return found if len({finish.side for finish in found}) > 1 else []


def moved(finished: Sequence[Finish], known: Mapping[int, Rating]) -> dict[int, Rating]:
    """Give the new ratings of those for whom a fight is rated.

    If it grew from a duel, neither duellist does better than in that, since any newcomer may be their second nick.
    """
    ratings = _by_sides(finished, known)
    for one, other in permutations([finish for finish in finished if finish.duel], 2):
        if not (one.rated and one.duel) or one.character == other.character:
            continue
        alone = [one._replace(outcome=one.duel), other._replace(outcome=OPPOSITE[one.duel])]
        at_best = _by_sides([finish._replace(rated=True) for finish in alone], known)[one.character]
        if one.character in ratings or one.duel != "win":
            ratings[one.character] = min(
                at_best, ratings.get(one.character, at_best), key=attrgetter("points")
            )
    return ratings


def _by_sides(finished: Sequence[Finish], known: Mapping[int, Rating]) -> dict[int, Rating]:
    """Rate each side against the others. A character whom a merge put in the fight twice is left out."""
    times = Counter(finish.character for finish in finished)
    rated = [finish for finish in finished if finish.rated and times[finish.character] == 1]
    if len({finish.side for finish in rated}) < 2:
        return {}
    ratings = {finish.character: after for finish, _, after in rate(rated, known)}
    # Whoever quit a side that won is rated as if it had lost. As a side of one, they would gain by losing.
    for side in {finish.side for finish in rated if finish.outcome == "win"}:
        if quit := [one for one in rated if (one.side, one.outcome) == (side, "loss")]:
            ratings |= _as_beaten(quit, rated, known)
    return ratings


def _as_beaten(
    losers: Sequence[Finish], among: Sequence[Finish], known: Mapping[int, Rating]
) -> dict[int, Rating]:
    """Give the new ratings of some fighters of one side, as if every other side had beaten theirs."""
    lost = [one._replace(outcome="loss" if one.side == losers[0].side else "win") for one in among]
    return {one.character: after for one, _, after in rate(lost, known) if one in losers}


def rate(finished: Sequence[Finish], known: Mapping[int, Rating]) -> list[tuple[Finish, Rating, Rating]]:
    """Give each fighter's rating before the fight and after it. `known` is by character."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    before = {finish: known.get(finish.character, Rating()) for finish in finished}
    team = attrgetter("side", "outcome")
    sides = [list(side) for _, side in groupby(sorted(finished, key=team), team)]
    after = model.rate(
        [[model.rating(*before[finish]) for finish in side] for side in sides],
        ranks=[float(side[0].outcome == "loss") for side in sides],
    )
    return [
        (finish, before[finish], Rating(rating.mu, rating.sigma))
        for side, rated in zip(sides, after, strict=True)
        for finish, rating in zip(side, rated, strict=True)
    ]
