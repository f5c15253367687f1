"""Playing a match-up many times over, with no journal and no chat, to estimate who wins."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from gorbot.base.notes import Refusal
from gorbot.fights.apply import HISTORY
from gorbot.rules.model import Dice, Ending, Mode, Moment, Order, Reading, Setup
from gorbot.rules.names import Names
from gorbot.rules.ruleset import AnyRuleset

MAX_STEPS = 20_000  # for rules with no last round of their own; a longer fight counts as drawn
Z_95 = 1.959964


@dataclass
class Tally:
    fights: int = 0
    rounds: int = 0
    wins: Counter[str] = field(default_factory=Counter)  # by side; holding the field counts
    lost: Counter[str] = field(default_factory=Counter)  # points, by the label of the score

    @property
    def draws(self) -> int:
        return self.fights - self.wins.total()

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.fights + other.fights,
            self.rounds + other.rounds,
            self.wins + other.wins,
            self.lost + other.lost,
        )


def interval(count: int, trials: int) -> tuple[float, float]:
    """Give Wilson's 95% interval, which stays sound near 0 and 1."""
    spread = Z_95 * sqrt(count * (trials - count) / trials + Z_95**2 / 4)
    middle, scale = count + Z_95**2 / 2, trials + Z_95**2
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)


class Simulation:
    """A match-up to play many times. Fighters follow a standing order if one fits, or else the ruleset's choice."""

    def __init__(
        self, rules: AnyRuleset, setup: Setup, dice: Dice, always: Mapping[str, Sequence[str]]
    ) -> None:
        if not rules.can_play_itself:
            raise Refusal("auto.unsupported")
        self._rules, self._setup, self._moment = rules, setup, Moment(dice, 0)
        self._sides = {entrant.name: entrant.side for entrant in setup.entrants}
        self._names = Names(self._sides)
        opening = rules.start(setup, self._moment).state
        self._points = {score.label: score.points or 0 for score in rules.score(opening)}
        self._always = {
            name: [rules.standing_order(opening, name, text, self._names) for text in texts]
            for name, texts in always.items()
        }

    def run(self, fights: int) -> Tally:
        tally = Tally(fights)
        for _ in range(fights):
            game, ending = self._fight()
            tally.rounds += self._rules.round(game) - 1
            if ending.side:
                tally.wins[ending.side] += 1
            left = {score.label: score.points or 0 for score in self._rules.score(game)}
            for label, points in self._points.items():
                tally.lost[label] += points - left.get(label, 0)
        return tally

    def _fight(self) -> tuple[Any, Ending]:
        rules, moment = self._rules, self._moment
        game = rules.start(self._setup, moment).state
        history: list[Mapping[str, Order]] = []
        idle = 0
        for _ in range(MAX_STEPS):
            if ending := rules.ending(game, self._sides):
                return game, ending
            if idle >= rules.standoff_after:
                break
            dues = rules.awaited(game)
            if dues and dues[0].mode is not Mode.SECRET:
                turn = rules.act(game, dues[0].name, self._order(game, dues[0].name, history).order, moment)
            else:
                orders = {due.name: self._order(game, due.name, history).order for due in dues}
                history = [*history[1 - HISTORY :], orders]
                turn = rules.resolve(game, orders, {}, moment)
            game = turn.state
            if turn.mark:
                idle = idle + 1 if turn.idle else 0
        return game, Ending("draw")

    def _order(self, game: Any, name: str, history: Sequence[Mapping[str, Order]]) -> Reading:
        standing = self._rules.first_legal(game, name, self._always.get(name, ()), self._names)
        return standing or self._rules.choose(game, name, history, self._moment.dice)
