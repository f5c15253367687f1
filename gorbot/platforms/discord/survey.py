"""Asking Discord how the bot stands, for `gorbot init` and `check`. It spends none of the day's gateway logins."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from gorbot.platforms.discord.login import logged_in, may_read
from gorbot.platforms.discord.server import Server
from gorbot.platforms.discord.venue import PERMISSIONS, lacking
from gorbot.platforms.retrying import Failure

WITHIN = 120  # seconds, for all of it

_TEXT = (discord.ChannelType.text.value, discord.ChannelType.news.value)
_KINDS = {2: "voice channel", 4: "category", 13: "stage", 15: "forum", 16: "forum"}


class Channel(NamedTuple):
    """A text channel."""

    id: str
    name: str
    guild: str  # its server's name
    lacking: list[str]  # the permissions that the bot needs there and does not have
    roles: dict[str, str]  # its server's, by id

    def __str__(self) -> str:
        return f"#{self.name} in {self.guild}"


@dataclass
class Survey:
    bot: str
    invitation: str
    reads: bool  # it has the message-content intent
    has_endpoint: bool  # so Discord sends presses there, and not to the bot
    guilds: dict[str, str] = field(default_factory=dict)  # their names, by id
    channels: dict[str, Channel] = field(default_factory=dict)
    # What each of the config's other ids is: "unknown", "hidden", or its kind, such as "forum".
    others: dict[str, str] = field(default_factory=dict)


def survey(server: Server) -> Survey:
    """Look at the bot's application and at every server that it is in, or raise a `Failure`."""
    try:
        return asyncio.run(asyncio.wait_for(_survey(server), WITHIN))
    except TimeoutError:
        raise Failure("connection", f"{server.api} is too slow to answer") from None
    except (KeyError, TypeError):
        raise Failure("connection", f"{server.api} does not answer as Discord does. Check api") from None


async def _survey(server: Server) -> Survey:
    async with logged_in(server) as client:
        application, bot = client.application, client.user
        assert application is not None and bot is not None
        invitation = discord.utils.oauth_url(
            application.id,
            permissions=discord.Permissions(**dict.fromkeys(PERMISSIONS, True)),
            scopes=("bot", "applications.commands"),
        )
        has_endpoint = bool(application.interactions_endpoint_url)
        found = Survey(_one_line(bot.name), invitation, may_read(client), has_endpoint)
        async for brief in client.fetch_guilds(with_counts=False):
            guild = await client.fetch_guild(brief.id, with_counts=False)
            found.guilds[str(guild.id)] = _one_line(guild.name)
            listed = await client.http.get_all_guild_channels(guild.id)  # raw, since new kinds keep coming
            found.channels |= _text_channels(guild, await guild.fetch_member(bot.id), listed)
        for channel in server.channels:
            if channel not in found.channels:
                found.others[channel] = await _kind_of(client, channel)
        return found


def _text_channels(guild: discord.Guild, bot: discord.Member, listed: Iterable[Any]) -> dict[str, Channel]:
    roles = {str(role.id): _one_line(role.name) for role in guild.roles if not role.is_default()}
    texts = [
        discord.TextChannel(state=guild._state, guild=guild, data=one)
        for one in listed
        if one["type"] in _TEXT
    ]
    return {
        str(one.id): Channel(
            str(one.id),
            _one_line(one.name),
            _one_line(guild.name),
            # The base class leaves out what only follows from another's lack, and so needs no cure of its own.
            lacking(discord.abc.GuildChannel.permissions_for(one, bot)),
            roles,
        )
        for one in sorted(texts, key=lambda one: (one.position, one.id))
    }


async def _kind_of(client: discord.Client, channel: str) -> str:
    try:
        data = await client.http.get_channel(channel)
    except discord.NotFound:
        return "unknown"
    except discord.Forbidden:
        return "hidden"
    return "thread" if "thread_metadata" in data else _KINDS.get(data["type"], "channel of another kind")


def _one_line(name: str) -> str:
    """Keep a stranger's name for a thing from steering the terminal, or from leaving its comment in a config."""
    return "".join(c for c in name if c.isprintable() or c == "\u200d")
