"""Making the connection, and making it again, but never so often that Discord would reset the token."""

import asyncio
import logging
from time import monotonic

import discord
import yarl

from gorbot.platforms.discord.client import Client
from gorbot.platforms.discord.link import DiscordLink
from gorbot.platforms.discord.login import logged_in, may_read
from gorbot.platforms.retrying import Failure, delays

BETWEEN_LOGINS = 5  # seconds; Discord allows no less
LONGEST_HOLD = 40  # seconds for which an open socket may wait its turn; discord.py gives up at 60
SETTLED = 600  # seconds without a login, after which the waits start afresh
LOGINS_TO_SPARE = 20  # of the day's, which other runs of the bot may have used up
SWEEP_EVERY = 60

log = logging.getLogger(__name__)


class _Logins:
    """The turns to start a session, which come ever further apart while sessions keep being lost."""

    def __init__(self) -> None:
        self._waits, self._next = delays(max), 0.0

    def left(self) -> float:
        return self._next - monotonic()

    async def wait(self) -> None:
        if self.left() > LONGEST_HOLD:
            raise Failure("connection", "Discord keeps ending the bot's session")
        if monotonic() > self._next + SETTLED:
            self._waits = delays(max)
        await asyncio.sleep(self.left())
        self._next = monotonic() + max(BETWEEN_LOGINS, next(self._waits))


async def stay_connected(link: DiscordLink) -> Failure:
    """Connect again each time the connection is lost, and return only with a failure that this will not mend."""
    waits, logins = delays(), _Logins()
    link.wire.spawn(_sweep(link))
    try:
        while True:
            began = monotonic()
            try:
                await _connect_once(link, logins)
            except Failure as failure:
                if failure.fatal:
                    log.error("%s: %s. Giving up on this network.", link.name, failure)
                    return failure
                waits = delays() if monotonic() - began > SETTLED else waits
                wait = max(next(waits), logins.left())
                log.warning("%s: %s. Trying again in %.0f s.", link.name, failure, wait)
                await asyncio.sleep(wait)
    finally:
        await link.wire.stop()


async def _connect_once(link: DiscordLink, logins: _Logins) -> None:
    async with logged_in(link.wire.server) as asking:
        reads = may_read(asking)
        _, gateway, allowance = await asking.http.get_bot_gateway()
    if allowance["remaining"] < LOGINS_TO_SPARE:
        log.warning(
            "%s: the bot has logged in too often today, and waits for Discord's limit to reset.", link.name
        )
        await asyncio.sleep(allowance["reset_after"] / 1000)
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    client = Client(link, reads, logins.wait)
    async with logged_in(link.wire.server, client):
        try:
            await client.connect()
        except Failure:
            raise
        except Exception as error:  # discord.py has given up resuming; it raises many kinds
            why = getattr(error, "code", None) or type(error).__name__
            raise Failure("connection", f"Discord closed the connection ({why})") from None
        finally:
            client.go_down()
    raise Failure("connection", "Discord closed the connection")


async def _sweep(link: DiscordLink) -> None:
    while True:
        await asyncio.sleep(SWEEP_EVERY)
        link.sweep()
