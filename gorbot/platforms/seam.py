"""The seam between the bot and a platform: what each says to the other.

A platform tells a `Listener` who is there and what they write, as plain text. The bot hands it each `Message` in parts,
to lay out as it sees fit. A button or a slash command arrives as the text that a person could have typed.

A venue is where people write: a channel or, on a platform that has them, a thread of one. Settings and ladders
belong to the channel.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, Protocol, runtime_checkable

from gorbot.base.messages import Message

_COMMAND = re.compile(r"(?<![^\s(])!(?=[a-z]{2})")
UNTOLD = 0  # the sign-on time on a network that does not give it
FRESH = 2  # seconds; what a link last heard longer ago than this is no ground for ruling anyone late


@dataclass(frozen=True, slots=True)
class User:
    session: int  # stays the same for as long as the platform can follow one connection
    nick: str
    origin: str  # where they connect from, which the bot only compares
    account: str | None = None
    signed_on: int | None = None  # in the network's seconds, once it has been asked
    person: int | None = None  # the person or claimant, if the bot itself has signed them in
    # Who answers for such a user: whoever invited them, or else their own self on the network.
    sponsor: "User | None" = None
    invited: bool = False  # they are someone's guest, and see only their own fights
    # With one line: the tag of the browser that sent it, if a link signed that in. The link may have been stolen.
    by_link: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Heard:
    user: User
    channel: str | None  # as the config spells it; None in private
    text: str  # with no formatting, and a line break between paragraphs
    action: bool = False
    may_be_split: bool = False  # it is so long that the sender's client may send the rest next
    # Any but "typed" came from a box that says what it is. It is whole, and nobody in the channel has seen it.
    kind: Literal["typed", "pose", "talk", "command"] = "typed"
    thread: str = ""  # the platform's name for the thread or the private window, if it was in one
    id: int = 0  # the message's, where a platform keeps a history; a later message has a greater one
    offered: int = 0  # that of the choice whose button sent it
    # Where a platform keeps a history: when it was sent and, if this is not its first wording, when it was edited.
    # Both are in milliseconds, by the platform's clock.
    sent_at: int = 0
    edited_at: int = 0
    was_missed: bool = False  # so what came after it may have been heard already

    @property
    def at(self) -> int:
        """When it came to read as it does, which is the time that it counts from."""
        return self.edited_at or self.sent_at


class Priority(IntEnum):
    PLAY = 0  # results, cues and receipts
    NEWS = 1  # whatever else a fight announces
    ANSWER = 2  # why a fighter's move was not taken; from here down, messages may be merged or shed
    CHATTER = 3  # help and other errors


class Urgency(IntEnum):
    """How soon a sign-on time is needed."""

    FOR_LATER = 0  # in case of a crash: it is asked before the bot answers, and their next lines wait a bit
    BEFORE_HEARING = 1  # the user's lines wait for it
    NOW = 2  # and so does a fight


@dataclass(frozen=True, slots=True)
class Share:
    """Who is charged for a lane's messages. It matters only when messages have to wait."""

    payers: tuple[str, ...] = ()  # the lanes of the users who are charged, besides the lane itself
    spare: bool = False  # it gets only what the other lanes leave


def _nothing() -> None:
    pass


@dataclass(slots=True, eq=False)
class Outgoing:
    # A venue, or a way to find a person's users at the moment of sending. The one last heard from is at the end.
    to: str | Callable[[], Sequence[User]]
    said: Message
    priority: Priority
    lane: str  # messages keep their order within a lane, and lanes take turns
    sent: Callable[[], None] = _nothing  # again, if it has to be repeated
    confirmed: Callable[[], None] = _nothing  # the network is known to have taken it
    undeliverable: Callable[[], None] = _nothing  # the person is not there, or cannot be reached
    refused: Callable[[], None] = _nothing  # it was sent to a channel, but is waiting to go again
    abandoned: Callable[[], None] = _nothing  # the channel takes other messages, but no form of this one
    share: Callable[[], Share] | None = None  # the latest that is given stands for the whole lane
    wanted: Callable[[], bool] = lambda: True  # an answer that waits is dropped once this is false
    stored: str = ""  # if it comes from the outbox, a key that is the same each time that it is handed over
    awaited: Callable[[], Sequence[User]] = tuple  # those whom it calls on, and whom its fight still awaits

    def target(self) -> str | None:
        """Give the channel or the nick to send it to just now, or None if the person is not there."""
        if isinstance(self.to, str):
            return self.to
        users = self.to()
        return users[-1].nick if users else None


