"""The monkey of the tests, for longer: python -m benchmarks.monkey [SEEDS] [STEPS] [FIRST SEED]"""

import gc
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from gorbot.engine.people.naming import prototypes
from tests.support.monkey import Monkey


def main(seeds=40, steps=3000, first=100):
    endings, faults, longest = Counter(), 0, (0, "")
    prototypes()
    gc.freeze()  # as the bot does
    gc.set_threshold(20_000)
    for seed in range(first, first + seeds):
        with tempfile.TemporaryDirectory() as folder:
            monkey = Monkey(Path(folder), seed)
            try:
                monkey.run(steps)
                endings.update(fight.ended.how for fight in monkey.fights)
                longest = max(longest, monkey.scene.longest)
            except Exception:
                faults += 1
                print(f"Seed {seed}:\n{traceback.format_exc(-2)}", flush=True)
    print(f"{seeds} seeds of {steps} steps: {endings.total()} fights {dict(endings)}, {faults} faults")
    print(f"The longest that anything held the loop: {longest[0] * 1000:.0f} ms, for {longest[1]!r}")
    return faults


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
