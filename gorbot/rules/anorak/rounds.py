"""A round with the house rules: a dodge clears every strike, and the better-timed blow lands first."""

from collections.abc import Mapping
from dataclasses import replace

from gorbot.rules.anorak.base_rounds import BaseAnorakRound
from gorbot.rules.anorak.tables import AnorakFighter, AnorakTables, BaseAnorakGame
from gorbot.rules.model import Dice, Order, Turn


class AnorakRound(BaseAnorakRound):
    tables: AnorakTables

    def __init__(
        self, tables: AnorakTables, state: BaseAnorakGame, orders: Mapping[str, Order], dice: Dice
    ) -> None:
        super().__init__(tables, state, orders, dice)
        self._dodged: set[tuple[str, str]] = set()

    def play(self) -> Turn[BaseAnorakGame]:
        standing = self.standing()
        attacked = self.tables.system == "b" or any(map(self._attacks, standing))
        turn = super().play()
        # Even an Attack of 0 is rolled, and once in a while it lands.
        return replace(turn, idle=not attacked and all(self.fighters[f.name].hp == f.hp for f in standing))

    def _attacks(self, fighter: AnorakFighter) -> bool:
        return bool(self._target(fighter) and self.orders[fighter.name].get("attack", True))

    def _checked(self, pair: tuple[str, str], fighter: AnorakFighter, action: str, roll: int) -> bool:
        good = super()._checked(pair, fighter, action, roll)
        if good and action == "dodge" and self.tables.dodge_stops == "all":
            self._dodged.add(pair)
        return good

    def _strike(self, fighter: AnorakFighter, target: AnorakFighter, defences: list[str]) -> None:
        if (fighter.name, target.name) in self._dodged:
            self._announce("out_of_reach", fighter, target)
        else:
            super()._strike(fighter, target, defences)

    def _splits(self, standing: list[AnorakFighter]) -> None:
        slower = {
            f.name: target for f in standing if (target := self._target(f)) and self._is_slower(f, target)
        }
        super()._splits([fighter for fighter in standing if fighter.name not in slower])
        felled = {name for name in slower if self.fighters[name].hp <= 0}
        for name, target in slower.items():
            fighter = self.fighters[name]
            if name in felled:
                self._announce("too_slow", fighter, target)
            else:
                self.explain("anorak.why.second", name, target.name, name=name, target=target.name)
                super()._splits([fighter])

    def _is_slower(self, fighter: AnorakFighter, target: AnorakFighter) -> bool:
        """Say whether this fighter's blow lands after that of a target who is attacking them too.

        The higher Attack is the quicker, unless it leads by more than `quicker_within`.
        """
        answer, most = self.orders.get(target.name, {}), self.tables.quicker_within
        if not most or answer.get("target") != fighter.name:
            return False
        lead: int = self.orders[fighter.name]["attack"] - answer["attack"]
        return lead > most or -most <= lead < 0

    def _announce(self, what: str, fighter: AnorakFighter, target: AnorakFighter) -> None:
        pair = fighter.name, target.name
        self.tell(f"anorak.{what}", *pair, name=fighter.name, target=target.name)
        self.explain(f"anorak.why.{what}", *pair, name=fighter.name, target=target.name)
