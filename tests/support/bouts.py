"""Whole fights with random moves, and how much of what the channel hears in them is a repeat."""

import random
import re
from typing import NamedTuple

from gorbot.fights.state import Phase
from gorbot.rules.model import Mode

NICKS = ("Marcus", "Tarl", "Vika", "Ivar")
NAMES = rf"(?:{'|'.join(NICKS)})\d*"
NAMES_AND_NUMBERS = rf"{NAMES}|[0-9a-f]{{64}}|\d+"
_TAGGED = re.compile(r"\[F\d+ [^]]*\].*")
# What people type besides the bare choices. In Tirikelu these are plans for a whole round.
TYPED = {
    "anorak-a": ("strike twice", "I parry and strike", "dodge, then attack", "attack and block"),
    "anorak-c": ("60:40", "70/30", "50%/50%", "attack 4, rest in defence", "all out attack"),
    "tirikelu": ("half attack, half parry", "half dodge and half attack", "two half attacks", "full attack"),
    "heroic": ("all-out", "on the offensive", "offensive, close", "neutral, melee", "defend", "neutral"),
}
TYPED["anorak-d"] = TYPED["anorak-c"]
POSES = (
    "/me circles left, looking for a gap.",
    "*steps in low, and strikes*",
    "/me gives a pace, and turns.",
)


class Bout(NamedTuple):
    terms: str = ""
    answer: str = ""  # what the challenged bring
    command: str = "duel"
    joiners: int = 0


def play(scene, bout, chance, poses=False):
    """Play a fight to its end with random orders, all typed. Give the channel's lines."""
    start, number = len(scene.everything), scene.app.journals.next_number()
    # The dead and the captive cannot fight again.
    nicks = [f"{nick}{number}" for nick in NICKS] if re.search("death|capture", bout.terms) else NICKS
    for nick in set(nicks) - {"Marcus", "Tarl", "Vika"}:
        scene.say(nick, "hello")
    scene.say(nicks[0], f"!{bout.command} {nicks[1]} {'' if poses else 'poses=off '}{bout.terms}")
    scene.say(nicks[1], f"!accept {bout.answer}")
    assert scene.fight(number).game
    for nick, side in list(zip(nicks[2:], nicks, strict=False))[: bout.joiners]:
        scene.say(nick, f"!join {side} {bout.answer}")
    while sitting := scene.app.open_fights.sittings.get(number):
        fight = sitting.fight
        if not (awaited := fight.awaited()):
            scene.wait("5s")
        elif fight.phase is Phase.WRITING:
            scene.say(awaited[0], chance.choice(POSES))
        else:
            send = scene.say if awaited[0] in fight.owing(Mode.OPEN) else scene.msg
            send(awaited[0], _order(fight, awaited[0], chance))
    return [line for target, line in scene.everything[start:] if target == "#arena"]


def _order(fight, name, chance):
    choices = fight.rules.offered_choices(fight.game, name)
    can_plan = fight.pack != "tirikelu" or any("full" in choice.text for choice in choices)
    if fight.pack in TYPED and len(choices) > 1 and can_plan and chance.random() < 0.6:
        return chance.choice(TYPED[fight.pack])
    choice = chance.choice(choices)
    target = choice.targets and f" at {chance.choice(choice.targets)}"
    unit = choice.units and f"{chance.choice(choice.units)} "
    return f"{unit or ''}{choice.text}{target or ''}"


def sentences(texts, masked=NAMES_AND_NUMBERS):
    """Split prose into sentences, without tags."""
    prose = (re.sub(masked, "X", _TAGGED.sub("", text)) for text in texts)
    return [one for text in prose for one in re.split(r"(?<=[.!?]) +(?=[A-Z!/])", text.strip()) if one]


def repeats(texts, masked=NAMES_AND_NUMBERS):
    """Give the share of sentences that were heard before, and how many sentences there are."""
    heard = sentences(texts, masked)
    return 1 - len(set(heard)) / len(heard), len(heard)


def evening(scene, bouts, seed):
    """Play these fights in one channel, with poses. Give all that the bot said there."""
    chance = random.Random(seed)
    return [line for bout in bouts for line in play(scene, bout, chance, poses=True)]
