"""Reading which channel and which page a command asks for, when it answers with a long list."""

import re

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, pick
from gorbot.commands.request import Request

MAX_REPEATED = 120  # characters of a command, when giving its next page

_PAGE = re.compile(r"(?:^|\s)(?:page[\s=]*)?([0-9]{1,6})(?=\s*$|\s+\w+\s*=)", re.IGNORECASE)
_CHANNEL = re.compile(r"(?<!\S)(?:[#&][^\s,;]+|[0-9]{17,20}\b)")


def split_page(text: str) -> tuple[int, str]:
    """Give the page that a command's words end with, and the rest of the words."""
    match = _PAGE.search(text)
    return (
        (max(1, int(match[1])), (text[: match.start()] + text[match.end() :]).strip()) if match else (1, text)
    )


def _usual_channel(request: Request) -> str:
    return request.channel or request.network.settings.channels[0]


def channel_among(request: Request) -> tuple[str, str]:
    """Give the channel that a command means, and the rest of its words. One may be named before any `term=`."""
    text = request.args
    match = _CHANNEL.search(text.partition("=")[0])
    if match is None:
        return _usual_channel(request), text
    return _channel_called(request, match[0]), (text[: match.start()] + text[match.end() :]).strip()


def _channel_called(request: Request, typed: str) -> str:
    """Find a channel by its key or its name. Of several with one name, it is the one in which this was asked."""
    names = {key: request.network.rooms.name_of(key) for key in request.network.settings.channels}
    if typed in names:
        return typed
    name = typed if typed in names.values() else pick("channel", typed, {one: one for one in names.values()})
    keys = [key for key in names if names[key] == name]
    if len(keys) > 1 and request.channel not in keys:
        raise Refusal("command.which_channel", name=name)
    return request.channel if request.channel and request.channel in keys else keys[0]


def next_page(request: Request, command: str, channel: str, asked: str, page: int) -> Note:
    elsewhere = channel if channel != _usual_channel(request) else ""
    parts = (command, elsewhere, clip(asked, MAX_REPEATED), str(page + 1))
    return note("ladder.more", command=" ".join(filter(None, parts)))
