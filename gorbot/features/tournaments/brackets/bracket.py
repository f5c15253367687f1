"""A bracket of any format."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from gorbot.features.tournaments.brackets import elimination, pairing
from gorbot.features.tournaments.brackets.matches import (
    NOBODY,
    SCORING,
    Format,
    Match,
    Pairs,
    Result,
    Scoring,
    result_of,
)
from gorbot.features.tournaments.brackets.table import Row, early_leavers, table


@dataclass(frozen=True)
class Bracket:
    format: Format
    seeds: tuple[str, ...] = ()  # with NOBODY in each empty place
    results: Mapping[str, Result] = field(default_factory=dict)  # byes, and walkovers over `gone`, follow
    gone: tuple[str, ...] = ()  # in the order in which they went
    pairings: tuple[Pairs, ...] = ()  # a Swiss's, so far
    rounds: int = 0  # that a Swiss is to have
    scoring: Scoring = SCORING

    @classmethod
    def drawn(cls, format: Format, seeds: Sequence[str], scoring: Scoring = SCORING) -> "Bracket":
        count = len(seeds)
        size = {"swiss": count, "robin": count + count % 2}.get(format, elimination.size_for(count))
        rounds = pairing.swiss_rounds(count) if format == "swiss" else 0
        return cls(format, (*seeds, *[NOBODY] * (size - count)), rounds=rounds, scoring=scoring)

    @property
    def eliminates(self) -> bool:
        return self.format in ("knockout", "double")

    @cached_property
    def matches(self) -> dict[str, Match]:
        """Every match by its key, each after those on which it depends."""
        if not self.seeds:
            return {}
        if self.eliminates:
            made = elimination.matches(self.seeds, self.format == "double", self.results, self.gone)
            return {match.key: match for match in made}
        rounds = self.pairings if self.format == "swiss" else pairing.robin_rounds(self.seeds)
        return {
            (key := f"R{number}.{n}"): Match(
                key, "round", number, pair, result_of(key, pair, self.results, self.gone)
            )
            for number, pairs in enumerate(rounds, 1)
            for n, pair in enumerate(pairs, 1)
        }

    @cached_property
    def undecided(self) -> list[Match]:
        return [match for match in self.matches.values() if match.result is None]

    def playable(self, under_way: Collection[str] = ()) -> list[Match]:
        """List the matches that may start now. Everyone takes their matches in order, and one at a time."""
        taken = {name for key in under_way for name in self.matches[key].names}
        found = []
        for match in self.undecided:
            if len(names := match.names) == 2 and taken.isdisjoint(names):
                found.append(match)
            taken.update(names)
        return found

    @cached_property
    def table(self) -> list[Row]:
        """Rank the entrants, with whoever has gone or never came last."""
        matches, swiss, out = self.matches.values(), self.format == "swiss", self.struck_off()
        names = [name for name in self.seeds if name and name not in out]
        rows = table(names, [match for match in matches if out.isdisjoint(match.names)], swiss, self.scoring)
        return sorted(rows, key=lambda row: (row.name in self.gone, row.name in self._never_came))

    def struck_off(self) -> set[str]:
        """Give a round robin's early leavers. None of their bouts count, so that it is no luck to meet them late."""
        applies = self.format == "robin" and self.scoring > 1
        return early_leavers(self.matches.values(), self.gone) if applies else set()

    @cached_property
    def _never_came(self) -> set[str]:
        """Those who have forfeited every bout so far. A bye could else put one of them first."""
        came, missed = set[str](), set[str]()
        for match in self.matches.values():
            if match.result is None or match.result.how == "bye":
                continue
            for name in match.names:
                present = match.was_fought or match.result.winner == name
                (came if present else missed).add(name)
        return missed - came

    @cached_property
    def next_pairing(self) -> Pairs | None:
        if self.undecided or len(self.pairings) >= self.rounds:
            return None
        halves = {row.name: row.halves for row in self.table}
        playing = [name for name in self.seeds if name not in self.gone]
        return pairing.swiss_round(sorted(playing, key=halves.__getitem__, reverse=True), self.pairings)

    @property
    def finished(self) -> bool:
        return bool(self.seeds) and not self.undecided and self.next_pairing is None

    @property
    def champion(self) -> str:
        """The winner of a finished bracket, or NOBODY if they have gone or never came."""
        last = list(self.matches.values())[-1].result if self.eliminates else None
        name = last.winner if last else next((row.name for row in self.table), NOBODY)
        return NOBODY if name in self.gone or name in self._never_came else name

    def later(self, key: str) -> set[str]:
        """Give the matches that might be different if this one were."""
        if self.eliminates:
            return elimination.later(len(self.seeds), self.format == "double", key)
        after = self.matches[key].round if self.format == "swiss" else len(self.seeds)
        return {match.key for match in self.matches.values() if match.round > after}

    def with_result(self, key: str, result: Result) -> "Bracket":
        return replace(self, results={**self.results, key: result})

    def reopened(self, key: str) -> "Bracket":
        """Give the bracket without this match's result, or anything that followed from it."""
        struck = {key, *self.later(key)}
        results = {kept: result for kept, result in self.results.items() if kept not in struck}
        return replace(self, results=results, pairings=self.pairings[: self.matches[key].round])

    def since_leaving(self, name: str) -> set[str]:
        """Give the matches that might have other sides if this entrant had not gone."""
        theirs = [match for match in self.matches.values() if name in match.sides]
        if self.eliminates:
            theirs = [match for match in theirs if match.loser == name and match.key not in self.results][:1]
        return self.later(theirs[-1].key) if theirs else set()

    def returned(self, name: str) -> "Bracket":
        """Give the bracket as if this entrant had not gone."""
        last = max((match.round for match in self.matches.values() if name in match.sides), default=0)
        gone = tuple(one for one in self.gone if one != name)
        return replace(self, gone=gone, pairings=self.pairings[:last])

    def open_bye(self, touched: Collection[str]) -> Match | None:
        """Find a bye that a latecomer may take. `touched` are the matches in which something has happened."""
        byes = [match for match in self.matches.values() if NOBODY in match.sides and match.names]
        if self.eliminates:
            free = [m for m in byes if not m.follows and self.later(m.key).isdisjoint(touched)]
            return max(free, key=lambda match: self.seeds.index(match.names[0]), default=None)
        now = min((match.round for match in self.undecided), default=0)
        in_time = now == 1 or 2 * now <= self.rounds + 1
        return next((match for match in byes if in_time and match.round == now), None)

    def joined(self, name: str, bye: Match) -> "Bracket":
        (rested,) = bye.names
        if self.format == "swiss":
            pairs = (*self.pairings[-1][:-1], (rested, name))
            return replace(self, seeds=(*self.seeds, name), pairings=(*self.pairings[:-1], pairs))
        place = len(self.seeds) - 1 - (self.seeds.index(rested) if self.eliminates else 0)
        return replace(self, seeds=(*self.seeds[:place], name, *self.seeds[place + 1 :]))
