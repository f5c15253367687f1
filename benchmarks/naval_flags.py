"""How often the judge's flags are right, on the model-labelled posts in naval_flags_held_out.toml.

Run: python benchmarks/naval_flags.py [--tuning] [--errors]
With --tuning it reads naval_flags.toml, the only posts on which the patterns may be tuned.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path

from gorbot.config.library import load_packs
from gorbot.rules.naval.judging.flags import Reader, flag
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.sailing.compass import NORTH
from gorbot.rules.naval.state import Action, Post, Ship
from gorbot.rules.naval.tables import NavalTables

OWN = Ship(
    captain="Marcus", side="Marcus", type="tarn", at=(0, 0), heading=NORTH, weapons=("catapult", "archers")
)
FOE = Ship(captain="Tarl", side="Tarl", type="tarn", name="Sea Sleen", at=(0, 50), heading=NORTH)


def raised(tables: NavalTables, text: str, attacked: bool, armed: bool = True) -> set[str]:
    opening, numbered = split_actions(text)
    actions = tuple(Action(number=number, text=body) for number, body in numbered)
    own = OWN if armed else OWN.but(weapons=())
    post = flag(
        Reader(), tables, Post(by="Marcus", to="Tarl", opening=opening, actions=actions), own, FOE, attacked
    )
    found = (*post.flags, *(remark for action in post.actions for remark in action.flags))
    return {remark.key.removeprefix("flag.") for remark in found}


def main() -> None:
    tables = load_packs()["naval"].rules.tables
    file = "naval_flags.toml" if "--tuning" in sys.argv else "naval_flags_held_out.toml"
    posts = tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))["posts"]
    right, wrong, missed, exact = Counter[str](), Counter[str](), Counter[str](), 0
    for post in posts:
        found = raised(tables, post["text"], post.get("attacked", False), post.get("armed", True))
        wanted = set(post["flags"])
        right.update(found & wanted)
        wrong.update(found - wanted)
        missed.update(wanted - found)
        exact += found == wanted
        if found != wanted and "--errors" in sys.argv:
            print(f"wanted {sorted(wanted)}, got {sorted(found)}: {post['text']}")
    print(f"{'flag':12} right wrong missed")
    for kind in sorted(right + wrong + missed):
        print(f"{kind:12} {right[kind]:5} {wrong[kind]:5} {missed[kind]:6}")
    hits = right.total()
    print(f"{hits} of {hits + wrong.total()} flags raised were right.")
    print(f"{hits} of {hits + missed.total()} faults were flagged.")
    print(f"{exact} of {len(posts)} model-labelled posts were flagged exactly as labelled.")


if __name__ == "__main__":
    main()
