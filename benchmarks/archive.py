"""A database with many finished fights. One is played; the rest are copies of its rows, spread over many players."""

import sqlite3
from contextlib import closing

from tests.support.scene import Scene

FIGHTS_A_PLAYER = 10
LONG_AGO = 1_700_000_000_000

_COPIES = """
CREATE TEMP TABLE copy AS WITH RECURSIVE c(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM c WHERE n < {fights})
  SELECT n FROM c;
INSERT INTO fights SELECT n, network, channel, kind, pack, stakes, opened_at, ended_at, result, 0 FROM fights, copy;
INSERT INTO entries (fight, n, body, hash) SELECT copy.n, entries.n, body, hash
  FROM copy CROSS JOIN entries WHERE fight = 1;
INSERT INTO finals SELECT n, seal, score FROM finals, copy;
INSERT INTO parties SELECT n, name, name_key, role, person FROM copy CROSS JOIN parties WHERE fight = 1;
INSERT INTO characters SELECT n + 1, 'test', NULL, 'P' || n, 'p' || n, 1, 0, '{{}}', 'city' || (n % 20), '', NULL
  FROM copy WHERE n <= {players};
INSERT INTO ratings SELECT 'test', '#arena', 'gor', n + 1, 25, 3, 1000 + n * 7919 % 500, 20
  FROM copy WHERE n <= {players};
INSERT INTO results (fight, character, network, channel, pack, side, outcome, mu, sigma)
  SELECT n, 3 + (n * 31 + character) % ({players} - 1), network, channel, pack, side, outcome, mu, sigma
  FROM copy CROSS JOIN results WHERE fight = 1;
UPDATE fights SET unfiled = 0 WHERE id = 1;
"""


def build(folder, fights):
    scene = Scene(folder, now=LONG_AGO)
    scene.duel(answer="as=light")
    for _ in range(2):
        scene.round(Marcus="cut", Tarl="thrust")
    scene.wait(1)
    scene.close()
    with closing(sqlite3.connect(folder / "logs" / "gorbot.db")) as db:
        db.executescript(
            "PRAGMA synchronous=OFF;" + _COPIES.format(fights=fights, players=fights // FIGHTS_A_PLAYER)
        )
