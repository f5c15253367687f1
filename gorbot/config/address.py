"""An IRC address, as clients and web pages write it, read into a network's settings."""

import re
from typing import Any
from urllib.parse import unquote

from gorbot.base.problems import FileProblem

_URL = re.compile(
    r"(?P<scheme>ircs?)://(?:(?P<user>[^@/]+)@)?(?P<host>\[[^\]]+\]|[^:/#@]+)(?::(?P<plus>\+)?(?P<port>[0-9]{1,5}))?"
    r"/?(?P<path>.*?)(?:\?(?P<query>\w+=.*))?",  # a channel's own name may hold a question mark
    re.IGNORECASE,
)
_PERSON_FLAGS = {"isnick", "isuser"}
_FLAGS = {"needkey", "needpass", "ischannel", "isserver", "ishost", "isnetwork", *_PERSON_FLAGS}
_OPTIONS = {"key", "pass", "msg", "charset"}  # the last two are only for a person's client


def read_address(url: str) -> dict[str, Any]:
    """`ircs://[NICK[:PASSWORD]@]HOST[:[+]PORT]/#channel[,#channel][,FLAG][?key=KEY]`"""
    url = url.strip()
    if quoted := re.fullmatch(r"['\"‘“<](.*)['\"’”>]", url):  # cmd.exe passes single quotes on
        url = quoted[1]
    match = _URL.fullmatch(url)
    if not match or not match["path"].partition(",")[0].strip("#/"):
        raise FileProblem(
            'Write the address as "ircs://HOST/#channel", in double quotes. For a config file, use --config FILE.'
        )
    channels, options = _channels(match["path"]), _options(match["query"] or "")
    keys = options.get("key", "").split(",")
    nick, _, password = map(unquote, (match["user"] or "").partition(":"))
    host = match["host"].strip("[]").lower()
    return {
        "name": host,
        "host": host,
        "port": match["port"],
        "tls": match["scheme"].lower() == "ircs" or bool(match["plus"]),
        "nick": nick or "Proctor",
        "password": password or options.get("pass") or None,
        "channels": channels,
        "rooms": {name: {"key": key} for name, key in zip(channels, keys, strict=False) if key},
    }


def _channels(path: str) -> list[str]:
    first, *rest = (name.strip() for name in unquote(path).strip("/").split(","))
    if _PERSON_FLAGS.intersection(name.lower() for name in rest):
        raise FileProblem("That address is a person's. Give a channel's, as ircs://HOST/#channel.")
    names = [first, *(name for name in rest if name and name.lower() not in _FLAGS)]
    return [name if name.startswith(("#", "&")) else f"#{name}" for name in names]


def _options(query: str) -> dict[str, str]:
    """Not `parse_qs`, which would turn a key's + into a space."""
    pairs = (option.partition("=") for option in query.split("&") if option)
    options = {name.lower(): unquote(value) for name, _, value in pairs}
    if not options.keys() <= _OPTIONS:
        raise FileProblem("After its ?, an address takes only key= and pass=. Write an & in either as %26.")
    return options
