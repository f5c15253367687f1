"""The narration of a round of a battle. The more blows there are, the fewer words each gets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gorbot.base.notes import Note, note
from gorbot.rules.battle.tables import Battlefield, BattleTables, Unit
from gorbot.rules.matrix.calls import told_sides
from gorbot.rules.matrix.melee import Clash

TOLD_IN_FULL = 3  # blows among several units
NAMED_IN_AN_ARMY = 3

_SIDES = ("left", "center", "right")  # the moves that troops.toml has words for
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


def changed_sides(before: Battlefield, after: Battlefield) -> list[Note]:
    """Tell who stands with whom, if a commander has come or gone."""
    now = commanders_sides(after)
    return [] if now == commanders_sides(before) else now


def remarks(before: Battlefield, after: Battlefield) -> list[Note]:
    """Put the score into words: the units that are left when one has gone, or else a change in the balance."""
    hosts = _hosts(after)
    if len(hosts) != 2:
        return []
    seen = [note("battle.sees")] if any(unit.morale < unit.full for unit in after.units) else []
    if len(after.standing()) < len(before.standing()):
        first, second = map(_holdings, hosts)
        return [note("battle.field.left", first=first, second=second), *seen]
    if (lead := _lead(after)) == _lead(before):
        return [] if after.played % 3 else seen
    ahead, behind = (host[0].commander for host in (hosts if lead > 0 else hosts[::-1]))
    return [note("battle.tide.leads" if lead else "battle.tide.level", ahead=ahead, behind=behind), *seen]


def _hosts(state: Battlefield) -> list[list[Unit]]:
    """List the standing units of each side that has any, the attackers first."""
    attackers = [unit for unit in state.standing() if unit.side == state.attacking]
    return [host for host in (attackers, [u for u in state.standing() if u not in attackers]) if host]


def _lead(state: Battlefield) -> int:
    """Give 1 if the attackers can bear more hits than the defenders, -1 if fewer, and otherwise 0."""
    ours, theirs = (sum(unit.morale - state.rout for unit in host) for host in _hosts(state))
    return (ours > theirs) - (ours < theirs)


def _holdings(host: Sequence[Unit]) -> list[Note]:
    """Name each commander's units on one side, or count them if they are many."""
    armies: dict[str, list[str | Note]] = {}
    for unit in host:
        armies.setdefault(unit.commander, []).append(unit_name(unit))
    return [
        note("battle.unit", commander=commander, unit=army)
        if len(army) <= NAMED_IN_AN_ARMY
        else note("battle.field.many", commander=commander, count=len(army))
        for commander, army in armies.items()
    ]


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
        if clash.lands and crowd and brief:
            yield _in_brief(tables, clash, first, second)
        elif clash.lands:
            yield _blow(tables, clash, first, second, crowd)
        elif not crowd:
            yield _standoff(tables, clash, first, second)
        elif not clash.won and len(met) <= TOLD_IN_FULL:
            yield _between("battle.held", first, second)
    yield from late
    for unit in after.units:
        if hits[unit.label] and (unit.fate or (unit.morale == after.rout + 1 and not brief)):
            what = "routed" if unit.fate else "wavering"
            told = note(f"battle.{what}", unit.commander, unit=_called(unit))
            own = Note(f"troops.{_arm(tables, unit)}.{what}", told.values)
            yield told.retold(own).or_as(f"troops.{what}")
    yield from changed_sides(before, after)


def _blow(tables: BattleTables, clash: Clash, first: Unit, second: Unit, crowd: bool) -> Note:
    """Tell a hit by the winner's arm. Between two lone units, the loser's move may be told first."""
    arm, against, move = _arm(tables, first), _arm(tables, second), clash.first.move
    told = _between(f"battle.{'brief' if crowd else 'hit'}.{move}", first, second)
    blow, side = Note(f"troops.{arm}.lands.{move}", told.values), note(f"troops.side.{move}")
    if against == "tarns":
        blow = blow.retold(Note(f"troops.{arm}.at_tarns", {**told.values, "side": side}))
    if crowd:
        told = told.retold(blow)
    elif not arm == against == "foot":  # the battle's own sentences suit these
        told = told.retold(_attempt(tables, second, clash.second.move), blow)
    if move not in _SIDES or arm == "engines":  # which do not march
        return told
    others = ["troops.strikes"]
    if arm == against == "foot":
        others.append(f"battle.hit.{move}" if crowd else blow.key)
    elif arm == against == "tarns":
        others.append(f"troops.tarns.aloft.{move}")
    return told.or_as(*others, side=side)


def _in_brief(tables: BattleTables, clash: Clash, first: Unit, second: Unit) -> Note:
    told, arm = _between(f"battle.brief.{clash.first.move}", first, second), _arm(tables, first)
    if arm != "tarns" and _arm(tables, second) == "tarns":
        return told.retold(Note("troops.brief_at_tarns", told.values))
    return told if arm == "foot" else told.retold(Note(f"troops.{arm}.brief", told.values))


def _standoff(tables: BattleTables, clash: Clash, first: Unit, second: Unit) -> Note:
    told = _between(f"battle.blocked.{clash.first.move}", first, second)
    arms = {_arm(tables, first), _arm(tables, second)}
    if arms != {"foot"}:
        attempts = _attempt(tables, first, clash.first.move), _attempt(tables, second, clash.second.move)
        told = told.retold(*attempts, note("troops.standoff"))
    if clash.first.move != clash.second.move or clash.first.move not in _SIDES or "engines" in arms:
        return told
    return told.or_as(
        "troops.tarns.matched" if arms == {"tarns"} else "troops.matched",
        side=note(f"troops.way.{clash.first.move}"),
    )


def _between(key: str, first: Unit, second: Unit) -> Note:
    return note(key, first.commander, second.commander, first=_called(first), second=_called(second))


def _attempt(tables: BattleTables, unit: Unit, move: str) -> Note:
    return note(f"troops.{_arm(tables, unit)}.tries.{move}", unit=_called(unit))


def _arm(tables: BattleTables, unit: Unit) -> str:
    """Give the section of troops.toml that narrates this unit."""
    if tables.units[unit.type].siege:
        return "engines"
    return next((arm for arm, pattern in _ARMS.items() if re.search(pattern, unit.type, re.I)), "foot")


def _called(unit: Unit) -> Note:
    return note("battle.unit", commander=unit.commander, unit=unit_name(unit))
