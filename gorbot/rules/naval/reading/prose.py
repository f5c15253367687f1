"""Reading a post's prose, as both versions' flags do. Old fights replay through this, so its results are fixed."""

import re
from collections.abc import Iterator

from gorbot.base.text import COUNTS
from gorbot.rules.naval.armament import carried, weapons_in
from gorbot.rules.naval.state import Remark, Ship, remark
from gorbot.rules.naval.tables import NavalTables

_MINUTES = re.compile(r"\b(\w{1,9}) (?:full |long )?min(?:ute)?s\b", re.IGNORECASE)
MOVEMENT_MINUTES = 2
_SPOKEN = COUNTS | {"fifteen": 15, "twenty": 20, "thirty": 30}


def any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


def foe_pattern(foe: Ship) -> str:
    named = "|".join(re.escape(name) for name in (foe.captain, foe.name) if name)
    return rf"(?:your|you|enemy|foe|opponent|{named})(?:['’]s)?"


def sentences(prose: str) -> list[str]:
    return re.split(r"(?<=[.!?;])\s+", prose)


def most_minutes(prose: str) -> int:
    """Give the greatest number of minutes that the prose speaks of, or 0."""
    said = _MINUTES.findall(prose)
    return max(
        (int(n) if n.isascii() and n.isdigit() else _SPOKEN.get(n.lower(), 0) for n in said), default=0
    )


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


def of_shot(tables: NavalTables, ship: Ship, weapon: str, shots: int) -> Iterator[Remark]:
    """Flag a shot in prose that the ship has no weapon for. `shots` counts those of this weapon in the post."""
    mounted = carried(tables, ship.type, ship.weapons)[weapon]
    # A captain who has told the bot of no weapons may have declared them in prose.
    if not mounted and (ship.weapons or weapon in tables.ships[ship.type].never):
        yield remark("flag.undeclared", weapon=weapon)
    elif shots > max(1, mounted):
        yield remark("flag.second_shot", weapon=weapon)
