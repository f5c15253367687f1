"""Tirikelu. A round is declared whole, by plan or step by step, and has one pose for each fighter."""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Note, note
from gorbot.rules.model import Dice, Due, Fate, Lapse, Mode, Moment, Order, Reading, Setup, Turn
from gorbot.rules.names import Names
from gorbot.rules.tabletop.field import contested
from gorbot.rules.tirikelu import plans, policy
from gorbot.rules.tirikelu.base import BaseTirikelu
from gorbot.rules.tirikelu.rounds import TirikeluRound
from gorbot.rules.tirikelu.state import BaseTirikeluGame, TirikeluGame
from gorbot.rules.tirikelu.tables import TirikeluTables


def _planned(state: BaseTirikeluGame) -> TirikeluGame:
    assert isinstance(state, TirikeluGame)
    return state


class Tirikelu(BaseTirikelu):
    version = 2
    tables_type = TirikeluTables
    state_type = TirikeluGame
    tables: TirikeluTables

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseTirikeluGame]:
        turn = super().start(setup, moment)
        return Turn(TirikeluGame(**dict(turn.state)), turn.beats, turn.why, turn.mark)

    def awaited(self, state: BaseTirikeluGame) -> Sequence[Due]:
        fighter = plans.asked(state) if contested(state.fighters) else None
        if fighter is None:
            return ()
        spoken = _planned(state).plans
        ahead = [f for f in state.standing() if f.halves and f is not fighter] if state.initiative else []
        return [
            Due(fighter.name, Mode.OPEN, plans.prompt(self.tables, state, fighter), announce=True),
            *(
                Due(
                    f.name,
                    Mode.OPEN,
                    note("tirikelu.prompt.ahead", name=f.name),
                    optional=True,
                    given=f.name in spoken,
                )
                for f in ahead
            ),
        ]

    def read(
        self, state: BaseTirikeluGame, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        return plans.read(self.tables, _planned(state), name, text, names)

    def standing_order(self, state: BaseTirikeluGame, name: str, text: str, names: Names) -> str:
        return plans.standing_order(state, name, text, names)

    def first_legal(
        self, state: BaseTirikeluGame, name: str, labels: Sequence[str], names: Names
    ) -> Reading | None:
        return next(
            filter(None, (plans.standing_answer(state, name, label, names) for label in labels)), None
        )

    def choose(
        self, state: BaseTirikeluGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        return plans.reading(state, [policy.choose_part(self.tables, state, name, dice)])

    def act(
        self, state: BaseTirikeluGame, name: str, order: Order | None, moment: Moment
    ) -> Turn[BaseTirikeluGame]:
        return TirikeluRound(self.tables, _planned(state), moment.dice).declare(name, order)

    def resolve(
        self,
        state: BaseTirikeluGame,
        orders: Mapping[str, Order],
        lapses: Mapping[str, Lapse],
        moment: Moment,
    ) -> Turn[BaseTirikeluGame]:
        return TirikeluRound(self.tables, _planned(state), moment.dice).resolve()

    def remove(
        self, state: BaseTirikeluGame, name: str, fate: Fate, moment: Moment
    ) -> Turn[BaseTirikeluGame]:
        state = super().remove(state, name, fate, moment).state
        if state.stage == "ready" or not contested(state.fighters):
            return Turn(state)
        if (attack := state.attack) and name in (attack.attacker, attack.defender):
            state = state.without_attack()
        return TirikeluRound(self.tables, _planned(state), moment.dice).follow_plans()

    def writers(self, state: BaseTirikeluGame) -> Sequence[str]:
        standing = {fighter.name for fighter in state.standing()}
        rolled = [name for name, _ in state.initiative if name in standing]
        return [*rolled, *sorted(standing.difference(rolled))] if state.initiative else ()

    def situation(self, state: BaseTirikeluGame) -> Sequence[Note]:
        values = [f"{fighter.name} {fighter.cv}" for fighter in state.standing()]
        return [note("tirikelu.situation", values=values)] if values else []

    def moves(self) -> Note:
        return note("tirikelu.planned_moves", rounds=self.tables.max_rounds)
