"""Anorak's systems as they are played today, with house rules under which no one choice is best.

System b has no choices, so when something is at stake it waits until the challenger is ready.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gorbot.base.messages import Choice
from gorbot.base.notes import Chatter, Note, note
from gorbot.rules.anorak.base import BaseAnorak
from gorbot.rules.anorak.rounds import AnorakRound
from gorbot.rules.anorak.tables import AnorakFighter, AnorakGame, AnorakTables, BaseAnorakGame
from gorbot.rules.model import Dice, Due, Lapse, Mode, Moment, Order, Reading, Setup, Turn
from gorbot.rules.names import Names
from gorbot.rules.tabletop.reading import Vocabulary
from gorbot.rules.tabletop.withholding import without_withholders

GOOD_DEFENCE = 50  # percent; below it, a second strike is worth more

_READY = Reading({"ready": True}, "ready")
_READYING = Vocabulary({"ready": ("rdy", "begin", "start"), "": ("yes", "now")})


def _is_held(state: BaseAnorakGame) -> bool:
    return isinstance(state, AnorakGame) and state.held


class Anorak(BaseAnorak):
    version = 2
    tables: AnorakTables
    tables_type = AnorakTables
    state_type = AnorakGame
    can_be_blind = True

    def allows_blind(self) -> bool:
        return self.tables.system != "b"

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseAnorakGame]:
        # In the other systems nothing is rolled until the challenger has sent a choice.
        held = self.tables.system == "b" and setup.stakes != "spar"
        turn = super().start(setup, moment)
        return replace(turn, state=AnorakGame(**dict(turn.state), held=held))

    def awaited(self, state: BaseAnorakGame) -> Sequence[Due]:
        if not _is_held(state):
            return super().awaited(state)
        return [Due(f.name, Mode.OPEN, _ask_ready(f.name), announce=True) for f in state.standing()[:1]]

    def offered_choices(self, state: BaseAnorakGame, name: str) -> Sequence[Choice]:
        return (
            [Choice(_READY.label, _READY.label)] if _is_held(state) else super().offered_choices(state, name)
        )

    def writers(self, state: BaseAnorakGame) -> Sequence[str]:
        return () if _is_held(state) else super().writers(state)

    def read(
        self, state: BaseAnorakGame, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        if not _is_held(state):
            return super().read(state, name, text, names, held)
        if set(_READYING.read(text, names, _ask_ready(name)).meanings) != {"ready"}:
            raise Chatter("order.unknown", prompt=_ask_ready(name))
        return _READY

    def act(
        self, state: BaseAnorakGame, name: str, order: Order | None, moment: Moment
    ) -> Turn[BaseAnorakGame]:
        return Turn(state.but(held=False)) if _is_held(state) else super().act(state, name, order, moment)

    def resolve(
        self, state: BaseAnorakGame, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[BaseAnorakGame]:
        return without_withholders(
            state,
            orders,
            lapses,
            lambda left, given: AnorakRound(self.tables, left, given, moment.dice).play(),
        )

    def choose(
        self, state: BaseAnorakGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        """Attack the weakest enemy, and vary the choice at random so that it cannot be foreseen."""
        if _is_held(state):
            return _READY
        fighter = state.fighter(name)
        enemy = min(state.enemies(fighter), key=lambda other: other.hp)
        order: Order
        if self.tables.system == "a":
            order = {"actions": ["strike", self._second_action(fighter, dice)]}
        else:
            theirs, tied = self._points(state, enemy)
            spread = max(1, self.tables.quicker_within)
            order = {"attack": max(1, (theirs - tied) // 2 + dice.roll(2 * spread + 1) - spread - 1)}
        return self.check_order(state, name, order | {"target": enemy.name}, None)

    def _second_action(self, fighter: AnorakFighter, dice: Dice) -> str:
        sheet = fighter.sheet
        worthwhile = {
            "strike": True,
            "parry": sheet.parry >= max(GOOD_DEFENCE, sheet.dodge),
            "dodge": sheet.dodge >= max(GOOD_DEFENCE, sheet.parry * (self.tables.dodge_stops == "one")),
        }
        options = [action for action, worth in worthwhile.items() if worth]
        return options[dice.roll(len(options)) - 1]

    def moves(self) -> Note:
        tables, moves = self.tables, super().moves()
        if tables.system == "a" and tables.dodge_stops == "all":
            return note("anorak.moves.dodging", moves=moves)
        if tables.system in ("c", "d") and tables.quicker_within:
            return note("anorak.moves.timing", moves=moves, within=tables.quicker_within)
        return moves


def _ask_ready(name: str) -> Note:
    return note("anorak.prompt.ready", name=name)
