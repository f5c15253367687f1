"""Whether choices matter: each fixed order against the others and `auto`, on equal default sheets.

Run: python -m benchmarks.dice_choices [PACK ...]
"""

import sys
from collections.abc import Mapping, Sequence
from itertools import combinations

from gorbot.cli.odds import SeededDice
from gorbot.config.library import load_packs
from gorbot.fights.odds.matchups import setup
from gorbot.fights.odds.simulation import Simulation
from gorbot.rules.model import Declaration
from gorbot.rules.ruleset import AnyRuleset

SEED = 1
FIGHTS = 2_000
AUTO: Sequence[str] = ()

_SPLITS = [[f"{attack}/{8 - attack}"] for attack in (0, 2, 4, 5, 6, 7, 8)]  # the cautious ones differ little
# Each fixed order is a list of standing orders, of which the first that is legal is played.
ORDERS: Mapping[str, Sequence[Sequence[str]]] = {
    "anorak-a": [
        ["strike twice"],
        ["strike and parry"],
        ["strike and dodge"],
        ["parry twice"],
        ["parry and dodge"],
        ["dodge twice"],
    ],
    "anorak-c": _SPLITS,
    "anorak-d": _SPLITS,
    "tirikelu": [
        ["full attack", "none"],
        ["half attack", "none"],
        ["half attack, half parry"],
        ["half attack, half dodge"],
        ["pass", "full parry"],
        ["full attack", "full parry"],
    ],
    "heroic": [["all-out offensive"], ["offensive"], ["neutral"], ["defensive"], ["hold ground"]],
}


def share(
    rules: AnyRuleset, ours: Sequence[str], theirs: Sequence[str], fights: int = FIGHTS
) -> float | None:
    """The percentage of decided fights that `ours` wins, or None if hardly any is decided."""
    sides = [Declaration("First"), Declaration("Second")]
    first, second = (side.name for side in sides)
    dice = SeededDice(f"{SEED} {ours} {theirs}")
    simulation = Simulation(rules, setup(rules, sides, {}), dice, {first: ours, second: theirs})
    tally = simulation.run(fights // 10)
    if tally.wins.total() * 10 < tally.fights:  # these go the whole distance, and would take most of the time
        return None
    tally += simulation.run(fights - tally.fights)
    return 100 * tally.wins[first] / tally.wins.total()


def table(rules: AnyRuleset, orders: Sequence[Sequence[str]], fights: int = FIGHTS) -> list[str]:
    players = [*orders, AUTO]
    names = [f"`{'; '.join(order) or 'auto'}`" for order in players]
    cells = [["-"] * len(players) for _ in players]
    for row, column in combinations(range(len(players)), 2):
        won = share(rules, players[row], players[column], fights)
        pair = ("draw", "draw") if won is None else (str(round(won)), str(100 - round(won)))
        cells[row][column], cells[column][row] = pair
    return [
        "| Row's wins, % | " + " | ".join(names[:-1]) + " |",
        "|---" * len(players) + "|",
        *("| " + " | ".join([name, *row[:-1]]) + " |" for name, row in zip(names, cells, strict=True)),
    ]


def main(wanted: Sequence[str]) -> None:
    if unknown := [name for name in wanted if name not in ORDERS]:
        sys.exit(f"No fixed orders are listed for {unknown[0]}. Choose from: {', '.join(ORDERS)}.")
    packs = load_packs()
    for name in wanted or ORDERS:
        print(f"{name}: share of the decided fights, of {FIGHTS:,} a pair, seed {SEED}\n")
        print("\n".join(table(packs[name].rules, ORDERS[name])), end="\n\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
