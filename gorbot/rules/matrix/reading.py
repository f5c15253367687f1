"""Reading a move as people type it. A move is final, so anything doubtful is asked about."""

import re
from collections.abc import Callable
from typing import TypeVar

from gorbot.base.notes import Chatter, Refusal
from gorbot.base.text import nearest, squash, words
from gorbot.rules.matrix.tables import MoveTable

T = TypeVar("T")

_SMALL = ("to", "the", "and", "a", "an", "at", "n", "then", "for", "on", "his", "her", "their", "your", "my")
_GAP = f"(?:{'|'.join(_SMALL)})*"
_LEAD = re.compile(
    r"^(?:(?:ok|okay|please) )?(?:(?:my )?(?:move|order) (?:is )?|i (?:ll |will )?)?"
    r"(?:(?:choose|pick|use|do|try|go with|go for|makes?|uses|tries) )?(?:(?:an?|the) )?"
)
_TRAIL = re.compile(r" (?:please|pls|plz|again|him|her|them)$")
_FLEE = r"(?:flees?|fleeing|escapes?)"
_FLEE_LAST = re.compile(
    rf"(?:[\s,;+&]|and|then)*(?:(?:try|tries) to )?(?:\(|(?<![a-z])|(?<=and)){_FLEE}\W*$", re.IGNORECASE
)
_FLEE_ANYWHERE = re.compile(_FLEE, re.IGNORECASE)
_FLEE_FIRST = re.compile(rf"^\W*{_FLEE}\b(?:[\s,;+&]|(?:and|then|with)\b)*", re.IGNORECASE)
_AIM = re.compile(r"^(?:(?:at|on|against|vs\.?|to)\s+|(?:@|-*>)\s*)", re.IGNORECASE)
_POSSESSIVE = re.compile(r"\b(?:at|to|on|for)\s+(.+?)['’]s\s", re.IGNORECASE)
# ":3", "<3" and "+1" are talk, not the third or first move.
_EMOTICON = re.compile(r"^(?:[<=+^;-]|>?:(?!:))\s*\d+\W*$")
_LONGEST_MOVE = 8  # words
_POINTING = frozenset(words("his her their its your my the a an that him them it you"))
_BODY = frozenset(
    words("head face eye throat neck shoulder chest breast heart rib side belly gut stomach back arm wrist")
    + words("hand hip thigh leg knee foot feet body torso midsection shield guard")
)


class MoveReader:
    def __init__(self, table: MoveTable) -> None:
        self.options = ", ".join(move.name for move in table.moves[:12])
        self._names = {move.id: move.name for move in table.moves}
        self._exact: dict[str, str] = {}
        self._phrases: dict[str, str] = {}
        self._patterns: list[tuple[re.Pattern[str], str]] = []
        for number, move in enumerate(table.moves, 1):
            phrases = (move.id, move.name, *move.also)
            self._exact |= {squash(spelling): move.id for spelling in (str(number), *phrases, *move.codes)}
            self._phrases |= dict.fromkeys(phrases, move.id)
            self._patterns.append((re.compile("|".join(map(_pattern, phrases))), move.id))

    def is_spelt(self, text: str) -> bool:
        """Say whether the text is one word that names a move and says nothing else, as most moves are."""
        return text in self._exact and not without_flight(text)[1]

    def match(self, text: str) -> str | None:
        """Give the move that the whole text names, if any."""
        if text in self._exact:
            return self._exact[text]
        if "?" in text or _EMOTICON.match(text.strip()):
            return None
        parts = words(text)
        joined = "".join(parts)
        if joined in self._exact:
            return None if joined.isdigit() and len(parts) > 1 else self._exact[joined]
        core = _TRAIL.sub("", _LEAD.sub("", " ".join(parts))).replace(" ", "")
        found = {move for pattern, move in self._patterns if pattern.fullmatch(core)}
        return found.pop() if len(found) == 1 else None

    def aimed(
        self, text: str, find: Callable[[str], T | None], require: Callable[[str], T]
    ) -> tuple[str, T | None] | None:
        """Read a move and its target, if any: `cut`, `cut at Tarl`, `cut Tarl`, `cut to Tarl's head`."""
        if move := self.match(text):
            return move, None
        if "?" in text:
            return None
        owner = _POSSESSIVE.search(text)
        if owner and (move := self.match(text[: owner.start(1)] + text[owner.end() :])):
            return move, require(owner[1])
        parts = re.sub(r"(@|-*>)", r" \1", text).split()
        for split in range(min(len(parts) - 1, _LONGEST_MOVE), 0, -1):
            if move := self.match(" ".join(parts[:split])):
                rest = " ".join(parts[split:])
                if _AIM.match(rest) and len(parts) - split <= 5:
                    return move, require(_AIM.sub("", rest))
                if (target := find(rest)) is not None:
                    return move, target
        return None

    def doubt(self, text: str) -> Refusal:
        """Give the refusal for text that is no move: a suggestion if it comes near one, or else Chatter."""
        parts = words(text)
        spellings = self._phrases | {code: move for code, move in self._exact.items() if len(code) > 3}
        close = nearest(text, spellings, cutoff=0.72) or [
            phrase for phrase in self._phrases if parts and set(parts) <= set(words(phrase)) - set(_SMALL)
        ]
        meant = [spellings[spelling] for spelling in close]
        if not meant and len(parts) <= 3:
            meant = [spellings[near] for part in parts for near in nearest(part, spellings, 1, cutoff=0.8)]
        meant = meant or [m for part in parts if len(part) > 2 and (m := self.match(part))]
        if not meant:
            return Chatter("move.unknown", options=self.options)
        return Refusal("move.near", options=" or ".join(dict.fromkeys(self._names[move] for move in meant)))


def is_no_name(aim: str) -> bool:
    """Say whether a blow is aimed at `his belly` or the like, and not at a misspelt fighter."""
    parts = words(aim)
    return bool(parts) and (parts[0] in _POINTING or parts[-1].removesuffix("s") in _BODY)


def without_flight(text: str) -> tuple[str, bool]:
    """Take `and flee` off either end of the text, and say whether it was there."""
    if not _FLEE_ANYWHERE.search(text) or "?" in text:
        return text, False
    rest = _FLEE_FIRST.sub("", _FLEE_LAST.sub("", text))
    return rest, rest != text


def _pattern(phrase: str) -> str:
    """Make a regex for the phrase without its spaces. Each word may be inflected, with small words between."""
    parts = [word for word in words(phrase) if word not in _SMALL] or words(phrase)
    forms = [
        f"(?:{re.escape(w)}(?:e?s)?" + (f"|{re.escape(w[:-1])}ies)" if w[-1] == "y" else ")") for w in parts
    ]
    return _GAP.join(forms)
