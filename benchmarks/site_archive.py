"""A community's archive for the site.

Journals are copies of a few that were played. Each copy has fighters of its own, and the bot's own code
rates it. The demo's history is then played on top, so the archive has whatever the demo can show.
"""

import json
import random
import shutil
import tempfile
import time
from contextlib import closing
from pathlib import Path

from gorbot.base.text import DAY, MINUTE
from gorbot.cli.demo_arena import HISTORY, NETWORK, Arena
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.features.ratings.queries.ladders import Ladder, Ladders
from gorbot.features.ratings.queries.seasons import Seasons
from gorbot.store.database import commit, driver, open_database
from gorbot.store.journals import Journals
from gorbot.store.name_words import index_name
from gorbot.store.tables.standings import season_ratings
from gorbot.wording.telling import outcome
from tests.support import long_fights
from tests.support.scene import Scene

ROOMS = NETWORK["rooms"] | {"#pits": {"publish": "results"}, "#cellar": {"publish": "off"}}
SETTINGS = {"name": NETWORK["name"], "channels": list(ROOMS), "rooms": ROOMS}
FIGHTS_A_PLAYER = 10
REGULARS = 20  # one of them is in every fourth fight, so their records grow with the archive
CITIES = 40
SEASON = 4000  # fights
UNLISTED = 0.03
BETWEEN = 20 * MINUTE
POSE = "/me circles to the left with the point held low, watching the shoulder and never the blade, and then goes in."


def _plain_duel(scene):
    scene.duel("poses=off to=2")
    for _ in range(2):
        scene.round(Marcus="cut", Tarl="thrust")


def _written_duel(scene):
    scene.duel("stakes=honor")
    while not scene.fight().ended:
        scene.round(Marcus="thrust", Tarl="cut")
        for nick in ("Marcus", "Tarl"):
            scene.say(nick, POSE)


def _dice_duel(scene):
    scene.duel("rules=heroic poses=off")
    for _ in range(4):
        scene.round(Marcus="offensive", Tarl="offensive")


def _sea_fight(scene):
    long_fights.sea_posts(scene, 20)


MIX = [_plain_duel] * 34 + [_written_duel] * 4 + [_dice_duel, _sea_fight]


def _played(play):
    with tempfile.TemporaryDirectory() as folder, closing(Scene(Path(folder))) as scene:
        play(scene)
        scene.say("Tarl", "!yield")
        fight = scene.fight()
        assert fight.counts(), play.__name__
        return fight, scene.entries(), scene.app.networks["test"].voice.say(outcome(fight))


