"""The ways in which one user can ask for more lines than there are, against the real bot at the default pace."""

from contextlib import contextmanager
from functools import partial
from itertools import count, cycle

from gorbot.app import App
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.store.database import open_database
from tests.support.network import WALL, Network
from tests.support.scene import ARENA, give_database

ASKERS = 4
EVERYONE = ("Hog", "Hog2", "Marcus", "Tarl", *(f"{who}{n}" for who in ("Ask", "Dare") for n in range(ASKERS)))


class Paced:
    """Hog is an operator, and Hog2 is Hog's second nick."""

    def __init__(self, settings, db, now=0.0):
        self.hosts = {nick: f"{nick.lower()}@host" for nick in EVERYONE}
        self._habits = []
        chance = count()
        self.app = App(
            settings,
            load_library(settings),
            db,
            lambda commit: None,
            lambda: round((WALL + self.network.now) * 1000),
            lambda size: f"{next(chance):0{2 * size}x}",
        )
        self.network = Network(self.app.listener, lines_per_second=0.5)
        self.network.now = now
        self.app.add_network(self.network.link, settings.networks[0])
        self.network.log_on(members=EVERYONE)
        self.network.feed(f":irc MODE {ARENA} +o Hog")

    def restarted(self):
        return Paced(self.app.settings, self.app.db, self.network.now)

    def say(self, nick, text):
        """In private if it begins with `>`."""
        to = "Proctor" if text[0] == ">" else ARENA
        self.network.wire.process_data(
            f":{nick}!{self.hosts[nick]} PRIVMSG {to} :{text.lstrip('> ')}\r\n".encode()
        )
        self.app.transaction.commit()

    def script(self, *lines):
        for line in lines:
            self.say(*line.split(" ", 1))
            self.wait(2)

    def keep_saying(self, *lines, every=0.7):
        """One after another, round and round. `{n}` counts them, and `{last}` is the newest fight."""
        self._habits.append([self.network.now, every, enumerate(cycle(lines))])

    def stop(self):
        self._habits.clear()

    def _step(self):
        for habit in self._habits:
            if habit[0] <= self.network.now:
                habit[0] += habit[1]
                n, line = next(habit[2])
                last = self.app.journals.last_number()
                self.say(*line.format(n=n, last=last, any=n % max(1, last) + 1).split(" ", 1))
        self.app.tick()
        self.app.transaction.commit()

    def wait(self, seconds):
        self.network.wait(seconds, self._step)

    def said(self, words):
        return [text for _, text in self.network.passed if words in text]

    def time_until(self, has_happened, limit=60):
        start = self.network.now
        while not has_happened() and self.network.now < start + limit:
            self.wait(0.1)
        return round(self.network.now - start, 1)

    def time_to_hear(self, nick, text, words, limit=60):
        before = len(self.said(words))
        self.say(nick, text)
        return self.time_until(lambda: len(self.said(words)) > before, limit)


@contextmanager
def paced(folder):
    settings = check_settings(
        "", {"networks": [{"name": "test", "host": "test", "channels": [ARENA]}]}, folder
    )
    give_database(settings.data_dir)
    with open_database(settings.data_dir) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        bot = Paced(settings, db)
        bot.wait(10)
        yield bot


def spar(bot, rules="gor", move="cut", every=2.1):
    bot.keep_saying(f"Hog !spar rules={rules} poses=off", every=5)
    bot.keep_saying(f"Hog > {move}", every=every)


def spar_on_auto(bot, rules):
    bot.keep_saying(f"Hog !spar rules={rules} poses=off", "Hog > auto", every=2.1)


def duel_oneself(bot, move="cut", rules="gor", same_host=False):
    if same_host:
        bot.hosts["Hog2"] = bot.hosts["Hog"]
    bot.keep_saying(f"Hog !duel Hog2 rules={rules} poses=off", "Hog2 !accept", every=4.3)
    bot.keep_saying(f"Hog > {move}", f"Hog2 > {move}", every=1.3)


def endless_duel(bot):
    bot.script("Hog !duel Hog2 poses=off", "Hog2 !accept")
    bot.keep_saying("Hog > parry and lunge", "Hog2 > parry and lunge")


def in_an_endless_duel(bot, *lines):
    endless_duel(bot)
    bot.keep_saying(*lines, every=1.1)


def as_proctor(bot, *lines, every=2.1):
    bot.script("Hog !brawl Marcus Tarl poses=off", "Marcus !accept", "Tarl !accept")
    bot.keep_saying(*lines, every=every)


