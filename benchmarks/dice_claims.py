"""The figures in the manual's dice pages. Run: python -m benchmarks.dice_claims [RULES ...]"""

import os
import platform
import sys
import time

from gorbot.cli.odds import Trial
from gorbot.config.library import load_packs
from gorbot.fights.odds.matchups import declare, setup
from gorbot.fights.odds.simulation import interval

SEED = 1

# Rules, the two sheets, terms, and the first fighter's standing orders.
MATCHUPS = [
    *(
        (rules, f"soldier skill={skill}", "soldier", {}, ())
        for rules in ("anorak-b", "anorak-c")
        for skill in (8, 9, 10)
    ),
    ("anorak-a", "soldier", "soldier", {}, ()),
    ("anorak-d", "elf", "ogre", {}, ()),
    ("anorak-d", "elf", "ogre", {"strength": "attack"}, ()),
    ("tirikelu", "soldier", "soldier", {}, ()),
    ("heroic", "swordsman", "bandit captain", {}, ()),
    ("heroic", "10 troglodytes", "8 ogres", {"distance": "70"}, ()),
]


def main(wanted, fights=10_000):
    packs = load_packs()
    print(
        f"{fights:,} fights each, seed {SEED}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
    )
    print("| Rules | First | Second | Terms and orders | Wins | Loses | Deals | Takes | Seconds |")
    print("|---" * 9 + "|")
    for name, first, second, terms, always in MATCHUPS:
        if wanted and name not in wanted:
            continue
        pack = packs[name]
        sides = declare(pack.rules, first, second)
        ours, theirs = (side.name for side in sides)
        began = time.perf_counter()
        tally = Trial(
            pack.version, pack.tables, setup(pack.rules, sides, terms), {ours: always}, fights, SEED
        ).run()
        low, high = interval(tally.wins[ours], fights)
        cells = (
            name,
            first,
            second,
            ", ".join([*(f"{term}={value}" for term, value in terms.items()), *always]),
            f"{tally.wins[ours] / fights:.1%} ({low:.1%} to {high:.1%})",
            f"{tally.wins[theirs] / fights:.1%}",
            f"{tally.lost[theirs] / tally.rounds:.2f}",
            f"{tally.lost[ours] / tally.rounds:.2f}",
            f"{time.perf_counter() - began:.1f}",
        )
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
