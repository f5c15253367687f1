"""A chat scene: the whole bot, on a real database, with the network, the clock and chance in the test's hands."""

import random
import re
import tempfile
import time
from collections import defaultdict
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache, partial
from io import StringIO
from itertools import count
from pathlib import Path

from gorbot.app import SERIES, App
from gorbot.base.text import DAY, duration
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.fights.apply import restore
from gorbot.store.database import FILE_NAME, open_database
from gorbot.store.series import SeriesJournals, every_journal
from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from gorbot.verify import series as series_files
from gorbot.verify.file import verify
from tests.support.scene_link import SceneLink

ARENA = "#arena"
START = 1_800_000_000_000  # 2027-01-15 08:00:00 UTC


class Said(list):
    """What the bot sent, as (target, text) pairs."""

    def to(self, target):
        return [text for sent_to, text in self if sent_to == target]

    @property
    def channel(self):
        return self.to(ARENA)

    @property
    def text(self):
        return "\n".join(text for _, text in self)

    @property
    def only(self):
        assert len(self) == 1, self
        return self[0][1]

    @property
    def tags(self):
        """The channel's tagged lines, without the narration before them or the seal."""
        found = (re.search(r"\[F\d+ \w+\].*", text) for text in self.channel)
        return [re.sub(r" \| seal \w{16}$", "", match[0]) for match in found if match]


@cache
def _standard_library():
    return load_library(check_settings("test", {"networks": [_network({})]}, Path("/nonexistent")))


@cache
def _empty_database():
    """Migrating a new one would be half the cost of a scene."""
    with tempfile.TemporaryDirectory() as folder:
        with open_database(Path(folder)):
            pass
        return (Path(folder) / FILE_NAME).read_bytes()


def give_database(data_dir):
    if not (data_dir / FILE_NAME).exists():
        data_dir.mkdir(mode=0o700, exist_ok=True)
        (data_dir / FILE_NAME).write_bytes(_empty_database())


def _network(changes):
    on_irc = {"host": "localhost", "channels": [ARENA, "#docks"]}
    usual = {
        "name": "test",
        **(on_irc if changes.get("platform", "irc") == "irc" else {"channels": ["yard"]}),
    }
    return usual | {"flood": {"commands_per_minute": 0}} | changes