def npcs(bot, *lines):
    bot.script("Hog !brawl Marcus Tarl poses=off", "Marcus !accept", "Tarl !accept")
    bot.script("Hog !npc 19 warriors for Marcus", "Hog !npc 19 warriors for Tarl", "Tarl > auto")
    bot.keep_saying(*lines, every=2.1)


def after_many_fights(bot, *lines):
    for _ in range(6):
        bot.script("Hog !duel Hog2 poses=off", "Hog2 !accept", "Hog > cut", "Hog2 > cut", "Hog2 !yield")
        bot.wait(6)
    bot.keep_saying(*lines, every=1.1)


def spam(*lines):
    return lambda bot: bot.keep_saying(*lines, every=2.1 / len({line.split()[0] for line in lines}))


TRICKS = {
    "spar": spar,
    "spar flat out": partial(spar, every=0.3),
    "spar, tirikelu": partial(spar, rules="tirikelu", move="full attack", every=1),
    **{
        f"spar on auto, {rules}": partial(spar_on_auto, rules=rules)
        for rules in ("gor", "classic", "battle", "heroic", "tirikelu", "anorak-a")
    },
    "duel a second nick": duel_oneself,
    "duel a second nick, same host": partial(duel_oneself, same_host=True),
    "duel a second nick, on auto": partial(duel_oneself, move="auto"),
    "duel a second nick, on standing orders": partial(
        duel_oneself, move="always full attack", rules="tirikelu"
    ),
    "duel for ever": endless_duel,
    "duel, with bad moves": lambda bot: in_an_endless_duel(bot, "Hog > r9{n} cut", "Hog2 > r9{n} cut"),
    "duel, with help": lambda bot: in_an_endless_duel(bot, "Hog > help x{n}", "Hog2 !help y{n}"),
    "duel, with challenges": lambda bot: in_an_endless_duel(
        bot, "Hog !duel Marcus Tarl", "Hog !withdraw F{last}"
    ),
    "duel, with votes": lambda bot: in_an_endless_duel(
        bot, "Hog !pause", "Hog2 !pause", "Hog !resume", "Hog2 !resume"
    ),
    "38 NPCs": lambda bot: npcs(bot, "Marcus > cut Tarl"),
    "38 NPCs, on auto": lambda bot: npcs(bot, "Marcus > auto"),
    "38 NPCs, with rulings": lambda bot: npcs(bot, "Hog !adjust Tarl -1 slip", "Hog !adjust Tarl +1 mended"),
    "rulings": lambda bot: as_proctor(bot, "Hog !adjust Tarl -1 slip", "Hog !adjust Tarl +1 mended", every=1),
    "challenge and withdraw": spam("Hog !duel Dare0", "Hog2 !duel Dare1", "Hog !withdraw", "Hog2 !withdraw"),
    "log pages": lambda bot: after_many_fights(bot, "Hog > log F{any} here", "Hog2 > log F{any} here"),
    "disputes": lambda bot: after_many_fights(
        bot, "Hog2 !dispute F{any} unfair {n}", "Hog !uphold F{any} fair"
    ),
    "help": spam("Hog !help x{n}", "Hog2 > help y{n}", "Hog !help flee", "Hog2 !help flee"),
    "rolls": lambda bot: in_an_endless_duel(bot, "Hog !roll 30d1000 for {n}", "Hog2 !roll d20"),
    "resends": lambda bot: as_proctor(bot, "Marcus > cut Tarl", every=1),
    "settings": spam("Hog !set clock=5m", "Hog !set clock=6m"),
    "settings, flat out": lambda bot: bot.keep_saying("Hog !set clock=5m", "Hog2 !help x{n}", every=0.3),
}


def worst_waits(bot, trick):
    """For the whole of a challenge, and for help: from when the trick has just begun until it is well under way."""
    trick(bot)
    challenges, helps = [], []
    for n in range(ASKERS):
        bot.wait(1.3 + 4.9 * n)
        challenges.append(bot.time_to_hear(f"Dare{n}", f"!duel Ask{n}", f"Ask{n}: "))
        bot.wait(0.7 * n)
        before = len(bot.network.texts(f"Ask{n}"))
        bot.say("Hog2", "> help poses")  # just ahead, and perhaps with nothing against their name
        bot.say(f"Ask{n}", "> help flee")
        helps.append(bot.time_until(lambda n=n, before=before: len(bot.network.texts(f"Ask{n}")) > before))
    return max(challenges), max(helps)
