"""What the parts of a link share: the client that is logged in, the bot behind the seam, and the pace of requests."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import datetime
from time import monotonic
from typing import Any, TypeVar

import aiohttp
import discord

from gorbot.base.notes import Note
from gorbot.base.token_bucket import TokenBucket
from gorbot.platforms.discord.server import Server
from gorbot.platforms.history import History
from gorbot.platforms.menu import Menu
from gorbot.platforms.seam import Link, Listener

BURST, PER_SECOND = 8, 40  # requests; together they stay under Discord's 50 a second
# A timeout is an OSError too. A request that a new login has overtaken finds its session closed, a RuntimeError.
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError, RuntimeError)

T = TypeVar("T")

log = logging.getLogger(__name__)
logging.getLogger("discord").setLevel(logging.CRITICAL)  # its warnings quote addresses that hold people's ids


def may_pass(error: Exception) -> bool:
    """Say whether a request that failed like this is worth sending again."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status in (401, 429)


def time_of(snowflake: int) -> float:
    """Give the seconds at which Discord made an id, counted from its own epoch."""
    return (snowflake >> 22) / 1000


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


class Wire:
    def __init__(
        self,
        server: Server,
        link: Link,
        listener: Listener,
        history: History,
        menu: Menu,
        say: Callable[[Note], str],
    ) -> None:
        self.server, self.link, self.say = server, link, say
        self.listener, self.history, self.menu = listener, history, menu
        self.client = discord.Client(intents=discord.Intents.none())  # until the first login
        self.reads = True  # it has the message-content intent
        self.is_up = False
        self.heard_at = self._probed_at = monotonic()
        self._bucket = TokenBucket(BURST, PER_SECOND)
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s: error in a background job", self.server.name, exc_info=error)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def pace(self) -> None:
        """Wait for a turn under the limit on all requests. discord.py keeps to each route's own."""
        now = asyncio.get_running_loop().time()
        self._bucket.spend(now)
        if (level := self._bucket.level(now)) < 0:
            await asyncio.sleep(-level / PER_SECOND)

    def channel(self, channel: str) -> discord.TextChannel | None:
        found = self.client.get_channel(int(channel)) if channel in self.server.channels else None
        return found if isinstance(found, discord.TextChannel) else None

    def guilds(self) -> set[discord.Guild]:
        """Give the servers that have a channel of the config's. Anyone may have added the bot to another."""
        return {channel.guild for channel in map(self.channel, self.server.channels) if channel}

    def silence(self) -> float:
        return monotonic() - self.heard_at

    def probe(self) -> None:
        """Send a heartbeat ahead of its time, whose answer shows that presses can reach the bot."""

        async def beat() -> None:
            with suppress(*FAILURES, discord.ConnectionClosed):
                await self.client.ws.send_heartbeat({"op": 1, "d": self.client.ws.sequence})

        if self.is_up and monotonic() - self._probed_at >= 1:
            self._probed_at = monotonic()
            self.spawn(beat())