class Scene:
    """Anyone who speaks is taken to be in the channel. Marcus, Tarl, Vika and the operator Op are there already."""

    def __init__(self, folder, seed=1, network=None, now=START, pose_wait="off", link=SceneLink, **settings):
        """Most scenes are not about the wait after a pose, so they do without. None gives the usual one."""
        self.folder, self._make_link = folder, link
        network = _network(network or {})
        if pose_wait and "host" in network:
            rooms = network.get("rooms", {})
            network["rooms"] = {**rooms, ARENA: {"pose_wait": pose_wait, **rooms.get(ARENA, {})}}
        self.settings = check_settings("test", {"networks": [network], **settings}, folder)
        self.now = now
        self.everything = Said()
        self.slow = False  # while it is set, work that leaves the event loop does not finish
        self.longest = (
            0,
            "",
        )  # the processor seconds of the slowest job, for the benchmarks, and what it was
        self._random = random.Random(seed)
        self._present = {}
        self._signed_on = defaultdict(partial(next, count(START // 1000)))  # by nick, for one connection
        self._stack = ExitStack()
        for nick in ("Marcus", "Tarl", "Vika"):
            self._present[nick] = (f"{nick.lower()}@{nick.lower()}.example.net", None, False)
        self._present["Op"] = ("op@op.example.net", None, True)
        give_database(self.settings.data_dir)
        self._start()

    def library(self):
        own_files = (
            self.settings.packs_dir.exists()
            or self.settings.messages.exists()
            or any(room.defaults for room in self.settings.networks[0].rooms.values())
        )
        return load_library(self.settings) if own_files else _standard_library()

    def _start(self):
        library = self.library()
        db = self._stack.enter_context(open_database(self.settings.data_dir))
        db.exec_driver_sql("PRAGMA synchronous=OFF")  # nothing here cuts the power
        self._soon, self._off_loop = [], []
        self.app = App(
            self.settings,
            library,
            db,
            self._soon.append,
            lambda: self.now,
            self._entropy,
            lambda *task: self._off_loop.append(task),
        )
        self.dispatcher = self.app.listener
        self.link = self._make_link(
            "test", "Proctor", self.dispatcher, lambda *line: self.everything.append(line)
        )
        if self.settings.networks[0].platform == "web":
            self.app.add_web_network(self.settings.networks[0])
            self.settle()
            return
        self.app.add_network(self.link, self.settings.networks[0])
        for nick, details in self._present.items():
            self.link.arrive(nick, *details, self._signed_on[nick])
        for channel in self.settings.networks[0].channels:
            self.link.enter(channel)
        self.settle()

    def _entropy(self, count):
        return self._random.randbytes(count).hex()

    def settle(self):
        while self._soon or (self._off_loop and not self.slow):
            if self._soon:
                self._timed(self._soon.pop(0), "a commit")
                continue
            (work, done), outcome = self._off_loop.pop(0), Future()
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            self._timed(partial(done, outcome.result), "a command that had waited")

    def _timed(self, job, what):
        started = time.thread_time()
        job()
        self.longest = max(self.longest, (time.thread_time() - started, what))

    def during(self, *actions):
        """What the bot says as a result of these."""
        start = len(self.everything)
        for action in actions:
            self._timed(action, "a tick") if action == self.app.tick else action()
        self.settle()
        return Said(self.everything[start:])

    def close(self):
        self._stack.close()

    # People

    def arrive(self, nick, userhost=None, account=None, operator=False):
        """On a new connection, unless they only went out of sight."""
        self._present[nick] = (userhost or f"{nick.lower()}@{nick.lower()}.example.net", account, operator)
        return self.during(lambda: self.link.arrive(nick, *self._present[nick], self._signed_on[nick]))

    def depart(self, nick, connected=False):
        """With `connected`, they are only out of sight, as in a netsplit."""
        del self._present[nick]
        if not connected:
            del self._signed_on[nick]
        return self.during(lambda: self.link.depart(nick))

    def reconnect(self, nick):
        """Come back after a gap, with the same nick and address. So might a stranger on the same gateway."""
        details = self._present[nick]
        return Said(self.depart(nick) + self.arrive(nick, *details))

    def rename(self, nick, new_nick):
        self._signed_on[new_nick] = self._signed_on.pop(nick)
        self._present[new_nick] = self._present.pop(nick)
        return self.during(lambda: self.link.change(nick, new_nick, self._present[new_nick][1]))

    def log_in(self, nick, account):
        userhost, _, operator = self._present[nick]
        self._present[nick] = (userhost, account, operator)
        return self.during(lambda: self.link.change(nick, nick, account))

    def say(self, nick, text, channel=ARENA):
        if nick not in self._present:
            self.arrive(nick)
        return self.during(lambda: self._timed(lambda: self.link.hear(nick, channel, text), text))

    def msg(self, nick, text):
        return self.say(nick, text, channel=None)

    # Time

    def wait(self, span):
        """Let `5m` or so many milliseconds pass, stopping at every alarm on the way."""
        end = self.now + (duration("wait", span, 999 * DAY) if isinstance(span, str) else span)
        start = len(self.everything)
        for _ in range(5000):
            busy = self.during(self.app.tick)
            busy += self.during(self.app.tick)
            upcoming = self.app.next_alarm()
            if busy or (upcoming is not None and upcoming <= self.now):
                continue
            if self.now == end:
                return Said(self.everything[start:])
            self.now = min(end, upcoming or end)
        raise AssertionError("an alarm keeps ringing")

    def restart(self, away=0, replaced=()):
        """Stop without warning, and start again so many milliseconds later. All but the `replaced` stay connected."""
        for nick in replaced:
            del self._signed_on[nick]
        if not self.app.db.closed:
            self.during(self.app.tick)
        self.close()
        self.now += away
        return self.during(self._start)

    # Shorthand

    def duel(self, terms="poses=off", answer="", command="duel"):
        said = self.say("Marcus", f"!{command} Tarl {terms}")
        return Said(said + self.say("Tarl", f"!accept {answer}"))

    def round(self, **moves):
        return Said(line for nick, move in moves.items() for line in self.msg(nick, move))

    def beat(self, winner, loser, terms="", channel=ARENA):
        """A duel that is fought for one round, and so is rated."""
        self.say(winner, f"!duel {loser} poses=off {terms}", channel)
        self.say(loser, "!accept", channel)
        self.round(**{winner: "1", loser: "1"})
        return self.say(loser, "!yield", channel)

    def entries(self, number=1):
        return list(self.app.journals.read(number))

    def fight(self, number=1):
        return restore(self.entries(number))

    def record(self, number=1):
        return Record.of(self.entries(number))

    def verify(self, number=1, seal=None):
        return verify(as_json(self.record(number)), seal)

    def journal(self, name):
        """A tournament's, a title's or a scene's, as JSON."""
        series = SERIES[name[0]]
        return series_files.as_json(series, SeriesJournals(self.app.db, series).read(int(name[1:])))

    def verify_journals(self):
        """Each must replay to the state that the bot holds, and to its listing."""
        features = {
            one.series.letter: one for one in (self.app.tournaments, self.app.titles, self.app.scenes)
        }
        for letter, number in every_journal(self.app.db):
            journals, series = self.app.series_journals()[letter], SERIES[letter]
            text = self.journal(f"{series.letter}{number}")
            state = series_files.verify_series(series, partial(StringIO, text)).state
            held = features[series.letter].find(self.app.networks["test"], number).state
            assert state == held or series.keeps_secrets(held)
            assert journals.row(number)._asdict().items() >= series.listing(state)._asdict().items()
