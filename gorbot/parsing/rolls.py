"""Reading the usual notation for dice, such as `2d6+1` or `4d6kh3`, and what the roll is for."""

import re
from typing import NamedTuple

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, squash

LIMITS = {"dice": 30, "sides": 1000, "terms": 6, "bonus": 9999, "purpose": 60}

_TERM = re.compile(
    r"(?P<sign>[+-]?)\s*(?:(?P<count>[0-9]*)d(?P<sides>[0-9]+|%)(?:k(?P<end>[hl]?)(?P<kept>[0-9]*))?|(?P<bonus>[0-9]+))",
    re.IGNORECASE,
)
_ONE = re.sub(r"\(\?P<\w+>", "(?:", _TERM.pattern)
_ROLL = re.compile(rf"(?:an? )?({_ONE}(?:\s*(?=[+-]){_ONE})*)(?:[\s.,:;!?…]*$|[.,:;]?\s+(.*))", re.IGNORECASE)
# What follows the dice is more notation, so to roll without it would give a wrong total.
_MORE_NOTATION = re.compile(
    r"[+*/×x<>=]\s*[0-9]|\+|-\S|[0-9]|d[0-9%]|[kd][hl]?\s?[0-9]|keep\b|drop\s(?:low|high)", re.I
)
_DASHES = str.maketrans("−–—", "---")


class Term(NamedTuple):
    sign: int
    dice: int  # none, for a plain number
    size: int  # the sides of each die, or that number
    kept: int = 0
    lowest: bool = False  # which of the dice are kept

    def __str__(self) -> str:
        keeping = f"k{'l' if self.lowest else 'h'}{self.kept}" * (self.kept < self.dice)
        return "+-"[self.sign < 0] + f"{self.dice}d" * bool(self.dice) + f"{self.size}{keeping}"


def begins_with_dice(text: str) -> bool:
    return bool(re.match(r"(?:an? )?[0-9]*d[0-9%]", text, re.IGNORECASE))


def read_roll(text: str) -> tuple[list[Term], str]:
    """Give the terms of a roll, and what it is for. Refuse anything else, and anything past the limits."""
    match = _ROLL.fullmatch(text.translate(_DASHES))
    if not match or _MORE_NOTATION.match(match[2] or "") or "d" not in match[1].lower():
        raise Refusal("roll.usage")
    terms = list(map(_term, _TERM.finditer(match[1])))
    if len(terms) > LIMITS["terms"] or sum(term.dice for term in terms) > LIMITS["dice"]:
        raise Refusal("roll.limits", **LIMITS)
    return terms, _purpose(match[2] or "")


def _term(found: re.Match[str]) -> Term:
    sign = -1 if found["sign"] == "-" else 1
    if found["bonus"]:
        return Term(sign, 0, _within(found["bonus"], 0, LIMITS["bonus"]))
    dice = _within(found["count"] or "1", 1, LIMITS["dice"])
    sides = 100 if found["sides"] == "%" else _within(found["sides"], 2, LIMITS["sides"])
    kept = dice if found["end"] is None else int(found["kept"] or 1)
    if not 1 <= kept <= dice:
        raise Refusal("roll.keep", count=dice)
    return Term(sign, dice, sides, kept, found["end"] in ("l", "L"))


def _within(typed: str, low: int, high: int) -> int:
    if not low <= int(typed) <= high:
        raise Refusal("roll.limits", **LIMITS)
    return int(typed)


def _purpose(typed: str) -> str:
    """Keep only plain words, so that no one can have the bot say a tag, a seal, a command or an address."""
    plain = " ".join(re.sub(r"[^\w'’,-]|_", " ", typed).split()).strip("-, ")
    if re.search("[0-9a-f]{16}", squash(plain)):
        return ""
    return clip(re.sub(r"(?i)^for\s+", "", plain), LIMITS["purpose"])
