"""A Heroic sheet: a fighter or a group of like fighters, with one melee weapon and perhaps a missile."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gorbot.rules.tabletop.formulas import formula, highest
from gorbot.rules.tabletop.sheets import Figure, Sheet, ShortName

KINDS = {"crushing": "cr", "cutting": "cut", "impaling": "imp"}
MAX_YARDS = 2000

_BLOW = re.compile(r"(.+?)\s*(cr|crush|crushing|cut|cutting|imp|impale|impaling)", re.IGNORECASE)


class Blow(NamedTuple):
    dice: str
    kind: str


@lru_cache(maxsize=1024)
def blows(text: str) -> tuple[Blow, ...]:
    """Read the ways to use a weapon from text such as `1d+2 cut, 1d+1 imp`."""
    found = [_BLOW.fullmatch(part.strip()) for part in re.split(r"[,;/]| or | and ", text)]
    listed = [
        Blow(formula(match[1]).text, next(kind for kind in KINDS if kind[:2] == match[2].lower()[:2]))
        for match in found
        if match
    ]
    if len({blow.kind for blow in listed}) != len(found):
        raise ValueError('give dice and a kind (cr, cut or imp), each kind once, like "1d+2 cut, 1d+1 imp"')
    return tuple(listed)


def _written(text: str) -> str:
    return ", ".join(f"{blow.dice} {KINDS[blow.kind]}" for blow in blows(text))


def _ranges(text: str) -> str:
    match = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:/\s*([0-9]{1,4})\s*)?", text)
    if not match or not 2 <= int(match[1]) <= int(match[2] or match[1]) <= MAX_YARDS:
        raise ValueError(f'give the yards for full damage and at most, from 2 to {MAX_YARDS}, like "18/30"')
    return f"{int(match[1])}/{int(match[2] or match[1])}"


Damage = Annotated[str, AfterValidator(_written)]
Divisor = Annotated[Decimal, Field(ge=Decimal("0.1"), le=10, decimal_places=2)]
_OR_NONE = BeforeValidator(lambda value: None if str(value).lower() in ("none", "no", "off", "") else value)


class HeroicSheet(Sheet):
    members: int = Field(default=1, ge=1, le=1000)
    ht: Figure
    fp: int = Field(ge=1, le=99)
    move: Figure
    dodge: Figure
    sm: int = Field(default=0, ge=-10, le=10)
    dr: Figure = 0
    dr_crushing: Annotated[Figure | None, _OR_NONE] = None
    dr_cutting: Annotated[Figure | None, _OR_NONE] = None
    dr_impaling: Annotated[Figure | None, _OR_NONE] = None
    shield: Figure = 0  # the skill; 0 for no shield
    db: Figure = 0
    skill: Figure
    damage: Damage
    divisor: Divisor = Decimal(1)
    missile: Annotated[ShortName | None, _OR_NONE] = None
    missile_skill: Figure = 10
    missile_damage: Damage = "1d imp"
    missile_divisor: Divisor = Decimal(1)
    range: Annotated[str, AfterValidator(_ranges)] = "20/30"
    bulk: int = Field(default=-4, ge=-20, le=0)

    @model_validator(mode="after")
    def _check_weapons(self) -> Self:
        if self.missile and self.missile.lower() == self.weapon.lower():
            raise ValueError("give the weapon and the missile different names")
        return self

    def measure(self, field: str) -> int | None:
        if field in ("damage", "missile_damage"):
            return max(highest(blow.dice) for blow in blows(getattr(self, field)))
        return self.armour(field[3:]) if field.startswith("dr_") else super().measure(field)

    def armour(self, kind: str) -> int:
        own: int | None = getattr(self, f"dr_{kind}")
        return self.dr if own is None else own

    @property
    def ranges(self) -> tuple[int, int]:
        """How far the missile does full damage, and how far it carries."""
        full, _, most = self.range.partition("/")
        return int(full), int(most)