class _Archive:
    def __init__(self, db, start):
        self._db, self._start = db, start
        self._random = random.Random(1)
        self._originals = {play: _played(play) for play in set(MIX)}
        self._players = self.fights = 0
        self._seasons = {}

    def _add_player(self):
        self._players += 1
        one, city = self._players, f"City{self._players % CITIES}"
        raw = driver(self._db)
        raw.execute("INSERT INTO people (id, network) VALUES (?, ?)", (one, SETTINGS["name"]))
        raw.execute(
            "INSERT INTO characters (id, network, person, name, name_key, named, verified, traits, city_key, "
            "caste_key) VALUES (?, ?, ?, ?, ?, 1, 0, json_object('city', ?), ?, '')",
            (one, SETTINGS["name"], one, f"Player{one}", f"player{one}", city, city.lower()),
        )
        index_name(self._db, f"Player{one}")

    def _pair(self):
        while self._players < max(2 * REGULARS, self.fights // FIGHTS_A_PLAYER):
            self._add_player()
        pair = self._random.sample(range(REGULARS + 1, self._players + 1), 2)
        if self.fights % 4 == 0:
            pair[self._random.randrange(2)] = self._random.randint(1, REGULARS)
        return pair

    def _insert(self, table, **row):
        """Through the bot's own store, an archive would take several times as long."""
        marks = ", ".join("?" * len(row))
        driver(self._db).execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", [*row.values()])

    def add_fight(self):
        number = self.fights = self.fights + 1
        original, entries, result = self._originals[MIX[number % len(MIX)]]
        channel, at = self._random.choices(list(ROOMS), (8, 1, 1))[0], self._start + number * BETWEEN
        place, ended_at = {"network": SETTINGS["name"], "channel": channel}, at + 10 * MINUTE
        if number % SEASON == 1:
            self._next_season(at)
        seats = dict(zip(original.players, self._pair(), strict=True))
        score = json.dumps([one.model_dump() for one in original.score])
        for name, one in seats.items():
            result, score = (text.replace(name, f"Player{one}") for text in (result, score))
        terms = {"kind": original.kind, "pack": original.pack, "stakes": original.terms.stakes}
        self._insert(
            "fights", id=number, **place, **terms, opened_at=at, ended_at=ended_at, result=result, unfiled=0
        )
        self._insert("finals", fight=number, seal=original.published.seal, score=score)
        Journals(self._db).append([(number, entry) for entry in entries])
        for name, one in seats.items():
            self._insert(
                "parties",
                fight=number,
                name=f"Player{one}",
                name_key=f"player{one}",
                role="fighter",
                person=one,
            )
            finish = {"side": name, "outcome": "win" if name in original.ended.winners else "loss"}
            self._insert(
                "results", fight=number, character=one, **place, pack=original.pack, **finish, mu=0, sigma=0
            )
        self._insert("season_fights", fight=number, season=self._seasons[channel])
        self._file_by_city(place, seats, original.ended.winners)
        if ROOMS[channel]["publish"] != "off" and self._random.random() > UNLISTED:
            self._insert(
                "published", fight=number, **place, level=ROOMS[channel]["publish"], ended_at=ended_at
            )

    def _file_by_city(self, place, seats, winners):
        cities = {name: f"City{one % CITIES}" for name, one in seats.items()}
        for name, city in cities.items() if len(set(cities.values())) > 1 else ():
            self._insert("city_fighters", fight=self.fights, character=seats[name], city=city)
            outcome = "win" if name in winners else "loss"
            self._insert(
                "city_results", fight=self.fights, **place, city_key=city.lower(), name=city, outcome=outcome
            )

    def _ladders(self):
        return [
            Ladder(*row)
            for row in self._db.exec_driver_sql("SELECT DISTINCT network, channel, pack FROM results")
        ]

    def _next_season(self, at):
        """Only the closing season is rated here. All time is rated once, at the end."""
        ladders, seasons = Ladders(self._db, season_ratings), Seasons(self._db)
        for ladder in self._ladders():
            list(ladders._rerate(ladder, ladders._first_of_the_season(ladder)))
        for channel in ROOMS:
            seasons.start(SETTINGS["name"], channel, f"Season {self.fights // SEASON + 1}", at)
            self._seasons[channel] = seasons.current(SETTINGS["name"], channel).id

    def rate(self):
        ladders = Ladders(self._db)
        for ladder in self._ladders():
            ladders.mark_stale(ladder)
        list(ladders.rerate())
        self._db.exec_driver_sql(
            "INSERT OR REPLACE INTO cities (network, channel, city_key, name, wins, losses, draws) "
            "SELECT network, channel, city_key, name, sum(outcome = 'win'), sum(outcome = 'loss'), 0 "
            "FROM city_results GROUP BY network, channel, city_key"
        )


def build(folder, sizes):
    """Gives a folder for each size. A larger archive is the smaller one, continued."""
    now = time.time_ns() // 1_000_000
    folders = {size: folder / str(size) for size in sorted(sizes)}
    growing = folder / "growing"
    with open_database(growing) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        archive = _Archive(db, now - HISTORY - DAY - max(sizes) * BETWEEN)
        for size, place in folders.items():
            while archive.fights < size:
                archive.add_fight()
                if archive.fights % 1000 == 0:
                    commit(db)
            archive.rate()
            commit(db)
            db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            (place / "logs").mkdir(parents=True)
            db.exec_driver_sql("VACUUM INTO ?", (str(place / "logs" / "gorbot.db"),))
    shutil.rmtree(growing)
    for place in folders.values():
        settings = check_settings("the archive", {"networks": [NETWORK | SETTINGS]}, place)
        with open_database(settings.data_dir) as db:
            db.exec_driver_sql("PRAGMA synchronous=OFF")
            Arena(settings, load_library(settings), db, now).play_history()
    return folders
