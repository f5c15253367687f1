"""Reading a venue's history, to find what was written, edited or deleted without any event reaching the bot."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from math import inf
from typing import NamedTuple

import discord

from gorbot.platforms.discord.listening import Listening, edited_at
from gorbot.platforms.discord.venue import Happening, Venue
from gorbot.platforms.discord.wire import Wire
from gorbot.platforms.history import Bookmark

MAX_MISSED = 5000  # of the latest messages in one venue
MAX_LOOKED_OVER = 1000  # of them, for edits and deletions that were missed
PAGE = 100  # messages that one request brings
IDLE_LOOK_BACK = timedelta(minutes=10)  # where nothing is open, an older command is no longer wanted

log = logging.getLogger(__name__)


class Backlog(NamedTuple):
    venue: Venue
    whole_to: int  # with what was found, nothing up to this moment is missing any more
    found: Sequence[Happening] = ()
    read_to: int | None = None  # the latest message, if the history was read


class Backlogs:
    def __init__(self, wire: Wire, listening: Listening) -> None:
        self._wire, self._listening = wire, listening

    async def after_an_absence(self, venue: Venue, bookmark: Bookmark | None) -> Backlog:
        if not venue.floor:  # it has never been here, and what was said before it came is not for it
            latest = [message.id for message in await self._latest(venue, inf)]
            venue.floor = int(venue.id)  # every event is news, though the history may have it already
            first_held = min((one.at for one in venue.held), default=0)
            venue.read_to = first_held - 1 if first_held else max([*latest, venue.floor])
            self._listening.mark(venue, venue.read_to)
        if bookmark and not bookmark.in_use:
            lately = discord.utils.time_snowflake(discord.utils.utcnow() - IDLE_LOOK_BACK)
            venue.floor = max(venue.floor, lately)
        return await self.read(venue, thoroughly=True)

    async def read(self, venue: Venue, thoroughly: bool = False) -> Backlog:
        """Find what the bot has missed. Only a thorough read finds deletions, or the edits of older messages."""
        held_to, read_to = venue.latest_held, max(venue.read_to, venue.floor)
        logged = self._wire.history.logged(self._wire.link, venue.id)
        depth = MAX_LOOKED_OVER if thoroughly else PAGE
        messages = await self._latest(venue, read_to, min(logged, default=inf), depth)
        found = list(self._deletions(venue, messages, logged)) if thoroughly else []
        for message in reversed(messages):
            is_new = message.id > read_to
            if is_new and venue.is_unheard(message.id):
                found.append(self._listening.writing(venue, message, was_missed=True))
            if edited_at(message) > logged.get(message.id, 0 if is_new else inf):
                found.append(self._listening.editing(venue, message))
        whole_to = max([held_to, *(one.at for one in found)])
        return Backlog(venue, whole_to, found, messages[0].id if messages else 0)

    async def _latest(
        self, venue: Venue, back_to: float, on_to: float = inf, depth: int = 0
    ) -> list[discord.Message]:
        """Give the messages from the newest back to `back_to`, and on to `on_to` while there are fewer than `depth`."""
        wire, messages = self._wire, list[discord.Message]()
        channel = wire.channel(venue.channel or "")
        target = wire.client.get_partial_messageable(
            int(venue.id), guild_id=channel.guild.id if channel else None
        )
        await wire.pace()
        async for message in target.history(limit=MAX_MISSED):
            messages.append(message)
            if message.id <= back_to and (message.id <= on_to or len(messages) >= depth):
                return messages
        if len(messages) == MAX_MISSED:
            log.warning("%s: too much was written in %s to read it all.", wire.server.name, venue.id)
        return messages

    def _deletions(
        self, venue: Venue, messages: Sequence[discord.Message], logged: Mapping[int, int]
    ) -> Iterator[Happening]:
        """Give the logged messages that are gone. They come before all that is new, which might publish them."""
        if not messages:  # as it is without the permission to read it, and that shows nothing
            return
        reached = messages[-1].id if len(messages) >= MAX_LOOKED_OVER else 0
        copies = [message for message in reversed(messages) if message.webhook_id]
        for number in sorted(logged.keys() - {message.id for message in messages}):
            if number > reached:
                yield Happening(number, partial(self._listening.deleted, number))
                if copy := next((one for one in copies if self._listening.repeats(one, number)), None):
                    copies.remove(copy)
                    yield Happening(
                        number, partial(self._wire.history.reposted, self._wire.link, number, copy.id)
                    )
