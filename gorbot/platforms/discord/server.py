"""What a connection to Discord needs from the config, with the token fetched."""

from dataclasses import dataclass, field
from importlib.util import find_spec

from gorbot.base.problems import FileProblem
from gorbot.config.settings import Network


@dataclass(frozen=True)
class Server:
    name: str
    token: str = field(repr=False)
    api: str
    channels: tuple[str, ...] = ()
    nick: str = "Proctor"
    site: str = ""  # the only address that is left a link in what the bot says


def require_library() -> None:
    if find_spec("discord") is None:
        raise FileProblem("Discord needs the package discord.py. Install gorbot again, as gorbot[discord].")


def discord_server(network: Network, site: str = "") -> Server:
    require_library()
    assert network.token is not None
    token = network.token.fetch(f"{network.name}: token").strip().removeprefix("Bot ")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise FileProblem(f"{network.name}: token: it has a space or an odd character. Copy it again.")
    return Server(network.name, token, network.api, network.channels, network.nick, site)
