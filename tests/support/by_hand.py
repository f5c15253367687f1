"""Players who know only what the bot has said: they read its prompt, and type one of the answers that it offers."""

import random
import re

from gorbot.fights.state import Phase
from gorbot.rules.model import Mode

_OFFERS = {
    "tirikelu": r"half attack, half parry|(?:full|half) (?:attack|parry|dodge)|\b(?:none|defer|pass|ready)\b",
    "anorak": r"\d+/\d+|strike and (?:strike|parry|dodge)|strike twice|\bready\b",
    "heroic": r"all-out offensive|offensive|neutral|defensive|hold ground|retreat|\bready\b",
}
TALK = ("brb", "lol", "(phone)", "what now?", "nice half parry")


def offers(logic, prompt):
    return re.findall(_OFFERS[logic], prompt)


def play_by_hand(scene, seed, untidy=True, choose=None):
    """To the end of F1. Gives how many messages were sent, and who wrote in which round."""
    chance, voice = random.Random(seed), scene.app.networks["test"].voice
    sent, wrote = 0, set()
    while bout := scene.app.open_fights.sittings.get(1):
        fight = bout.fight
        if not fight.awaited():
            scene.wait("3s")
            continue
        name = fight.awaited()[0] if fight.phase is Phase.WRITING else chance.choice(fight.awaited())
        if untidy and chance.random() < 0.3:
            assert scene.say(chance.choice(fight.standing()), chance.choice(TALK)).channel == []
        sent += 1
        if fight.phase is Phase.WRITING:
            assert (name, fight.round) not in wrote, "cued twice in a round"
            wrote.add((name, fight.round))
            scene.say(name, f"/me fights on, in round {fight.round}.")
            scene.wait("3s")
            continue
        due = fight.due(name)
        offered = offers(fight.rules.logic, voice.say(due.prompt))
        order = choose(offered) if choose else chance.choice(offered)
        enemies = [other for other in fight.standing() if fight.sides[other] != fight.sides[name]]
        if len(enemies) > 1 and not re.fullmatch(
            "none|defer|pass|ready|retreat|(?:half|full) (?:parry|dodge)", order
        ):
            order = order.replace(",", f" at {enemies[0]},") if "," in order else f"{order} at {enemies[0]}"
        public = due.mode is Mode.OPEN and chance.random() < 0.5
        said = (scene.say if public else scene.msg)(name, order)
        stray = [text for target, text in said if target != "#arena" and "] locked: " not in text]
        assert bout.fight.length > fight.length and stray == [], (order, said)
    return sent, wrote
