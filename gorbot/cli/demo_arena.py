"""A channel of made-up players, who type to the real bot what people would."""

import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files

from sqlalchemy import Connection

from gorbot.app import App
from gorbot.base.text import DAY, MINUTE
from gorbot.config.library import Library
from gorbot.config.settings import Settings
from gorbot.fights.state import Fight
from gorbot.platforms.console import ConsoleLink

CHANNEL, ORGANISER = "#arena", "Herald"
NETWORK = {
    "name": "demo",
    "host": "irc.example.net",
    "channels": [CHANNEL],
    "flood": {"commands_per_minute": 0},
    "rooms": {CHANNEL: {"pose_wait": "off", "publish": "scenes"}},
}
HISTORY = 20 * DAY
_FRIENDLIES = 14
_TITLE = "First Sword"
_CAST = tomllib.loads((files("gorbot.cli") / "demo_cast.toml").read_text(encoding="utf-8"))


class Arena:
    def __init__(self, settings: Settings, library: Library, db: Connection, now: int) -> None:
        """Start the bot with its clock in the past, so that `play_history` ends at `now`."""
        self.now = now - HISTORY
        self._present = now
        self._random = random.Random(7)
        self._unused: dict[str, list[str]] = {}
        self._app = App(settings, library, db, lambda commit: None, lambda: self.now, self._entropy)
        self._link = ConsoleLink("demo", "Proctor", self._app.listener, lambda to, text: None)
        self._app.add_network(self._link, settings.networks[0])
        self._names = list(_CAST["cities"])
        for name in (*self._names, ORGANISER):
            self._link.arrive(name, f"{name}@{name}.invalid", name, operator=name == ORGANISER)
        self._link.enter(CHANNEL)

    def _entropy(self, count: int) -> str:
        """Give seeded bytes, so that the demo is the same every time. Nothing in it is secret."""
        return self._random.randbytes(count).hex()

    def _say(self, name: str, text: str, public: bool = True) -> None:
        self._link.hear(name, CHANNEL if public else None, text)
        self._pass(0)

    def _pass(self, time: int) -> None:
        self.now += time
        self._app.transaction.commit()
        self._app.tick()
        self._app.transaction.commit()

    def _write(self, name: str, lines: list[str], fight: Fight) -> None:
        unused = self._unused.get(lines[0]) or self._random.sample(lines, len(lines))
        self._unused[lines[0]] = unused[1:]
        foe = next(other for other in fight.players if other != name)
        self._say(name, "/me " + unused[0].format(foe=foe))

    def _rounds(self) -> Iterator[None]:
        """Fight the open duel to its end, stopping before each round."""
        sitting = next(one for one in self._app.open_fights.sittings.values() if not one.fight.ended)
        while not sitting.fight.ended:
            yield
            for name in sitting.fight.standing():
                self._say(name, self._random.choice(list(_CAST["poses"])), public=False)
            for name in sitting.fight.unwritten():
                self._write(name, _CAST["poses"][sitting.fight.locked[name].label], sitting.fight)
            assert not sitting.fight.unwritten(), "a pose of the demo was taken for talk"
        for name in sitting.fight.ended.winners:
            self._write(name, _CAST["last_words"]["won"], sitting.fight)
            self._release(name)

    def _release(self, name: str) -> None:
        for answer in ("", "yes"):
            self._say(name, f"publish F{self._app.journals.last_number()} {answer}", public=False)

    def _fight(self) -> None:
        for _ in self._rounds():
            self._pass(2 * MINUTE)

    def _challenge(self, first: str, second: str, terms: str) -> None:
        self._say(first, f"!duel {second} {terms}")
        self._say(second, "!accept")

    def _sea_fight(self) -> None:
        self._say("Ivar", "!naval Telima ship=tarn weapons=catapult stakes=honor range=120")
        self._say("Telima", "!accept ship=tarn weapons=catapult")
        for number, post in enumerate(_CAST["sea"]["posts"]):
            self._pass(3 * MINUTE)
            self._say(("Ivar", "Telima")[number % 2], post)
            self._pass(3000)
        self._say("Ivar", "!yield")
        for name in ("Ivar", "Telima"):
            self._release(name)

    def _tournament(self) -> None:
        self._say(ORGANISER, f'!title new "{_TITLE}" stakes=honor')
        terms = f'format=double prize="{_TITLE}" deadline=1d stakes=honor to=3'
        self._say(ORGANISER, f'!tourney new name="The Games of En’Kara" {terms}')
        for name in self._names:
            self._say(name, "!tourney join")
        self._say(ORGANISER, "!tourney start")
        (held,) = self._app.tournaments.held.values()
        while held.state.meetings:
            for name in next(iter(held.state.meetings.values())).names:
                self._say(name, "!tourney ready")
            self._fight()

    def play_history(self) -> None:
        for name, city in _CAST["cities"].items():
            self._say(name, f'!char new {name} city="{city}" caste=Warriors')
            self._say(name, "publish live", public=False)
        for _ in range(_FRIENDLIES):
            first, second = self._random.sample(self._names, 2)
            self._challenge(first, second, f"stakes={self._random.choice(('spar', 'honor'))} to=3")
            self._fight()
            self._pass(DAY)
        self._sea_fight()
        self._say(ORGANISER, "!season new Midwinter")
        self._tournament()
        self._pass(self._present - self.now)
        self._say(ORGANISER, '!tourney new name="The Love War" format=swiss start=3d')
        for name in self._names[:5]:
            self._say(name, "!tourney join")

    def live(self) -> Iterator[int]:
        """Play duel after duel, and yield the fight's number before each round. The caller sets `now`."""
        while True:
            first, second = self._random.sample(self._names, 2)
            self._challenge(first, second, "stakes=honor")
            number = self._app.journals.last_number()
            for _ in self._rounds():
                yield number
