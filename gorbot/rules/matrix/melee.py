"""Who hits whom, when any number of fighters or units move at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gorbot.rules.matrix.tables import MoveTable


@dataclass(frozen=True, slots=True)
class Stroke:
    """The move of one fighter or unit."""

    name: str
    side: str
    move: str
    target: str | None
    flees: bool = False


@dataclass(frozen=True, slots=True)
class Clash:
    """One engaged pair. With no winner it was blocked; with `lands` false the winner struck no blow."""

    first: Stroke  # the winner if there is one, else the attacker
    second: Stroke
    won: bool
    lands: bool = False


def aim(target: str | None, side: str, standing: Mapping[str, str]) -> str | None:
    """Give a move's target. If that target has left, give the only enemy there is, or else None."""
    if target in standing:
        return target
    enemies = [name for name, their_side in standing.items() if their_side != side]
    return enemies[0] if len(enemies) == 1 else None


def clashes(
    table: MoveTable, strokes: Sequence[Stroke], attacking: str, one_hit: bool = False
) -> list[Clash]:
    """Resolve each engaged pair once. The order of `strokes` matters only to the `one_hit` tie-break."""
    found = []
    for index, one in enumerate(strokes):
        for other in strokes[index + 1 :]:
            if one.target == other.name or other.target == one.name:
                found += _meet(table, one, other, attacking)
    return _one_hit_each(found, [stroke.name for stroke in strokes]) if one_hit else found


def _meet(table: MoveTable, one: Stroke, other: Stroke, attacking: str) -> list[Clash]:
    # A host's table may favour the attacker, so the roles must not hang on who is listed first.
    attacker, defender = sorted(
        (one, other), key=lambda s: (s.side != attacking, s.target not in (one.name, other.name), s.name)
    )
    outcome = table.outcomes[attacker.move][defender.move]
    if outcome == "blocked":
        return [Clash(attacker, defender, won=False)]
    wins = {
        "defender hit": [(attacker, defender)],
        "attacker hit": [(defender, attacker)],
        "both hit": [(attacker, defender), (defender, attacker)],
    }[outcome]
    return [Clash(winner, loser, won=True, lands=not winner.flees) for winner, loser in wins]


def _one_hit_each(found: Sequence[Clash], order: Sequence[str]) -> list[Clash]:
    kept: dict[str, Clash] = {}
    for clash in sorted(found, key=lambda c: (c.second.name != c.first.target, order.index(c.second.name))):
        if clash.lands:
            kept.setdefault(clash.first.name, clash)
    return [
        clash if kept.get(clash.first.name) is clash else Clash(clash.first, clash.second, clash.won)
        for clash in found
    ]
