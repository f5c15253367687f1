"""Version 1 of battles, kept for old fights and for packs that ask for it."""

from collections.abc import Mapping

from gorbot.rules.battle.orders import OrderReader
from gorbot.rules.battle.ruleset import Battle
from gorbot.rules.battle.tables import Battlefield
from gorbot.rules.model import Data, Order, Reading, Stakes
from gorbot.rules.names import Names


class BattleV1(Battle):
    """Version 1: it has no `role=`, and a commander's name that looks like a word of an order is read as one."""

    version = 1
    terms = tuple(term for term in Battle.terms if term != "role")

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        return super().agree(stakes, {term: value for term, value in typed.items() if term != "role"})

    def read(
        self, state: Battlefield, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        return OrderReader(self.tables, self.reader, state, name, names).read(text, held)
