"""The part of the seam for a platform that keeps its messages, and lets their writers change or delete them."""

from typing import NamedTuple, Protocol

from gorbot.platforms.seam import Heard, Link


class Bookmark(NamedTuple):
    """How far the bot has read in one venue or private window."""

    channel: str | None  # None for a private window
    message: int  # nothing up to this one is still to be heard; 0 if the bot has never been there
    in_use: bool  # something is open there or in its threads, so every missed line may matter


class Split(NamedTuple):
    """A message's text in two parts, either of which may be empty."""

    steering: str  # its commands that start or stop a recording
    rest: str
    has_a_command: bool  # in either part


class History(Protocol):
    def bookmarks(self, link: Link) -> dict[str, Bookmark]:
        """Give one for each channel, each thread in use, and the private window of anyone in a fight or scene."""

    def logged(self, link: Link, venue: str) -> dict[int, int]:
        """Give the messages that a venue's open and latest fights have logged, with when each was last edited."""

    def words(self, link: Link, message: int) -> str:
        """Give what was logged of a message."""

    def choosing(self, link: Link, venue: str) -> dict[str, int]:
        """Give the accounts that may yet send a move for a venue's fights, with when the round or challenge began."""

    def proctors(self, link: Link) -> list[str]:
        """Give the accounts that have lately ruled on a fight."""

    def recorded(self, link: Link) -> dict[str, dict[str, int]]:
        """Give each venue in which a scene is open, with the accounts that it records and since when."""

    def split(self, link: Link, channel: str | None, text: str) -> Split: ...

    def heard(self, link: Link, venue: str) -> set[int]:
        """Give the messages past a venue's bookmark that have been heard."""

    def last_heard(self, link: Link, venue: str) -> int:
        """Give the latest message of a venue that is known to have been heard, or 0."""

    def passed(self, link: Link, venue: str, message: int, is_private: bool) -> None:
        """Move a bookmark on, since nothing up to this message is still to be heard."""

    def named(self, link: Link, channel: str, name: str) -> None:
        """Hear what people call a channel, which the config gives only by number."""

    def shut(self, link: Link, venue: str) -> None:
        """Hear that the bot is shut out of a venue, and that this will not pass by itself."""

    def edited(self, link: Link, message: Heard) -> None: ...

    def deleted(self, link: Link, message: int) -> None: ...

    def reposted(self, link: Link, message: int, copy: int) -> None:
        """Hear that a message was deleted only to be shown again under its writer's character."""
