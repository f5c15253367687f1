"""Seeded users who try everything. Each new command gets its lines in ARGUMENTS, or at least its example."""

import logging
import random
import re
from collections import Counter
from hashlib import sha256
from logging.handlers import BufferingHandler

from gorbot.app import COMMANDS, LEDGERS
from gorbot.fights.state import Phase
from gorbot.rules.model import Mode
from gorbot.store.database import driver
from gorbot.store.ledgers import rebuild
from gorbot.transcripts import FORMATS, render
from gorbot.verify.chat.claims import Claims
from gorbot.verify.chat.comparing import compare
from gorbot.verify.file import verify
from tests.support import community
from tests.support.chat_logs import CLIENTS, LoggedScene
from tests.support.rogue import NICKS as ROGUES
from tests.support.rogue import Rogue
from tests.support.scene import ARENA

SITE = {"web": {}, "network": {"rooms": {ARENA: {"publish": "scenes"}}}}
NICKS = ("Marcus", "Tarl", "Vika", "Kamchak", "Ho|afk", "[Rask]", "r2", "and")
TERMS = (
    "poses=off poses=off clock=1m clock=5m stakes=honor stakes=capture stakes=death "
    "blind=on role=defend to=2 caller={nick} chart=off join=ask"
)
ORDERS = {
    "matrix": ["cut", "parry", "thrust", "cut at {foe}", "thrust at {foe}", "parry and flee"],
    "battle": ["left", "center", "right at {foe}", "archers left at {foe}", "all center at archers"],
    "naval": ["cut", "parry", "thrust at {foe}"],
    "anorak": ["strike twice", "strike and parry at {foe}", "5/3", "all attack at {foe}", "dodge twice"],
    "tirikelu": ["ready", "half attack", "full attack at {foe}", "half parry", "full dodge", "none", "wait"],
    "heroic": ["offensive", "offensive at {foe}", "defensive at {foe}", "retreat", "flee"],
}
POSTS = [
    "[row 150]",
    "[fire catapult]",
    "[grapple]",
    "[haul]",
    "[board]",
    "[accept]",
    "[turn port]",
    "We wait.",
    "We close to 20 yards, fire the catapult and flee.",
]
POSES = [
    "/me circles.",
    "She swings low +",
    "brb",
    "((sorry))",
    '"Yield!" he calls.',
    "*ducks*",
    "lol",
    "and then,",
    "I accept",
    "(4) We add to it.",
    "Proctor: what now?",
    "!done",
    "a" * 400,
]
ARGUMENTS = {
    "accept": ["", "as=heavy", "ship=serpent", "army=archers"],
    "join": ["", "{foe}", "{foe} ship=round"],
    "aboard": ["{foe}"],
    "npc": ["larl", "two guards for {foe}", "archers for {foe}", "ogre"],
    "always": ["half parry", "5/3", "offensive", "strike twice", "off"],
    "caller": ["{nick}", "bot", "me"],
    "judge": ["{nick}"],
    "adjust": ["{foe} -2 a fall", "{foe} +1 a breather", "{foe} -100 lightning"],
    "seat": ["{foe} {nick}"],
    "eject": ["{foe} a nuisance"],
    "admit": ["{nick}", ""],
    "merge": ["{nick} {nick}", "{foe} {nick}"],
    "unmerge": ["{nick}"],
    "ignore": ["{nick} 5s", "*!*@3.example.net 1m", ""],
    "unignore": ["{nick}"],
    "set": ["", "clock=5m", "clock=default", "cap=1", "rewards=off", "rated=accounts", "rated=all"],
    "history": ["", "{nick}", "2"],
    "recover": ["", "{nick}", "12345678", "{phrase}", "{phrase}"],
    "void": ["F{number} F1 farming", "F{number} a muddle"],
    "uphold": ["F{number} it stands"],
    "dispute": ["F{number} unfair"],
    "revive": ["{nick}"],
    "log": ["F{number}", "F{number} here", "F{number} here writing", "F{number} here P1"],
    "score": ["", "F{number}"],
    "link": ["", "F{number}", "T1"],
    "unlist": ["", "F{number}"],
    "publish": ["", "live", "off", "F{number}", "F{number} yes", "F{number} yes except 1"],
    "char": [
        "",
        "list",
        "new Elinor{number}",
        "use {nick}",
        "as=kur",
        "city=City{number}",
        "delete Elinor{number}",
        "rename Bosk{number}",
    ],
    "strike": ["P1 1 unrealistic", "P2 2 no"],
    "restore": ["P1 1"],
    "verdict": ["{foe} sunk: holed", "{foe} captured: taken"],
    "boarded": ["by {foe}"],
    "range": ["{foe} 20", "{foe} 20", "{nick} {foe} 80", "0"],
    "flee": [""],
    "sunk": ["", "{foe}", "{foe}"],
    "board": ["", "{foe}"],
    "concede": ["", "{foe}"],
    "deny": ["", "{foe}"],
    "undo": ["", "{foe}"],
    "retreat": ["", "archers"],
    "commit": ["a" * 64, "HEX"],
    "help": ["", "stakes", "tirikelu", "how do I yield", "to="],
    "rules": ["", "heroic", "F{number}"],
    "odds": ["", "6 4"],
    "roll": ["", "d20", "4d6kh3+1 for {nick}", "99d0"],
    "tourney": ["", "new", "join", "ready", "T1 cancel"],
    "bracket": ["", "{nick}", "T1"],
    "titles": ["", "Crown"],
    "season": ["", "new Year {number}", "new Year {number}"],
    "ladder": ["", "city=Ar", "season=all", "season=preseason", "season=Year {number}"],
    "cities": ["", "2"],
    "captives": ["", "2"],
    "release": ["", "{nick}", "me"],
    "ransom": ["{nick} ten gold", "me a ship", "{nick} accept", "accept 2", "decline"],
    "invite": ["", "brawl", "naval", "stakes=death", "blind=on", "cancel", "{nick}"],
    "play": ["", "", "off"],
    "appoint": ["", "{nick}"],
    "dismiss": ["{nick}"],
    "walkaway": ["", "{nick}"],
}
HOSTILE = [
    "=",
    '"',
    "{bot}",
    "%s",
    "\r\nQUIT",
    "\x01",
    "\x03",
    "²",
    "9" * 30,
    "'; DROP TABLE fights;--",
    "[F1 over]",
]


