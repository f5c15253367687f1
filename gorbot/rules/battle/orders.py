"""Reading a commander's orders: `archers left at cavalry; infantry center`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gorbot.base.notes import NeedsTarget, Refusal, note
from gorbot.base.text import clip, squash, words
from gorbot.rules.battle.armies import find_units
from gorbot.rules.battle.tables import Battlefield, BattleTables, Unit
from gorbot.rules.matrix.reading import MoveReader
from gorbot.rules.model import Order, Reading
from gorbot.rules.names import Names

_VERBS = re.compile(
    r"^(?:(?:go|goes|attacks?|takes?|charges?|advances?|holds?|to|on|the)\s+)+", re.IGNORECASE
)
_EVERYONE = (["all"], ["everyone"], ["all", "units"], ["army"], ["rest"], ["the", "rest"])
_LONGEST_SUBJECT = 12  # words


@dataclass(frozen=True)
class OrderReader:
    tables: BattleTables
    moves: MoveReader
    state: Battlefield
    commander: str
    names: Names

    def read(self, text: str, held: Order | None) -> Reading:
        clauses = [
            found for part in filter(words, re.split(r"[;|]|\.\s", text)) for found in self._clauses(part)
        ]
        if not clauses:
            raise self.moves.doubt(text)
        given: Order = dict(held or {})
        enemies = self.state.enemies(self.commander)
        # Named units first, so that a bare move covers only the rest.
        for units, move, target in sorted(clauses, key=lambda clause: clause[0] is None):
            if units is None:
                army = self.state.army(self.commander)
                units = [unit for unit in army if unit.name not in given] or army
            for unit in units:
                earlier = given.get(unit.name)
                if (
                    earlier
                    and earlier["move"] == move
                    and (target is None or target.label == earlier["target"])
                ):
                    continue
                if earlier:
                    raise Refusal("battle.ordered_already", unit=unit.name)
                if target is None and len(enemies) > 1:
                    raise NeedsTarget(
                        "battle.needs_target",
                        example=f"{unit.name} {move} at {enemies[0].name}",
                        enemies=[enemy.label for enemy in enemies[:8]],
                    )
                if self.tables.no_repeat and move == unit.last_move:
                    raise Refusal("move.repeated", move=self.tables.name_of(move))
                given[unit.name] = {"move": move, "target": (target or enemies[0]).label}
        return reading(self.tables, self.state, self.commander, given)

    def _clauses(self, text: str) -> list[tuple[Sequence[Unit] | None, str, Unit | None]]:
        """Split text into orders. Commas and `and` also part units, so take the shortest run that is a whole order."""
        found, pending = [], ""
        for code in (code for move in self.tables.moves for code in move.codes if " and " in code):
            text = re.sub(re.escape(code).replace(r"\ and\ ", " (?:and|&) "), squash(code), text, flags=re.I)
        for piece in filter(words, re.split(r",|\band\b|&", text, flags=re.IGNORECASE)):
            pending = f"{pending}, {piece}" if pending else piece
            if clause := self._clause(pending):
                found.append(clause)
                pending = ""
        if pending:
            raise self._unread(pending)
        return found

    def _clause(self, text: str) -> tuple[Sequence[Unit] | None, str, Unit | None] | None:
        parts = text.replace(":", " ").split()
        # Longest subject first: in `infantry 2 left` the 2 is the unit's number, not a move.
        for split in range(min(len(parts) - 1, _LONGEST_SUBJECT), -1, -1):
            subject = " ".join(parts[:split])
            everyone = not words(subject) or words(subject) in _EVERYONE
            units = None if everyone else self._own(subject)
            if everyone or units:
                aimed = self.moves.aimed(
                    _VERBS.sub("", " ".join(parts[split:])), self._enemy, self._required_enemy
                )
                if aimed:
                    return units, *aimed
        return None

    def _own(self, subject: str) -> list[Unit]:
        units = []
        for part in filter(words, subject.split(",")):
            found = find_units(self.tables, part, self.state.army(self.commander), self.names)
            if not found:
                return []
            if len({unit.type for unit in found}) > 1:
                raise Refusal(
                    "name.ambiguous", typed=clip(part.strip()), options=", ".join(u.name for u in found)
                )
            units += found
        return units

    def _enemy(self, text: str) -> Unit | None:
        found = find_units(self.tables, text, self.state.enemies(self.commander), self.names)
        if len(found) > 1:
            raise Refusal("name.ambiguous", typed=clip(text), options=", ".join(u.label for u in found[:8]))
        return found[0] if found else None

    def _required_enemy(self, text: str) -> Unit:
        if unit := self._enemy(text):
            return unit
        enemies = [enemy.label for enemy in self.state.enemies(self.commander)[:8]]
        raise Refusal("battle.unknown_target", typed=clip(text), enemies=enemies)

    def _unread(self, text: str) -> Refusal:
        army = self.state.army(self.commander)
        parts = text.split()
        if len(parts) > 1 and (any(map(self.moves.match, parts)) or self._own(parts[0])):
            example = (
                f"{army[0].name} {self.tables.moves[0].id} at {self.state.enemies(self.commander)[0].name}"
            )
            return Refusal(
                "battle.unread", typed=clip(text.strip()), units=[u.name for u in army], example=example
            )
        return self.moves.doubt(text)


def checked(tables: BattleTables, state: Battlefield, commander: str, order: Order, held: Order) -> Reading:
    """Add the legal parts of an order to those already locked, which stand whoever has come or gone since."""
    given, enemies = dict(held), [enemy.label for enemy in state.enemies(commander)]
    for unit in state.army(commander):
        new = None if unit.name in held else order.get(unit.name)
        if new and new["target"] in enemies and not (tables.no_repeat and new["move"] == unit.last_move):
            given[unit.name] = {"move": new["move"], "target": new["target"]}
    return reading(tables, state, commander, given)


def reading(tables: BattleTables, state: Battlefield, commander: str, given: Order) -> Reading:
    army = state.army(commander)
    aimed = len(state.enemies(commander)) > 1
    labels = [
        f"{unit.name} " * (len(army) > 1) + tables.name_of(order["move"]) + f" at {order['target']}" * aimed
        for unit in army
        if (order := given.get(unit.name))
    ]
    idle = [unit.name for unit in army if unit.name not in given]
    return Reading(given, "; ".join(labels), note("battle.lacking", units=idle) if idle else None)
