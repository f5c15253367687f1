"""Reading armies and the names of units as commanders write them."""

import re
from collections import Counter
from collections.abc import Sequence

from gorbot.base.notes import Refusal, note
from gorbot.base.text import clip, counted, span, suggest, words
from gorbot.rules.battle.tables import BattleTables, Unit
from gorbot.rules.model import Kept, Owner
from gorbot.rules.names import Names
from gorbot.rules.typed_terms import unquote

_BETWEEN = re.compile(r"[,;+&]|\b(?:and|plus|with)\b", re.IGNORECASE)
_UNITS_OF = re.compile(
    r"^(?:the|some|(?:units?|compan(?:y|ies)|troops?|bands?) of)\s+|\s+units?\W*$", re.IGNORECASE
)
_NTH = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINALS = {word: str(n) for n, word in enumerate(_NTH.split(), 1)} | {"1st": "1", "2nd": "2", "3rd": "3"}
_ORDINALS |= {f"{n}th": str(n) for n in range(4, 21)}
_FILLER = {"the", "my", "our", "his", "her", "their", "enemy", "s", "all", "both", "unit", "units"}


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in words(text) if word not in _FILLER]


def read_army(tables: BattleTables, text: str) -> list[str]:
    """Give the type of each unit in `2 heavy infantry, archers and tarn cavalry`."""
    spellings = {s: name for name, unit in tables.units.items() for s in (name, *unit.also)}
    by_stem = {"".join(_stems(spelling)): name for spelling, name in spellings.items()}
    army: list[str] = []
    for part in filter(words, _BETWEEN.split(text)):
        count, typed = counted(part)
        stems = _stems(_UNITS_OF.sub("", typed))
        if "".join(stems) not in by_stem:
            partly = [name for name in tables.units if stems and set(stems) <= set(_stems(name))]
            options = ", ".join(partly) or suggest(typed, tables.units)
            raise Refusal("battle.unknown_unit", typed=clip(typed), options=options)
        if not count or len(army) + count > tables.max_units:
            raise Refusal("battle.army_size", limit=tables.max_units)
        army += [by_stem["".join(stems)]] * count
    if not army:
        raise Refusal("battle.army_size", limit=tables.max_units)
    return army


def write_army(army: Sequence[str]) -> str:
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in Counter(army).items())


def keep_army(tables: BattleTables, owner: Owner, typed: str) -> Kept:
    """Answer `!army`: show, raise or disband a character's army."""
    kept = next((item for item in owner.belongings if item.kind == "army"), None)
    text = unquote(re.sub(r"^(?:set\s+|army\s*=\s*|=\s*)", "", typed, flags=re.IGNORECASE))
    if words(text) in (["none"], ["disband"]):
        return Kept(note("army.disbanded", name=owner.name), "army")
    if text:
        units = read_army(tables, text)
        if kept is None or Counter(units) != Counter(kept.data["units"]):  # a repeat does not make it new
            return Kept(
                note("army.raised", name=owner.name, army=write_army(units)), "army", {"units": units}
            )
    if kept is None:
        raise Refusal("army.none")
    return Kept(note("army.kept", name=owner.name, army=write_army(kept.data["units"]), age=span(kept.age)))


def find_units(tables: BattleTables, text: str, units: Sequence[Unit], names: Names) -> list[Unit]:
    """Find the units that `archers`, `cavalry`, `infantry 2`, `Tarl/archers` or `Tarl` could mean."""
    if owned := re.match(r"\W*(.+?)(?:/|['’]s\s)(.+)", text):
        commander, text = names.find(owned[1]), owned[2]
        units = [unit for unit in units if unit.commander == commander]
    named = names.find(text) if names.as_typed(text) != text else None
    text = names.as_typed(text)
    stems = [_ORDINALS.get(stem, stem) for stem in _stems(re.sub(r"(?<=[A-Za-z])(?=\d+\W*$)", " ", text))]
    numbers = [stem for stem in stems if stem.isdigit()]
    wanted = [stem for stem in stems if not stem.isdigit()]
    if numbers:
        units_in_question = [unit for unit in units if [unit.name.partition("#")[2] or "1"] == numbers]
    else:
        units_in_question = list(units)

    def spellings(unit: Unit) -> list[list[str]]:
        return [_stems(spelling) for spelling in (unit.type, *tables.units[unit.type].also)]

    exact = [unit for unit in units_in_question if "".join(wanted) in map("".join, spellings(unit))]
    partly = [u for u in units_in_question if wanted and any(set(wanted) <= set(s) for s in spellings(u))]
    if exact or partly:
        # A commander may be called Archers. Both are meant then, and the caller asks which.
        return [unit for unit in units if unit in (exact or partly) or unit.commander == named]
    commander = names.find(text)
    return [unit for unit in units if unit.commander == commander]
