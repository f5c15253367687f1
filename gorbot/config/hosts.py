"""Checking the host of a server that the config names, before a password is sent to it."""

from contextlib import suppress

from gorbot.base.addresses import ascii_domain, is_this_machine
from gorbot.base.problems import FileProblem
from gorbot.config.settings import Mail, Network


def in_dns(host: str) -> str:
    with suppress(UnicodeError):  # the connection will say that there is no such name
        return ascii_domain(host)
    return host


def refuse_in_clear(subject: str, settings: Network | Mail, cure: str, section: str) -> None:
    if not (settings.password_in_clear or is_this_machine(settings.host)):
        raise FileProblem(
            f"{subject}: the password would go to {settings.host} unencrypted, for anyone on the way to read. "
            f"{cure}. If you do mean it, put password_in_clear = true under {section} in the config."
        )
