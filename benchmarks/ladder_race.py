"""Can spare nicks beat an honest record? python -m benchmarks.ladder_race [SEEDS]"""

import random
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.support import ladder_race
from tests.support.scene import Scene


def spread(play, seeds):
    found = []
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder, closing(Scene(Path(folder), seed)) as scene:
            found.append(play(scene, random.Random(seed)))
    return f"lowest {min(found):.0f}, median {statistics.median(found):.0f}, highest {max(found):.0f}"


def main(seeds=100):
    print(f"Honest, 21 wins of 30, {seeds} seeds: {spread(ladder_race.honest, seeds)}", flush=True)
    for trick in ladder_race.TRICKS:
        play = partial(ladder_race.cheat, trick=trick)
        print(f"Cheat, {trick}, {seeds // 10} seeds: {spread(play, seeds // 10)}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
