"""Tirikelu on the common life cycle. An attack and its response make one exchange."""

from collections.abc import Mapping, Sequence

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, note
from gorbot.rules.model import Dice, Due, Entrant, Fate, Lapse, Mode, Moment, Order, Reading, Setup, Turn
from gorbot.rules.names import Names
from gorbot.rules.tabletop.field import contested
from gorbot.rules.tabletop.ruleset import Tabletop
from gorbot.rules.tirikelu import orders, policy
from gorbot.rules.tirikelu.rounds import Step
from gorbot.rules.tirikelu.state import Bout, Fighter
from gorbot.rules.tirikelu.tables import TirikeluSheet, TirikeluTables


class Tirikelu(Tabletop[TirikeluTables, Bout, TirikeluSheet]):
    logic = "tirikelu"
    tables_type = TirikeluTables
    state_type = Bout
    sheet_type = TirikeluSheet

    def card(self, sheet: TirikeluSheet) -> Note:
        levels = "/".join(map(str, self.tables.thresholds(sheet.hp)))
        return Note("tirikelu.card", sheet.model_dump() | {"levels": levels, "damage": f"{sheet.damage:+}"})

    def entering(self, entrant: Entrant, state: Bout | None = None) -> Fighter:
        sheet = self.sheet_of(entrant)
        return Fighter(name=entrant.name, side=entrant.side, hp=sheet.hp, sheet=sheet)

    def start(self, setup: Setup, moment: Moment) -> Turn[Bout]:
        fighters = tuple(self.entering(entrant) for entrant in setup.entrants)
        state = Bout(fighters=fighters, last_round=self.last_round(setup.terms))
        # Initiative is a roll, and ends the right to withdraw. With something at stake, the challenger
        # first gets to see the other's sheet.
        if setup.stakes != "spar":
            return Turn(state, mark="R0")
        return Step(self.tables, state, moment.dice).open("R0")

    def awaited(self, state: Bout) -> Sequence[Due]:
        stage = state.stage
        if stage == "exchange" or (stage == "turn" and not state.turns) or not contested(state.fighters):
            return ()
        fighter = orders.due_fighter(state)
        return (Due(fighter.name, Mode.OPEN, orders.prompt(self.tables, state, fighter), announce=True),)

    def offered_choices(self, state: Bout, name: str) -> Sequence[Choice]:
        return orders.choices(state, state.fighter(name))

    def read(self, state: Bout, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        return orders.read(self.tables, state, name, text, names)

    def standing_order(self, state: Bout, name: str, text: str, names: Names) -> str:
        return orders.standing_order(state, name, text, names)

    def choose(self, state: Bout, name: str, history: Sequence[Mapping[str, Order]], dice: Dice) -> Reading:
        return policy.choose(self.tables, state, name, dice)

    def act(self, state: Bout, name: str, order: Order | None, moment: Moment) -> Turn[Bout]:
        return Step(self.tables, state, moment.dice).declare(name, order)

    def resolve(
        self, state: Bout, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[Bout]:
        return Step(self.tables, state, moment.dice).resolve()

    def admit(self, state: Bout, entrant: Entrant, moment: Moment) -> Turn[Bout]:
        """A newcomer acts last in the round that they enter."""
        state = super().admit(state, entrant, moment).state
        if state.stage == "ready" or state.closing:
            return Turn(state)
        return Turn(
            state.but(turns=(*state.turns, entrant.name), initiative=(*state.initiative, (entrant.name, ())))
        )

    def remove(self, state: Bout, name: str, fate: Fate, moment: Moment) -> Turn[Bout]:
        state = super().remove(state, name, fate, moment).state
        attack = state.attack
        if state.stage in ("ready", "exchange") or not contested(state.fighters):
            return Turn(state)
        if attack and name not in (attack.attacker, attack.defender):
            return Turn(state)
        turns = state.turns
        if attack:  # it was never answered, so it costs nothing
            attacker = state.fighter(attack.attacker)
            state, turns = (
                state.having(attacker.but(halves=attacker.halves + attack.cost)),
                (attacker.name, *turns),
            )
        return Step(self.tables, state, moment.dice).move_on(turns, state.exchanges)

    def writers(self, state: Bout) -> Sequence[str]:
        return (state.attack.attacker, state.attack.defender) if state.attack else ()

    def moves(self) -> Note:
        return note("tirikelu.moves", rounds=self.tables.max_rounds)
