"""Playing one round of a duel or brawl: who hits whom, and what that costs them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from gorbot.base.notes import Note, note
from gorbot.rules.matrix.calls import Narration, stood_open
from gorbot.rules.matrix.melee import Clash, Stroke, aim, clashes
from gorbot.rules.matrix.state import Melee
from gorbot.rules.matrix.tables import MoveTable
from gorbot.rules.model import Lapse, Order, Turn


def play_round(
    table: MoveTable, state: Melee, orders: Mapping[str, Order], lapses: Mapping[str, Lapse]
) -> Turn[Melee]:
    number = state.played + 1
    standing = state.standing()
    sides = {fighter.name: fighter.side for fighter in standing}
    strokes = {
        name: Stroke(name, side, order["move"], aim(order["target"], side, sides), order["flee"])
        for name, side in sides.items()
        if (order := orders.get(name))
    }
    met = clashes(table, list(strokes.values()), state.attacking, state.one_hit)
    shooter = state.shooter()
    closed = any(clash.won and clash.second.name == shooter and not clash.first.flees for clash in met)
    met = [replace(clash, lands=False) if clash.second.name == shooter else clash for clash in met]

    blows = [(clash.first.name, clash.second.name) for clash in met if clash.lands]
    unguarded = {
        name: [s.name for s in strokes.values() if s.side != side and not s.flees]
        for name, side in sides.items()
        if name not in strokes
    }
    blows += [(striker, name) for name, strikers in unguarded.items() for striker in strikers]
    hits = Counter(victim for _, victim in blows)
    for name, lapse in lapses.items():
        if lapse == "withheld":  # keeping a blind move back must cost a hit whatever the others did
            hits[name] = max(1, hits[name])

    after = {}
    for fighter in standing:
        stroke = strokes.get(fighter.name)
        hurt = state.struck(fighter, hits[fighter.name], number)
        if stroke and stroke.flees and not hits[fighter.name]:
            hurt = hurt.leaving("fled", number)
        after[fighter.name] = hurt.but(last_move=stroke.move if stroke else "")
    landed = Counter(sides[striker] for striker, _ in blows)
    result = state.changed(
        after, played=number, attacking=_attacking(state, landed), missile="off" if closed else state.missile
    )

    late = [stood_open(name, hits[name]) for name in unguarded if hits[name]]
    fleeing = [name for name, stroke in strokes.items() if stroke.flees]
    beats = list(Narration(table, state, result, met, hits, fleeing).beats(late))
    fled = [note("why.fled", name, name=name) for name, fighter in after.items() if fighter.fate == "fled"]
    beaten = [note("why.beaten", n, name=n) for n, f in after.items() if f.fate == "down" and f.points]
    return Turn(
        result, beats, [*(plainly(table, clash) for clash in met), *late, *fled, *beaten], f"R{number}"
    )


def plainly(table: MoveTable, clash: Clash, *about: str) -> Note:
    first, second = clash.first, clash.second
    return note(
        "why.hit" if clash.lands else "why.no_blow" if clash.won else "why.blocked",
        *(about or (first.name, second.name)),
        first=first.name,
        second=second.name,
        first_move=table.name_of(first.move),
        second_move=table.name_of(second.move),
    )


def _attacking(state: Melee, landed: Counter[str]) -> str:
    """Give the side that attacks next: the defenders who landed most, unless the attackers landed more."""
    defenders = sorted((-count, side) for side, count in landed.items() if side != state.attacking)
    if state.entrenched or not defenders or -defenders[0][0] < landed[state.attacking]:
        return state.attacking
    return defenders[0][1]
