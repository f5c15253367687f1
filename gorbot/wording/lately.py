"""What narration and lessons a channel has heard, and how lately, so that the bot does not repeat itself."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from cachetools import LRUCache

from gorbot.base.text import HOUR

FRESH_AFTER = 250  # sentences, which is about six duels
LESSON_LASTS = 3 * HOUR  # since it was last of use
MAX_LESSONS = 5000
THOROUGH = 2  # tellings in one fight, after which a lesson has been had


class Phrase(NamedTuple):
    """One variant of a message. A journal spells it `duel.down#3`."""

    key: str
    variant: int

    def __str__(self) -> str:
        return f"{self.key}#{self.variant}"


class Lately:
    def __init__(self, journalled: Iterable[str] = ()) -> None:
        self._heard: dict[str, dict[int, int]] = {}  # by key and variant, the count when it was last heard
        self._count = 0
        for spelt in journalled:
            key, _, variant = spelt.rpartition("#")
            self.hear(Phrase(key, int(variant)))

    def hear(self, phrase: Phrase) -> None:
        self._count += 1
        self._heard.setdefault(phrase.key, {})[phrase.variant] = self._count

    def when(self, phrase: Phrase) -> int:
        """Give a number that is higher the more lately the phrase was heard, and 0 if it never was."""
        return self._heard.get(phrase.key, {}).get(phrase.variant, 0)

    def is_fresh(self, phrase: Phrase) -> bool:
        return self.when(phrase) <= max(0, self._count - FRESH_AFTER)

    def freshest(self, key: str, variants: int, lot: int, taken: Collection[int] = ()) -> Phrase:
        """Give a variant that was never heard, chosen by `lot`, or else the one that was heard longest ago."""
        heard = self._heard.get(key, {}) | dict.fromkeys(taken, self._count + 1)
        if unheard := [variant for variant in range(variants) if variant not in heard]:
            return Phrase(key, unheard[lot % len(unheard)])
        return Phrase(key, min(range(variants), key=heard.__getitem__))


class Lessons:
    """Who has been told what. A restart forgets it, which only means that they are told again."""

    def __init__(self) -> None:
        self._given = LRUCache[tuple[str, str, str], tuple[int, int, int]](MAX_LESSONS)

    def give(self, channel: str, name: str, topic: str, fight: int, now: int) -> bool:
        """Note that a fighter has this lesson, and say whether they had it in another fight, or enough in this one."""
        first, used, times = self._given.get((channel, name, topic), (fight, now, 0))
        if now - used > LESSON_LASTS:
            first, times = fight, 0
        self._given[channel, name, topic] = first, now, times + 1
        return first != fight or times >= THOROUGH
