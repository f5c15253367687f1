"""The monkey of the tests, for longer: python -m benchmarks.monkey [SEEDS] [STEPS] [FIRST SEED]"""

import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.support.monkey import Monkey


def main(seeds=40, steps=3000, first=100):
    endings, faults = Counter(), 0
    for seed in range(first, first + seeds):
        with tempfile.TemporaryDirectory() as folder:
            monkey = Monkey(Path(folder), seed)
            try:
                monkey.run(steps)
                endings.update(fight.ended.how for fight in monkey.fights)
            except Exception:
                faults += 1
                print(f"Seed {seed}:\n{traceback.format_exc(-2)}", flush=True)
    print(f"{seeds} seeds of {steps} steps: {endings.total()} fights {dict(endings)}, {faults} faults")
    return faults


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
