"""A tournament's bracket as a spectator sees it, in rounds that a page can draw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gorbot.features.tournaments.brackets.matches import NOBODY, Match
from gorbot.features.tournaments.model.state import Played, Tournament
from gorbot.features.tournaments.standing import round_name
from gorbot.web.spectator import Named, Spectator

_STAGES = ("round", "upper", "final", "lower")


class Side(NamedTuple):
    who: Named | None  # None in an empty place, and until it is known
    known: bool
    won: bool
    score: str


class Bout(NamedTuple):
    """One pairing of the bracket, as a page shows it."""

    key: str
    sides: Sequence[Side]
    state: str  # "waiting", "due" or "running"; or how it was decided
    fights: Sequence[int]
    follows: Sequence[str]

    @property
    def is_empty(self) -> bool:
        return all(side.known and not side.who for side in self.sides)


class BracketRound(NamedTuple):
    stage: str
    name: str
    bouts: Sequence[Bout]


def matches_by_round(t: Tournament) -> list[list[Match]]:
    ordered = sorted(t.bracket.matches.values(), key=lambda match: (_STAGES.index(match.stage), match.round))
    return [list(group) for _, group in groupby(ordered, lambda match: (match.stage, match.round))]


def rounds_of(
    spectator: Spectator, t: Tournament, named: Mapping[str, Named], matches: Sequence[Sequence[Match]]
) -> Iterator[BracketRound]:
    wanted = {match.key for group in matches for match in group}
    played: defaultdict[str, dict[int, Played]] = defaultdict(dict)
    for number, one in t.fights.items():
        if one.bout in wanted and one.status != "struck":
            played[one.bout][number] = one
    public = spectator.fights.scores([number for fights in played.values() for number in fights])
    for group in matches:
        name = spectator.voice.say(round_name(t.bracket, group[0]))
        bouts = [_bout(t, match, named, played[match.key], public) for match in group]
        yield BracketRound(group[0].stage, name[:1].upper() + name[1:], bouts)


def _bout(
    t: Tournament,
    match: Match,
    named: Mapping[str, Named],
    played: Mapping[int, Played],
    public: Mapping[int, Mapping[str, str]],
) -> Bout:
    """Give a bout as a spectator sees it. If one of its fights is hidden, it shows who went through but no score."""
    fights = [number for number in played if number in public]
    scores: Mapping[str, str] = {}
    if fights and len(fights) == len(played) and t.opened.best_of > 1:
        scores = {name: str(sum(one.winner == name for one in played.values())) for name in match.names}
    elif fights and len(fights) == len(played) and match.result and match.result.how in ("fought", "draw"):
        scores = public[fights[-1]]
    running = any(played[number].status == "running" for number in fights)
    waiting = "running" if running else "due" if match.key in t.meetings else "waiting"
    winner = match.result.winner if match.result else NOBODY
    sides = [
        Side(
            named.get(name or NOBODY),
            name is not None,
            bool(name) and name == winner,
            scores.get(name or NOBODY, ""),
        )
        for name in match.sides
    ]
    return Bout(match.key, sides, match.result.how if match.result else waiting, fights, match.follows)
