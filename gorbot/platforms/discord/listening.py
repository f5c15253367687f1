"""Hearing each message once, whether it comes as an event or from the history, and each edit and deletion."""

import logging
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from functools import partial
from time import monotonic

import discord
from cachetools import FIFOCache

from gorbot.platforms.discord.reading import plain_text
from gorbot.platforms.discord.reposts import WITHIN, Reposts
from gorbot.platforms.discord.roster import Roster
from gorbot.platforms.discord.venue import Venue
from gorbot.platforms.discord.wire import Wire, time_of
from gorbot.platforms.history import Bookmark
from gorbot.platforms.seam import Heard, User

MAX_MISSED = 5000  # messages in one venue
PAGE = 100  # of the latest messages, which are looked over for edits and deletions that were missed
IDLE_LOOK_BACK = timedelta(minutes=10)  # where nothing is open, an older command is no longer wanted
MARK_EVERY = 60  # seconds of other people's and the bot's own messages

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)

log = logging.getLogger(__name__)


class Listening:
    def __init__(self, wire: Wire, roster: Roster, wrote: Callable[[User, Venue], None]) -> None:
        self._wire, self._roster, self._wrote = wire, roster, wrote
        self._reposts = Reposts(partial(wire.history.reposted, wire.link))
        self._edits = FIFOCache[int, int](1000)  # by message, when it was last edited

    async def message(self, venue: Venue, message: discord.Message) -> None:
        """Hear an event. In a venue that is not open it is left for the history, which keeps the order."""
        async with venue.lock:
            if venue.is_open:
                await self._hear(venue, message)

    async def _hear(self, venue: Venue, message: discord.Message) -> None:
        if not venue.is_news(message.id):
            return
        venue.active_at, wire = monotonic(), self._wire
        if message.webhook_id:
            self._reposts.copied(message)
        if not _is_a_persons(message):
            if venue.channel and time_of(message.id) - time_of(venue.marked) >= MARK_EVERY:
                self._mark(venue, message.id)
            return
        text, venue.marked = self._reposts.without_tags(message), message.id
        user = await self._roster.admit(message.author)
        self._wrote(user, venue)
        wire.listener.heard(wire.link, self._as_heard(message, text, venue))

    def _as_heard(self, message: discord.Message, text: str, venue: Venue) -> Heard:
        for who in message.mentions:
            if not who.bot:
                self._roster.see(who)
        user = self._roster.get(message.author.id) or self._roster.see(message.author)
        plain = plain_text(self._wire, self._roster, text, message.guild, is_prose=venue.channel is not None)
        return Heard(user, venue.channel, plain, thread=venue.thread, id=message.id)

    def _mark(self, venue: Venue, message: int) -> None:
        venue.marked = message
        self._wire.history.passed(self._wire.link, venue.id, message)

    def edited(self, venue: Venue, message: discord.Message) -> None:
        at = (
            round(message.edited_at.timestamp() * 1000) if message.edited_at else 0
        )  # a link's preview is no edit
        if _is_a_persons(message) and at > self._edits.get(message.id, 0):
            self._edits[message.id] = at
            heard = self._as_heard(message, self._reposts.without_tags(message), venue)
            self._wire.history.edited(self._wire.link, heard, at)

    def deleted(self, messages: Iterable[int]) -> None:
        for message in messages:
            self._wire.history.deleted(self._wire.link, message)
            self._reposts.deleted(message)

    # The history. The caller holds the venue's lock.

    async def catch_up(self, venue: Venue, bookmark: Bookmark | None) -> None:
        """Hear what was written, changed or deleted while the bot was away."""
        if not venue.floor:  # it has never been here, and what was said before is not for it
            latest = await self._latest(venue, 1)
            venue.floor = venue.read_to = latest[0].id if latest else int(venue.id)
            self._mark(venue, venue.floor)
        elif bookmark and not bookmark.in_use:
            lately = discord.utils.time_snowflake(discord.utils.utcnow() - IDLE_LOOK_BACK)
            venue.read_to = max(venue.read_to, lately)
        await self.read_on(venue)
        if bookmark and bookmark.logged:
            await self._look_over(venue, bookmark.logged)

    async def read_on(self, venue: Venue) -> None:
        """Hear whatever the history has that no event has brought."""
        count, after = 0, discord.Object(max(venue.read_to, venue.floor))
        await self._wire.pace()
        async for message in self._target(venue).history(after=after, limit=MAX_MISSED):
            await self._hear(venue, message)
            count, venue.read_to = count + 1, message.id
        if count == MAX_MISSED:
            log.warning("%s: too much was written in %s to read it all.", self._wire.server.name, venue.id)
            venue.read_to = (await self._latest(venue, 1))[0].id
        venue.read_at = monotonic()

    async def _look_over(self, venue: Venue, logged: Mapping[int, int]) -> None:
        latest = {message.id: message for message in await self._latest(venue, PAGE)}
        oldest = min(latest) if len(latest) == PAGE else 0
        copies = sorted(number for number, one in latest.items() if one.webhook_id and number not in logged)
        for number in sorted(one for one in logged if one >= oldest):
            if message := latest.get(number):
                self._edits.setdefault(number, logged[number])
                self.edited(venue, message)
                continue
            self.deleted([number])
            if copy := next((one for one in copies if 0 <= time_of(one) - time_of(number) <= WITHIN), None):
                copies.remove(copy)
                self._wire.history.reposted(self._wire.link, number, copy)

    async def _latest(self, venue: Venue, count: int) -> list[discord.Message]:
        await self._wire.pace()
        return [message async for message in self._target(venue).history(limit=count)]

    def _target(self, venue: Venue) -> discord.PartialMessageable:
        channel = self._wire.channel(venue.channel or "")
        guild = channel.guild.id if channel else None
        return self._wire.client.get_partial_messageable(int(venue.id), guild_id=guild)


def _is_a_persons(message: discord.Message) -> bool:
    is_by_a_program = message.author.bot or message.webhook_id
    return bool(message.content.strip()) and message.type in _WRITTEN and not is_by_a_program
