"""One round of a duel or brawl: the clashes, the ledger, and what to tell of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gorbot.rules.matrix.melee import Clash, Stroke, aim, clashes
from gorbot.rules.matrix.state import Fighter, Melee
from gorbot.rules.matrix.tables import MoveTable
from gorbot.rules.model import Lapse, Order, Turn
from gorbot.rules.notes import Note, note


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
    shooter = state.fighters[0].name if state.missile == "on" else None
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
        hurt = fighter.struck(hits[fighter.name], number)
        if stroke and stroke.flees and not hits[fighter.name]:
            hurt = hurt.leaving("fled", number)
        after[fighter.name] = hurt.model_copy(update={"last_move": stroke.move if stroke else ""})
    landed = Counter(sides[striker] for striker, _ in blows)
    result = state.changed(
        after, played=number, attacking=_attacking(state, landed), missile="off" if closed else state.missile
    )

    late = [note("duel.late", name, name=name, hits=hits[name]) for name in unguarded if hits[name]]
    beats = [*_clash_beats(table, state, met), *late]
    for fighter in standing:
        fleeing = fighter.name in strokes and strokes[fighter.name].flees
        beats += _aftermath(state, fighter, after[fighter.name], fleeing)
    fled = [note("why.fled", name, name=name) for name, fighter in after.items() if fighter.fate == "fled"]
    return Turn(result, beats, [*(plainly(table, clash) for clash in met), *late, *fled], f"R{number}")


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
    """The role passes to the defending side that landed most, unless the attackers landed more."""
    defenders = sorted((-count, side) for side, count in landed.items() if side != state.attacking)
    if state.entrenched or not defenders or -defenders[0][0] < landed[state.attacking]:
        return state.attacking
    return defenders[0][1]


def _clash_beats(table: MoveTable, state: Melee, met: Sequence[Clash]) -> Iterator[Note]:
    crowd = len(state.standing()) > 2
    if crowd and not any(clash.lands for clash in met):
        yield note("brawl.no_hits", *(fighter.name for fighter in state.standing()))
    for clash in met:
        first, second = state.fighter(clash.first.name), state.fighter(clash.second.name)
        key = _key(state, clash, crowd)
        if key:
            yield note(
                key,
                first.name,
                second.name,
                first=first.name,
                second=second.name,
                first_weapon=first.weapon,
                second_weapon=second.weapon,
                first_move=table.name_of(clash.first.move),
                second_move=table.name_of(clash.second.move),
            )


def _key(state: Melee, clash: Clash, crowd: bool) -> str | None:
    shooter = state.fighters[0].name if state.missile == "on" else None
    shooting = state.missile == "both" or shooter in (clash.first.name, clash.second.name)
    if clash.won and clash.second.name == shooter and not clash.first.flees:
        return "missile.closed"
    if crowd:
        return ("brawl.shot" if shooting else f"brawl.hit.{clash.first.move}") if clash.lands else None
    if clash.won and not clash.lands:
        return "duel.opening"
    if shooting:
        return "missile.hit" if clash.lands else "missile.both_miss" if shooter is None else "missile.miss"
    return f"duel.{'hit' if clash.lands else 'blocked'}.{clash.first.move}.{clash.second.move}"


def _aftermath(state: Melee, before: Fighter, after: Fighter, fleeing: bool) -> Iterator[Note]:
    """In a crowd only falls and flights are told, to keep the round to a few lines."""
    crowd = len(state.standing()) > 2
    name = before.name
    keys = []
    if before.mount_points and not after.mount_points:
        keys.append("brawl.mount_down" if crowd else "duel.mount_down")
    elif after.mount_points < before.mount_points and not crowd:
        keys.append("duel.mount_hit")
    if after.fate == "down":
        keys.append(f"{'brawl' if crowd else 'duel'}.{'slain' if state.deadly else 'down'}")
    elif after.points < before.points and not crowd:
        stage = "last" if after.points == 1 else "worn" if 2 * after.points <= after.power else "fresh"
        keys.append(f"duel.wound.{stage}")
    if fleeing and after.fate != "down":
        keys.append("duel.fled" if after.fate == "fled" else "duel.caught")
    for key in keys:
        yield note(key, name, name=name, mount=before.mount)
