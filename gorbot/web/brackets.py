"""A tournament's bracket as a spectator sees it, in rounds that a page can draw."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gorbot.features.tournaments.brackets import elimination
from gorbot.features.tournaments.brackets.matches import NOBODY, Match
from gorbot.features.tournaments.model import flow
from gorbot.features.tournaments.model.state import Played, Tournament
from gorbot.features.tournaments.standing import round_name
from gorbot.web.queries.fights import Listed
from gorbot.web.spectator import Named, Spectator

_STAGES = ("round", "upper", "final", "lower")
_TOLD = ("yielded", "fled", "forfeited", "withdrawn")  # the ways to lose with points in hand


class Awaited(NamedTuple):
    """The bout from which a side has yet to come."""

    part: str  # "winner" or "loser"
    number: int
    between: Sequence[str]  # its two names, once both are known


class Side(NamedTuple):
    who: Named | None  # None in an empty place, and until it is known
    known: bool
    won: bool
    score: str
    fate: str  # how they lost, where the score does not tell; or "left"
    awaited: Awaited | None


class Bout(NamedTuple):
    """One pairing of the bracket, as a page shows it."""

    key: str
    number: int | None  # in an elimination, unless it is a bye
    sides: Sequence[Side]
    state: str  # "waiting", "due" or "running"; or how it was decided
    due_by: int | None
    fights: Sequence[Listed]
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


def stage_name(spectator: Spectator, t: Tournament, match: Match) -> str:
    name = spectator.voice.say(round_name(t.bracket, match))
    return name[:1].upper() + name[1:]


class Drawing:
    """The maker of one tournament's rounds, or of some of them."""

    def __init__(
        self,
        spectator: Spectator,
        t: Tournament,
        named: Mapping[str, Named],
        matches: Sequence[Sequence[Match]],
    ) -> None:
        self._spectator, self._t, self._named, self._matches = spectator, t, named, matches
        wanted = {match.key for group in matches for match in group}
        self._played: defaultdict[str, dict[int, Played]] = defaultdict(dict)
        for number, one in t.fights.items():
            if one.bout in wanted and one.status != "struck":
                self._played[one.bout][number] = one
        numbers = [number for fights in self._played.values() for number in fights]
        self._public = {fight.number: fight for fight in spectator.fights.listed(numbers)}
        self._scores = spectator.fights.scores(numbers)
        real = (key for key, match in t.bracket.matches.items() if NOBODY not in match.sides)
        self._numbers = {key: n for n, key in enumerate(real, 1)} if t.bracket.eliminates else {}

    def rounds(self) -> Iterator[BracketRound]:
        for group in self._matches:
            name = stage_name(self._spectator, self._t, group[0])
            yield BracketRound(group[0].stage, name, [self._bout(match) for match in group])

    def _bout(self, match: Match) -> Bout:
        t, played = self._t, self._played[match.key]
        fights = [self._public[number] for number in played if number in self._public]
        scores, fates = self._figures(match) if fights and len(fights) == len(played) else ({}, {})
        if not match.was_fought:
            fates = dict.fromkeys(t.bracket.gone, "left")
        running = any(played[fight.number].status == "running" for fight in fights)
        meeting = t.meetings.get(match.key)
        waiting = "running" if running else "due" if meeting else "waiting"
        is_timed = meeting and not (meeting.fight or t.halted or t.ended)
        winner = match.result.winner if match.result else NOBODY
        sides = [
            Side(
                self._named.get(name or NOBODY),
                name is not None,
                bool(name) and name == winner,
                scores.get(name or NOBODY, ""),
                fates.get(name or NOBODY, ""),
                self._awaited(match, place) if name is None else None,
            )
            for place, name in enumerate(match.sides)
        ]
        return Bout(
            match.key,
            self._numbers.get(match.key),
            sides,
            match.result.how if match.result else waiting,
            flow.forfeit_time(t, meeting) + t.stood if meeting and is_timed else None,
            fights,
            match.follows,
        )

    def _figures(self, match: Match) -> tuple[Mapping[str, str], Mapping[str, str]]:
        """Give the scores and fates of a bout whose fights are all public. Any other shows only who went through."""
        played = self._played[match.key]
        if self._t.opened.best_of > 1:
            return {name: str(sum(one.winner == name for one in played.values())) for name in match.names}, {}
        if not match.was_fought:
            return {}, {}
        fates = self._spectator.fights.fates(max(played))
        return self._scores.get(max(played), {}), {
            name: fate for name, fate in fates.items() if fate in _TOLD
        }

    def _awaited(self, match: Match, place: int) -> Awaited:
        """Find the bout that will fill a place, looking back past any bye."""
        bracket = self._t.bracket
        source = elimination.sources(len(bracket.seeds), bracket.format == "double")[match.key][place]
        earlier = bracket.matches[source.match]
        if NOBODY in earlier.sides:
            return self._awaited(earlier, earlier.sides.index(None))
        names = [name for one in earlier.names if (name := self._named[one].name)]
        return Awaited(source.part, self._numbers[earlier.key], names if len(names) == 2 else ())
