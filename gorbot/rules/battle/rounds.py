"""One round of a battle: each unit fights as one fighter of a brawl."""

from collections import Counter
from collections.abc import Mapping

from gorbot.rules.battle.calls import beats, remarks, stood_idle
from gorbot.rules.battle.tables import Battlefield, BattleTables
from gorbot.rules.matrix.melee import Stroke, aim, clashes
from gorbot.rules.matrix.rounds import plainly
from gorbot.rules.model import Order, Turn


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
    why = [plainly(tables, c, units[c.first.name].commander, units[c.second.name].commander) for c in met]

    late = []
    for label, unit in units.items():
        if label not in strokes:
            # The worst that an order could have brought: every unit aimed at it, and the one it would have chosen.
            moving = [stroke for stroke in strokes.values() if stroke.side != unit.side]
            hits[label] = max(1, min(len(moving), 1 + sum(stroke.target == label for stroke in moving)))
            late.append(stood_idle(unit, hits[label]))

    after = []
    for label, unit in units.items():
        shaken = state.shaken(unit, hits[label], number)
        after.append(shaken.but(last_move=strokes[label].move if label in strokes else ""))
    result = state.changed(after, played=number)
    told = list(beats(tables, state, result, met, hits, late))
    return Turn(result, told, [*why, *late], f"R{number}", remarks=remarks(state, result))
