"""One channel, thread or private window, with how far it has been read and what keeps the bot out of it."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal

import discord

from gorbot.base.notes import Note, note

MAX_REMEMBERED = 1000  # messages, by which one that comes twice is known
MAX_HELD = 200  # events that wait for a venue to open; any more are left to its history

# Each with its name in Discord's settings. Without the first three, the bot can do nothing in a channel.
PERMISSIONS = {
    "view_channel": "View Channel",
    "read_message_history": "Read Message History",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
}


def lacking(may: discord.Permissions, needed: tuple[str, ...] = tuple(PERMISSIONS)) -> list[str]:
    return [PERMISSIONS[name] for name in needed if not getattr(may, name)]


@dataclass(eq=False)
class Venue:
    id: str
    # The config's that it is or belongs to. It is None for a private window, and "" until it is known.
    channel: str | None
    floor: int = 0  # no message up to this one is heard any more
    read_to: int = 0  # the history has been read as far as this
    marked: int = 0  # and the bookmark is here
    state: Literal["", "archived", "locked", "deleted", "refused"] = ""
    is_open: bool = False
    is_opening: bool = False
    is_behind: bool = True  # events may have been lost since it was last open
    told: str = ""  # the problem of which the host last heard
    read_at: float = 0
    active_at: float = field(default_factory=monotonic)
    # It is held while the venue is heard, so that lines keep their order.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    # What came while it was not open. The history would lack any that a proxy has since deleted.
    held: dict[int, discord.Message] = field(default_factory=dict)
    changes: deque[Callable[[], None]] = field(default_factory=lambda: deque(maxlen=MAX_HELD))  # to those
    _heard: set[int] = field(default_factory=set)

    @property
    def thread(self) -> str:
        """Its id, unless it is the channel itself."""
        return "" if self.id == self.channel else self.id

    def set_state(self, archived: bool, locked: bool) -> None:
        self.state = "locked" if locked else "archived" if archived else ""

    def is_news(self, message: int) -> bool:
        """Note that a message has come, and say whether this is the first time."""
        if message <= self.floor or message in self._heard:
            return False
        self._heard.add(message)
        if len(self._heard) > MAX_REMEMBERED:
            self.floor = min(self._heard)
            self._heard.remove(self.floor)
        return True

    def problem(self, channel: discord.TextChannel | None) -> Note | None:
        """Say why the bot cannot take part here, if it cannot. `channel` is Discord's last word on its channel."""
        if self.channel is None:
            return None
        if self.state == "deleted" or channel is None or channel.guild.unavailable:
            return note("discord.problem.deleted" if self.state == "deleted" else "discord.problem.missing")
        sending = "send_messages_in_threads" if self.thread else "send_messages"
        may = channel.permissions_for(channel.guild.me)
        if missing := lacking(may, ("view_channel", "read_message_history", sending)):
            return note("discord.problem.permission", permissions=missing)
        return note(f"discord.problem.{self.state}") if self.state else None
