"""The whole bot behind a real IrcLink, with the server's lines and the clock in the test's hands."""

from contextlib import contextmanager

from gorbot.app import App
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.store.database import open_database
from gorbot.store.outbox import Outbox
from tests.support.network import WALL
from tests.support.scene import ARENA, give_database


class Wired:
    def __init__(self, settings, db, kind):
        self._soon = []
        self.app = App(settings, load_library(settings), db, self._soon.append, self._clock)
        self.network = kind(self.app.listener)
        self.app.add_network(self.network.link, settings.networks[0])
        self.network.log_on(members=("Marcus", "Tarl", "Op"))
        self.network.feed(f":irc MODE {ARENA} +o Op")

    def _clock(self):
        return round((WALL + self.network.now) * 1000)

    def _work(self):
        self.app.tick()
        while self._soon:
            self._soon.pop(0)()

    def wait(self, seconds):
        self.network.wait(seconds, self._work)

    def say(self, nick, text, to=ARENA):
        self.network.feed(f":{nick}!{nick.lower()}@host PRIVMSG {to} :{text}")
        self.wait(0.5)

    def msg(self, nick, text):
        self.say(nick, text, "Proctor")

    def said(self, words):
        return [text for text in self.network.texts() if words in text]

    def outbox(self):
        return [str(line.said) for line in Outbox(self.app.db).all()]


@contextmanager
def wired(folder, kind, channels=(ARENA,), **others):
    network = {"name": "test", "host": "localhost", "channels": channels, "flood": {"commands_per_minute": 0}}
    settings = check_settings("test", {"networks": [network], **others}, folder)
    give_database(settings.data_dir)
    with open_database(settings.data_dir) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")  # nothing here cuts the power
        yield Wired(settings, db, kind)
