"""Seeded players who write early, chatter, split and paste lines, react and resend."""

import random
from itertools import count

import pytest

from tests.support.reading import logged

TALK = [
    "brb {n}",
    "lol {n}",
    "what now? {n}?",
    "(phone {n})",
    "sorry, lagging {n}",
    ".seen {n}",
    "(({n}))",
    "* typo {n}",
]
POSES = [
    "/me circles to pace {n} and strikes.",
    "*feints at mark {n}*",
    '"That is {n} you owe me."',
    "{name} steps in for blow {n}.",
]
FIGHTS = {
    "duel": ("", "as=heavy", {}),
    "brawl": ("as=heavy", "as=heavy", {"Vika": "Tarl as=light", "Kamchak": "Marcus as=light"}),
    "battle": ("army=archers", "army=archers", {"Vika": "Tarl army=archers"}),
}


class Table:
    def __init__(self, scene, seed):
        self.scene, self.random, self.numbers = scene, random.Random(seed), count(1000)
        self.expected = []  # (name, heading, kind, text)
        self.resent = 0
        self.marking = set()  # who has marked a pose, and so must mark the rest

    @property
    def fight(self):
        bout = self.scene.app.open_fights.sittings.get(1)
        return bout and bout.fight

    def say(self, name, heading, kind, template):
        text = template.format(n=next(self.numbers), name=name)
        self.expected.append((name, heading, kind, text.removeprefix("/me ")))
        self.scene.say(name, text)

    def chatter(self, names):
        for name in self.random.sample(names, self.random.randint(0, len(names))):
            self.say(name, "Talk", "talk", self.random.choice(TALK))
            self.scene.wait(self.random.choice((50, 4000, 9000)))

    def pose(self, name, heading):
        style, pose = (
            self.random.choice(("whole", "split", "pasted", "marked", "broken")),
            self.random.choice(POSES[:2] if name in self.marking else POSES),
        )
        first, gap, rest = {
            "whole": (pose, 0, None),
            "split": (
                "/me " + "turns and turns about, " * 12 + "till pace {n} and",
                300,
                "then stops at {n}, you see?",
            ),
            "pasted": (pose, 50, "Blow {n} follows."),
            "marked": (pose + " (c)", 70_000, "and ends on count {n}"),
            "broken": ("/me draws back for stroke {n},", 20_000, "and lets it fall at {n}."),
        }[style]
        self.marking |= {name} if first[0] in "/*" else set()
        self.say(name, heading, "pose", first)
        if rest:
            self.scene.wait(gap)
            self.say(name, heading, "pose", rest)
        if style == "split":
            self.expected[-2:] = [(name, heading, "pose", " ".join(line[3] for line in self.expected[-2:]))]

    def move(self, name):
        fight = self.fight
        enemy = next(other for other in fight.standing() if fight.sides[other] != fight.sides[name])
        move = f"{self.random.choice('123')} at {enemy}"
        assert "locked" in self.scene.msg(name, move).to(name)[0]
        if self.random.random() < 0.3:
            self.resent += 1
            assert "locked" in self.scene.msg(name, move).only

    def round(self):
        number, names = self.fight.round, self.fight.standing()
        heading, last = f"Round {number}", f"Round {number - 1}" if number > 1 else "Opening"
        for name in self.random.sample(names, self.random.randint(0, 2)):
            if number > 1:
                self.say(name, last, "reaction", "/me winces for time {n}.")
        waiting = self.random.sample(names, len(names))
        for name in list(waiting):
            self.chatter(names)
            self.move(name)
            if len(waiting) > 1 and self.random.random() < 0.4:
                self.pose(name, heading)
                waiting.remove(name)
        for name in waiting:
            self.chatter(names)
            assert self.fight.round == number, "the round resolved on talk"
            self.pose(name, heading)
        self.scene.wait("3s")
        assert not self.fight or self.fight.round == number + 1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", FIGHTS)
def test_every_line_is_under_its_heading_and_no_round_resolves_on_talk(stage, kind, seed):
    scene = stage(pose_wait=None)
    terms, answer, others = FIGHTS[kind]
    scene.duel(terms, answer, command=kind)
    for nick, side in others.items():
        scene.say(nick, f"!join {side}")
    table = Table(scene, seed)
    while table.fight:
        start, table.resent = len(scene.everything), 0
        table.round()
        said = [
            text
            for _, text in scene.everything[start:]
            if "That counts as" not in text and "as talk" not in text
        ]
        assert kind != "duel" or not table.fight or len(said) - table.resent <= 4, said
    assert scene.fight().counts()
    assert sum("That counts as" in text or "as talk" in text for _, text in scene.everything) <= 3 * (
        2 + len(others)
    )
    table.say(scene.fight().standing()[0], "The end", "last words", '"That was {n} too many."')
    for name in scene.fight().players:
        wrote = sorted(line[1:] for line in table.expected if line[0] == name)
        assert sorted(line for line in logged(scene, name) if not line[2].startswith("!")) == wrote
