"""Whether seasons, cities and captives cost more in a large database: python -m benchmarks.standings"""

import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks import archive
from tests.support.scene import START, Scene

SIZES = (1000, 100_000)
RUNS = 5

# Every old fight is in the open season, was between two cities, and was a capture that has lapsed.
_FILL = """
INSERT INTO seasons VALUES (1, 'test', '#arena', 'Old', 'old', 0, NULL);
INSERT INTO season_fights SELECT id, id, 1 FROM fights;
INSERT INTO season_ratings SELECT * FROM ratings;
INSERT INTO city_fighters SELECT fight, character, 'City' || (character % 20) FROM results;
INSERT OR IGNORE INTO city_results SELECT fight, lower(city), 'test', '#arena', city, 'draw' FROM city_fighters;
INSERT INTO cities SELECT network, channel, city_key, name, 0, 0, count(*) FROM city_results GROUP BY city_key;
INSERT INTO capture_terms SELECT id, 1 FROM fights;
INSERT INTO capture_facts SELECT fight, fight, 'taken', min(character), max(character), 0, 1
  FROM results GROUP BY fight;
INSERT INTO releases SELECT fight, character, 'lapsed', 1 FROM capture_facts;
"""


def measure(folder, fights):
    archive.build(folder, fights)
    with closing(sqlite3.connect(folder / "logs" / "gorbot.db")) as db:
        db.executescript("PRAGMA synchronous=OFF;" + _FILL)
    scene, times = Scene(folder, now=START), {}

    def timed(nick, line, expected, label=None):
        started = time.thread_time()
        said = scene.say(nick, line)
        times.setdefault(label or line, []).append((time.thread_time() - started) * 1000)
        assert expected in said.text, said

    for run in range(RUNS):
        winner, loser = f"Won{'abcde'[run]}", f"Lost{'abcde'[run]}"
        scene.msg(winner, "char city=City1")
        scene.msg(loser, "char city=City2")
        scene.say(winner, f"!duel {loser} poses=off stakes=capture")
        scene.say(loser, "!accept")
        scene.round(**{winner: "1", loser: "1"})
        timed(loser, "!yield", "walkaway", "the end of a capture fight")
        for line, expected in (
            ("!ladder", "10."),
            ("!cities", "8."),
            ("!captives", loser),
            ("!season", "Old"),
        ):
            timed("Op", line, expected)
        timed(loser, "!walkaway", "walks away")
    timed("Op", "!season new Next", "closed")
    for _ in range(RUNS):
        timed("Op", "!ladder season=Old", "10.")
    scene.close()
    return {label: median(taken) for label, taken in times.items()}


def main():
    found = []
    for fights in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            found.append(measure(Path(folder), fights))
    print(f"{'Processor ms, with so many fights':36}", *(f"{fights:8}" for fights in SIZES))
    for label in found[0]:
        print(f"{label:36}", *(f"{one[label]:8.1f}" for one in found))


if __name__ == "__main__":
    main()
