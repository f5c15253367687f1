"""Ship types and weapons as people name them, and what each type may carry."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, counted, suggest, words
from gorbot.rules.naval.tables import NavalTables

MAX_COUNT = 12
_SEPARATOR = re.compile(r"[,;+&/]|\b(?:and|plus)\b", re.IGNORECASE)
_PADDING = re.compile(r"\b(?:port|starboard|the|(?:braces?|pairs?)(?: of)?)\b", re.IGNORECASE)
_NO_WEAPON = ("none", "unarmed", "nothing", "boarder", "boarding party", "")


def stems(text: str) -> list[str]:
    """Split text into words without their plural endings. `25lb` is two words."""
    parts = words(re.sub(r"(?<=\d)(?=[A-Za-z])", " ", text))
    return [word.removesuffix("s") if len(word) > 2 else word for word in parts]


def mentioned(text: str, spellings: Mapping[str, str]) -> list[str]:
    """List what the text names, in order. The longer spelling wins, so a great arrow is no arrow."""
    rest, found = f" {' '.join(stems(text))} ", []
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        phrase = f" {' '.join(stems(spelling))} "
        while phrase.strip() and (place := rest.find(phrase)) >= 0:
            found.append((place, spellings[spelling]))
            rest = rest.replace(phrase, f" {'#' * (len(phrase) - 2)} ", 1)
    return list(dict.fromkeys(meaning for _, meaning in sorted(found)))


def weapons_in(tables: NavalTables, text: str) -> list[str]:
    """List the weapons that the text names. Own names hide loose ones: `springal with an arrow` is not archers too."""
    return mentioned(text, {name: name for name in tables.weapons}) or mentioned(
        text, {spelling: name for name, weapon in tables.weapons.items() for spelling in weapon.also}
    )


def find_type(tables: NavalTables, typed: str) -> str | None:
    def bare(text: str) -> str:
        return re.sub(r"^(?:an? |the )| ?(?:ship|boat|class)$", "", " ".join(stems(text)))

    for name, ship in tables.ships.items():
        if bare(typed) in map(bare, (name, *ship.also)):
            return name
    return None


def read_weapons(tables: NavalTables, ship_type: str, text: str) -> list[str]:
    """Read and check the weapons chosen for a ship. Fixed ones and boarders may be listed too, and take no mount."""
    chosen: list[str] = []
    for part in _SEPARATOR.split(text):
        part = _PADDING.sub(" ", part).strip(" .")
        count, thing = counted(part)
        if " ".join(stems(thing)) in _NO_WEAPON:
            continue
        named = weapons_in(tables, thing)
        if not named:
            raise Refusal("naval.unknown_weapon", typed=clip(part), options=suggest(thing, tables.weapons))
        if len(named) > 1 and re.search(r"\d|\b(?:two|three)\b", part, re.IGNORECASE):
            raise Refusal("naval.weapons_run_on", typed=clip(part))
        crew = tables.weapons[named[0]].crew
        if crew and count >= crew:
            count = -(-count // crew)
        repeated = [word for word in stems(thing) if [word] == stems(named[0])]
        chosen += [named[0]] * min(count * max(1, len(repeated)), MAX_COUNT + 1) + named[1:]
    chosen = list((Counter(chosen) - Counter(tables.ships[ship_type].fixed)).elements())
    _check(tables, ship_type, chosen)
    return chosen


def _check(tables: NavalTables, ship_type: str, chosen: Sequence[str]) -> None:
    ship = tables.ships[ship_type]
    barred = any(
        weapon in (*ship.never, *ship.fixed) or (ship.only and count > ship.only.get(weapon, 0))
        for weapon, count in Counter(chosen).items()
    )
    if barred or len(chosen) > ship.mounts:
        raise Refusal("naval.illegal_armament", rule=rule_for(tables, ship_type))


def rule_for(tables: NavalTables, ship_type: str) -> Note:
    ship = tables.ships[ship_type]
    return note(
        "naval.rule.line",
        type=ship_type,
        fixed=note("naval.rule.fixed", weapons=tallied(ship.fixed)) if ship.fixed else "",
        mounts=note("naval.rule.one" if ship.mounts == 1 else "naval.rule.many", count=ship.mounts),
        never=note("naval.rule.never", weapons=ship.never) if ship.never else "",
        only=note("naval.rule.only", weapons=tallied(Counter(ship.only).elements())) if ship.only else "",
    )


def carried(tables: NavalTables, ship_type: str, chosen: Iterable[str]) -> Counter[str]:
    return Counter((*chosen, *tables.ships[ship_type].fixed))


def tallied(weapons: Iterable[str]) -> list[str]:
    return [name if count == 1 else f"{name} x{count}" for name, count in Counter(weapons).items()]
