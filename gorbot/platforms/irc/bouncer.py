"""Seeing past ZNC, which answers PING and echoes lines by itself, whether or not it has the network."""

import re

from gorbot.platforms.irc.wire import Received

_SERVER = "irc.znc.in"
_MODULE = re.compile(r"[^\w\[\]\\`^{|}]")  # `*status` and the like: no user's nick can begin so
_OFFLINE = re.compile(
    r"(?:you are currently )?disconnected from IRC|.*you are not connected to IRC!$", re.IGNORECASE
)


def is_from_bouncer(line: Received) -> bool:
    if line.userhost:
        return line.userhost.endswith("@znc.in") and bool(_MODULE.match(line.nick))
    return line.nick == _SERVER


def says_offline(line: Received) -> bool:
    """Say whether a bouncer's line means that it has no network. In another language, only silence will tell."""
    if line.command == "001":  # with the network, it passes on the server's own welcome
        return True
    return line.nick.endswith("status") and bool(_OFFLINE.match(line.param(1)))
