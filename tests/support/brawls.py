"""Seeded brawls under every term of the three-move rules."""

import random

from tests.support.chat_logs import LoggedScene

# The attacker is favoured, and some blows are traded.
_PACK = """extends = "gor"
version = {version}
no_repeat = {no_repeat}
[outcomes]
cut = {{ cut = "both hit" }}
parry = {{ parry = "defender hit" }}
"""
_TERMS = ("count=up", "entrenched=on", "missile=on", "ripostes=one", "order=turns", "clock=1m")
_KITS = ("", "as=light", "as=heavy mount=kaiila", "as=tarnsman", 'as="heavy rider"', "as=kur")
_JOINERS = ("Vika", "constructor", "Zoë")


def brawl(folder, seed):
    """A scene whose F1 is over."""
    chance = random.Random(seed)
    pick, version = chance.choice, 1 + seed % 2
    (folder / "packs").mkdir(parents=True)
    (folder / "packs" / "own.toml").write_text(
        _PACK.format(version=version, no_repeat=pick(["true", "false"]))
    )
    scene = LoggedScene(folder, seed)
    terms = chance.sample(_TERMS + ("role=defend", "to=3") * (version > 1), 4)
    scene.duel(f"rules=own poses=off {' '.join(terms)} {pick(_KITS)}", pick(_KITS), "brawl")
    bouts = scene.app.open_fights.sittings
    for turn in range(12):
        if 1 in bouts and turn < len(_JOINERS):
            scene.say(_JOINERS[turn], f"!join {pick(['', 'Marcus', 'Tarl'])} {pick(_KITS)}")
        for name in chance.sample(awaited := bouts[1].fight.awaited(), len(awaited)) if 1 in bouts else ():
            if 1 in bouts and name in (fight := bouts[1].fight).awaited() and chance.random() < 0.9:
                move = pick(
                    [m for m in ("cut", "parry", "thrust") if m != fight.game.fighter(name).last_move]
                )
                flight = " and flee" * (chance.random() < 0.06)
                scene.msg(name, f"{move} at {pick(fight.game.enemies(name))}{flight}")
        if 1 in bouts:
            name = pick(bouts[1].fight.standing())
            scene.say("Op", pick(["!call", f"!adjust {name} +3 a rest", f"!adjust {name} -1 a fall"]))
            scene.wait("61s")
    if 1 in bouts:
        scene.say("Op", "!draw F1")
    return scene
