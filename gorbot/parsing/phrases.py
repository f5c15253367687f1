"""Recovery phrases: four made-up words, 66 bits in all. That is beyond guessing, so a plain hash will do."""

import re
from hashlib import sha256

RANDOM_BYTES = 16

_CONSONANTS, _VOWELS = "bdfghjklmnprstvz", "aeiou"
_LETTERS = (_CONSONANTS, _VOWELS, _CONSONANTS, _VOWELS, _CONSONANTS)
_WORD = "".join(f"[{letters}]" for letters in _LETTERS)
_ANYWHERE = re.compile(rf"(?<![a-z])(?=({_WORD}(?:[\s,.-]*{_WORD}){{3}})(?![a-z]))", re.IGNORECASE)
# With a slip in one word, it would still give the phrase away.
_HYPHENED = re.compile(r"\b[a-z]{4,6}(?:-[a-z]{4,6}){3}\b", re.IGNORECASE)


def make(entropy: str) -> str:
    """Make a phrase from random bytes, which are given in hex."""
    number, made = int(entropy, 16), ""
    for letters in _LETTERS * 4:
        number, index = divmod(number, len(letters))
        made += letters[index]
    return "-".join(made[start : start + 5] for start in range(0, 20, 5))


def hashed(phrase: str) -> str:
    return sha256(re.sub(r"[^a-z]", "", phrase.lower()).encode()).hexdigest()


def within(text: str) -> list[str]:
    """List whatever in a line has the shape of a phrase."""
    return _ANYWHERE.findall(text) if len(text) >= 20 else []


def blanked(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return "[phrase]" if len(re.findall(rf"\b{_WORD}\b", match[0].lower())) >= 3 else match[0]

    return _HYPHENED.sub(blank, text) if text.count("-") >= 3 else text
