"""One meeting in a bracket, and how it came out."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

Format: TypeAlias = Literal["knockout", "double", "robin", "swiss"]
Stage: TypeAlias = Literal["round", "upper", "lower", "final"]
# How a table is ranked. Under 1, which stored journals still use, a bye or a walkover could decide it.
Scoring: TypeAlias = Literal[1, 2]
Pairs: TypeAlias = tuple[tuple[str, str], ...]

SCORING: Scoring = 2
NOBODY = ""  # an empty place, which gives a bye


class Result(NamedTuple):
    winner: str  # NOBODY in a draw, and when neither came
    how: Literal["fought", "draw", "walkover", "awarded", "neither", "bye"]


class Match(NamedTuple):
    key: str  # R2.1 is the first of round 2; U, L and G are the upper and lower brackets and their final
    stage: Stage
    round: int
    sides: tuple[str | None, str | None]  # None until it is known
    result: Result | None
    follows: tuple[str, ...] = ()  # the matches from which its sides come

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, self.sides))

    @property
    def was_fought(self) -> bool:
        return self.result is not None and self.result.how in ("fought", "draw")

    @property
    def loser(self) -> str:
        return self.other(self.result.winner) if self.result and self.result.winner else NOBODY

    def other(self, name: str) -> str:
        return next((side for side in self.names if side != name), NOBODY)


def result_of(
    key: str, sides: tuple[str | None, str | None], results: Mapping[str, Result], gone: Sequence[str]
) -> Result | None:
    """Give a match's result, if it has one: a bye, a stored result, or a walkover over someone who has gone.

    Of two who have both gone the later goes through, so that a departure never changes an earlier result.
    """
    first, second = sides
    if first is None or second is None:
        return None
    if not (first and second):
        return Result(first or second, "bye")
    if key in results:
        return results[key]
    left = next((name for name in gone if name in sides), None)
    return None if left is None else Result(second if left == first else first, "walkover")
