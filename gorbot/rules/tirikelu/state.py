"""Where a Tirikelu round stands."""

from typing import Literal, Self, TypeAlias

from gorbot.rules.model import Changing
from gorbot.rules.tabletop import field
from gorbot.rules.tirikelu.tables import TirikeluSheet

HALF, FULL = 1, 2  # an action's cost, in half-actions
SIZES = {HALF: "half", FULL: "full"}

Stage: TypeAlias = Literal["ready", "turn", "response", "exchange"]


class TirikeluFighter(field.Combatant):
    sheet: TirikeluSheet
    halves: int = FULL
    deferred: bool = False
    penalty: int = 0  # for wounds

    @property
    def cv(self) -> int:
        return max(0, self.sheet.cv - self.penalty)

    def value(self, action: str, cost: int, penalty: int = 0) -> int:
        return target_number(self.sheet.dodge if action == "dodge" else self.cv, cost, penalty)


class Attack(Changing):
    attacker: str
    defender: str
    cost: int
    response: str = ""  # "parry", "dodge" or "none", once it is declared
    response_cost: int = 0


class BaseTirikeluGame(field.Field[TirikeluFighter]):
    initiative: tuple[tuple[str, tuple[int, ...]], ...] = ()  # this round's rolls, in the order of acting
    turns: tuple[str, ...] = ()  # still to come
    closing: bool = False  # the turns are those of the left-over halves
    begun: bool = False  # someone has declared in this round
    exchanges: int = 0  # in this round
    attack: Attack | None = None

    @property
    def stage(self) -> Stage:
        if self.attack:
            return "exchange" if self.attack.response else "response"
        return "turn" if self.initiative else "ready"

    def may_defer(self, fighter: TirikeluFighter) -> bool:
        if fighter.deferred or self.closing:
            return False
        return any(f.halves and not f.fate and f.name in self.turns[1:] for f in self.fighters)

    def without_attack(self) -> Self:
        """Take back an attack that was never answered, which costs its maker neither the action nor the turn."""
        if not self.attack:
            return self
        attacker = self.fighter(self.attack.attacker)
        repaid = self.having(attacker.but(halves=attacker.halves + self.attack.cost))
        return repaid.but(attack=None, turns=(attacker.name, *self.turns))

    def attack_value(self) -> int:
        assert self.attack
        return self.fighter(self.attack.attacker).value("attack", self.attack.cost)


class Part(Changing):
    """One declaration of a plan."""

    action: str
    cost: int = 0
    target: str | None = None


class TirikeluGame(BaseTirikeluGame):
    """The state of a Tirikelu fight, in which all of a round is declared and then all of it is rolled."""

    attacks: tuple[Attack, ...] = ()  # declared and answered
    plans: dict[str, tuple[Part, ...]] = {}  # what is yet to be played, for all who have spoken in this round


def target_number(value: int, cost: int, penalty: int = 0) -> int:
    return max(0, value * cost // FULL - penalty)
