"""How often a channel hears a sentence again, over ten fights with random moves, with names and numbers masked.

Run: python -m benchmarks.narration [--read] [KIND ...]
With --read it prints one evening's fights, to be read as a player would.
"""

import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tests.support.bouts import Bout, evening, repeats
from tests.support.scene import Scene

TARGET = 0.25
SEEDS = range(1, 4)
ARMY = "army=heavy infantry, archers, tarn cavalry"
MIXED = (
    Bout(),
    Bout("stakes=honor place=tavern weapon=axe", "weapon=sword and shield"),
    Bout("stakes=death place=arena weapon=spear", "as=larl"),
    Bout("stakes=capture place=forest as=light weapon=longbow missile=on", "as=heavy"),
    Bout("stakes=honor place=camp as=light rider weapon=lance", "as=tarnsman"),
    Bout("place=deck weapon=fists", "weapon=fists"),
    Bout("stakes=death place=street"),
    Bout("stakes=honor to=3"),
    Bout("place=camp weapon=staff", "mount=tharlarion"),
    Bout("stakes=death as=kur", "weapon=great axe"),
)
EVENINGS = {
    "spars": [Bout()] * 10,
    "honor": [Bout("stakes=honor")] * 10,
    "death": [Bout("stakes=death")] * 10,
    "tavern": [Bout("stakes=honor place=tavern")] * 10,
    "axes": [Bout("stakes=honor weapon=axe", "weapon=axe")] * 10,
    "riders": [Bout("stakes=honor as=light rider", "as=light rider")] * 10,
    "mixed": MIXED,
    "brawls": [Bout("stakes=honor", command="brawl", joiners=2)] * 10,
    "battles": [Bout(ARMY, ARMY, "battle")] * 10,
    **{pack: [Bout(f"rules={pack}")] * 10 for pack in ("anorak-a", "anorak-d", "tirikelu", "heroic")},
}


def heard(kind, seed):
    with TemporaryDirectory() as folder:
        scene = Scene(Path(folder), seed)
        try:
            return evening(scene, EVENINGS[kind], seed)
        finally:
            scene.close()


def main(*arguments):
    met = True
    for kind in [one for one in arguments if one != "--read"] or EVENINGS:
        if "--read" in arguments:
            print(*heard(kind, SEEDS[0])[0], sep="\n")
            continue
        runs = [[repeats(texts) for texts in heard(kind, seed)] for seed in SEEDS]
        whole, told = ([mean(run[part][figure] for run in runs) for figure in (0, 1)] for part in (0, 1))
        # Under dice rules a fight has few rounds, so its sheets and prompts alone are a quarter of all that is said.
        is_met = (told if "rules=" in EVENINGS[kind][0].terms else whole)[0] <= TARGET
        met &= is_met
        print(
            f"{'met   ' if is_met else 'MISSED'} {kind:9} {whole[0]:4.0%} of all {whole[1]:.0f} sentences,"
            f" and {told[0]:.0%} of the {told[1]:.0f} that narrate (target: {TARGET:.0%})"
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
