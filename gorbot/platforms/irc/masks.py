"""Masks such as `*!*@example.net`, by which a host or a proctor names users who have no account."""

import re
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from ipaddress import IPv6Network

from gorbot.platforms.seam import User


def matches(listed: str, user: User, fold: Callable[[str], str]) -> bool:
    """Say whether an account or a mask stands for this user."""
    if "@" not in listed:
        return bool(user.account) and fold(listed) == fold(user.account or "")
    mask = re.sub(r"\[", "[[]", fold(listed if "!" in listed else f"*!{listed}"))
    userhost = user.origin if "@" in user.origin else f"@{user.origin}"  # a user of the page has no user name
    return fnmatchcase(fold(f"{user.nick}!{userhost}"), mask)


def pattern_for(user: User) -> str:
    return user.account or f"*!{user.origin}"


def read_pattern(typed: str) -> str | None:
    """Give the mask that was typed, or None if it is only a name."""
    return typed if "@" in typed else f"{typed}@*" if "!" in typed else None


def source_of(origin: str) -> str:
    """Give the part that its user cannot change at will: the host, or the network half of an IPv6 address."""
    host = origin.lower().rpartition("@")[2]
    with suppress(ValueError):
        return str(IPv6Network(f"{host}/64", strict=False))
    return host
