"""Playing a tournament in a scene."""

from tests.support.scene import Said

NICKS = ("Ana", "Bo", "Cy", "Dag", "Eli", "Fen", "Gil", "Hal")


class Cup:
    """T1, whose entrants are `seeds`, the top one first."""

    def __init__(self, scene, size, terms="", by="Op", nicks=NICKS, start=True):
        self.scene = scene
        self.opening = scene.say(by, f"!tourney new name=Cup poses=off {terms}")
        for nick in nicks[:size]:
            scene.say(nick, "!tourney join")
        self.start = scene.say(by, "!tourney start") if start else None

    @property
    def state(self):
        return self.scene.app.tournaments.find(self.scene.app.networks["test"], 1).state

    @property
    def seeds(self):
        return list(filter(None, self.state.bracket.seeds))

    @property
    def due(self):
        return [meeting.names for meeting in self.state.meetings.values()]

    def ready(self, *nicks):
        return Said(line for nick in nicks for line in self.scene.say(nick, "!tourney ready"))

    def beat(self, winner, loser):
        assert "R0]" in self.ready(winner, loser).text
        self.scene.round(**{winner: "1", loser: "1"})
        return self.scene.say(loser, "!yield")

    def draw(self, first, second):
        self.ready(first, second)
        self.scene.say(first, "!draw")
        return self.scene.say(second, "!draw")

    def play_out(self):
        """The higher seed wins each time. Gives what the last fight's end says."""
        while self.due:
            said = self.beat(*sorted(self.due[0], key=self.seeds.index))
        return said
