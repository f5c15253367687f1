"""Reading what people type: loose matching, near misses, numbers and lengths of time."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from gorbot.base.notes import Refusal

T = TypeVar("T")

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
MAX_ECHO = 40

_WORD = re.compile(r"[^\W_]+")
_UNITS = {
    spelling: size
    for size, spellings in {
        SECOND: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        7 * DAY: "w wk wks week weeks",
    }.items()
    for spelling in spellings.split()
}
_SPAN = re.compile(r"(\d{1,7}(?:\.\d{1,3})?)\s*([a-z]+)\s*")
_COUNT_WORDS = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {"a": 1, "an": 1} | {word: n for n, word in enumerate(_COUNT_WORDS.split(), 1)}
SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


def words(text: str) -> list[str]:
    """Give the words of a text, without case, accents or punctuation."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(text.casefold().replace("&", " and "))


def squash(text: str) -> str:
    """Reduce a text to its letters and digits, so that `Stop-Thrust` equals `stopthrust`."""
    return "".join(words(text))


def clip(text: str, limit: int = MAX_ECHO) -> str:
    """Shorten typed text that is quoted back, to keep the answer to one line."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def nearest(typed: str, options: Iterable[str], most: int = 3, cutoff: float = 0.6) -> list[str]:
    by_key = {squash(option): option for option in options}
    return [by_key[key] for key in difflib.get_close_matches(squash(typed)[:80], by_key, most, cutoff)]


def suggest(typed: str, options: Iterable[str]) -> str:
    """Name the nearest valid options, or the first dozen if none is near."""
    listed = list(options)
    family = [option for option in listed if option.lower().startswith(f"{typed.lower()}-")]
    return ", ".join(family[:12] or nearest(typed, listed) or listed[:12])


def pick(term: str, typed: str, options: Mapping[str, T]) -> T:
    """Give the option that was typed, or refuse and name the nearest."""
    key = squash(typed)
    for spelling, value in options.items():
        if squash(spelling) == key:
            return value
    raise Refusal("terms.bad_value", term=term, typed=clip(typed), options=suggest(typed, options))


def spelt(typed: str, options: Mapping[str, T], ignoring: Iterable[str], plurals: bool = True) -> T | None:
    """Find the option that was typed, give or take articles, plurals and the words to ignore."""
    small = {"a", "an", "the", *ignoring}

    def stem(text: str) -> str:
        kept = [word for word in words(text) if word not in small]
        return "".join(re.sub("e?s$|e$", "", word) if plurals else word for word in kept)

    for key in (squash, stem):
        wanted = key(typed)
        if wanted and len(found := {value for s, value in options.items() if key(s) == wanted}) == 1:
            return found.pop()
    return None


def one_of(term: str, typed: str, *options: str) -> str:
    return pick(term, typed, {option: option for option in options})


def switch(term: str, typed: str) -> bool:
    return SWITCH[key] if (key := squash(typed)) in SWITCH else one_of(term, typed, "on", "off") == "on"


def whole_number(term: str, typed: str, low: int, high: int) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", typed.strip()) or not low <= int(typed) <= high:
        raise Refusal("terms.bad_number", term=term, typed=clip(typed), low=low, high=high)
    return int(typed)


def duration(term: str, typed: str, longest: int = 7 * DAY) -> int:
    """Read `90s`, `5 min` or `1h30m` as milliseconds. A bare number is refused: its unit would be a guess."""
    text = typed.strip().lower()
    spans = _SPAN.findall(text)
    if spans and not _SPAN.sub("", text) and all(unit in _UNITS for _, unit in spans):
        total = round(sum(float(amount) * _UNITS[unit] for amount, unit in spans))
        if SECOND <= total <= longest:
            return total
    raise Refusal("terms.bad_time", term=term, typed=clip(typed), longest=span(longest))


def span(milliseconds: int) -> str:
    """Write a length of time in its two largest units: `1m30s`, `3d2h`."""
    parts, left = [], milliseconds
    for size, unit in ((DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s")):
        amount, left = divmod(left, size)
        if amount:
            parts.append(f"{amount}{unit}")
    return "".join(parts[:2]) or "0s"


def counted(text: str) -> tuple[int, str]:
    """Split `two guards`, `2x archers` or `archers x2` into the count and the thing."""
    text = text.strip()
    if match := re.fullmatch(r"([0-9]{1,6})\s*(?:[x×]\s)?\s*(\D.*)", text, re.IGNORECASE):
        return int(match[1]), match[2]
    if match := re.fullmatch(r"(.+?)\s+[x×]\s*([0-9]{1,6})", text, re.IGNORECASE):
        return int(match[2]), match[1]
    first, _, rest = text.partition(" ")
    return (COUNTS[first.lower()], rest) if rest and first.lower() in COUNTS else (1, text)


def name_key(name: str) -> str:
    return squash(name) or name.lower()


_RFC1459 = str.maketrans("[]\\~", "{}|^")


def channel_key(channel: str) -> str:
    return channel.lower().translate(_RFC1459)


def wrap(parts: Sequence[str], joiner: str, width: int) -> list[str]:
    """Join parts into as few lines as will hold them, each of at most `width` bytes. No part is cut."""
    lines: list[str] = []
    for part in parts:
        if lines and len((joined := lines[-1] + joiner + part).encode()) <= width:
            lines[-1] = joined
        else:
            lines.append(part)
    return lines
