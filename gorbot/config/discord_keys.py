"""Checking the values that a Discord network takes. Each raises ValueError with the cure."""

import re
from urllib.parse import urlsplit

from gorbot.base.addresses import is_this_machine

API = "https://discord.com/api/v10"

TOKEN = re.compile(r"(?<![\w-])[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27}")
BETWEEN_PROCTORS = (
    r"(?i)[,\s](?=role\s*:|<@|\d{17})(?<!:\s)|,\s*$"  # a role's name may have spaces and commas
)

_LINK = r"(?:https?://)?(?:\w+\.)?discord(?:app)?\.com/channels/\d+/"
# A link to one of a channel's messages has that message's id last.
_CHANNEL = re.compile(rf"<?(?:#?([0-9]{{17,19}})|{_LINK}([0-9]{{17,19}})(?:/[0-9]*)?)>?")


def check_channel(text: str) -> str:
    """Give a channel's id, from the id itself or from a link to the channel."""
    if not (found := _CHANNEL.fullmatch(text.strip())):
        raise ValueError(
            "write the channel's id, or paste its link. Right-click the channel, and choose Copy Link"
        )
    return found[1] or found[2]


def check_proctor(text: str) -> str:
    """Give a person's id, or `role:` with a role's name or id. A mention of either will do."""
    text = text.strip(" ,\t\xa0")
    if person := re.fullmatch(r"(?:<@!?)?([0-9]{17,19})>?", text):
        return person[1]
    if role := re.fullmatch(r"(?i)(?:role\s*:\s*)?<@&([0-9]{17,19})>|role\s*:\s*([^\x00-\x1f]{1,101})", text):
        return f"role:{role[1] or role[2]}"
    raise ValueError(
        'write a role as "role:Magistrates", or a person\'s id. Anyone can take a name, so none will do'
    )


def check_api(text: str) -> str:
    address = urlsplit(text.strip())
    if not address.hostname or address.scheme not in ("https", *["http"] * is_this_machine(address.hostname)):
        raise ValueError(
            f'write an address such as "{API}". Without https, anyone on the way could read the token'
        )
    return text.strip().rstrip("/")
