"""The narration of a round of a battle. The more blows there are, the fewer words each gets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gorbot.base.notes import Note, note
from gorbot.rules.battle.tables import Battlefield, BattleTables, Unit
from gorbot.rules.matrix.calls import told_sides
from gorbot.rules.matrix.melee import Clash

TOLD_IN_FULL = 4  # blows among several units

_ARMS = {
    "tarns": r"\btarn",
    "riders": r"cavalry|rider|lancer|knight|kaiila|tharlarion|horse",
    "bows": r"archer|bow",
}


def unit_name(unit: Unit) -> str | Note:
    """Name a unit for narration: `second archers`, where the score says `archers #2`."""
    number = unit.name.removeprefix(unit.type).strip(" #")
    if not number:
        return unit.name
    return note("battle.numbered", nth=note(f"battle.nth.{number}", n=number), unit=unit.type)


def stood_idle(unit: Unit, hits: int) -> Note:
    plain = note("battle.late", unit.commander, unit=_called(unit), hits=hits)
    return plain.retold(note("battle.idle", unit=_called(unit)))


def commanders_sides(state: Battlefield) -> list[Note]:
    sides = {unit.commander: unit.side for unit in state.standing()}
    return told_sides(sides) if len(sides) > 2 else []


def beats(
    tables: BattleTables,
    before: Battlefield,
    after: Battlefield,
    met: Sequence[Clash],
    hits: Counter[str],
    late: Sequence[Note],
) -> Iterator[Note]:
    units = {unit.label: unit for unit in before.standing()}
    crowd, brief = len(units) > 2, hits.total() > TOLD_IN_FULL
    if crowd and not hits.total():
        yield note("battle.no_hits", *dict.fromkeys(unit.commander for unit in units.values()))
    for clash in met:
        first, second = units[clash.first.name], units[clash.second.name]
        arm, move = _arm(tables, first), clash.first.move
        pair = {"first": _called(first), "second": _called(second)}
        tries = [
            note(f"troops.{_arm(tables, unit)}.tries.{stroke.move}", unit=_called(unit))
            for unit, stroke in ((first, clash.first), (second, clash.second))
        ]
        blow = Note(f"troops.{arm}.lands.{move}", pair)
        afoot = arm == _arm(tables, second) == "foot"  # the battle's own sentences suit these
        if not crowd and clash.lands:
            key, fitted = f"battle.hit.{move}", [] if afoot else [tries[1], blow]
        elif not crowd:
            key, fitted = f"battle.blocked.{move}", [] if afoot else [*tries, note("troops.standoff")]
        elif clash.lands:
            curt = [] if arm == "foot" else [Note(f"troops.{arm}.brief", pair)]
            key, fitted = f"battle.brief.{move}", curt if brief else [blow]
        elif not clash.won and len(met) < TOLD_IN_FULL:
            key, fitted = "battle.held", []
        else:
            continue
        yield Note(key, pair, (first.commander, second.commander)).retold(*fitted)
    yield from late
    for unit in after.units:
        if hits[unit.label] and (unit.fate or (unit.morale == after.rout + 1 and not brief)):
            what = "routed" if unit.fate else "wavering"
            told = note(f"battle.{what}", unit.commander, unit=_called(unit))
            yield told.retold(Note(f"troops.{_arm(tables, unit)}.{what}", told.values))
    yield from commanders_sides(after)


def _arm(tables: BattleTables, unit: Unit) -> str:
    """Give the section of troops.toml that narrates this unit."""
    if tables.units[unit.type].siege:
        return "engines"
    return next((arm for arm, pattern in _ARMS.items() if re.search(pattern, unit.type, re.I)), "foot")


def _called(unit: Unit) -> Note:
    return note("battle.unit", commander=unit.commander, unit=unit_name(unit))
