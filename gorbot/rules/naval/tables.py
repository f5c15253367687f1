"""The shape of a naval pack."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, StringConstraints, WithJsonSchema, model_validator

from gorbot.base.text import squash
from gorbot.rules.matrix.tables import MatrixTables
from gorbot.rules.model import Frozen, Tables

MAX_RANGE = 10_000  # yards

# With the length in the pattern, as its schema gives it, pydantic would compile it to 12 MB.
Word: TypeAlias = Annotated[
    str,
    StringConstraints(strip_whitespace=True, pattern=r"^\w[\w '-]*$", max_length=40),
    WithJsonSchema({"type": "string", "pattern": r"^\w[\w '-]{0,39}$"}),
]
Yards: TypeAlias = Annotated[int, Field(ge=1, le=MAX_RANGE)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=12)]


class Weapon(Frozen):
    also: tuple[Word, ...] = ()
    range: Yards
    order: Literal["fire", "ram", "shear"] = "fire"
    crew: Annotated[int, Field(ge=0, le=1000)] = 0  # with 20, "40 archers" are two weapons
    shoots: Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f|]{0,80}$")] = ""
    ammunition: tuple[Word, ...] = ()


class ShipType(Frozen):
    also: tuple[Word, ...] = ()
    speed: Yards
    full_speed: Yards
    warship: bool = False  # it boards, and repels boarders
    mounts: Count
    fixed: tuple[Word, ...] = Field(default=(), max_length=12)
    never: tuple[Word, ...] = ()
    only: dict[Word, Count] = {}


class NavalTables(Tables):
    default_ship: Word
    default_range: Yards
    actions: Annotated[int, Field(ge=2, le=12)]
    grapple_range: Yards
    max_current: Annotated[int, Field(ge=0, le=1000)]
    fleeing_posts: Annotated[int, Field(ge=2, le=12)]
    ships: dict[Word, ShipType] = Field(min_length=1, max_length=50)
    weapons: dict[Word, Weapon] = Field(min_length=1, max_length=50)
    boarding: MatrixTables

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.default_ship not in self.ships:
            raise ValueError(f"default_ship: name one of the ships: {', '.join(self.ships)}")
        for name, ship in self.ships.items():
            if ship.full_speed < ship.speed:
                raise ValueError(f"ships.{name}.full_speed: make it at least its speed, {ship.speed}")
            for weapon in (*ship.fixed, *ship.never, *ship.only):
                if weapon not in self.weapons:
                    raise ValueError(f"ships.{name}: {weapon!r} is no weapon. Use: {', '.join(self.weapons)}")
        for section, entries in (("ships", self.ships), ("weapons", self.weapons)):
            owners: dict[str, str] = {}
            for name, entry in entries.items():
                for spelling in (name, *entry.also):
                    if not squash(spelling) or owners.setdefault(squash(spelling), name) != name:
                        raise ValueError(f"{section}.{name}: {spelling!r} is blank or taken. Rename it")
        return self
