"""What both versions of Tirikelu share: sheets, the opening, and newcomers."""

from collections.abc import Sequence

from gorbot.base.messages import Choice
from gorbot.base.notes import Note
from gorbot.rules.model import Entrant, Moment, Setup, Turn
from gorbot.rules.tabletop.ruleset import Tabletop
from gorbot.rules.tirikelu import orders
from gorbot.rules.tirikelu.base_rounds import BaseTirikeluRound
from gorbot.rules.tirikelu.state import BaseTirikeluGame, TirikeluFighter
from gorbot.rules.tirikelu.tables import BaseTirikeluTables, TirikeluSheet


class BaseTirikelu(Tabletop[BaseTirikeluTables, BaseTirikeluGame, TirikeluSheet]):
    logic = "tirikelu"
    sheet_type = TirikeluSheet

    def card(self, sheet: TirikeluSheet) -> Note:
        levels = "/".join(map(str, self.tables.thresholds(sheet.hp)))
        return Note("tirikelu.card", sheet.model_dump() | {"levels": levels, "damage": f"{sheet.damage:+}"})

    def entering(self, entrant: Entrant, state: BaseTirikeluGame | None = None) -> TirikeluFighter:
        sheet = self.sheet_of(entrant)
        return TirikeluFighter(name=entrant.name, side=entrant.side, hp=sheet.hp, sheet=sheet)

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseTirikeluGame]:
        fighters = tuple(self.entering(entrant) for entrant in setup.entrants)
        state = BaseTirikeluGame(fighters=fighters, last_round=self.last_round(setup.terms))
        # Initiative is a roll, and ends the right to withdraw. With something at stake, the challenger
        # first gets to see the other's sheet.
        if setup.stakes != "spar":
            return Turn(state, mark="R0")
        return BaseTirikeluRound(self.tables, state, moment.dice).open("R0")

    def offered_choices(self, state: BaseTirikeluGame, name: str) -> Sequence[Choice]:
        return orders.choices(state, state.fighter(name))

    def admit(self, state: BaseTirikeluGame, entrant: Entrant, moment: Moment) -> Turn[BaseTirikeluGame]:
        """Bring in a newcomer, who acts last in the round that they enter."""
        state = super().admit(state, entrant, moment).state
        if state.stage == "ready" or state.closing:
            return Turn(state)
        return Turn(
            state.but(turns=(*state.turns, entrant.name), initiative=(*state.initiative, (entrant.name, ())))
        )
