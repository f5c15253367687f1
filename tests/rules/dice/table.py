"""A ruleset on a bare table: typed orders, loaded dice and no chat."""

from functools import cache

from gorbot.config.library import load_packs
from gorbot.fights.odds.matchups import setup
from gorbot.rules.model import Declaration, Entrant, Moment
from gorbot.rules.names import Names
from gorbot.wording.catalogue import standard

packs = cache(load_packs)


class Loaded:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, sides):
        face = self.faces.pop(0)
        assert 1 <= face <= sides, f"a d{sides} cannot show {face}"
        return face


def three(*totals):
    """Three dice for each total."""
    return [(total + offset) // 3 for total in totals for offset in range(3)]


def plus(*amounts):
    """The two dice with which d6-d6 adds each amount."""
    return [face for amount in amounts for face in (1 + max(0, amount), 1 + max(0, -amount))]


class Table:
    """A is the first fighter and B the second. Every step must use exactly the dice that it is given."""

    def __init__(self, pack, a="", b="", dice=(), rules=None, **terms):
        self.rules = rules or packs()[pack].rules
        sides = [Declaration(name, {"sheet": sheet}) for name, sheet in (("A", a), ("B", b))]
        self.step(lambda moment: self.rules.start(setup(self.rules, sides, terms), moment), dice)

    def step(self, action, dice):
        loaded = Loaded(dice)
        self.turn = action(Moment(loaded, 0))
        assert not loaded.faces, f"dice left over: {loaded.faces}"
        self.state = self.turn.state
        self.call = " ".join(map(standard().say, self.turn.beats))
        self.why = " ".join(map(standard().say, self.turn.why))
        return self

    def __getitem__(self, name):
        return self.state.fighter(name)

    def set(self, name, **changes):
        self.state = self.state.having(self[name].but(**changes))

    def read(self, name, text):
        return self.rules.read(self.state, name, text, Names(f.name for f in self.state.fighters))

    def round(self, *dice, **texts):
        orders = {name: self.read(name, text).order for name, text in texts.items()}
        return self.step(lambda moment: self.rules.resolve(self.state, orders, {}, moment), dice)

    def act(self, name, text, *dice):
        assert name in [due.name for due in self.rules.awaited(self.state)]
        order = self.read(name, text).order
        return self.step(lambda moment: self.rules.act(self.state, name, order, moment), dice)

    def admit(self, name, side, sheet=""):
        entrant = Entrant(
            name=name, side=side, kit=self.rules.enlist({}, Declaration(name, {"sheet": sheet}))
        )
        return self.step(lambda moment: self.rules.admit(self.state, entrant, moment), ())

    def remove(self, name, *dice):
        return self.step(lambda moment: self.rules.remove(self.state, name, "yielded", moment), dice)

    @property
    def hp(self):
        return tuple(fighter.hp for fighter in self.state.fighters)

    @property
    def prompt(self):
        return " ".join(
            standard().say(due.prompt) for due in self.rules.awaited(self.state) if not due.optional
        )

    @property
    def ending(self):
        ending = self.rules.ending(self.state, {f.name: f.side for f in self.state.fighters})
        return ending and (ending.how, ending.side)


def refusal(caught):
    return standard().say(caught.value.note)


def told_keys(scene, number=1):
    """The key of each sentence that narrated a fight."""
    phrases = (getattr(entry.event, "phrases", ()) for entry in scene.entries(number))
    return [phrase.partition("#")[0] for some in phrases for phrase in some]
