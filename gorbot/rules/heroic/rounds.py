"""A round with the house rules: giving ground, waiting to be rushed, and ties to the bolder."""

from collections.abc import Mapping

from gorbot.rules.heroic.base_rounds import BaseHeroicRound
from gorbot.rules.heroic.contests import Terms
from gorbot.rules.heroic.state import MELEE, HeroicFighter, HeroicGame
from gorbot.rules.heroic.tables import HeroicTables
from gorbot.rules.model import Dice, Order

BACKWARDS = 2  # yards of movement for each yard given


class HeroicRound(BaseHeroicRound):
    tables: HeroicTables

    def __init__(
        self, tables: HeroicTables, state: HeroicGame, orders: Mapping[str, Order], dice: Dice
    ) -> None:
        super().__init__(tables, state, orders, dice)
        self._before = dict(self.fighters)
        self._attacked = False
        self._closing: list[tuple[str, str]] = []

    def is_idle(self) -> bool:
        """Say whether nobody attacked or gained on their target. A chase in which the gap does not shrink is idle."""
        before, after = self._before, self.fighters
        return not self._attacked and not any(
            after[name].yards_to(after[target]) < before[name].yards_to(before[target])
            for name, target in self._closing
        )

    def _contest(self, fighter: HeroicFighter, target: HeroicFighter, terms: Terms, shots: int) -> None:
        self._attacked = True
        super()._contest(fighter, target, terms, shots)

    def _hits(self, fighter: HeroicFighter, target: HeroicFighter, made_by: int, defended_by: int) -> int:
        ours, theirs = self.tactic(fighter), self.tactic(target)
        wins_tie = (
            self.tables.bolder_wins_ties
            and fighter.yards_to(target) == MELEE
            and ours.charges
            and ours.attack > theirs.attack
            and not (theirs.retreats or self._waits(target))
        )
        if wins_tie and made_by == defended_by >= 0:
            return 1
        return super()._hits(fighter, target, made_by, defended_by)

    def _waits(self, fighter: HeroicFighter) -> bool:
        return self.orders[fighter.name]["tactic"] in self.tables.waiting_tactics

    def strike(self, fighter: HeroicFighter, target: HeroicFighter) -> None:
        theirs = self.tactic(target)
        facing = self.orders[target.name].get("target", fighter.name) == fighter.name
        wary = facing and not (theirs.charges or theirs.retreats)
        if wary and self._waits(fighter):
            self.announce("bides", fighter, target)
        else:
            super().strike(fighter, target)

    def _engage(self, fighter: HeroicFighter, enemies: list[HeroicFighter]) -> None:
        target = self._target(fighter, enemies)
        # Whoever is caught before stepping back must fight.
        if self.orders[fighter.name].get("back") and fighter.yards_to(enemies[0]) > MELEE:
            self._give_ground(fighter, target, enemies)
            return
        super()._engage(fighter, enemies)
        if self.fighters[fighter.name].place != fighter.place:
            self._closing.append((fighter.name, target.name))

    def _give_ground(
        self, fighter: HeroicFighter, target: HeroicFighter, enemies: list[HeroicFighter]
    ) -> None:
        """Shoot if possible, and then step back. After the step, Bulk would leave most missiles no chance."""
        order, move, nearest = self.orders[fighter.name], fighter.move(self.tables), enemies[0]
        shooting = bool(fighter.sheet.missile) and order.get("arm") != "melee"
        fighter, reach = self._ready(fighter, shooting, move * self.tactic(fighter).move)
        yards, away = fighter.yards_to(nearest), 1 if fighter.place > nearest.place else -1
        behind = [fighter.yards_to(e) - MELEE - 1 for e in enemies if (e.place - fighter.place) * away > 0]
        wanted = order["gap"] - yards if "gap" in order else reach
        steps = max(0, min(reach // BACKWARDS, wanted, *behind))
        shots = min(self.tables.most_shots, 1 + (reach - steps * BACKWARDS) // max(1, move))
        shot = shooting and self.shoot(fighter, target, shots, moved=False)
        if steps:
            fighter = self.change(fighter.name, place=fighter.place + steps * away)
            self.announce("gives_ground", fighter, nearest, steps=steps, yards=yards + steps)
        elif not shot:
            self.announce("waits", fighter, nearest, yards=yards)
