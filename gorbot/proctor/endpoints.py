"""From the config to what the transports and the mailer need, with the passwords fetched."""

from contextlib import suppress
from ipaddress import ip_address

from gorbot import mail
from gorbot.config.settings import Mail, Network, Secret
from gorbot.rules.problems import FileProblem
from gorbot.transports.irc.server import Login, Server


def _in_dns(host: str) -> str:
    with suppress(UnicodeError):  # the connection will say that there is no such name
        return mail.ascii_domain(host)
    return host


def _is_this_machine(host: str) -> bool:
    """Go by the name alone, since what DNS says of any other can change, or be forged."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower().removesuffix(".") == "localhost"


def _refuse_in_clear(subject: str, settings: Network | Mail, cure: str, section: str) -> None:
    if not (settings.password_in_clear or _is_this_machine(settings.host)):
        raise FileProblem(
            f"{subject}: the password would go to {settings.host} unencrypted, for anyone on the way to read. "
            f"{cure}. If you do mean it, put password_in_clear = true under {section} in the config."
        )


def irc_server(network: Network) -> Server:
    def fetched(secret: Secret | None, key: str) -> str | None:
        return secret.fetch(f"{network.name}: {key}") if secret else None

    sasl, nickserv = network.sasl, network.nickserv
    if not network.tls and (network.password or sasl or nickserv):
        cure = "Set tls = true, or begin the address with ircs://"
        _refuse_in_clear(network.name, network, cure, "[[networks]]")
    return Server(
        name=network.name,
        host=_in_dns(network.host),
        port=network.port or (6697 if network.tls else 6667),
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
    )


def mail_server(settings: Mail) -> mail.Server:
    if settings.security == "none" and settings.password:
        _refuse_in_clear("mail", settings, 'Set security = "starttls" or "tls"', "[mail]")
    return mail.Server(
        host=_in_dns(settings.host),
        port=settings.port or mail.PORTS[settings.security],
        security=settings.security,
        sender=settings.sender,
        username=settings.username,
        password=settings.password.fetch("mail.password") if settings.password else None,
        ca_file=settings.ca_file,
    )
