"""Character sheets: the ready ones in a pack, and the changes that a player may make within its limits."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Generic, Self, TypeVar

from pydantic import AfterValidator, Field, ValidationError, model_validator

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, squash, suggest, whole_number, words
from gorbot.rules.model import Frozen, Tables
from gorbot.rules.tabletop.formulas import formula
from gorbot.rules.typed_terms import require_an_end

MAX_NAME = 30
MAX_ROUNDS = 200
MAX_SHEETS = 100

_NAME = re.compile(r"[^\W\d_][\w '’-]*")
_NAMED = re.compile(r"(?:^|(?<=[\s,;]))([A-Za-z_-]+)\s*[=:]\s*")
_BARE = re.compile(r"(?:^|(?<=[\s,;]))(weapon|missile|[a-z_-]{2,}(?=\s+(?:[+-]?|d)[0-9]))\s+", re.IGNORECASE)
_SPELLINGS = {"armor": "armour", "hitpoints": "hp", "health": "hp", "xp": "experience"}
_TRIMMED = " ,;\"'“”‘’"


@lru_cache(maxsize=256)  # every step checks every sheet again
def _short_name(text: str) -> str:
    name = re.sub(r"^(?:an?|the|my) ", "", " ".join(text.split()), flags=re.IGNORECASE)
    if not _NAME.fullmatch(name) or len(name) > MAX_NAME:
        raise ValueError(f"give a name of up to {MAX_NAME} letters, spaces and hyphens")
    return name


Figure = Annotated[int, Field(ge=0, le=99)]
ShortName = Annotated[str, AfterValidator(_short_name)]
DiceText = Annotated[str, AfterValidator(lambda text: formula(text).text)]


class Sheet(Frozen):
    hp: int = Field(ge=1, le=999)
    weapon: ShortName

    def measure(self, field: str) -> int | None:
        """Give the number that a pack's limit on this field applies to, or None if it has none."""
        value = getattr(self, field)
        return value if isinstance(value, int) else None


SheetT = TypeVar("SheetT", bound=Sheet)


class SheetTables(Tables, Generic[SheetT]):
    max_rounds: int = Field(ge=1, le=MAX_ROUNDS)
    default_sheet: str
    sheets: dict[ShortName, SheetT] = Field(min_length=1, max_length=MAX_SHEETS)
    limits: dict[str, tuple[int, int]]

    @model_validator(mode="after")
    def _check_sheets(self) -> Self:
        if self.default_sheet not in self.sheets:
            raise ValueError(f"default_sheet: name one of the sheets: {', '.join(self.sheets)}")
        sheet = self.sheets[self.default_sheet]
        numeric = [field for field in type(sheet).model_fields if sheet.measure(field) is not None]
        for field, (low, high) in self.limits.items():
            if field not in numeric:
                raise ValueError(f"limits.{field}: no such figure. Try: {suggest(field, numeric)}")
            if low > high:
                raise ValueError(f"limits.{field}: write the lower figure first")
        return self

    def ready(self, typed: str, plural: bool) -> str | None:
        """Find the ready sheet that `an ogre`, `captain` or, as a plural, `swordsmen` means."""
        key = "".join(word for word in words(typed) if word not in ("a", "an", "the"))
        forms = [key, re.sub("ves$", "f", key)]
        if plural:
            forms += [key.removesuffix("s"), re.sub("men$", "man", key)]
        for found in (
            *([name for name in self.sheets if squash(name) == form] for form in forms),
            [name for name in self.sheets if set(forms) & set(words(name))],
        ):
            if len(found) == 1:
                return found[0]
        return None


def split_changes(text: str) -> tuple[str, dict[str, str]]:
    """Split `elf hp=9 armour=1` or `elf hp 9, armour 1` into the words before the first change, and the changes."""
    marks = list(_NAMED.finditer(text)) or list(_BARE.finditer(text))
    changes: dict[str, str] = {}
    for mark, end in zip(marks, [*(m.start() for m in marks[1:]), len(text)], strict=False):
        typed = text[mark.end() : end].strip(" ,;").removesuffix(" and").strip(" ,;.")
        key, value = mark[1].lower(), typed.strip(_TRIMMED + ".")
        require_an_end("weapon" if "weapon".startswith(key) else key, typed)
        if changes.setdefault(key, value) != value:
            raise Refusal("terms.twice", term=clip(mark[1]))
    return (text[: marks[0].start()] if marks else text).strip(_TRIMMED), changes


def edited(
    sheet: SheetT, changes: Mapping[str, str], fields: Sequence[str], limits: Mapping[str, tuple[int, int]]
) -> SheetT:
    """Give the sheet with all of the changes made, or refuse them all."""
    values: dict[str, object] = {}
    for typed, text in changes.items():
        field = _field(typed, fields)
        if field in values:
            raise Refusal("terms.twice", term=field)
        if isinstance(getattr(sheet, field), int) and text.lower() != "none":
            values[field] = whole_number(field, text.removesuffix("%"), *limits.get(field, (-999, 999)))
        else:
            values[field] = text
    try:
        changed = sheet.model_validate(sheet.model_dump() | values)
    except ValidationError as error:
        problem = error.errors()[0]
        fix = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise Refusal("sheet.bad_field", field=str((*problem["loc"], "sheet")[0]), fix=fix) from None
    if beyond := out_of_bounds(changed, list(values), limits):
        raise Refusal("sheet.too_strong", field=beyond, low=limits[beyond][0], high=limits[beyond][1])
    return changed


def out_of_bounds(sheet: Sheet, fields: Sequence[str], limits: Mapping[str, tuple[int, int]]) -> str | None:
    for field in fields:
        if field in limits and not limits[field][0] <= (sheet.measure(field) or 0) <= limits[field][1]:
            return field
    return None


def _field(typed: str, fields: Sequence[str]) -> str:
    """Find a field by its name, or by a beginning that no other shares, such as `dex`."""
    key = squash(typed)
    key = _SPELLINGS.get(key, key)
    found = [field for field in fields if squash(field) == key] or [
        field for field in fields if len(key) > 2 and squash(field).startswith(key)
    ]
    if len(found) != 1:
        raise Refusal("sheet.no_field", field=clip(typed), options=found or fields)
    return found[0]
