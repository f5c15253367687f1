"""The matches of a knockout, and of a double elimination."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from gorbot.features.tournaments.brackets.matches import Match, Result, Stage, result_of

_LETTERS = {"round": "R", "upper": "U", "lower": "L", "final": "G"}


class Source(NamedTuple):
    part: Literal["seed", "winner", "loser"]
    match: str = ""
    seed: int = 0


class _Place(NamedTuple):
    key: str
    stage: Stage
    round: int
    sources: tuple[Source, Source]


def size_for(entrants: int) -> int:
    return max(2, 1 << (entrants - 1).bit_length())


def seed_order(size: int) -> list[int]:
    """Order the seeds so that the best meet last and have the byes. Eight gives 1-8, 4-5, 2-7, 3-6."""
    order = [1]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) + 1 - top)]
    return order


@cache
def _places(size: int, double: bool) -> list[_Place]:
    places: list[_Place] = []

    def play(stage: Stage, firsts: list[Source], seconds: list[Source]) -> tuple[list[Source], list[Source]]:
        """Add a round, and give its winners and its losers."""
        number = 1 + max((place.round for place in places if place.stage == stage), default=0)
        keys = [f"{_LETTERS[stage]}{number}.{n}" for n in range(1, len(firsts) + 1)]
        places.extend(
            _Place(key, stage, number, (a, b)) for key, a, b in zip(keys, firsts, seconds, strict=True)
        )
        return [Source("winner", key) for key in keys], [Source("loser", key) for key in keys]

    upper, lower, drops = [Source("seed", seed=seed) for seed in seed_order(size)], list[Source](), 0
    while len(upper) > 1:
        upper, beaten = play("upper" if double else "round", upper[::2], upper[1::2])
        if lower:
            drops += 1  # every other drop is reversed, to put off rematches
            beaten, _ = play("lower", lower, beaten[::-1] if drops % 2 else beaten)
        if double:
            lower = play("lower", beaten[::2], beaten[1::2])[0] if len(beaten) > 1 else beaten
    if double:
        won, lost = play("final", upper, lower)
        play("final", lost, won)
    return places


def matches(
    seeds: Sequence[str], double: bool, results: Mapping[str, Result], gone: Sequence[str]
) -> Iterator[Match]:
    made: dict[str, Match] = {}

    def side(source: Source) -> str | None:
        if source.part == "seed":
            return seeds[source.seed - 1]
        match = made[source.match]
        return match.result and (match.result.winner if source.part == "winner" else match.loser)

    for key, stage, number, (first, second) in _places(len(seeds), double):
        if key == "G2.1" and not _upper_champion_lost(made["G1.1"]):
            return
        sides = (side(first), side(second))
        follows = tuple(dict.fromkeys(source.match for source in (first, second) if source.match))
        made[key] = Match(key, stage, number, sides, result_of(key, sides, results, gone), follows)
        yield made[key]


@cache
def sources(size: int, double: bool) -> dict[str, tuple[Source, Source]]:
    """Say where the two sides of each match come from."""
    return {place.key: place.sources for place in _places(size, double)}


def _upper_champion_lost(final: Match) -> bool:
    return bool(final.loser) and final.loser == final.sides[0]


def later(size: int, double: bool, key: str) -> set[str]:
    """Give the matches whose sides depend on this one."""
    found = {key}
    for place in _places(size, double):
        if any(source.match in found for source in place.sources):
            found.add(place.key)
    return found - {key}
