"""Geometry in whole numbers, so that a fight replays alike on every machine."""

from fractions import Fraction
from functools import cache
from math import factorial, isqrt
from typing import TypeAlias

from gorbot.base.text import squash

Point: TypeAlias = tuple[int, int]  # (east, north): a place in yards, or a direction of length UNIT

UNIT = 10_000
NORTH: Point = (0, UNIT)
_PI = Fraction(355, 113)
_NAMES = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
_INITIALS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_SPELLINGS = dict(zip(_INITIALS, _NAMES, strict=True)) | {
    name + ending: name for name in _NAMES for ending in ("", "ward", "wards", "erly")
}


def divide(amount: int, by: int) -> int:
    """Divide to the nearest whole number, rounding alike on both sides of zero."""
    return (2 * abs(amount) + by) // (2 * by) * (1 if amount >= 0 else -1)


@cache
def _sine(degrees: int) -> int:
    angle = degrees % 180 * _PI / 180
    series = sum((-1) ** n * angle ** (2 * n + 1) / factorial(2 * n + 1) for n in range(10))
    return int(round(series * UNIT) * (1 if degrees % 360 < 180 else -1))


def toward(start: Point, end: Point) -> Point | None:
    east, north = end[0] - start[0], end[1] - start[1]
    length = isqrt((east * east + north * north) * UNIT * UNIT)
    return (divide(east * UNIT * UNIT, length), divide(north * UNIT * UNIT, length)) if length else None


def turned(heading: Point, degrees: int) -> Point:
    """Give a heading turned clockwise, which is to starboard."""
    (east, north), sine, cosine = heading, _sine(degrees), _sine(degrees + 90)
    return toward((0, 0), (east * cosine + north * sine, north * cosine - east * sine)) or heading


DIRECTIONS = {name: turned(NORTH, 45 * index) for index, name in enumerate(_NAMES)}


def moved(start: Point, heading: Point, yards: int) -> Point:
    return start[0] + divide(heading[0] * yards, UNIT), start[1] + divide(heading[1] * yards, UNIT)


def distance(start: Point, end: Point) -> int:
    return (isqrt(4 * ((end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2)) + 1) // 2


def _agreement(one: Point, other: Point) -> int:
    return one[0] * other[0] + one[1] * other[1]


def within(one: Point, other: Point, degrees: int) -> bool:
    return _agreement(one, other) >= _sine(degrees + 90) * UNIT


def point_of(heading: Point) -> str:
    """Name the nearest of the eight points of the compass."""
    return max(DIRECTIONS, key=lambda name: _agreement(DIRECTIONS[name], heading))


def read_point(text: str) -> str | None:
    return _SPELLINGS.get(squash(text))
