"""Finding the fighter that a typed name means."""

from collections.abc import Callable, Iterable, Mapping

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, squash, suggest, words

_PUNCTUATION = " :,.!?@\"'*“”‘’()"


class Names:
    """A finder of fighters by name or current nick: exactly if it can, else loosely, and never by a guess."""

    def __init__(
        self,
        names: Iterable[str],
        nicks: Callable[[], Mapping[str, str]] = dict,
        fold: Callable[[str], str] = str.lower,
    ) -> None:
        self._names = tuple(names)
        self._nicks = nicks  # nick -> name; asked for only when needed, since most moves name nobody
        self._fold = fold

    def as_typed(self, text: str) -> str:
        """Give the text with any names that shielding.py has hidden put back."""
        return text

    def find(self, typed: str) -> str | None:
        bare = typed.strip(_PUNCTUATION)
        if not bare:
            return None
        folded, loose = self._fold(bare), squash(bare)
        own = [(name, name) for name in self._names]
        nicks = list(self._nicks().items())
        for matches in (
            {name for spelling, name in own if self._fold(spelling) == folded},
            {name for spelling, name in nicks if self._fold(spelling) == folded},
            {name for spelling, name in own + nicks if loose and squash(spelling) == loose},
            {name for name in self._names if " " in name and loose in words(name)},
        ):
            if len(matches) > 1:
                raise Refusal("name.ambiguous", typed=clip(bare), options=", ".join(sorted(matches)))
            if matches:
                return matches.pop()
        return None

    def require(self, typed: str) -> str:
        name = self.find(typed)
        if name is None:
            raise Refusal("name.unknown", typed=clip(typed), options=suggest(typed, self._names))
        return name


def to_pick_from(enemies: Iterable[str]) -> tuple[str, ...]:
    """Give the targets of a choice. A lone enemy goes without saying."""
    names = tuple(enemies)
    return names if len(names) > 1 else ()
