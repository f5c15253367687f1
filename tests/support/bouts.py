"""Whole fights with random moves, and how much of what the channel hears in them is a repeat."""

import random
import re
from typing import NamedTuple

NICKS = ("Marcus", "Tarl", "Vika", "Ivar")
_TAGGED = re.compile(r"\[F\d+ [^]]*\].*")


class Bout(NamedTuple):
    terms: str = ""
    answer: str = ""  # what the challenged bring
    command: str = "duel"
    joiners: int = 0


def play(scene, bout, chance):
    """Play a fight to its end by offered choices, or on `auto` under dice rules. Give the channel's lines."""
    start, number = len(scene.everything), scene.app.journals.next_number()
    # The dead and the captive cannot fight again.
    nicks = [f"{nick}{number}" for nick in NICKS] if re.search("death|capture", bout.terms) else NICKS
    for nick in set(nicks) - {"Marcus", "Tarl", "Vika"}:
        scene.say(nick, "hello")
    scene.say(nicks[0], f"!{bout.command} {nicks[1]} poses=off {bout.terms}")
    scene.say(nicks[1], f"!accept {bout.answer}")
    assert scene.fight(number).game
    for nick, side in list(zip(nicks[2:], nicks, strict=False))[: bout.joiners]:
        scene.say(nick, f"!join {side} {bout.answer}")
    while sitting := scene.app.open_fights.sittings.get(number):
        fight = sitting.fight
        if not (awaited := [name for name in fight.awaited() if name not in fight.automatic]):
            scene.wait("5s")
        elif fight.rules.rolls_dice:
            scene.msg(awaited[0], "auto")
        else:
            choice = chance.choice(fight.rules.offered_choices(fight.game, awaited[0]))
            target = choice.targets and f" at {chance.choice(choice.targets)}"
            unit = choice.units and f"{chance.choice(choice.units)} "
            scene.msg(awaited[0], f"{unit or ''}{choice.text}{target or ''}")
    return [line for target, line in scene.everything[start:] if target == "#arena"]


def sentences(texts):
    """Split prose into sentences, without tags, and with names and numbers masked."""
    prose = (
        re.sub(rf"(?:{'|'.join(NICKS)})\d*|[0-9a-f]{{64}}|\d+", "X", _TAGGED.sub("", text)) for text in texts
    )
    return [one for text in prose for one in re.split(r"(?<=[.!?]) +(?=[A-Z!/])", text.strip()) if one]


def repeats(texts):
    """Give the share of sentences that were heard before, and how many sentences there are."""
    heard = sentences(texts)
    return 1 - len(set(heard)) / len(heard), len(heard)


def evening(scene, bouts, seed):
    """Play these fights in one channel. Give all that it heard, and then the narration alone."""
    chance, lines, told = random.Random(seed), [], []
    for bout in bouts:
        lines += play(scene, bout, chance)
        for entry in scene.entries(scene.app.journals.last_number()):
            event = entry.event
            told += [event.call] if event.kind == "played" else [event.said] * (event.kind == "ended")
    return lines, told
