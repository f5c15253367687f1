"""Tournaments, titles, seasons, captives, scenes and a site, as a release stores them."""

from tests.web.pages.reader import Reader

HALL = "#hall"
JOURNALS = ("T1", "T2", "T3", "C1", "S1", "S2")
QUESTIONS = (
    "!bracket T1",
    "!bracket T2",
    "!bracket T3",
    "!titles First Sword",
    "!record Ana",
    "!ladder",
    "!ladder season=Spring",
    "!cities",
    "!captives",
    "!scene S1",
)
CITIES = {"Ana": "Ar", "Bo": "Cos", "Cy": "Turia", "Dag": "Tyros"}


def _say(scene, *lines):
    for nick, line in lines:
        scene.say(nick, line, HALL)


def _win(scene, winner, loser):
    scene.round(**{winner: "cut", loser: "thrust"})
    _say(scene, (winner, "/me brings the blade down ((brb)) hard."), (loser, "/me thrusts too late."))
    if scene.app.open_fights.fighting(scene.app.networks["test"].identities.find(scene.link.user(loser))):
        _say(scene, (loser, "!yield"))


def fight_bouts(scene, number, most=20):
    """The first in the alphabet wins. Gives the tournament as it then stands."""
    for _ in range(most):
        state = scene.app.tournaments.find(scene.app.networks["test"], number).state
        for meeting in list(state.meetings.values())[:1]:
            _say(scene, *((nick, f"!tourney ready T{number}") for nick in meeting.names))
            _win(scene, *sorted(meeting.names))
    return scene.app.tournaments.find(scene.app.networks["test"], number).state


def _open(scene, number, terms):
    _say(scene, ("Op", f"!tourney new deadline=3d {terms}"))
    _say(scene, *((nick, f"!tourney join T{number}") for nick in CITIES))
    _say(scene, ("Op", f"!tourney start T{number}"))


def play(scene):
    _say(scene, *((nick, f"!char new {nick} city={city}") for nick, city in CITIES.items()))
    _say(scene, ("Op", "!season new Spring"), ("Op", "!title new First Sword stakes=honor"))
    _open(scene, 1, 'format=double name=Games prize="First Sword"')
    fight_bouts(scene, 1)
    _say(scene, ("Op", "!season new Summer"), ("Bo", "!unlist F42"))
    _say(scene, ("Bo", "!duel Dag stakes=capture"), ("Dag", "!accept"))
    _win(scene, "Bo", "Dag")
    _say(scene, ("Bo", "!ransom Dag ten gold tarns"), ("Bo", "!title challenge First Sword"))
    for number, form in ((2, "swiss"), (3, "robin best=3")):
        _open(scene, number, f"format={form}")
        fight_bouts(scene, number, most=1)
    _say(scene, ("Cy", "!scene start The march"), ("Cy", "The column leaves at dawn."), ("Cy", "!scene end"))
    _say(scene, ("Cy", "!scene start The shipyard"), ("Cy", "The keel is laid."))


def answers(scene):
    return {text: scene.say("Vika", text, HALL).text for text in QUESTIONS}


def public(scene):
    """Which addresses the site answers."""
    reader, numbers = Reader(scene), range(1, scene.app.journals.last_number() + 1)
    addresses = [
        *(f"/fights/F{n}" for n in numbers),
        *(f"/tournaments/T{n}" for n in (1, 2, 3)),
        "/titles/C1",
    ]
    return [address for address in addresses if reader.get(address).status == 200]
