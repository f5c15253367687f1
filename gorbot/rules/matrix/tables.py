"""The shape of a matrix pack."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, StringConstraints, model_validator

from gorbot.base.text import squash
from gorbot.rules.model import Frozen, Tables

Outcome: TypeAlias = Literal["blocked", "attacker hit", "defender hit", "both hit"]
Label: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f|]{1,60}$")]
Power: TypeAlias = Annotated[int, Field(ge=1, le=10_000)]


class Move(Frozen):
    id: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]{0,29}$")]
    name: Label
    also: tuple[Label, ...] = ()  # may be inflected and padded with small words
    codes: tuple[Label, ...] = ()  # count only when typed exactly: "rock" is a move, "I rock" is not


class MoveTable(Tables):
    moves: tuple[Move, ...] = Field(min_length=2, max_length=200)
    outcomes: dict[str, dict[str, Outcome]]  # the attacker's move, then the defender's
    no_repeat: bool = False

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        ids = [move.id for move in self.moves]
        owners = {str(number): number for number in range(1, len(ids) + 1)}
        for number, move in enumerate(self.moves, 1):
            for spelling in (move.id, move.name, *move.also, *move.codes):
                if not squash(spelling):
                    raise ValueError(f"moves[{number}]: {spelling!r} needs a letter or a digit")
                if owners.setdefault(squash(spelling), number) != number:
                    raise ValueError(f"moves[{number}]: {spelling!r} already means another move. Rename one")
        for row, cells in self.outcomes.items():
            for key in (row, *cells):
                if key not in ids:
                    raise ValueError(f"outcomes.{row}: {key!r} is no move's id. Use: {', '.join(ids)}")
        for row in ids:
            for column in ids:
                if column not in self.outcomes.get(row, {}):
                    raise ValueError(
                        f'outcomes.{row}.{column}: this is required. Add "blocked", "attacker hit", '
                        '"defender hit" or "both hit"'
                    )
        return self

    def name_of(self, move_id: str) -> str:
        return next(move.name for move in self.moves if move.id == move_id)

    def beaten_by(self, move_id: str, attacking: bool) -> tuple[str, ...]:
        """Name the moves against which this one hits, and is not hit."""
        if attacking:
            return tuple(one.name for one in self.moves if self.outcomes[move_id][one.id] == "defender hit")
        return tuple(one.name for one in self.moves if self.outcomes[one.id][move_id] == "attacker hit")


class FighterClass(Frozen):
    power: Power
    also: tuple[Label, ...] = ()
    weapon: Label = "blade"  # for narration, when the player names none
    mount: Label | None = None
    mount_power: Power | None = None  # for a mount that is not listed under `mounts`
    rides: bool = True


class MatrixTables(MoveTable):
    default_class: Label = "warrior"
    classes: dict[Label, FighterClass] = Field(default={"warrior": FighterClass(power=6)}, max_length=200)
    mounts: dict[Label, Power] = Field(default={}, max_length=200)

    @model_validator(mode="after")
    def _classes_agree(self) -> Self:
        if self.default_class not in self.classes:
            raise ValueError(f"default_class: name one of the classes: {', '.join(self.classes)}")
        owners: dict[str, str] = {}
        for name, listed in self.classes.items():
            if listed.mount and not listed.mount_power and listed.mount not in self.mounts:
                raise ValueError(f"classes.{name}.mount: list it under [mounts], or give mount_power")
            for spelling in (name, *listed.also):
                if owners.setdefault(squash(spelling), name) != name:
                    raise ValueError(f"classes.{name}: {spelling!r} already means another class. Rename one")
        return self
