"""Hearing each message once, whether it comes as an event or from the history, and each edit and deletion."""

import logging
from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial
from math import inf
from time import monotonic

import discord
from cachetools import FIFOCache

from gorbot.platforms.discord.reading import plain_text
from gorbot.platforms.discord.reposts import WITHIN, Reposts, is_a_copy
from gorbot.platforms.discord.roster import Roster
from gorbot.platforms.discord.venue import MAX_HELD, Venue
from gorbot.platforms.discord.wire import Wire, time_of
from gorbot.platforms.history import Bookmark
from gorbot.platforms.seam import Heard, User

MAX_MISSED = 5000  # messages in one venue
MAX_LOOKED_OVER = 1000  # of the latest messages, for edits and deletions that were missed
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
        """Hear an event. In a venue that is not open it is held, to be heard in its place in the history."""
        async with venue.lock:
            if venue.is_open:
                await self._hear(venue, message)
            elif len(venue.held) < MAX_HELD:
                venue.held[message.id] = message
            else:
                venue.is_behind = True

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
        return Heard(
            user, venue.channel, plain, thread=venue.thread, id=message.id, edited_at=_edited_at(message)
        )

    def _mark(self, venue: Venue, message: int) -> None:
        venue.marked = message
        self._wire.history.passed(self._wire.link, venue.id, message)

    def edited(self, venue: Venue, message: discord.Message) -> None:
        at = _edited_at(message)
        if message.id in venue.held:
            venue.changes.append(partial(self.edited, venue, message))
        elif _is_a_persons(message) and at > self._edits.get(message.id, 0):
            self._edits[message.id] = at
            heard = self._as_heard(message, self._reposts.without_tags(message), venue)
            self._wire.history.edited(self._wire.link, heard)

    def deleted(self, venue: Venue, messages: Collection[int]) -> None:
        for message in messages:
            if message in venue.held:
                venue.changes.append(partial(self.deleted, venue, [message]))
            else:
                self._wire.history.deleted(self._wire.link, message)
                self._reposts.deleted(message)

    # The history. The caller holds the venue's lock.

    async def catch_up(self, venue: Venue, bookmark: Bookmark | None) -> None:
        """Hear what was written, changed or deleted while the bot was away."""
        if not venue.floor:  # it has never been here, and what was said before it came is not for it
            await self._wire.pace()
            latest = [message.id async for message in self._target(venue).history(limit=1)]
            venue.floor = int(venue.id)  # every event is news, though the history may have it already
            venue.read_to = min(venue.held) - 1 if venue.held else max([*latest, venue.floor])
            self._mark(venue, venue.read_to)
        if bookmark and not bookmark.in_use:
            lately = discord.utils.time_snowflake(discord.utils.utcnow() - IDLE_LOOK_BACK)
            venue.read_to = max(venue.read_to, lately)
        if not venue.is_behind:
            await self._hear_held(venue)
            return
        await self.read_on(venue)
        if logged := self._wire.history.logged(self._wire.link, venue.id):
            await self._look_over(venue, logged)

    async def read_on(self, venue: Venue) -> None:
        """Hear whatever the history has that no event has brought."""
        count, after = 0, discord.Object(max(venue.read_to, venue.floor))
        await self._wire.pace()
        async for message in self._target(venue).history(after=after, limit=MAX_MISSED):
            await self._hear_held(venue, up_to=message.id)
            await self._hear(venue, message)
            count, venue.read_to = count + 1, message.id
        if count == MAX_MISSED:
            log.warning("%s: too much was written in %s to read it all.", self._wire.server.name, venue.id)
            venue.read_to = discord.utils.time_snowflake(discord.utils.utcnow())
        await self._hear_held(venue)
        venue.read_at = monotonic()

    async def _hear_held(self, venue: Venue, up_to: float = inf) -> None:
        for number in sorted(one for one in venue.held if one <= up_to):
            message = venue.held.pop(number)
            if number > venue.read_to:
                await self._hear(venue, message)
        while venue.changes and not venue.held:
            venue.changes.popleft()()

    async def _look_over(self, venue: Venue, logged: dict[int, int]) -> None:
        """Go back through the history, to find which of these messages have been edited or deleted."""
        missing, copies, count, reached = set(logged), list[discord.Message](), 0, inf
        oldest = min(logged)
        await self._wire.pace()
        async for message in self._target(venue).history(limit=MAX_LOOKED_OVER):
            count, reached = count + 1, message.id
            if message.id in logged:
                missing.remove(message.id)
                self._edits.setdefault(message.id, logged[message.id])
                self.edited(venue, message)
            elif message.webhook_id:
                copies.insert(0, message)
            if message.id <= oldest:
                break
        # Without the permission to read it, the history is empty, and that shows nothing.
        for number in sorted(one for one in missing if one > reached or 0 < count < MAX_LOOKED_OVER):
            self.deleted(venue, [number])
            if copy := next((one for one in copies if self._repeats(one, number)), None):
                copies.remove(copy)
                self._wire.history.reposted(self._wire.link, number, copy.id)

    def _repeats(self, copy: discord.Message, original: int) -> bool:
        if abs(time_of(copy.id) - time_of(original)) > WITHIN:
            return False
        text = plain_text(self._wire, self._roster, copy.content, copy.guild, is_prose=True)
        written = self._wire.history.words(self._wire.link, original)
        return is_a_copy(copy.id, text.replace("*", ""), original, written.replace("*", ""))

    def _target(self, venue: Venue) -> discord.PartialMessageable:
        channel = self._wire.channel(venue.channel or "")
        guild = channel.guild.id if channel else None
        return self._wire.client.get_partial_messageable(int(venue.id), guild_id=guild)


def _edited_at(message: discord.Message) -> int:
    """Give the time of a message's last edit, or 0. The preview of a link is no edit."""
    return round(message.edited_at.timestamp() * 1000) if message.edited_at else 0


def _is_a_persons(message: discord.Message) -> bool:
    is_by_a_program = message.author.bot or message.webhook_id
    return bool(message.content.strip()) and message.type in _WRITTEN and not is_by_a_program