class Monkey:
    site = SITE

    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        mail = {"host": "localhost", "sender": "proctor@example.net"}  # letters wait: no job sends them
        self.scene = LoggedScene(folder, seed, pose_wait=None, mail=mail, **self.site)
        self.nicks = {nick: f"user{n}@{n}.example.net" for n, nick in enumerate(NICKS)}
        self.tried = Counter()
        self.compared = Counter()
        self.rogue = Rogue(self)
        self.phrase = "babab-babab-babab-babab"  # the last that anyone was given
        self._commands, self._packs = [], []
        for nick in ("Marcus", "Tarl", "Vika"):
            self.scene.depart(nick)
        for nick, host in self.nicks.items():
            self.scene.arrive(nick, host)

    def run(self, steps):
        """Raises AssertionError at the first fault."""
        errors = BufferingHandler(10**6)
        errors.setLevel(logging.ERROR)
        logging.getLogger("gorbot").addHandler(errors)
        acts = {
            self.play: 60,
            self.command: 22,
            self.open: 5,
            self.wade_in: 2,
            self.wait: 8,
            self.come_and_go: 3,
            self.junk: 4,
            self.rogue.act: 12,
            self.community: 14,
        }
        acts[self.restart] = 0.5
        try:
            for act in (
                *self.random.choices(list(acts), list(acts.values()), k=steps),
                self.end_all,
                self.audit,
            ):
                act()
                self.rogue.check()
                assert not errors.buffer, logging.Formatter().format(errors.buffer[0])
        finally:
            logging.getLogger("gorbot").removeHandler(errors)
            self.scene.close()

    def send(self, nick, text, private=False):
        if nick in self.nicks and not self.scene.link.user(nick):
            self.scene.arrive(nick, self.nicks[nick])
        said = self.scene.say(nick, text, None if private else ARENA)
        if given := re.search(r"recovery phrase is (\S+)", said.text):
            self.phrase = given[1]
        assert not any(set(line) & set("\r\n\0\x01") for _, line in said), text
        assert "[F1 over]" not in said.text or 1 not in self.scene.app.open_fights.sittings, text

    def _bout(self):
        bouts = list(self.scene.app.open_fights.sittings.values())
        return self.random.choice(bouts) if bouts else None

    def _fill(self, text, bout):
        pick = self.random.choice
        foe = pick(list(bout.fight.players) if bout else NICKS)
        number = self.random.randint(1, self.scene.app.journals.last_number() + 1)
        return text.format(nick=pick(list(self.nicks)), foe=foe, number=number, phrase=self.phrase)

    def _next_of(self, pile, everything):
        """Each comes up once before any comes up twice."""
        if not pile:
            pile += self.random.sample(sorted(everything), len(everything))
        return pile.pop()

    def open(self):
        packs = self.scene.app.library.packs
        pack = packs[self._next_of(self._packs, packs)]
        free = [nick for nick in self.nicks if not self._is_fighting(nick)]
        if len(free) < 2:
            self.send("Op", f"!{self.random.choice(('draw', 'void'))} F{self._bout().fight.number} enough")
            self._packs.append(pack.name)
            return
        first, second = self.random.sample(free, 2)
        kind = self.random.choice(pack.rules.kinds)
        kit = {"naval": "ship=tarn range=120", "battle": 'army="archers, heavy infantry"'}.get(kind, "")
        terms = self._fill(self.random.choice(TERMS.split()), None)
        opened = self.scene.app.journals.last_number()
        opener = self.random.choice([f"!{kind} {second}"] * 5 + ["!spar"])
        self.send(first, f"{opener} rules={pack.name} {kit} {terms}")
        self.send(second, f"!accept {kit.replace('range=120', '')}")
        if self.scene.app.journals.last_number() == opened:  # those terms were refused
            self._packs.append(pack.name)

    def wade_in(self):
        """Someone asks into a duel, and most often every side lets them in."""
        duels = [one for one in self.scene.app.open_fights.sittings.values() if one.fight.opened_as == "duel"]
        free = [nick for nick in self.nicks if not self._is_fighting(nick)]
        if not (duels and free):
            return
        bout, nick = self.random.choice(duels), self.random.choice(free)
        self.send(nick, self._fill(f"!join {bout.fight.id} {self.random.choice(('', '{foe}'))}", bout))
        for fighter in map(bout.nick_of, bout.fight.standing()):
            if fighter and fighter not in ROGUES and self.random.random() < 0.9:
                self.send(fighter, f"!admit {self.random.choice(('', nick))}")

    def _is_fighting(self, nick):
        user = self.scene.link.user(nick)
        return user and self.scene.app.open_fights.fighting(
            self.scene.app.networks["test"].identities.find(user)
        )

    def play(self):
        bout, pick = self._bout(), self.random.choice
        if bout is None:
            self.open()
            return
        fight = bout.fight
        name = pick(fight.awaited() or fight.standing())
        nick, due = bout.nick_of(name), fight.due(name)
        if nick is None or nick in ROGUES:
            return
        order = self._fill(pick(ORDERS[fight.rules.logic]), bout)
        if fight.halt or fight.phase is Phase.CHALLENGE:
            self.send(nick, f"!{'resume' if fight.halt else 'accept'} {fight.id}")
        elif fight.phase is Phase.WRITING or due is None or self.random.random() < 0.1:
            self.send(nick, pick(POSES))
            self.scene.wait("4s")
        elif due.mode is Mode.POST:
            self.send(nick, " ".join(f"({n}) {pick(POSTS)}" for n in (1, 2, 3)))
            self.scene.wait("2s")
        elif fight.terms.blind:
            text = f"{fight.id} R{fight.round} {name} {ORDERS[fight.rules.logic][len(name) % 3]} secret"
            commit = f"commit {sha256(text.encode()).hexdigest()}"
            self.send(
                nick, f"reveal {text.format(foe=name)}" if fight.phase is Phase.REVEAL else commit, True
            )
        else:
            self.send(nick, order, private=due.mode is Mode.SECRET or self.random.random() < 0.5)

    def command(self):
        command, bout = COMMANDS[self._next_of(self._commands, COMMANDS)], self._bout()
        self.tried[command.name] += 1
        own = command.example.partition(" ")[2]
        words = (
            self._fill(self.random.choice(ARGUMENTS[command.name]), bout)
            if command.name in ARGUMENTS
            else own
        )
        parties = [
            nick
            for name in (bout.parties if bout else ())
            if (nick := bout.nick_of(name)) and nick not in ROGUES
        ]
        nick = self.random.choice([*parties, *parties, "Op", "Op", self.random.choice(list(self.nicks))])
        of_a_fight = bout and nick == "Op" and command.where != "channel" and not words.startswith("F")
        named = f"{bout.fight.id} " if of_a_fight else ""
        self.send(nick, f"!{command.name} {named}{words}", private=command.where == "private")

    def community(self):
        """These take several steps by several people, so they are tried more often than other commands."""
        for nick, text in community.lines(self.scene.app, self.random, list(self.nicks)):
            self.send(nick, self._fill(text, self._bout()))

    def junk(self):
        words = self.random.choices([*HOSTILE, *COMMANDS, *NICKS, *POSTS, "F1", "r1", "5m", "as=kur"], k=3)
        start = self.random.choice(("", f"!{self.random.choice(sorted(COMMANDS))} "))
        self.send(
            self.random.choice([*self.nicks, "Op"]), start + " ".join(words), self.random.random() < 0.5
        )

    def wait(self):
        self.scene.wait(self.random.choice(("1s", "5s", "5s", "40s", "40s", "6m", "35m", "25h")))

    def come_and_go(self):
        nick = self.random.choice(list(self.nicks))
        other = nick.removesuffix("_") if nick.endswith("_") else nick + "_"
        if not self.scene.link.user(nick):
            self.scene.arrive(nick, self.nicks[nick])
        elif (chance := self.random.random()) < 0.4:
            self.scene.depart(nick)
        elif chance < 0.8:
            self.nicks[other] = self.nicks.pop(nick)
            self.scene.rename(nick, other)
        else:
            self.scene.log_in(nick, self.random.choice((None, self.nicks[nick].partition("@")[0])))

    def restart(self):
        held = {number: bout.fight for number, bout in self.scene.app.open_fights.sittings.items()}
        assert held == {number: self.scene.fight(number) for number in held}, "memory and disk differ"
        self.scene.restart(self.random.choice((0, 60_000, 7_200_000)))

    def end_all(self):
        self.scene.arrive("Warden", operator=True)  # Op may have taken up a fight
        for number in list(self.scene.app.tournaments.held):
            self.send("Warden", f"!tourney cancel T{number}")
        for number in list(self.scene.app.open_fights.sittings):
            self.send("Warden", f"!void F{number} closing time")
        assert not self.scene.app.open_fights.sittings, "a fight cannot be ended"

    def audit(self):
        app, voice = self.scene.app, self.scene.app.networks["test"].voice
        self.fights, self.entries = [], {}
        for number in app.journals.finished():
            record = self.scene.record(number)
            self.fights.append(record.fight)
            self.entries[number] = self.scene.entries(number)
            stored = app.db.exec_driver_sql("SELECT kind FROM fights WHERE id = ?", (number,)).scalar()
            assert stored == record.fight.kind, "a fight is stored as another kind"
            for copy in (record, record.for_spectators()):
                forms = {form: render(copy, form, voice) for form in FORMATS}
                verify(forms["json"], record.fight.published.seal)
            self._hold_against_chat(record)
        self.scene.verify_journals()
        while app.db.exec_driver_sql("SELECT 1 FROM stale_ladders").first():
            self.scene.wait("1s")
        before = self._records()
        rebuild(app.db, LEDGERS)
        assert self._records() == before, "the rebuilt records differ"

    def _hold_against_chat(self, record):
        """Each player's own log, with the other fights of that time, in one client or another."""
        claims, number = Claims(), record.fight.number
        for step in record.steps:
            claims.add(*step)
        seen = self.scene.seen_of(number)
        for turn, (userhost, names) in enumerate(self.scene.seats[number].items(), number):
            if any((number, name) in self.scene.on_two_devices for name in names):
                continue
            client = list(CLIENTS)[turn % len(CLIENTS)]
            found = compare(claims, self.scene.logs_at(userhost, client, seen), me=names)
            assert not found.mismatches, (number, names, client, found.mismatches[0])
            assert found.seal == record.fight.published.seal, (number, names, client)
            self.compared += found.compared

    def _records(self):
        queries = (
            "SELECT fight, character, side, outcome, mu, sigma FROM results",
            "SELECT * FROM ratings",
            "SELECT id, died_in FROM characters",
            *(f"SELECT * FROM {table}" for table in ("season_ratings", "closed_ladders", "captives")),
            *(f"SELECT * FROM {table}" for table in ("cities", "city_results", "city_fighters")),
            "SELECT fight, kind, character, captor, at, lapses_at FROM capture_facts",
        )
        return [Counter(driver(self.scene.app.db).execute(query)) for query in queries]
