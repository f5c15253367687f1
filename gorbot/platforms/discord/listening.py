"""Hearing each message once, whether it comes as an event or from the history, and each edit and deletion.

A message that was edited before the bot saw it counts from its edit, since that is when its words were written. But a
command in it that starts or stops a recording counts from the start, as those who read it then will have believed.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import monotonic

import discord
from cachetools import FIFOCache

from gorbot.platforms.discord.reading import plain_text
from gorbot.platforms.discord.reposts import WITHIN, Reposts, is_a_copy
from gorbot.platforms.discord.roster import Roster
from gorbot.platforms.discord.venue import Happening, Venue
from gorbot.platforms.discord.wire import Wire, milliseconds, time_of
from gorbot.platforms.seam import Heard, User

AT_A_STRETCH = 50  # happenings, after which presses get a turn

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)


@contextmanager
def _in_turn(venues: Sequence[Venue]) -> Iterator[None]:
    for venue in venues:
        venue.is_in_turn = True
    try:
        yield
    finally:
        for venue in venues:
            venue.is_in_turn = False


class Listening:
    def __init__(self, wire: Wire, roster: Roster, wrote: Callable[[User, Venue], None]) -> None:
        self._wire, self._roster, self._wrote = wire, roster, wrote
        self._reposts = Reposts(partial(wire.history.reposted, wire.link))
        self._edits = FIFOCache[int, int](1000)  # by message, when it was last edited
        self._half_heard: set[int] = set()  # the messages that wait for the moment of their edit

    async def hear(self, venues: Sequence[Venue], up_to: int) -> None:
        """Hear what these venues hold up to a moment, in the order in which it happened."""
        writers = {one.by.id: one.by for venue in venues for one in venue.held if one.by and one.at <= up_to}
        await asyncio.gather(*map(self._roster.admit, writers.values()))
        due = sorted((one for venue in venues for one in venue.release(up_to)), key=lambda one: one.at)
        for start in range(0, len(due), AT_A_STRETCH):
            if start:
                await asyncio.sleep(0)
            with _in_turn(venues):
                for happening in due[start : start + AT_A_STRETCH]:
                    happening.hear()

    def writing(self, venue: Venue, message: discord.Message, was_missed: bool) -> Happening:
        wire, hear = self._wire, partial(self._written, venue, message, was_missed)
        if not _is_a_persons(message):
            return Happening(message.id, hear)
        text = plain_text(wire, self._roster, message.content, message.guild, is_prose=False)
        split = wire.history.split(wire.link, venue.channel, text)
        return Happening(message.id, hear, message.author, bool(split.steering), split.has_a_command)

    def editing(self, venue: Venue, message: discord.Message) -> Happening:
        at = discord.utils.time_snowflake(message.edited_at or message.created_at, high=True)
        by = message.author if _is_a_persons(message) else None
        return Happening(max(at, message.id), partial(self.edited, venue, message), by)

    def _written(self, venue: Venue, message: discord.Message, was_missed: bool) -> None:
        if not venue.is_news(message.id):
            return
        venue.active_at, wire = monotonic(), self._wire
        venue.unread_since = min(venue.unread_since, venue.active_at)
        if message.webhook_id:
            self._reposts.copied(message)
        if not _is_a_persons(message):
            return
        heard = self._as_heard(venue, message, was_missed)
        self._wrote(heard.user, venue)
        if heard.edited_at:
            self._half_heard.add(message.id)
            heard = replace(
                heard, text=wire.history.split(wire.link, venue.channel, heard.text).steering, edited_at=0
            )
        wire.listener.heard(wire.link, heard)

    def edited(self, venue: Venue, message: discord.Message) -> None:
        at, wire = edited_at(message), self._wire
        if message.id in self._half_heard:
            self._half_heard.remove(message.id)
            self._edits[message.id] = at
            heard = self._as_heard(venue, message)
            rest = wire.history.split(wire.link, venue.channel, heard.text).rest
            wire.listener.heard(wire.link, replace(heard, text=rest))
        elif message.id > venue.read_to and venue.is_unheard(message.id):
            return  # its own event was lost, and the history will bring both
        elif _is_a_persons(message) and at > self._edits.get(message.id, 0):
            self._edits[message.id] = at
            wire.history.edited(wire.link, self._as_heard(venue, message))

    def deleted(self, message: int) -> None:
        self._wire.history.deleted(self._wire.link, message)
        self._reposts.deleted(message)

    def repeats(self, copy: discord.Message, original: int) -> bool:
        """Say whether a webhook's message is a proxy's copy of one that was logged."""
        if abs(time_of(copy.id) - time_of(original)) > WITHIN:
            return False
        text = plain_text(self._wire, self._roster, copy.content, copy.guild, is_prose=True)
        written = self._wire.history.words(self._wire.link, original)
        return is_a_copy(copy.id, text.replace("*", ""), original, written.replace("*", ""))

    def mark(self, venue: Venue, message: int) -> None:
        self._wire.history.passed(self._wire.link, venue.id, message, is_private=venue.channel is None)

    def _as_heard(self, venue: Venue, message: discord.Message, was_missed: bool = True) -> Heard:
        for who in message.mentions:
            if not who.bot:
                self._roster.see(who)
        user = self._roster.get(message.author.id) or self._roster.see(message.author)
        typed = self._reposts.without_tags(message)
        return Heard(
            user,
            venue.channel,
            plain_text(self._wire, self._roster, typed, message.guild, is_prose=venue.channel is not None),
            thread=venue.thread,
            id=message.id,
            sent_at=milliseconds(message.created_at),
            edited_at=edited_at(message),
            was_missed=was_missed,
        )


def edited_at(message: discord.Message) -> int:
    """Give the time of a message's last edit, or 0. The preview of a link is no edit."""
    return milliseconds(message.edited_at) if message.edited_at else 0


def _is_a_persons(message: discord.Message) -> bool:
    is_by_a_program = message.author.bot or message.webhook_id
    return bool(message.content.strip()) and message.type in _WRITTEN and not is_by_a_program
