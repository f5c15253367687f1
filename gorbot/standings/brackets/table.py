"""The standings of a round robin or a Swiss. Points are counted in halves, so that they stay whole."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gorbot.standings.brackets.matches import NOBODY, Match


class Row(NamedTuple):
    name: str
    halves: int
    wins: int  # walkovers too, and a Swiss's byes
    draws: int
    losses: int

    @property
    def points(self) -> str:
        return f"{self.halves / 2:g}"


def table(seeds: Sequence[str], matches: Iterable[Match], swiss: bool) -> list[Row]:
    """The best first. docs/tournaments.md gives the tie-breaks."""
    names = list(filter(None, seeds))
    scored: dict[str, list[tuple[str, int]]] = defaultdict(list)  # each opponent, and the halves taken
    for match in matches:
        if match.result is None or (match.result.how == "bye" and not swiss):  # in a round robin all have one
            continue
        for name in match.names:
            halves = 2 if match.result.winner == name else int(match.result.how == "draw")
            scored[name].append((match.other(name), halves))
    total = {name: sum(halves for _, halves in scored[name]) for name in names}

    def median_buchholz(name: str) -> int:
        theirs = sorted(total[other] for other, _ in scored[name] if other != NOBODY)
        return sum(theirs[1:-1] if len(theirs) > 2 else theirs)

    level = {name: (total[name], median_buchholz(name) if swiss else 0) for name in names}

    def row(name: str) -> Row:
        return Row(name, total[name], *(sum(halves == n for _, halves in scored[name]) for n in (2, 1, 0)))

    def merit(name: str) -> tuple[int, ...]:
        among_tied = sum(halves for other, halves in scored[name] if level.get(other) == level[name])
        sonneborn_berger = sum(halves * total.get(other, 0) for other, halves in scored[name])
        return (*level[name], among_tied, *(() if swiss else (sonneborn_berger, row(name).wins)))

    return [row(name) for name in sorted(names, key=merit, reverse=True)]  # stable, so the seed comes last
