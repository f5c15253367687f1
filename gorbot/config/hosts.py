"""Checking the host of a server that the config names, before a password is sent to it."""

from contextlib import suppress
from ipaddress import ip_address

from gorbot.base.addresses import ascii_domain
from gorbot.base.problems import FileProblem
from gorbot.config.settings import Mail, Network


def in_dns(host: str) -> str:
    with suppress(UnicodeError):  # the connection will say that there is no such name
        return ascii_domain(host)
    return host


def _is_this_machine(host: str) -> bool:
    """Go by the name alone, since what DNS says of any other can change, or be forged."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower().removesuffix(".") == "localhost"


def refuse_in_clear(subject: str, settings: Network | Mail, cure: str, section: str) -> None:
    if not (settings.password_in_clear or _is_this_machine(settings.host)):
        raise FileProblem(
            f"{subject}: the password would go to {settings.host} unencrypted, for anyone on the way to read. "
            f"{cure}. If you do mean it, put password_in_clear = true under {section} in the config."
        )
