"""An Anorak pack, its sheets, and the state of a fight."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gorbot.rules.tabletop import field
from gorbot.rules.tabletop.formulas import formula, highest
from gorbot.rules.tabletop.sheets import DiceText, Figure, Sheet, SheetTables

Percentage = Annotated[int, Field(ge=0, le=100)]
Bonus = Annotated[int, Field(ge=-99, le=99)]

# One sheet serves all four systems, and each reads its own part.
FIELDS = {
    "a": ("hp", "strike", "parry", "dodge", "armour", "weapon", "damage"),
    "b": ("hp", "skill", "armour", "weapon", "bonus"),
    "c": ("hp", "skill", "armour", "weapon", "bonus"),
    "d": ("hp", "strength", "agility", "experience", "armour", "weapon", "hit", "weight", "bonus"),
}


class AnorakSheet(Sheet):
    armour: Figure = 0
    strike: Percentage = 50
    parry: Percentage = 50
    dodge: Percentage = 30
    damage: DiceText = "1d6"
    skill: Figure = 8
    bonus: Bonus = 2  # the weapon's Damage Bonus
    strength: Figure = 3
    agility: Figure = 2
    experience: Figure = 2
    hit: Bonus = 1  # the weapon's Hit Bonus
    weight: Figure = 3

    def measure(self, field: str) -> int | None:
        return highest(self.damage) if field == "damage" else super().measure(field)


class BaseAnorakTables(SheetTables[AnorakSheet]):
    system: Literal["a", "b", "c", "d"]
    roll: Annotated[str, AfterValidator(lambda text: formula(text, with_x=True).text)]
    heavy_weapon_penalty: Figure
    strength: Literal["either", "attack"]

    def skill(self, sheet: AnorakSheet) -> int:
        if self.system != "d":
            return sheet.skill
        return max(0, sheet.strength + sheet.agility + sheet.experience + sheet.hit - self.penalty(sheet))

    def penalty(self, sheet: AnorakSheet) -> int:
        return self.heavy_weapon_penalty if sheet.strength < sheet.weight else 0


class AnorakTables(BaseAnorakTables):
    """A pack's tables with the house rules. A pack that leaves those out plays as version 1 did."""

    dodge_stops: Literal["one", "all"] = "one"  # of one enemy's strikes in a round
    quicker_within: Figure = 0  # the lead in Attack that still lands first; with 0, blows land together


class AnorakFighter(field.Combatant):
    sheet: AnorakSheet


class BaseAnorakGame(field.Field[AnorakFighter]):
    strength_attacks: bool = False  # the option of d

    def tied_strength(self, fighter: AnorakFighter) -> int:
        """Give the Strength that is tied to Attack and added to damage."""
        return fighter.sheet.strength if self.strength_attacks else 0


class AnorakGame(BaseAnorakGame):
    held: bool = False  # until the challenger, who has now seen the other sheet, is ready
