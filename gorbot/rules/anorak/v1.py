"""Version 1 of Anorak's systems, kept for old fights and for packs that ask for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gorbot.rules.anorak.base import BaseAnorak, aimed_reading
from gorbot.rules.anorak.rounds import AnorakRound
from gorbot.rules.anorak.tables import AnorakTables, BaseAnorakGame, BaseAnorakTables
from gorbot.rules.model import Dice, Lapse, Moment, Order, Reading, Turn


class AnorakV1(BaseAnorak):
    """Version 1: blows land together, a dodge stops one strike, no round is idle, and no fight is blind or waits."""

    version = 1
    tables_type = BaseAnorakTables
    state_type = BaseAnorakGame

    def resolve(
        self, state: BaseAnorakGame, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[BaseAnorakGame]:
        without_house_rules = AnorakTables.model_construct(**dict(self.tables))
        return replace(AnorakRound(without_house_rules, state, orders, moment.dice).play(), idle=False)

    def choose(
        self, state: BaseAnorakGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        """Press the weakest enemy just hard enough, keep the rest for defence, and vary a little."""
        fighter = state.fighter(name)
        enemy = min(state.enemies(fighter), key=lambda other: other.hp)
        if self.tables.system == "a":
            sheet = fighter.sheet
            defence = "parry" if sheet.parry >= sheet.dodge else "dodge"
            second = defence if dice.roll(100) <= getattr(sheet, defence) - sheet.strike // 3 else "strike"
            return aimed_reading(state, {"actions": ["strike", second]}, enemy.name)
        skill, least = self._points(state, fighter)
        theirs, tied = self._points(state, enemy)
        attack = min(skill, max(least, (theirs - tied) // 2 + dice.roll(3) - 1))
        return aimed_reading(state, {"attack": attack, "defence": skill - attack}, enemy.name)
