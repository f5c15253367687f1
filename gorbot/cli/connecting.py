"""Making the link to each network, on whichever platform it is. Discord's library is loaded only if it is needed."""

import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple

from gorbot.app import App
from gorbot.config.settings import Network, Settings
from gorbot.platforms.discord.server import Server as DiscordServer
from gorbot.platforms.discord.server import discord_server
from gorbot.platforms.irc.connection import stay_connected
from gorbot.platforms.irc.link import IrcLink
from gorbot.platforms.irc.server import Server as IrcServer
from gorbot.platforms.irc.settings import irc_server
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Link


class Connection(NamedTuple):
    link: Link
    stay_connected: Callable[[], Coroutine[Any, Any, Failure]]


def connector(network: Network, settings: Settings) -> Callable[[App], Connection]:
    """Fetch a network's secrets now, so that one that is missing stops the bot before it opens anything."""
    if network.platform == "discord":
        return partial(_to_discord, discord_server(network, settings.site))
    return partial(_to_irc, irc_server(network, settings.plays))


def _to_irc(server: IrcServer, app: App) -> Connection:
    # Were a link's clock set back, it would take live messages for a replay of old ones.
    epoch = time.time() - time.monotonic()
    link = IrcLink(server, app.listener, wall_clock=lambda: epoch + time.monotonic())
    return Connection(link, partial(stay_connected, link))


def _to_discord(server: DiscordServer, app: App) -> Connection:
    from gorbot.platforms.discord import connection
    from gorbot.platforms.discord.link import DiscordLink

    link = DiscordLink(server, app.listener, app.history, app.menu, app.library.catalogue.say)
    return Connection(link, partial(connection.stay_connected, link))
