import pytest

from gorbot.config.library import load_packs
from gorbot.transcripts import render
from gorbot.wording.catalogue import standard
from gorbot.wording.voice import Narrator
from tests.support.scene import Said


class SeaScene:
    """A scene, with shorthand for the sea fight in it."""

    def __init__(self, scene):
        self.scene = scene

    def __getattr__(self, name):
        return getattr(self.scene, name)

    def open(
        self, terms="", answer="ship=tarn weapons=catapult", own='ship=tarn weapons="catapult, archers"'
    ):
        said = self.duel(f"{own} {terms}", answer, command="naval")
        assert said.tags, said
        return said

    def post(self, nick, *lines):
        """Paste the lines, and let the two seconds pass in which more might follow."""
        return Said([*(said for line in lines for said in self.say(nick, line)), *self.wait("2s")])

    def judged(self, nick, *lines):
        """What the tagged line says of the post, between the captain's name and who is next."""
        said = self.post(nick, *lines)
        assert said.tags, said
        return said.tags[0].partition(": ")[2].rpartition(" | next")[0]

    def orders(self, nick, *orders, to=""):
        return self.judged(nick, to + " ".join(f"({n}) [{order}]" for n, order in enumerate(orders, 1)))

    def page(self):
        return render(self.record(), "html", Narrator(standard(), lambda: "Proctor"))

    @property
    def state(self):
        return self.fight().game

    def ship(self, captain):
        return self.state.waters.ship(captain)


@pytest.fixture
def sea(scene):
    return SeaScene(scene)


@pytest.fixture(scope="session")
def rules():
    return load_packs()["naval"].rules