class Link(Protocol):
    """The bot's connection to one network."""

    name: str

    @property
    def nick(self) -> str: ...

    def fold(self, name: str) -> str:
        """Give a nick or an account in the form in which the network compares them."""

    def folding(self) -> str:
        """Name the case rules in force. It is stored with each person, since a network may change them."""
        return ""

    def other_foldings(self, name: str) -> dict[str, str]:
        """Give the other ways in which this name may have been stored, by their `folding`."""
        return {}

    def user(self, nick: str) -> User | None: ...

    def session(self, session: int) -> User | None: ...

    def is_own_name(self, name: str) -> bool:
        return self.fold(name) == self.fold(self.nick)

    def name_of(self, user: User) -> str:
        """Give the name by which people know this user. Unlike a nick, it may have spaces and be another's too."""
        return user.nick

    def credit(self, user: User) -> str:
        """Name this user in the record of what proctors have done, which outlives `forget me`."""
        return f"{user.nick} ({user.account})" if user.account else user.nick

    def recall(self, people: Iterable[tuple[str, str]]) -> list[User]:
        """Give users for these accounts and names, if people here are within reach before they have spoken."""
        return []

    def is_in(self, venue: str) -> bool: ...

    def is_member(self, user: User, channel: str) -> bool: ...

    def is_banned(self, user: User, channel: str) -> bool:
        """Say whether the channel would keep this user out, or silence them."""
        return False

    def may_write(self, user: User, channel: str, thread: str) -> bool:
        """Say whether a member may write just there, where a channel and its threads can differ in that."""
        return True

    def refresh(self, user: User) -> None:
        """Start to find out what this user may do now, if nothing tells the link of a change.

        It is called at each request from the play page, for whoever answers for its sender. Only their account is sure.
        """
        return

    def operators(self, channel: str) -> list[User]: ...

    def is_operator(self, user: User, channel: str) -> bool:
        return any(one.session == user.session for one in self.operators(channel))

    def users(self) -> list[User]: ...

    def room_for_files(self, user: User) -> int:
        """Give the bytes of files that one message to this user can carry."""
        return 0

    def width(self, target: str) -> int:
        """Give the bytes of text that one message to this target should hold, for cutting a list into pages."""

    def spell(self, text: str, prefix: str) -> str:
        """Give this text with each `!command` as it is typed where commands have this prefix."""
        return text if prefix == "!" else _COMMAND.sub(lambda _: prefix, text)

    def matches(self, pattern: str, user: User) -> bool:
        """Say whether this pattern, from the config or from `!ignore`, stands for this user."""

    def pattern_for(self, user: User) -> str:
        """Give a pattern that stands for this user, whatever they call themself."""

    def read_pattern(self, typed: str) -> str | None:
        """Give the pattern that a proctor has typed, or None if it is only a name."""

    def source_of(self, origin: str) -> str:
        """Give the part of an origin that its user cannot change at will, for limits on abuse."""

    def send(self, message: Outgoing) -> None: ...

    def backlog(self) -> int:
        """Count what is waiting for its turn to be sent."""

    def silence(self) -> float:
        """Give the seconds since the network was last heard."""

    def probe(self) -> None:
        """Get the network to say something."""

    def has_heard_all(self, venue: str) -> bool:
        """Say whether no word from this venue can still be on its way. If one may be, start to find out."""
        if is_stale := self.silence() > FRESH:
            self.probe()
        return not is_stale

    def has_unread(self, venue: str) -> bool:
        """Say whether lines may have been written there that the bot will hear only when it is let in again."""
        return False

    def now(self) -> int:
        """Give the time as `Heard.sent_at` has it, so that a line from the play page has its place among the others."""
        return 0

    def ask_sign_on(self, user: User, urgency: Urgency) -> None:
        """Find out when a user signed on. The listener then sees them again."""

    def is_holding(self, user: User) -> bool:
        """Say whether lines of this user's are waiting for their sign-on time."""
        return False


@runtime_checkable
class Overhearing(Protocol):
    """A link that can be out of a channel for play, and yet hear it."""

    def hears(self, venue: str) -> bool: ...


@runtime_checkable
class Door(Protocol):
    """A link whose users the bot signs in itself, and whose history it keeps."""

    def let_in(self, user: User, channels: Collection[str], operator: bool) -> None: ...

    def let_out(self, user: User) -> None: ...

    def remember(self, user: User) -> None:
        """Hear of a user on the network, who may be someone's sponsor under another nick."""


class Listener(Protocol):
    def heard(self, link: Link, message: Heard) -> None: ...

    def user_seen(self, link: Link, user: User) -> None:
        """Hear that someone arrived, or changed nick, origin, account or rank."""

    def user_gone(self, link: Link, user: User) -> None:
        """Hear that someone is out of sight. If their connection is known to have ended, they have no sign-on time."""

    def entered(self, link: Link, venue: str) -> None:
        """Hear that the bot is in the venue, knows who else is, and can speak and hear there."""

    def left(self, link: Link, venue: str) -> None:
        """Hear that the bot can no longer take part there. It comes again if a bot that was muted is then put out."""

    def blocked(self, link: Link, user: User, by_user: bool) -> None:
        """Hear that a private message was dropped, by the user's own settings or else by the network's limits."""
