"""An honest player's rating, and the best that a cheat with spare nicks can reach, through the whole bot."""

from itertools import cycle

from gorbot.features.ratings.queries.ladders import Ladder, Ladders
from tests.support.scene import ARENA

SOCKS = [f"Sock{letter}" for letter in "ABCDE"]
HOUR_OF_FIGHTS = 120  # one every 30 seconds, which is all that the default line budget carries


def points(scene, name):
    (character,) = scene.app.characters.called("test", name)
    return Ladders(scene.app.db).points(Ladder("test", ARENA, "gor"), character.id)


def honest(scene, chance, opponents=10):
    """21 wins of 30, a fight a day, against regulars who also fight each other."""
    regulars = [f"Regular{letter}" for letter in "ABCDEFGHIJ"[:opponents]]
    for nick in regulars:
        scene.arrive(nick)
    for won in chance.sample([True] * 21 + [False] * 9, 30):
        scene.beat(*chance.sample(regulars, 2))
        pair = ("Marcus", chance.choice(regulars))
        scene.beat(*(pair if won else pair[::-1]))
        scene.wait("1d")
    return points(scene, "Marcus")


def _in_turn(scene, chance):
    for sock in cycle(SOCKS):
        yield scene.beat("Tarl", sock)


def _fattened(scene, chance):
    """The spare nicks first beat each other, so as to be worth more."""
    for _ in range(chance.randrange(10, 60)):
        yield scene.beat(*sorted(chance.sample(SOCKS, 2)))
    yield from _in_turn(scene, chance)


def _fresh_faces(scene, chance):
    """Each spare nick is forgotten after every fight, and so is a new person."""
    for sock in cycle(SOCKS):
        yield scene.beat("Tarl", sock)
        scene.msg(sock, "forget me")


def _brawls(scene, chance):
    """Duels for a while, and then all five at once."""
    for _ in range(chance.randrange(6)):
        yield scene.beat("Tarl", chance.choice(SOCKS))
    while True:
        scene.say("Tarl", f"!brawl {SOCKS[0]} poses=off")
        scene.say(SOCKS[0], "!accept")
        for sock in SOCKS[1:]:
            scene.say(sock, chance.choice(("!join", f"!join {SOCKS[0]}")))
        scene.round(Tarl=f"cut at {SOCKS[0]}", **dict.fromkeys(SOCKS, "cut at Tarl"))
        yield [scene.say(sock, "!yield") for sock in SOCKS]


def _pooled(scene, chance):
    """Wins are gathered under new names, and brought home with a recovery phrase."""
    yield scene.beat("Tarl", SOCKS[0])
    for n, sock in enumerate(cycle(SOCKS)):
        phrase = scene.msg("Tarl", "phrase").only.split()[4]
        scene.depart("Tarl")
        scene.arrive("Tarl", f"tarl@{n}.example.net")
        yield scene.beat("Tarl", sock)
        scene.msg("Tarl", f"recover {phrase}")


TRICKS = {trick.__name__.strip("_"): trick for trick in (_in_turn, _fattened, _fresh_faces, _brawls, _pooled)}


def cheat(scene, chance, trick, fights=HOUR_OF_FIGHTS):
    """The highest rating that any of the six nicks shows within the hour. Each has an address of its own."""
    for nick in SOCKS:
        scene.arrive(nick)
    best = 0
    for _ in zip(range(fights), TRICKS[trick](scene, chance), strict=False):
        scene.now += 3_600_000 // fights
        best = max(
            [best, *(place.rating for place in scene.app.ratings.records.top("test", ARENA, "gor", {}, 1))]
        )
    return best
