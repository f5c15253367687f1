"""Finding the numbered actions in a post, among the other numbers that prose holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gorbot.rules.text import COUNTS

MAX_GAP = 3  # a number further than this past the last one is a quantity

_MARKER = re.compile(
    r"\( ?(?P<round>[0-9]{1,2}) ?\)[.:]?"
    r"|(?:(?<![\w.,:/#$+-])|(?<=[^\d\s][.,:]))(?:(?P<half>[0-9]{1,2})\.?\)|(?P<dot>[0-9]{1,2})\.(?![0-9.]))"
)
# An order or a remark in parentheses holds no marker: "[row 3]", "(about 3)".
_ASIDE = re.compile(r"\[[^\[\]\n]*\]|\((?! ?[0-9]{1,2} ?\))(?<![:;]\()[^()\n]*\)")
_BEFORE_A_QUANTITY = re.compile(
    r"(?<!heave )(?<!heaves )(?<!come )(?<!comes )(?<!turn )(?<!turns )"
    r"\b(?:to|of|at|by|in|for|from|about|around|only|just|nearly|within|than|is|are|was|were|all|another|"
    r"the|my|your|number|no|range|rule|action|counts?|counting|loses?|lost|leaves|leaving|or|"
    rf"{'|'.join(word for word in COUNTS if len(word) > 2)})[\s:]*$",
    re.IGNORECASE,
)
_BREAKS = ".!?;*~|])>\"”'’—–-"


@dataclass(frozen=True, slots=True)
class _Marker:
    number: int
    style: str
    start: int
    end: int
    clear: bool  # it opens a line or a sentence
    lower: bool  # what follows could not open a new sentence, so the full stop ended none


def split_actions(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The prose before the first action, and each action with the number that it was given."""
    candidates, taken = _candidates(text), list[_Marker]()
    for index, marker in enumerate(candidates):
        later = candidates[index + 1 :]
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
        quantity = _BEFORE_A_QUANTITY.search(before)
        # A new line is a clear place, unless a client cut a sentence there.
        cut = quantity and style == "dot" and quantity[0].split()[0].lower() in ("to", "of", "at", "by")
        if number and not (quantity and (last != "\n" or cut) and not _is_plain(style, quantity[0])):
            lower = bool(re.match(r"\s*(?:\[|(?!then\b)[a-z])", text[match.end() :]))
            clear = last in ("", "\n") or last in _BREAKS
            found.append(_Marker(number, style, match.start(), match.end(), clear, lower))
    return found


def _is_plain(style: str, word_before: str) -> bool:
    """`(2)` is a marker after most words, but not in "two (2) stones" or "your (2)"."""
    word = word_before.strip(" :\n").lower()
    return style == "round" and word not in (*COUNTS, "the", "my", "your", "action", "by", "of", "rule")


def _opens(text: str, marker: _Marker, later: Sequence[_Marker]) -> bool:
    if marker.number != 1:
        return marker.number < 10 and not re.search(r"\w", text[: marker.start])
    if marker.clear:
        return True
    if later and later[0].number == 1 and later[0].clear:
        return False
    addressed = text[: marker.start].rstrip().endswith(":")
    followed = any(other.number == 2 and other.style == marker.style for other in later)
    return marker.style == "round" or addressed or followed or text[marker.end :].lstrip().startswith("[")


def _continues(taken: Sequence[_Marker], marker: _Marker, later: Sequence[_Marker]) -> bool:
    style, expected = taken[0].style, taken[-1].number + 1
    if marker.number >= expected + MAX_GAP:
        return False
    if marker.clear and marker.style == style:
        return True
    if any(other.clear and other.style == style and other.number <= marker.number for other in later):
        return False  # the real one is still to come
    if marker.style != style:
        rival = any(other.style == style and other.number == marker.number for other in later)
        return marker.number == expected and not rival and (marker.clear or marker.style != "dot")
    if style != "dot" or marker.lower:
        return marker.number >= expected - 1
    # Someone who has ended each action with a full stop has not suddenly left one out.
    return marker.number == expected and not (len(taken) > 1 and all(other.clear for other in taken))
