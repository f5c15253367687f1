"""Reading a post's prose, as both versions' flags do. Old fights replay through this, so its results are fixed."""

import re

from gorbot.base.text import COUNTS
from gorbot.rules.naval.armament import weapons_in
from gorbot.rules.naval.state import Ship
from gorbot.rules.naval.tables import NavalTables

MINUTES = re.compile(r"\b(\w{1,9}) (?:full |long )?min(?:ute)?s\b", re.IGNORECASE)
MOVEMENT_MINUTES = 2
SPOKEN = COUNTS | {"fifteen": 15, "twenty": 20, "thirty": 30}


def any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


def foe_pattern(foe: Ship) -> str:
    named = "|".join(re.escape(name) for name in (foe.captain, foe.name) if name)
    return rf"(?:your|you|enemy|foe|opponent|{named})(?:['’]s)?"


def sentences(prose: str) -> list[str]:
    return re.split(r"(?<=[.!?;])\s+", prose)


def weapons_fired(
    shoots: re.Pattern[str], readies: re.Pattern[str], tables: NavalTables, prose: str, foe: Ship
) -> list[str]:
    fired = []
    for sentence in sentences(prose):
        shot = shoots.search(sentence)
        if shot and not readies.search(sentence[: shot.end()]):
            own = re.sub(
                rf"\b(?:{foe_pattern(foe)}|at (?:his|her|their|the)) \w+|\bbow\b", " ", sentence, flags=re.I
            )
            fired += [name for name in weapons_in(tables, own) if tables.weapons[name].order == "fire"]
    return list(dict.fromkeys(fired))
