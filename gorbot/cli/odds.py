"""`gorbot odds`: who is likely to win, exactly where that can be worked out and by simulation elsewhere."""

import os
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from gorbot.cli.common import ConfigOption, fail, local_settings, progress_bar, reporting

if TYPE_CHECKING:
    from fractions import Fraction

    from gorbot.fights.odds.simulation import Tally
    from gorbot.rules.model import Data, Setup

MAX_FIGHTS = 10_000_000
BATCH = 200  # each has dice of its own, so the result does not depend on how many cores share the work
MAX_WORKERS = 8


class SeededDice:
    """Quick dice for simulations. They use only `random()`, whose sequence Python keeps across versions."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed).random

    def roll(self, sides: int) -> int:
        return int(self._random() * sides) + 1


@dataclass(frozen=True)
class Trial:
    """A simulation as plain data, which another process can be given."""

    version: int
    tables: "Data"
    setup: "Setup"
    always: Mapping[str, Sequence[str]]
    fights: int
    seed: int

    def batch(self, first: int) -> "Tally":
        from gorbot.fights.odds.simulation import Simulation
        from gorbot.rules.registry import recorded

        rules, dice = recorded(self.version, self.tables), SeededDice(f"{self.seed} {first}")
        return Simulation(rules, self.setup, dice, self.always).run(min(BATCH, self.fights - first))

    def run(self) -> "Tally":
        from concurrent.futures import ProcessPoolExecutor

        tally = self.batch(0)  # here, so that a refused standing order is reported as usual
        rest, workers = range(BATCH, self.fights, BATCH), min(MAX_WORKERS, os.cpu_count() or 1)
        with ExitStack() as stack:
            batches: Iterator[Tally] = map(self.batch, rest)
            if len(rest) > workers > 1:
                pool = ProcessPoolExecutor(workers)
                stack.callback(pool.shutdown, cancel_futures=True)
                batches = pool.map(self.batch, rest)
            progress = stack.enter_context(progress_bar())
            task = progress.add_task("Fighting", total=self.fights)
            for batch in batches:
                tally += batch
                progress.update(task, completed=tally.fights)
        return tally


def odds(
    first: Annotated[
        str, typer.Argument(help='A class, a combat power or a sheet: kur, 6, "soldier cv=18".')
    ],
    second: Annotated[str, typer.Argument(help="The opponent, in the same way.")],
    terms: Annotated[
        list[str] | None, typer.Argument(help="Terms of the fight, such as distance=70.", show_default=False)
    ] = None,
    rules: Annotated[str, typer.Option("--rules", "-r", help="The rule pack.")] = "gor",
    fights: Annotated[int, typer.Option("--fights", "-n", min=1, max=MAX_FIGHTS, help="How many.")] = 10_000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 1,
    always: Annotated[
        list[str] | None, typer.Option(help="A standing order for the first fighter. It may be repeated.")
    ] = None,
    foe_always: Annotated[list[str] | None, typer.Option(help="The same for the second.")] = None,
    config: ConfigOption = None,
) -> None:
    """Win chances for a match-up: exact for the Gorean duel, simulated for the dice rules."""
    from gorbot.base.text import pick
    from gorbot.config.library import load_library
    from gorbot.fights.odds.matchups import declare, setup
    from gorbot.rules.model import Moment
    from gorbot.rules.typed_terms import check_known, split_terms

    with reporting():
        stray, typed = split_terms(" ".join(terms or ()))
        if stray:
            fail('Name two fighters, and quote a name of several words: gorbot odds "light rider" kur')
        pack = pick("rules", typed.pop("rules", rules), load_library(local_settings(config)).packs)
        if "duel" not in pack.rules.kinds:
            fail("Odds are for duels. Choose rules that two fighters can use, such as --rules tirikelu.")
        check_known(typed, pack.rules.terms)
        sides = declare(pack.rules, first, second)
        names, match = [side.name for side in sides], setup(pack.rules, sides, typed)
        standing = dict(zip(names, (always or (), foe_always or ()), strict=True))
        exact = pack.rules.chances(pack.rules.start(match, Moment(SeededDice(seed), 0)).state)
        if exact and not (always or foe_always):
            _report_exact(exact, names)
        else:
            _report(Trial(pack.version, pack.tables, match, standing, fights, seed).run(), names, seed)


def _report_exact(chances: Sequence["Fraction"], names: list[str]) -> None:
    print("Exact chances, with random moves:")
    width = max(map(len, (*names, "draw")))
    for label, chance in zip((*names, "draw"), chances, strict=True):
        if chance or label in names:
            fraction = f"  ({chance})" if chance.denominator < 10**9 else ""
            print(f"{label:{width}}  {float(chance):6.1%}{fraction}")


def _report(tally: "Tally", names: list[str], seed: int) -> None:
    from gorbot.fights.odds.simulation import interval

    width = max(map(len, (*names, "draw")))
    print(f"{tally.fights:,} fights, seed {seed}, {tally.rounds / tally.fights:.1f} rounds on average:")
    for label, count in (*((name, tally.wins[name]) for name in names), ("draw", tally.draws)):
        low, high = interval(count, tally.fights)
        damage = f", takes {tally.lost[label] / max(1, tally.rounds):.2f} a round" if label in names else ""
        print(f"{label:{width}}  {count / tally.fights:6.1%}  (95% interval {low:.1%} to {high:.1%}){damage}")
