"""Turning the config into what an IRC connection needs, with the passwords fetched."""

from gorbot.config.hosts import in_dns, refuse_in_clear
from gorbot.config.settings import Network, Secret
from gorbot.platforms.irc.server import Login, Server


def irc_server(network: Network, follows_bans: bool = False) -> Server:
    def fetched(secret: Secret | None, key: str) -> str | None:
        return secret.fetch(f"{network.name}: {key}") if secret else None

    sasl, nickserv = network.sasl, network.nickserv
    if not network.tls and (network.password or sasl or nickserv):
        cure = "Set tls = true, or begin the address with ircs://"
        refuse_in_clear(network.name, network, cure, "[[networks]]")
    return Server(
        name=network.name,
        host=in_dns(network.host),
        port=network.server_port,
        channels={name: fetched(network.room(name).key, f'rooms."{name}".key') for name in network.channels},
        tls=network.tls,
        ca_file=network.ca_file,
        client_cert=network.client_cert,
        nick=network.nick,
        username=network.username,
        realname=network.realname,
        password=fetched(network.password, "password"),
        sasl=Login(
            sasl.account or network.nick,
            fetched(sasl.password, "sasl.password") if sasl.mechanism == "plain" else None,
        )
        if sasl
        else None,
        nickserv=Login(nickserv.account or network.nick, fetched(nickserv.password, "nickserv.password"))
        if nickserv
        else None,
        burst=network.flood.burst,
        lines_per_second=network.flood.lines_per_second,
        bytes_per_second=network.flood.bytes_per_second,
        color=network.color,
        follows_bans=follows_bans,
    )
