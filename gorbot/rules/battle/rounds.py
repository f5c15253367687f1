"""One round of a battle: each unit fights as one fighter of a brawl."""

from collections import Counter
from collections.abc import Mapping

from gorbot.rules.battle.tables import Battlefield, BattleTables, Unit
from gorbot.rules.matrix.melee import Stroke, aim, clashes
from gorbot.rules.matrix.rounds import plainly
from gorbot.rules.model import Order, Turn
from gorbot.rules.notes import Note, note


def play_round(tables: BattleTables, state: Battlefield, orders: Mapping[str, Order]) -> Turn[Battlefield]:
    number = state.played + 1
    units = {unit.label: unit for unit in state.standing()}
    sides = {label: unit.side for label, unit in units.items()}
    strokes = {
        label: Stroke(label, unit.side, order["move"], aim(order["target"], unit.side, sides))
        for label, unit in units.items()
        if (order := orders.get(unit.commander, {}).get(unit.name))
    }
    met = clashes(tables, list(strokes.values()), state.attacking, state.one_hit)
    hits = Counter(clash.second.name for clash in met if clash.lands)

    beats, why = [], []
    crowd = len(units) > 2
    for clash in met:
        first, second = units[clash.first.name], units[clash.second.name]
        why.append(plainly(tables, clash, first.commander, second.commander))
        if clash.lands or not crowd:
            key = "battle.brief" if crowd else "battle.hit" if clash.lands else "battle.blocked"
            about = (first.commander, second.commander)
            beats.append(
                note(f"{key}.{clash.first.move}", *about, first=_called(first), second=_called(second))
            )
    if crowd and not hits:
        beats.append(note("battle.no_hits", *orders))

    for label, unit in units.items():
        if label not in strokes:
            # The worst that an order could have brought: every unit aimed at it, and the one it would have chosen.
            moving = [stroke for stroke in strokes.values() if stroke.side != unit.side]
            hits[label] = max(1, min(len(moving), 1 + sum(stroke.target == label for stroke in moving)))
            late = note("battle.late", unit.commander, unit=_called(unit), hits=hits[label])
            beats.append(late)
            why.append(late)

    after = []
    for label, unit in units.items():
        shaken = state.shaken(unit, hits[label], number)
        after.append(shaken.model_copy(update={"last_move": strokes[label].move if label in strokes else ""}))
        if shaken.fate:
            beats.append(note("battle.routed", unit.commander, unit=_called(unit)))
        elif hits[label] and shaken.morale == state.rout + 1 and not crowd:
            beats.append(note("battle.wavering", unit.commander, unit=_called(unit)))
    return Turn(state.changed(after, played=number), beats, why, f"R{number}")


def _called(unit: Unit) -> Note:
    return note("battle.unit", commander=unit.commander, unit=unit.name)
