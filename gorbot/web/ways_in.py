"""How a reader of the site can come and play."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import quote

from gorbot.config.platforms import Platform
from gorbot.config.settings import Network, Settings
from gorbot.config.web import Listen
from gorbot.web.queries.fights import PublicChannel


class WayIn(NamedTuple):
    network: str
    platform: str
    traits: Platform
    bot: str
    channels: list[str]  # only those that publish
    server: Listen | None
    tls: bool
    webchat: str

    def link(self, channel: str) -> str:
        """Give the address that opens a channel in the reader's own IRC client."""
        return f"{'ircs' if self.tls else 'irc'}://{self.server}/{quote(channel, safe='#')}"


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.lower().endswith((".localhost", ".local", ".lan", ".internal"))


def shown_host(settings: Settings, network: Network) -> str:
    """Give the server's name, unless it takes a password, as a bouncer does, or is out of a reader's reach."""
    out_of_reach = _is_private(network.host) and not (settings.web is None or settings.web.is_local)
    return "" if network.platform != "irc" or network.password or out_of_reach else network.host


def ways_in(settings: Settings, public: list[PublicChannel]) -> list[WayIn]:
    """List the networks that have a channel on the site, and those that anyone may enter by the play page."""
    found = []
    for network in settings.networks:
        channels = [channel.name for channel in public if channel.network == network.name]
        host = shown_host(settings, network)
        server = Listen(host, network.server_port) if host else None
        if channels or network.platform == "web":
            found.append(
                WayIn(
                    network.name,
                    network.platform,
                    network.traits,
                    network.nick,
                    channels,
                    server,
                    network.tls,
                    network.webchat,
                )
            )
    return found
