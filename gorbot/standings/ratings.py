"""Who won and lost a fight, and what that does to their ratings: Weng and Lin's, through OpenSkill."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from gorbot.fights.state import Fight

Outcome: TypeAlias = Literal["win", "loss", "draw"]


class Finish(NamedTuple):
    character: int
    side: str
    outcome: Outcome


class Rating(NamedTuple):
    """By default, a newcomer's."""

    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def points(self) -> float:
        """A cautious estimate, so that a long record outranks one lucky win. A newcomer stands at 1000."""
        return 1000 + 20 * (self.mu - 3 * self.sigma)


def finishes(fight: Fight) -> list[Finish]:
    """Nothing, unless players stood on at least two sides and the result stands."""
    if not fight.counts():
        return []
    assert fight.ended is not None
    ended = fight.ended
    rated = [
        Finish(
            player.character,
            player.side,
            "draw" if ended.how == "draw" else "win" if name in ended.winners else "loss",
        )
        for name, player in fight.players.items()
        if player.character is not None and ended.fates.get(name) != "withdrawn"
    ]
    return rated if len({finish.side for finish in rated}) > 1 else []


def rate(finished: Sequence[Finish], known: Mapping[int, Rating]) -> list[tuple[Finish, Rating, Rating]]:
    """Each fighter's rating before the fight and after it. `known` is by character."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    before = {finish: known.get(finish.character, Rating()) for finish in finished}
    sides = [list(side) for _, side in groupby(sorted(finished, key=lambda f: f.side), lambda f: f.side)]
    after = model.rate(
        [[model.rating(*before[finish]) for finish in side] for side in sides],
        ranks=[float(side[0].outcome == "loss") for side in sides],
    )
    return [
        (finish, before[finish], Rating(rating.mu, rating.sigma))
        for side, rated in zip(sides, after, strict=True)
        for finish, rating in zip(side, rated, strict=True)
    ]
