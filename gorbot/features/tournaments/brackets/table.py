"""The standings of a round robin or a Swiss. Points are counted in halves, so that they stay whole."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gorbot.features.tournaments.brackets.matches import NOBODY, Match, Scoring


class Row(NamedTuple):
    name: str
    halves: int
    wins: int  # walkovers too, and a Swiss's byes
    draws: int
    losses: int

    @property
    def points(self) -> str:
        return f"{self.halves / 2:g}"


def early_leavers(matches: Collection[Match], gone: Iterable[str]) -> set[str]:
    """Find those who left a round robin before they had fought half of their bouts."""
    bouts = [match for match in matches if len(match.names) == 2]
    due = Counter(name for match in bouts for name in match.names)
    fought = Counter(name for match in bouts if match.was_fought for name in match.names)
    return {name for name in gone if 2 * fought[name] < due[name]}


def table(names: Sequence[str], matches: Collection[Match], swiss: bool, scoring: Scoring) -> list[Row]:
    """Rank these entrants, the best first. docs/tournaments.md gives the tie-breaks."""
    scored: dict[str, list[tuple[str, int]]] = defaultdict(list)  # each opponent, and the halves taken
    met: dict[str, list[str]] = defaultdict(list)  # only those who were fought
    for match in matches:
        if match.result is None or (match.result.how == "bye" and not swiss):  # in a round robin all have one
            continue
        for name in match.names:
            halves = 2 if match.result.winner == name else int(match.result.how == "draw")
            scored[name].append((match.other(name), halves))
            if match.was_fought:
                met[name].append(match.other(name))
    rounds = max((match.round for match in matches if match.result), default=0)
    total = {name: sum(halves for _, halves in scored[name]) for name in names}

    def median_buchholz(name: str) -> int:
        if scoring == 1:
            theirs = [total[other] for other, _ in scored[name] if other != NOBODY]
        else:  # a round with no fight counts as an opponent with their own score, so all sums are as long
            theirs = [total[other] for other in met[name]] + [total[name]] * (rounds - len(met[name]))
        return sum(sorted(theirs)[1:-1] if len(theirs) > 2 else theirs)

    level = {name: (total[name], median_buchholz(name) if swiss else 0) for name in names}

    def row(name: str) -> Row:
        return Row(name, total[name], *(sum(halves == n for _, halves in scored[name]) for n in (2, 1, 0)))

    def merit(name: str) -> tuple[int, ...]:
        among_tied = sum(halves for other, halves in scored[name] if level.get(other) == level[name])
        sonneborn_berger = sum(halves * total.get(other, 0) for other, halves in scored[name])
        return (*level[name], among_tied, *(() if swiss else (sonneborn_berger, row(name).wins)))

    return [row(name) for name in sorted(names, key=merit, reverse=True)]  # stable, so the seed comes last
