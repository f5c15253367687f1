"""A page's work, counted in SQLite's own steps, does not grow with the archive."""

from contextlib import closing, contextmanager

import pytest

from gorbot.store.database import driver, read_snapshot
from gorbot.web import site
from tests.support.scene import START, Scene
from tests.web.pages.reader import Reader, publishing

# One fight in three is in a channel that no longer publishes, and the first two characters fight in every fourth.
_COPIES = """
CREATE TEMP TABLE copy AS WITH RECURSIVE c(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM c WHERE n < {fights})
  SELECT n, CASE WHEN n % 3 THEN '#arena' ELSE '#docks' END AS place, {start} + n * 600000 AS at FROM c;
INSERT INTO fights SELECT n, network, place, kind, pack, stakes, at, at, result, 0 FROM fights, copy;
INSERT INTO published SELECT n, network, place, level, at, '' FROM published, copy;
INSERT INTO finals SELECT n, seal, score FROM finals, copy;
INSERT INTO parties SELECT n, name, name_key, role, person FROM copy CROSS JOIN parties WHERE fight = 1;
INSERT INTO characters (id, network, person, name, name_key, named, verified, traits, city_key, caste_key)
  SELECT n + 1, 'test', 1, 'P' || n, 'p' || n, 1, 0, json_object('city', 'C' || (n % 5)), 'c' || (n % 5), ''
  FROM copy WHERE n <= {players};
INSERT INTO parties SELECT n, 'P' || n, 'p' || n, 'fighter', NULL FROM copy WHERE n <= {players};
INSERT OR IGNORE INTO name_words SELECT name_key, name_key FROM characters;
INSERT INTO ratings SELECT 'test', '#arena', 'gor', n + 1, 25, 3, 900 + n * 7919 % 10007 / 20.0, 20
  FROM copy WHERE n <= {players};
INSERT INTO results (fight, character, network, channel, pack, side, outcome, mu, sigma)
  SELECT n, CASE WHEN n % 4 THEN 3 + (n * 31 + character) % ({players} - 1) ELSE character END,
    network, place, pack, side, outcome,
  mu, sigma FROM copy CROSS JOIN results WHERE fight = 1;
-- An upgraded database has this index last, and SQLite breaks ties between indexes by their order.
DROP INDEX results_by_character_and_ladder;
CREATE INDEX results_by_character_and_ladder ON results (character, network, channel, pack);
UPDATE results SET pack = 'heroic' WHERE fight = 1000;
INSERT INTO ratings SELECT network, channel, pack, character, mu, sigma, 1000, 1 FROM results WHERE fight = 1000;
INSERT INTO seasons VALUES (1, 'test', '#arena', 'Old', 'old', 1, 2), (2, 'test', '#arena', 'New', 'new', 2, NULL);
INSERT INTO season_fights (fight, season) SELECT n, 1 + (2 * n > {fights}) FROM copy WHERE place = '#arena';
INSERT INTO season_ratings SELECT * FROM ratings;
INSERT INTO closed_ladders SELECT 1, pack, character, character, '', 0, NULL, '', '', rating, fights, '' FROM ratings;
INSERT INTO city_results SELECT n, 'c' || (n % 5), 'test', place, 'C', 'win' FROM copy;
INSERT INTO series SELECT 'T', n, 'test', place, 9, 0, 'Cup', 0, 'P', n, NULL, at, 'scenes' FROM copy
  WHERE n <= {players};
"""


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    made = []
    for fights in (2_000, 20_000):
        with closing(Scene(tmp_path_factory.mktemp("archive"), network=publishing())) as scene:
            scene.beat("Marcus", "Tarl")
            driver(scene.app.db).executescript(
                _COPIES.format(fights=fights, players=fights // 10, start=START)
            )
        made.append(Reader(scene))
    return made


@pytest.mark.parametrize(
    "address",
    [
        "/",
        "/feed.xml",
        "/fights",
        "/fights?before=100",
        "/fights?name=Marcus",
        "/fights?name=Marcus&before=100",
        "/fights?name=P",
        "/fights?name=Nobody",
        "/fights?from=2027-01-16&to=2027-01-17",
        "/fights?name=Tarl&to=2027-01-17",
        "/fights/F1",
        "/ladder",
        "/ladder?after=50_1100.5_7",
        "/ladder?city=C1",
        "/ladder?city=Nowhere",
        "/ladder?season=all",
        "/ladder?season=old",
        "/ladder?season=all&rules=heroic",
        "/ladder.json",
        "/tournaments",
        "/characters",
        "/characters?after=p5.6",
        "/characters/1",
        "/characters/1?before=400",
        "/characters/50",
    ],
)
def test_ten_times_the_fights_cost_no_more(readers, monkeypatch, address):
    steps = []

    def count():
        steps[-1] += 1

    @contextmanager
    def counted(data_dir):
        with read_snapshot(data_dir) as db:
            driver(db).set_progress_handler(count, 10)
            yield db

    monkeypatch.setattr(site, "read_snapshot", counted)
    for reader in readers:
        steps.append(0)
        reader.source(address)
    assert 0 < steps[1] <= steps[0] * 1.3
