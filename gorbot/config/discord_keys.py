"""Checking the values that a Discord network takes. Each raises ValueError with the cure."""

import re
from urllib.parse import urlsplit

from gorbot.base.addresses import is_this_machine

API = "https://discord.com/api/v10"

_CHANNEL = re.compile(r"(?:<?#|https://[\w.]*discord(?:app)?\.com/channels/\d+/)?(\d{17,19})>?/?")


def check_channel(text: str) -> str:
    """Give a channel's id, from the id itself or from a link to the channel."""
    if not (found := _CHANNEL.fullmatch(text.strip())):
        raise ValueError(
            "write the channel's id, or paste its link. Right-click the channel, and choose Copy Link"
        )
    return found[1]


def check_proctor(text: str) -> str:
    if not re.fullmatch(r"\d{17,19}|role:\s*[^\s\x00-\x1f][^\x00-\x1f]{0,100}", text.strip(), re.IGNORECASE):
        raise ValueError(
            'write a role as "role:Magistrates", or a person\'s id. Anyone can take a name, so none will do'
        )
    return text.strip()


def check_api(text: str) -> str:
    address = urlsplit(text.strip())
    if not address.hostname or address.scheme not in ("https", *["http"] * is_this_machine(address.hostname)):
        raise ValueError(
            f'write an address such as "{API}". Without https, anyone on the way could read the token'
        )
    return text.strip().rstrip("/")
