"""A Tirikelu pack and its sheets, with the arithmetic of damage and wounds."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from gorbot.rules.model import Frozen
from gorbot.rules.tabletop.sheets import Figure, Sheet, SheetTables

D20, D10 = 20, 10

Level: TypeAlias = Literal["light", "heavy", "grievous"]


class TirikeluSheet(Sheet):
    cv: Figure
    dodge: Figure
    dexterity: Figure
    stamina: Figure
    armour: Figure = 0
    damage: int = Field(default=0, ge=-9, le=9)  # the weapon's modifier


class Wound(Frozen):
    percent: int = Field(ge=1, le=100)  # of full hit points
    penalty: Figure
    stamina: int = Field(ge=-99, le=99)


class Wounds(Frozen):
    light: Wound
    heavy: Wound
    grievous: Wound

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.light.percent < self.heavy.percent <= self.grievous.percent:
            raise ValueError("the percents must rise from light to heavy to grievous")
        return self


class BaseTirikeluTables(SheetTables[TirikeluSheet]):
    initiative_die: int = Field(ge=2, le=100)
    parry_penalty_above: Figure
    cv_per_row: int = Field(ge=1, le=99)
    best_row: int = Field(ge=1, le=D10)
    wounds: Wounds

    def thresholds(self, hp: int) -> tuple[int, int, int]:
        """Give the least damage for a light, a heavy and a grievous wound. Only the last must exceed its share."""
        light, heavy = (-(-hp * wound.percent // 100) for wound in (self.wounds.light, self.wounds.heavy))
        return light, heavy, hp * self.wounds.grievous.percent // 100 + 1

    def level(self, hp: int, damage: int) -> Level | None:
        light, heavy, grievous = self.thresholds(hp)
        if damage >= grievous:
            return "grievous"
        if damage >= heavy:
            return "heavy"
        return "light" if damage >= light else None

    def row(self, cv: int) -> int:
        """Give the row of the damage table for this skill. A row's number is its least damage."""
        return min(self.best_row, max(1, cv // self.cv_per_row - 1))

    def parry_penalty(self, attack: int) -> int:
        return max(0, attack - self.parry_penalty_above)


class TirikeluTables(BaseTirikeluTables):
    dodge_against_full: Figure = 0  # added to a dodge, since a full swing can be seen coming


def column(roll: int, modifier: int) -> int:
    return min(D10, max(1, roll + modifier))


def looked_up(row: int, column: int) -> int:
    return row + (column - 1) * (D10 + 1 - row) // D10
