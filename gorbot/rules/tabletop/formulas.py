"""Dice expressions such as `2d-1`, `d6+2` and `x+d6-d6`."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from gorbot.rules.model import Dice

MAX_TERMS = 6
MAX_DICE = 20
MAX_SIDES = 100
MAX_X = 100  # as a number of dice

_TERM = re.compile(r"([+-])(?:([0-9]{1,2}|x)?d([0-9]{1,3}|x)?|([0-9]{1,3}|x))(?=[+-]|$)")


class Term(NamedTuple):
    """One term of a dice expression. None stands for x. With 0 sides, the term is just its number."""

    sign: int
    number: int | None
    sides: int | None


class Rolled(NamedTuple):
    total: int
    parts: list[int]  # each die and number, with its sign

    def __str__(self) -> str:
        if len(self.parts) == 1:
            return str(self.total)
        return f"{('%+d' * len(self.parts) % tuple(self.parts)).lstrip('+')}={self.total}"


@dataclass(frozen=True)
class Formula:
    text: str
    terms: tuple[Term, ...]

    def roll(self, dice: Dice, x: int = 0) -> Rolled:
        parts = []
        for sign, number, sides in self.terms:
            if sides == 0:
                parts.append(sign * (x if number is None else number))
                continue
            for _ in range(min(x, MAX_X) if number is None else number):
                parts.append(sign * dice.roll(sides or max(1, x)))
        return Rolled(sum(parts), parts or [0])


@lru_cache(maxsize=1024)
def formula(typed: str, with_x: bool = False) -> Formula:
    """Read a dice expression, or raise a ValueError that says how to write one. A bare `d` has six sides."""
    text = re.sub(r"\s*([+-])\s*", r"\1", typed.strip().lower().replace("−", "-").replace("–", "-"))
    found = list(_TERM.finditer("+" + text))
    terms = tuple(map(_term, found))
    if (
        "".join(match[0] for match in found) != "+" + text
        or len(terms) > MAX_TERMS
        or ("x" in text) != with_x
        or any(not _is_fair(match) for match in found)
    ):
        example = '"x+d6-d6", where x is the skill' if with_x else '"2d6+1" or "1d-1"'
        raise ValueError(
            f"write dice like {example}, in up to {MAX_TERMS} terms"
            f" of up to {MAX_DICE} dice with 2 to {MAX_SIDES} sides"
        )
    return Formula(text, terms)


def _is_fair(match: re.Match[str]) -> bool:
    _, number, sides = _term(match)
    if match[4]:
        return True
    return (number is None or 1 <= number <= MAX_DICE) and (sides is None or 2 <= sides <= MAX_SIDES)


def _term(match: re.Match[str]) -> Term:
    number, sides = (match[4], "0") if match[4] else (match[2] or "1", match[3] or "6")
    return Term(
        int(match[1] + "1"), None if number == "x" else int(number), None if sides == "x" else int(sides)
    )


def highest(text: str) -> int:
    return sum(
        (number or 0) * (sides if sides and sign > 0 else sign) for sign, number, sides in formula(text).terms
    )


@lru_cache(maxsize=1024)
def outcomes(text: str) -> dict[int, int]:
    """Give each total that the dice can show, and in how many ways."""
    ways = {0: 1}
    for sign, number, sides in formula(text).terms:
        for faces in [range(1, sides + 1)] * (number or 0) if sides else [[number or 0]]:
            after: Counter[int] = Counter()
            for total, count in ways.items():
                after.update({total + sign * face: count for face in faces})
            ways = dict(after)
    return ways


def initiative(bonuses: Mapping[str, int], sides: int, dice: Dice) -> dict[str, list[int]]:
    """Roll for initiative, and give everyone's rolls in the order of acting. Those who tie roll again."""
    if len(bonuses) == 1:
        return {name: [] for name in bonuses}
    faces = {name: dice.roll(sides) for name in bonuses}
    tied: dict[int, dict[str, int]] = {}
    for name, bonus in bonuses.items():
        tied.setdefault(faces[name] + bonus, {})[name] = bonus
    return {
        name: [faces[name], *again]
        for total in sorted(tied, reverse=True)
        for name, again in initiative(tied[total], sides, dice).items()
    }
