"""How often a channel hears a sentence again, with names masked, over ten fights typed and posed.

A second figure masks numbers and hashes too, so that a sentence of book-keeping counts as the same whatever it holds.

Run: python -m benchmarks.narration [--read] [KIND ...]
With --read it prints one evening's fights, to be read as a player would.
"""

import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tests.support.bouts import NAMES, Bout, evening, repeats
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
# Under dice rules. In each, {0} and {1} are two of the ready sheets.
VARIED = (
    Bout(),
    Bout("stakes=honor place=tavern weapon=axe"),
    Bout("stakes=death place=arena weapon=spear", "sheet={0}"),
    Bout("stakes=capture place=forest sheet={1}", "weapon=club"),
    Bout("stakes=honor place=camp sheet={0}", "sheet={1}"),
    Bout("place=deck weapon=fists", "weapon=fists"),
    Bout("stakes=death place=street"),
    Bout("stakes=honor"),
    Bout("place=camp weapon=staff", "sheet={1}"),
    Bout("stakes=honor place=arena", "weapon=great axe"),
)
SHEETS = {
    **{f"anorak-{system}": ("veteran", "elf") for system in "abcd"},
    "tirikelu": ("brute", "fencer"),
    "heroic": ("ogre", "captain"),
}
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
}
for pack, sheets in SHEETS.items():
    EVENINGS[pack] = [
        Bout(f"rules={pack} {bout.terms.format(*sheets)}", bout.answer.format(*sheets)) for bout in VARIED
    ]
    for stakes in ("spar", "honor", "death"):
        EVENINGS[f"{pack}-{stakes}"] = [Bout(f"rules={pack} stakes={stakes}")] * 10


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
            print(*heard(kind, SEEDS[0]), sep="\n")
            continue
        evenings = [heard(kind, seed) for seed in SEEDS]
        shares, counts = zip(*(repeats(lines, NAMES) for lines in evenings), strict=True)
        is_met = max(shares) <= TARGET
        met &= is_met
        print(
            f"{'met   ' if is_met else 'MISSED'} {kind:14} {mean(shares):4.0%} of {mean(counts):.0f} sentences,"
            f" and {max(shares):.0%} at worst (target: {TARGET:.0%});"
            f" {mean(repeats(lines)[0] for lines in evenings):.0%} with numbers masked too"
        )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
