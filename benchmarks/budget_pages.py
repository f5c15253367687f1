"""The play page against a bot on a simulated clock, and the ways in which guests can ask for too many lines."""

import re
from contextlib import contextmanager
from functools import partial
from itertools import count

from gorbot.config.settings import check_settings
from gorbot.store.database import open_database
from tests.platforms.irc.hogging import Paced
from tests.support.network import Network
from tests.support.scene import ARENA, give_database

LINK = re.compile(r"/play#([0-9a-f]{32})")
LONG_POSE = "circles to the left with the point held low, and then goes in. " * 60
GUESTS = 20  # as many as one person may invite in an hour

_ids = count()


def settings_in(folder, play):
    network = {"name": "test", "host": "test", "channels": [ARENA]}
    return check_settings("", {"networks": [network], "web": {"play": True} if play else None}, folder)


class Page:
    """An open page, which always has a request for news waiting."""

    def __init__(self, app, **way_in):
        self._app, self._cookie, self._listening = app, "", False
        self._place = {"after": {}, "passing": 0, "seen": ""}
        self.fights, self.links = [], []
        answer = self._ask(**way_in)
        assert answer["status"] == 200, answer
        self._cookie = answer["cookie"]
        self.listen()

    def _take(self, request, reply):
        self._app.desk.take({"cookie": self._cookie, "id": f"{next(_ids):032x}", **request}, reply)
        self._app.transaction.commit()

    def _ask(self, **request):
        answers = []
        self._take(request, answers.append)
        return answers[0]

    def listen(self):
        while not self._listening:
            self._listening = True
            self._take({"do": "news", **self._place}, self._show)

    def _show(self, answer):
        if answer["status"] != 200:
            return
        news, self._listening = answer["body"], False
        self.fights, self._place["seen"] = news["fights"], news["seen"]
        for line in news["lines"]:
            if "passing" in line:
                self._place["passing"] = line["passing"]
                self.links += LINK.findall(line.get("prose", ""))
            else:
                self._place["after"][line["fight"]] = line["id"]

    def send(self, box, text, stamp=""):
        """Say whether the bot took the line."""
        fight = self.fights[0]["number"] if self.fights else 0
        taken = self._ask(do="send", box=box, text=text, fight=fight, stamp=stamp)["status"] == 200
        self.listen()
        return taken

    def tap(self, move):
        """Tap a move, if its button is there, and say whether the bot took it."""
        self.listen()
        fight = self.fights[0] if self.fights else {}
        return bool(fight.get("awaits") == "move") and self.send(
            "button", f"F{fight['number']} r{fight['round']} {move}", fight["stamp"]
        )


def link_sent(network, nick, ask, wait):
    """Have someone on IRC ask for a link, and wait until it comes."""
    before = len(network.texts(nick))
    ask()
    for _ in range(60):
        wait(1)
        if link := LINK.search(" ".join(network.texts(nick)[before:])):
            return link[1]
    raise AssertionError(f"{nick} got no link, but: {network.texts(nick)[before:]}")


class Hosting(Paced):
    """Hog also has guests."""

    network = Network()  # for its clock, until the bot has a listener

    def __init__(self, settings, db):
        super().__init__(settings, db)
        self.guests, self._doings = [], []

    def invited(self, terms="", by=None):
        """Bring in a guest, against Hog or against an earlier guest."""
        if by:
            by.send("button", f"!invite {terms}")
            link = by.links.pop()
        else:
            link = link_sent(self.network, "Hog", partial(self.say, "Hog", f"!invite {terms}"), self.wait)
        name = f"Guest {'ABCDEFGHJKMNPQRSTUVW'[len(self.guests)] * 3}"
        self.guests.append(Page(self.app, do="accept", link=link, name=name))
        self.wait(1)
        return self.guests[-1]

    def keep_doing(self, act, every):
        self._doings.append([self.network.now, every, act])

    def _step(self):
        for guest in self.guests:
            guest.listen()
        for doing in self._doings:
            if doing[0] <= self.network.now:
                doing[0] += doing[1]
                doing[2]()
        super()._step()


@contextmanager
def hosting(folder):
    settings = settings_in(folder, play=True)
    give_database(settings.data_dir)
    with open_database(settings.data_dir) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        bot = Hosting(settings, db)
        bot.wait(10)
        yield bot


def _flood(bot, guest, boxes):
    serial = count()
    if "move" in boxes:
        bot.keep_doing(partial(guest.tap, "cut"), 1)
    for box, length in (("pose", 3800), ("talk", 900)):
        if box in boxes:
            bot.keep_doing(lambda b=box, n=length: guest.send(b, f"{next(serial)} {LONG_POSE[:n]}"), 2.1)


def one_guest(bot, *boxes):
    _flood(bot, bot.invited(), boxes)
    if "move" in boxes:
        bot.keep_saying("Hog > cut", "Hog fights on.", every=1.1)


def many_guests(bot, *boxes, terms=""):
    """Each of Hog's guests withdraws from their duel with Hog, and invites another to a duel of their own."""
    while len(bot.guests) < GUESTS:
        first = bot.invited()
        first.send("button", f"!withdraw F{first.fights[0]['number']}")
        bot.time_until(lambda: not bot.network.link.backlog())
        bot.invited(terms, by=first)
        bot.time_until(lambda: not bot.network.link.backlog())
    for guest in bot.guests:
        assert guest.fights[0]["running"], "a guest is in no duel"
        _flood(bot, guest, boxes)


GUESTS_TRICKS = {
    "a guest's poses, out of turn": lambda bot: one_guest(bot, "pose"),
    "a guest's poses, in turn too": lambda bot: one_guest(bot, "move", "pose"),
    "a guest's talk": lambda bot: one_guest(bot, "talk"),
    f"{GUESTS} guests, moving": lambda bot: many_guests(bot, "move", terms="poses=off"),
    f"{GUESTS} guests, posing": lambda bot: many_guests(bot, "move", "pose"),
    f"{GUESTS} guests, talking": lambda bot: many_guests(bot, "talk"),
}
