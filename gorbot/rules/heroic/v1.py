"""Version 1 of Heroic Combat, kept for old fights and for packs that ask for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gorbot.rules.heroic import policy
from gorbot.rules.heroic.base import BaseHeroic, aimed_reading
from gorbot.rules.heroic.rounds import play_round
from gorbot.rules.heroic.state import HeroicGame
from gorbot.rules.heroic.tables import BaseHeroicTables, HeroicTables
from gorbot.rules.model import Dice, Lapse, Moment, Order, Reading, Turn


class HeroicV1(BaseHeroic):
    """Version 1: nobody can give ground or wait to be rushed, no round is idle, and no fight is blind."""

    version = 1
    tables_type = BaseHeroicTables

    def choose(
        self, state: HeroicGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        return aimed_reading(state, policy.plain_order(self.tables, state, state.fighter(name), dice))

    def resolve(
        self, state: HeroicGame, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[HeroicGame]:
        without_house_rules = HeroicTables.model_construct(**dict(self.tables))
        return replace(play_round(without_house_rules, state, orders, moment.dice), idle=False)
