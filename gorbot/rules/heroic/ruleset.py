"""Heroic Combat, with house rules by which a fighter can give ground, and every tactic has an answer."""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Note, note
from gorbot.rules.heroic import policy
from gorbot.rules.heroic.base import BaseHeroic
from gorbot.rules.heroic.rounds import play_round
from gorbot.rules.heroic.state import HeroicGame
from gorbot.rules.heroic.tables import HeroicTables
from gorbot.rules.model import Dice, Lapse, Moment, Order, Reading, Turn
from gorbot.rules.tabletop.withholding import without_withholders


class Heroic(BaseHeroic):
    version = 2
    tables: HeroicTables
    tables_type = HeroicTables
    can_be_blind = True

    def choose(
        self, state: HeroicGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        order = policy.choose(self.tables, state, state.fighter(name), history[-1] if history else {}, dice)
        return self.check_order(state, name, order, None)

    def resolve(
        self, state: HeroicGame, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[HeroicGame]:
        def play(left: HeroicGame, given: Mapping[str, Order]) -> Turn[HeroicGame]:
            return play_round(self.tables, left, given, moment.dice)

        return without_withholders(state, orders, lapses, play)

    def moves(self) -> Note:
        backing, waiting = self.tables.backing_tactics(), self.tables.waiting_tactics
        return note(
            "heroic.moves.footwork",
            moves=super().moves(),
            backing=note("heroic.moves.backing", tactics=backing) if backing else "",
            waiting=note("heroic.moves.waiting", tactics=waiting) if waiting else "",
            ties=note("heroic.moves.ties") if self.tables.bolder_wins_ties else "",
        )
