"""The shape of a battle pack, and the state of the field."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from gorbot.rules.matrix.tables import Label, MoveTable, Power
from gorbot.rules.model import Changing, Fate, Frozen


class UnitType(Frozen):
    morale: Power
    cover: dict[str, Annotated[int, Field(ge=0, le=10_000)]] = {}
    also: tuple[Label, ...] = ()
    siege: bool = False


class BattleTables(MoveTable):
    units: dict[Label, UnitType] = Field(min_length=1, max_length=200)
    covers: dict[Label, tuple[Label, ...]]  # each with its other names
    default_unit: Label
    sally_cover: Label
    max_units: int = Field(default=12, ge=1, le=20)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        if self.default_unit not in self.units:
            raise ValueError(f"default_unit: name one of the units: {', '.join(self.units)}")
        named = {"sally_cover": [self.sally_cover]} | {
            f"units.{n}.cover": list(u.cover) for n, u in self.units.items()
        }
        for key, covers in named.items():
            if not set(covers) <= set(self.covers):
                raise ValueError(f"{key}: use only these covers: {', '.join(self.covers)}")
        return self


class Unit(Changing):
    commander: str
    side: str
    name: str  # "archers", or "archers #2" in an army with several
    type: str
    full: int
    morale: int
    last_move: str = ""
    fate: Fate | None = None
    left_in: int = 0

    @property
    def label(self) -> str:
        return f"{self.commander}/{self.name}"


class Battlefield(Changing):
    units: tuple[Unit, ...] = ()
    attacking: str
    attacker_cover: str = ""
    defender_cover: str = ""
    rout: int = 0
    played: int = 0
    count_up: bool = False
    one_hit: bool = False
    by_turns: bool = False

    def standing(self) -> list[Unit]:
        return [unit for unit in self.units if unit.fate is None]

    def army(self, commander: str) -> list[Unit]:
        return [unit for unit in self.standing() if unit.commander == commander]

    def enemies(self, commander: str) -> list[Unit]:
        side = next(unit.side for unit in self.units if unit.commander == commander)
        return [unit for unit in self.standing() if unit.side != side]

    def changed(self, units: list[Unit], **fields: object) -> "Battlefield":
        by_label = {unit.label: unit for unit in units}
        updated = tuple(by_label.get(unit.label, unit) for unit in self.units)
        return self.but(units=updated, **fields)

    def shaken(self, unit: Unit, hits: int, in_round: int) -> Unit:
        if unit.morale - hits > self.rout:
            return unit.but(morale=unit.morale - hits)
        return unit.but(morale=0, fate="down", left_in=in_round)
