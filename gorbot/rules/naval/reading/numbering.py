"""Finding the numbered actions in a post, among the other numbers that prose holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gorbot.base.text import COUNTS

MAX_GAP = 3  # a number further than this past the last one is a quantity
LOOKAHEAD = 40  # numbers

_MARKER = re.compile(
    r"\( ?(?P<round>[0-9]{1,2}) ?\)[.:]?"
    r"|(?:(?<![\w.,:/#$+-])|(?<=[^\d\s][.,:]))(?:(?P<half>[0-9]{1,2})\.?\)|(?P<dot>[0-9]{1,2})\.(?![0-9.]))"
)
# An order or a remark in parentheses holds no marker: "[row 3]", "(about 3)".
_ASIDE = re.compile(r"\[[^\[\]\n]*\]|\((?! ?[0-9]{1,2} ?\))(?<![:;]\()[^()\n]*\)")
# Words after which a number is spoken of, or is a quantity, and those that may also end an action.
_NAMING = "the|my|your|action|rule|of|by"
_MEASURING = (
    "to|at|for|from|only|just|nearly|within|than|is|are|was|were|another|or|number|no|range|counts?|loses?"
)
_EITHER = "about|around|in|heaves? to"
_BREAKS = ".!?;*~|])>\"”'’—–-"


@dataclass(frozen=True, slots=True)
class _Marker:
    number: int
    style: str
    start: int
    end: int
    clear: bool  # it opens a line or a sentence
    doubtful: bool  # it could well be a quantity: "closes to 2."
    lower: bool  # what follows could not open a new sentence, so the full stop ended none


def split_actions(text: str) -> tuple[str, list[tuple[int, str]]]:
    """Split a post into the prose before its first action, and each action with the number that it was given."""
    candidates, taken = _candidates(text), list[_Marker]()
    for index, marker in enumerate(candidates):
        later = candidates[index + 1 : index + LOOKAHEAD]
        if _continues(taken, marker, later) if taken else _opens(text, marker, later):
            taken.append(marker)
    ends = [marker.start for marker in taken[1:]] + [len(text)]
    actions = [(m.number, " ".join(text[m.end : end].split())) for m, end in zip(taken, ends, strict=False)]
    opening = text[: taken[0].start] if taken else text
    return " ".join(opening.split()), [(n, body) for n, body in actions if re.search(r"\w", body)]


def _candidates(text: str) -> list[_Marker]:
    masked = _ASIDE.sub(lambda match: "]" * len(match[0]), text)
    found = []
    for match in _MARKER.finditer(masked):
        style, before = match.lastgroup or "", masked[: match.start()][-40:]
        number, last = int(match[style]), before.rstrip(" ")[-1:]
        spelled = "|".join(word for word, count in COUNTS.items() if count == number and len(word) > 2)
        lower = bool(re.match(r"\s*(?:\[|(?!then\b)[a-z])", text[match.end() :]))
        doubtful = _ends_with(before, _NAMING) or (style == "round" and _ends_with(before, spelled))
        if style == "dot" and last == "\n":
            # A new line is a clear place, unless a client cut a sentence there.
            doubtful = doubtful or (_ends_with(before, "to|at") and not _ends_with(before, _EITHER))
        elif style == "dot":
            doubtful = doubtful or (
                not lower if _ends_with(before, _EITHER) else _ends_with(before, _MEASURING)
            )
        if number:
            clear = (last in ("", "\n") or last in _BREAKS) and not doubtful
            found.append(_Marker(number, style, match.start(), match.end(), clear, doubtful, lower))
    return found


def _ends_with(text: str, pattern: str) -> bool:
    return bool(pattern and re.search(rf"\b(?:{pattern})[\s:]*$", text, re.IGNORECASE))


def _leads_on(marker: _Marker, later: Sequence[_Marker]) -> bool:
    """Say whether the count goes on from this number, and not from a later repeat of it."""
    onward = [m.number for m in later if m.style == marker.style and 0 <= m.number - marker.number <= 1]
    return onward[:1] == [marker.number + 1]


def _opens(text: str, marker: _Marker, later: Sequence[_Marker]) -> bool:
    if marker.number != 1:
        return marker.number < 10 and not re.search(r"\w", text[: marker.start])
    if marker.clear:
        return True
    if marker.doubtful:
        return False
    if later and later[0].number == 1 and later[0].clear:
        return False
    addressed = text[: marker.start].rstrip().endswith(":")
    followed = _leads_on(marker, later)
    return marker.style == "round" or addressed or followed or text[marker.end :].lstrip().startswith("[")


def _continues(taken: Sequence[_Marker], marker: _Marker, later: Sequence[_Marker]) -> bool:
    style, expected = taken[0].style, taken[-1].number + 1
    if marker.number >= expected + MAX_GAP:
        return False
    if marker.clear and marker.style == style:
        return True
    if any(other.clear and other.style == style and other.number <= marker.number for other in later):
        return False  # the real one is still to come
    if marker.doubtful:
        return marker.style == style and marker.number == expected and _leads_on(marker, later)
    if marker.style != style:
        rival = any(other.style == style and other.number == marker.number for other in later)
        return marker.number == expected and not rival and (marker.clear or marker.style != "dot")
    if style != "dot" or marker.lower:
        return marker.number >= expected - 1
    return marker.number == expected
