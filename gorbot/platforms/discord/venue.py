"""One channel, thread or private window, with how far it has been read and what keeps the bot out of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from time import monotonic
from typing import Literal, NamedTuple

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
_READING = ("view_channel", "read_message_history")


def lacking(may: discord.Permissions, needed: tuple[str, ...] = tuple(PERMISSIONS)) -> list[str]:
    return [PERMISSIONS[name] for name in needed if not getattr(may, name)]


class Happening(NamedTuple):
    """A message, an edit, a deletion or a slash command that waits to be heard."""

    at: int  # as an id that Discord might have made at that moment
    hear: Callable[[], object]
    by: discord.User | discord.Member | None = None
    steers: bool = False  # it may start or stop a recording
    commands: bool = False  # it holds a command of any kind


@dataclass(eq=False)
class Venue:
    id: str
    # The config's that it is or belongs to. It is None for a private window, and "" until it is known.
    channel: str | None
    floor: int = 0  # no message up to this one is heard any more
    # If an event brought it to the bot's notice, nothing between these two was ever looked at.
    heard_to: int = 0
    followed_from: int = 0
    read_to: int = 0  # the history has been read as far as this
    state: Literal["", "archived", "locked", "deleted", "refused"] = ""
    is_open: bool = False
    is_opening: bool = False
    is_only_read: bool = False  # it is a closed thread, in which the bot still hears all
    is_in_turn: bool = False  # what is being heard just now comes in its turn among this one's messages
    is_behind: bool = True  # events may have been lost since it was last open
    told: str = ""  # the problem of which the host last heard
    read_at: float = 0
    unread_since: float = inf  # when the first message came after that
    active_at: float = field(default_factory=monotonic)
    # Events wait here while it is closed too, since the history would lack any that a proxy has since deleted.
    held: list[Happening] = field(default_factory=list)
    heard: set[int] = field(default_factory=set)

    @property
    def thread(self) -> str:
        """Its id, unless it is the channel itself."""
        return "" if self.id == self.channel else self.id

    def set_state(self, archived: bool, locked: bool) -> None:
        self.state = "locked" if locked else "archived" if archived else ""

    @property
    def latest_held(self) -> int:
        return max((one.at for one in self.held), default=0)

    @property
    def is_heard(self) -> bool:
        return self.is_open or self.is_only_read

    @property
    def has_unread(self) -> bool:
        return not (self.is_heard or self.is_in_turn or self.state == "deleted")

    @property
    def has_room(self) -> bool:
        return self.is_heard or len(self.held) < MAX_HELD

    def hold(self, happening: Happening) -> None:
        if self.has_room:
            self.held.append(happening)
        else:
            self.is_behind = True

    def release(self, up_to: int) -> list[Happening]:
        due = [one for one in self.held if one.at <= up_to]
        self.held = [one for one in self.held if one.at > up_to]
        return due

    def reach_back(self, to: int) -> None:
        if (to := max(to, self.heard_to)) < self.followed_from:
            self.floor = self.read_to = self.followed_from = to

    def is_unheard(self, message: int) -> bool:
        return message > self.floor and message not in self.heard

    def is_news(self, message: int) -> bool:
        """Note that a message has come, and say whether this is the first time."""
        if not self.is_unheard(message):
            return False
        self.heard.add(message)
        if len(self.heard) > MAX_REMEMBERED:
            self.floor = min(self.heard)
            self.heard.remove(self.floor)
        return True

    def may_be_read(self, channel: discord.TextChannel | None) -> bool:
        if self.state in ("deleted", "refused") or channel is None or channel.guild.unavailable:
            return False
        return not lacking(channel.permissions_for(channel.guild.me), _READING)

    def problem(self, channel: discord.TextChannel | None) -> Note | None:
        """Say why the bot cannot take part here, if it cannot. `channel` is Discord's last word on its channel."""
        if self.channel is None:
            return None
        if self.state == "deleted" or channel is None or channel.guild.unavailable:
            return note("discord.problem.deleted" if self.state == "deleted" else "discord.problem.missing")
        sending = "send_messages_in_threads" if self.thread else "send_messages"
        may = channel.permissions_for(channel.guild.me)
        if missing := lacking(may, (*_READING, sending)):
            return note("discord.problem.permission", permissions=missing)
        return note(f"discord.problem.{self.state}") if self.state else None
