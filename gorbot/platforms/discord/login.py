"""Logging in to Discord's API, and what it says of the bot's application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from gorbot.platforms.discord.server import Server
from gorbot.platforms.discord.wire import FAILURES
from gorbot.platforms.retrying import Failure


@asynccontextmanager
async def logged_in(server: Server, client: discord.Client | None = None) -> AsyncIterator[discord.Client]:
    """Give a client that can make requests. Whatever goes wrong with them is raised as a `Failure`."""
    discord.http.Route.BASE = server.api  # an internal, which is why discord.py is pinned
    try:
        async with client or discord.Client(intents=discord.Intents.none()) as entered:
            await entered.login(server.token)
            yield entered
    except discord.LoginFailure:
        cure = "Reset it on the Bot page of Discord's developer portal, and put the new one in the config"
        raise Failure("login", f"Discord does not take the token. {cure}", fatal=True) from None
    except discord.HTTPException as error:
        raise Failure("connection", f"Discord answered with status {error.status}") from None
    except FAILURES:
        raise Failure("connection", f"nothing answers at {server.api}") from None


def may_read(client: discord.Client) -> bool:
    """Say whether the host has switched on the message-content intent."""
    flags = client.application_flags
    return flags.gateway_message_content or flags.gateway_message_content_limited
