"""Following PluralKit and Tupperbox, which repost a player's message by webhook and delete the original.

The original is what the bot hears, since only it says who wrote it. A copy decides nothing but that the deletion was
not the writer's wish, and which marks they use to call the proxy.
"""

from collections.abc import Callable
from dataclasses import dataclass

import discord
from cachetools import FIFOCache

from gorbot.platforms.discord.wire import time_of

WITHIN = 10  # seconds between a message and its copy
MAX_RECENT, MAX_WRITERS = 200, 2000
MAX_TAG = 30  # characters


@dataclass(slots=True)
class _Original:
    venue: int
    writer: int
    text: str
    copy: int = 0
    copied_text: str = ""
    is_deleted: bool = False


def is_a_copy(copy: int, copied: str, original: int, written: str) -> bool:
    last_line = copied.rpartition("\n")[2]  # a proxy puts a quotation ahead of a reply
    return 0 <= time_of(copy) - time_of(original) <= WITHIN and bool(last_line) and last_line in written


class Reposts:
    def __init__(self, reposted: Callable[[int, int], None]) -> None:
        self._reposted = reposted
        self._recent = FIFOCache[int, _Original](MAX_RECENT)
        self._tags = FIFOCache[int, list[tuple[str, str]]](MAX_WRITERS)  # what goes before and after

    def without_tags(self, message: discord.Message) -> str:
        """Note an original, and give its text as the proxy will show it."""
        text = message.content.strip()
        self._recent.setdefault(message.id, _Original(message.channel.id, message.author.id, text))
        for before, after in self._tags.get(message.author.id, ()):
            if text.startswith(before) and text.endswith(after):
                return text.removeprefix(before).removesuffix(after)
        return text

    def copied(self, copy: discord.Message) -> None:
        text = copy.content.strip()
        for number, one in sorted(self._recent.items(), reverse=True):
            if one.venue == copy.channel.id and not one.copy and is_a_copy(copy.id, text, number, one.text):
                one.copy, one.copied_text = copy.id, text
                self._settle(number, one)
                return

    def deleted(self, number: int) -> None:
        if one := self._recent.get(number):
            one.is_deleted = True
            self._settle(number, one)

    def _settle(self, number: int, one: _Original) -> None:
        if not (one.copy and one.is_deleted):
            return
        self._reposted(number, one.copy)
        before, found, after = one.text.partition(one.copied_text)
        tags, known = (before.strip(), after.strip()), self._tags.get(one.writer, [])
        means_nothing = set("(*_!").isdisjoint(before + after)  # else the bot must go on seeing it
        if found and any(tags) and means_nothing and len(before + after) <= MAX_TAG and tags not in known:
            self._tags[one.writer] = [tags, *known][:MAX_TAG]
