"""Keeping a name whole while an order is taken apart, though it be a keyword or hold `|`, `and` or brackets."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from gorbot.base.notes import Note, Refusal
from gorbot.rules.names import Names

AIMED = r"(?:\b(?:at|against|vs\.?)\s+|[@>]\s*)"
_GOES_ON = r"[\w|\[{}^`\\-]"  # as a longer nick would
_STAND_IN = re.compile(r"qzq[a-z]+?qzq")
_NO_NAME = ("their", "your", "from", "with")


class Shielded(Names):
    """Names that can each be hidden behind a meaningless word. Whatever looks a name up sees what was typed."""

    def __init__(self, names: Names) -> None:
        super().__init__(names._names, names._nicks, names._fold)
        self._typed: dict[str, str] = {}

    def spellings(self, parts: bool = False) -> list[str]:
        """List every name and nick and, with `parts`, the single words of longer names."""
        words = [w for name in self._names for w in name.split() if len(w) > 3 and w.lower() not in _NO_NAME]
        return [*self._names, *self._nicks(), *(words if parts else ())]

    def hide(self, text: str, spellings: Sequence[str], before: str = AIMED, after: str = "") -> str:
        """Hide those of the spellings that stand between the two patterns."""
        present = sorted({s for s in spellings if s.lower() in text.lower()}, key=len, reverse=True)
        if not present:
            return text
        pattern = f"({before})({'|'.join(map(re.escape, present))})(?!{_GOES_ON}){after}"
        return re.sub(pattern, lambda match: match[1] + self._stand_in(match[2]), text, flags=re.IGNORECASE)

    def _stand_in(self, typed: str) -> str:
        word = "qzq" + "".join(chr(ord("b") + int(digit)) for digit in str(len(self._typed))) + "qzq"
        self._typed[word] = typed
        return word

    def as_typed(self, text: str) -> str:
        return _STAND_IN.sub(lambda match: self._typed.get(match[0], match[0]), text)

    def find(self, typed: str) -> str | None:
        typed = self.as_typed(typed)
        return typed if typed in self._names else super().find(typed)

    def require(self, typed: str) -> str:
        return super().require(self.as_typed(typed))


@contextmanager
def shielding(names: Names) -> Iterator[Shielded]:
    """Give names that can be hidden, and put what was typed back into any refusal that leaves the block."""
    shielded = Shielded(names)
    try:
        yield shielded
    except Refusal as refusal:
        said = refusal.note
        values = {k: shielded.as_typed(v) if isinstance(v, str) else v for k, v in said.values.items()}
        refusal.note = Note(said.key, values)
        raise


@contextmanager
def aims_shielded(text: str, names: Names) -> Iterator[tuple[str, Shielded]]:
    """Give the order with each name after `at` hidden, and the names that see through the hiding."""
    with shielding(names) as shielded:
        aimed = re.search(AIMED, text, re.IGNORECASE)
        yield shielded.hide(text, shielded.spellings(parts=True)) if aimed else text, shielded
