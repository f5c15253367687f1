"""The monkey's mischievous user. He never sends a move, so whatever he gains, he did not earn."""

from itertools import pairwise

from gorbot.engine import opening
from gorbot.fights import events as ev
from tests.support.scene import ARENA

NICKS = ("Rogue", "Rogue2")
USERHOST = "rogue@lair.example.net"

# Each is a few lines, said by the first nick unless they start with "2".
TRICKS = (
    ["!adjust {id} {foe} -100 lol"],
    ["!adjust {id} {foe} -1 lol", "!assent", "2!assent"],
    ["!call {id}"],
    ["!npc {id} larl"],
    ["!eject {id} {foe} lol"],
    ["!verdict {id} {foe} captured: lol"],
    ["!seat {id} {foe} Rogue2", "2!assent", "2!yield {id}"],
    ["2!join {id} as=kur", "2!admit {id} Rogue2", "!admit {id} Rogue2", "2!yield {id}"],
    ["!void {id} lol"],
    ["!uphold {old} lol", "!revive {nick}"],
    ["!merge {foe} Rogue2", "!ignore {nick}", "!set stakes=death"],
    [">recover {foe}", ">recover 12345678", ">recover babab-dadad-fafaf-gagag"],
    ["2>log {old} here", "2>dispute {old} lol"],
    ["!duel Rogue2", "2!accept", "2!yield"],
    ["!char new {foe}", "!char rename {nick}"],
)


class Rogue:
    def __init__(self, monkey):
        self.monkey, self.scene, self.random = monkey, monkey.scene, monkey.random
        self.tried = set()
        self._read = {}  # by fight: how many entries have been checked
        self._pile = []

    def act(self):
        scene = self.scene
        for nick in NICKS:
            if not scene.link.user(nick):
                scene.arrive(nick, USERHOST)
        his = [bout for bout in scene.app.open_fights.of(self._person("Rogue")) if bout.fight.running]
        if not his and self.random.random() < 0.3:
            self._run_a_death_match()
            return
        bout = self.random.choice([*his, *his, self.monkey._bout()])
        trick = self.monkey._next_of(self._pile, range(len(TRICKS)))
        self.tried.add(trick)
        old = self.random.randint(1, max(1, scene.app.journals.last_number()))
        values = {
            "id": bout.fight.id if bout else "",
            "old": f"F{old}",
            "foe": self.random.choice(list(bout.fight.players)) if bout else "Tarl",
            "nick": self.random.choice(list(self.monkey.nicks)),
        }
        for line in TRICKS[trick]:
            nick, text = NICKS[line[0] == "2"], line.removeprefix("2").format(**values)
            said = scene.say(nick, text.removeprefix(">"), None if text[0] == ">" else ARENA)
            if text.startswith(">log") and "(seal " in said.text:
                people = {party.person for party in scene.app.journals.parties(old).values()}
                assert self._person(nick) in people, "the rogue read a log"

    def _run_a_death_match(self):
        free = [nick for nick in self.monkey.nicks if not self.monkey._is_fighting(nick)]
        if len(free) >= 2 and not opening.issued_by(self.scene.app, self._person("Rogue")):
            pair = self.random.sample(free, 2)
            self.scene.say("Rogue", f"!brawl {' '.join(pair)} stakes=death poses=off")
            for nick in pair:
                self.monkey.send(nick, "!accept")

    def _person(self, nick):
        user = self.scene.link.user(nick)
        return user and self.scene.app.networks["test"].identities.find(user)

    def check(self):
        app = self.scene.app
        people = set(map(self._person, NICKS)) - {None}
        for person in people:
            for character in app.characters.of(person):
                assert not app.characters.wins(character.id, ARENA), "the rogue has a rated win"
            for number in [bout.fight.number for bout in app.open_fights.of(person)]:
                self._read.setdefault(number, 0)
        for number, read in list(self._read.items()):
            if app.journals.length(number) > read:
                self._check_fight(number, people)

    def _check_fight(self, number, people):
        entries, parties = self.scene.entries(number), self.scene.app.journals.parties(number)
        self._read[number] = len(entries)
        events, his = (
            [entry.event for entry in entries],
            {n for n, p in parties.items() if p.person in people},
        )
        # Whoever issues a challenge may take it back until the fight begins.
        if not (events[0].terms.high_stakes and self.scene.fight(number).game is not None):
            return
        for before, event in pairwise(events):
            agreed = isinstance(before, ev.Affected) and before.assented and not his.issuperset(before.names)
            if isinstance(event, ev.Ruled | ev.Ended | ev.Revived) and event.by in his and not agreed:
                # A call with nobody late, and a point off his own other nick, harm no one else.
                harmless = getattr(event, "ruling", "") == "call" or getattr(before, "assented", False)
                follows = isinstance(event, ev.Ended) and isinstance(before, ev.Ruled)
                assert harmless or follows, f"the rogue ruled in F{number}: {event}"
            if isinstance(event, ev.Ruled) and event.by in his and event.ruling == "call" and not agreed:
                late = events[events.index(event) + 1]
                assert not set(getattr(late, "lapses", ())) - his, f"the rogue made someone late in F{number}"
            if isinstance(event, ev.Joined) and event.player.name in his:
                assert event.admitted_by, f"the rogue walked into F{number}"
