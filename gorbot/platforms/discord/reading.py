"""Turning what someone wrote on Discord into plain text. No user's id is left in it."""

import re

import discord

from gorbot.platforms.discord.roster import Roster, plain_name
from gorbot.platforms.discord.wire import Wire
from gorbot.platforms.plain_text import without_controls

MAX_TEXT = 4000  # characters, which is Discord's own limit
MAX_PARAGRAPHS = 40  # any more are joined to the last

MENTION = re.compile(r"<@!?(\d{1,20})>")
_TOKEN = re.compile(
    r"<(?P<kind>@&|@!?|#)(?P<id>\d{1,20})>|<a?(?P<emoji>:\w+:)\d+>|<(?P<command>/[\w -]+):\d+>"
    r"|(?<!\d)(?P<number>\d{17,20})(?!\d)"
)
_A_COMMAND = re.compile(r"[a-z]{0,3}[!.$%&+;=?^`~,]{1,2}[a-z]|<@", re.IGNORECASE)
_ITALICS = re.compile(r"(?<![\w\\])_([^\s_](?:[^_]*[^\s_])?)_(?!\w)")


def plain_text(wire: Wire, roster: Roster, typed: str, guild: discord.Guild | None, is_prose: bool) -> str:
    """Give a message's paragraphs, one to a line. A mention becomes a name in prose, and a nick in a command."""
    lines = [" ".join(without_controls(line).split()) for line in typed[:MAX_TEXT].splitlines()]
    paragraphs = [
        _paragraph(wire, roster, line, guild, is_prose and not _A_COMMAND.match(line))
        for line in lines
        if line
    ]
    kept = MAX_PARAGRAPHS - 1
    return "\n".join([*paragraphs[:kept], " ".join(paragraphs[kept:])]).strip()


def _paragraph(wire: Wire, roster: Roster, line: str, guild: discord.Guild | None, is_prose: bool) -> str:
    def spelt(token: re.Match[str]) -> str:
        number, lead = int(token["id"] or token["number"] or 0), "@" * (token.start() == 0)
        role = guild.get_role(number) if guild else None
        if (wire.client.user and number == wire.client.user.id) or (
            guild and role and role == guild.self_role
        ):
            return lead + wire.server.nick
        if user := roster.get(number):
            return roster.name_of(user) if is_prose else lead + user.nick
        if token["kind"] == "#":
            channel = guild.get_channel_or_thread(number) if guild else None
            channel = channel or wire.channel(str(number))
            return f"#{channel.name if channel else 'somewhere'}"
        if token["kind"]:
            return "@" + (plain_name(role.name) if role else "someone")
        return token["emoji"] or token["command"] or token[0]

    # Discord shows _this_ as it does *this*, and its /me sends the first.
    return _TOKEN.sub(spelt, _ITALICS.sub(r"*\1*", line) if is_prose else line)
