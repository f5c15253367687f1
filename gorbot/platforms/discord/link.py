"""The bot's link to Discord, as the seam has it."""

import logging
from collections.abc import Callable, Iterable

import discord

from gorbot.base.messages import Message
from gorbot.base.notes import Note
from gorbot.platforms.discord import roster
from gorbot.platforms.discord.interactions import Interactions
from gorbot.platforms.discord.layout import Layout
from gorbot.platforms.discord.listening import Listening
from gorbot.platforms.discord.posting import Posting
from gorbot.platforms.discord.private import Private
from gorbot.platforms.discord.server import Server
from gorbot.platforms.discord.venues import Venues
from gorbot.platforms.discord.wire import Wire, milliseconds
from gorbot.platforms.history import History
from gorbot.platforms.menu import Menu
from gorbot.platforms.seam import Link, Listener, Outgoing, Priority, Urgency, User

PAGE = 1500  # bytes in one page of a list
FILES = 8_000_000  # bytes, which is within what any server allows

log = logging.getLogger(__name__)


class DiscordLink(Link):
    def __init__(
        self, server: Server, listener: Listener, history: History, menu: Menu, say: Callable[[Note], str]
    ) -> None:
        self.name = server.name
        self.host = 0  # the id of whoever owns the bot's application
        self.wire = wire = Wire(server, self, listener, history, menu, say)
        self.roster, layout = roster.Roster(wire), Layout(server)
        self.private = Private(wire, layout, lambda venue, message: self.posting.send(venue, message))
        self.listening = Listening(wire, self.roster, self.private.wrote)
        self.venues = Venues(wire, self.listening, lambda venue: self.posting.go_on(venue), self.tell_host)
        self.posting: Posting = Posting(wire, self.venues, layout)
        self.interactions = Interactions(wire, self.roster, self.venues, self.private, layout)

    def tell_host(self, said: Note) -> None:
        text = self.wire.say(said)
        log.warning("%s: %s", self.name, text)
        if self.host:
            self.private.send(self.host, Outgoing(list, Message(text), Priority.NEWS, "host"))

    def sweep(self) -> None:
        self.venues.sweep(self.posting.has_waiting)
        self.private.go_on()

    # People

    @property
    def nick(self) -> str:
        return self.wire.server.nick

    def fold(self, name: str) -> str:
        return roster.fold(name)

    def user(self, nick: str) -> User | None:
        return self.roster.called(nick)

    def session(self, session: int) -> User | None:
        return self.roster.get(session)

    def users(self) -> list[User]:
        return self.roster.users()

    def is_own_name(self, name: str) -> bool:
        bot = self.wire.client.user
        shown = roster.plain_name(bot.display_name) if bot else ""
        return self.fold(name) in map(self.fold, filter(None, (self.nick, shown)))

    def name_of(self, user: User) -> str:
        return self.roster.name_of(user)

    def credit(self, user: User) -> str:
        return user.nick

    def recall(self, people: Iterable[tuple[str, str]]) -> list[User]:
        return self.roster.recall(people)

    def is_member(self, user: User, channel: str) -> bool:
        return self.roster.is_member(user, channel)

    def is_banned(self, user: User, channel: str) -> bool:
        return self.roster.is_barred(user.account, channel)

    def may_write(self, user: User, channel: str, thread: str) -> bool:
        return self.roster.may_write(user.account, channel, bool(thread))

    def refresh(self, user: User) -> None:
        self.roster.refresh(user.account)

    def is_operator(self, user: User, channel: str) -> bool:
        return self.roster.moderates(user, channel)

    def operators(self, channel: str) -> list[User]:
        return [user for user in self.users() if self.is_operator(user, channel)]

    def matches(self, pattern: str, user: User) -> bool:
        if pattern.lower().startswith("role:"):
            return self.roster.has_role(user, pattern[len("role:") :].strip().removeprefix("@"))
        return pattern in (user.account, user.origin)

    def pattern_for(self, user: User) -> str:
        return user.origin

    def read_pattern(self, typed: str) -> str | None:
        return None

    def source_of(self, origin: str) -> str:
        return origin

    def ask_sign_on(self, user: User, urgency: Urgency) -> None:
        """Do nothing, since an id is proof enough."""

    # Venues

    def is_in(self, venue: str) -> bool:
        found = self.venues.get(venue)
        return found is not None and found.is_open

    def hears(self, venue: str) -> bool:
        """Say yes, since whatever is written while the bot is away is read when it is back."""
        return True

    def silence(self) -> float:
        return self.wire.silence()

    def probe(self) -> None:
        self.wire.probe()

    def has_heard_all(self, venue: str) -> bool:
        is_read = (found := self.venues.get(venue)) is not None and self.venues.turns.is_read(found)
        return super().has_heard_all(venue) and is_read

    def has_unread(self, venue: str) -> bool:
        return (found := self.venues.get(venue)) is not None and found.has_unread

    def now(self) -> int:
        return milliseconds(discord.utils.utcnow())

    # Sending

    def spell(self, text: str, prefix: str) -> str:
        return super().spell(text, prefix if self.wire.reads else "/")

    def width(self, target: str) -> int:
        return PAGE

    def room_for_files(self, user: User) -> int:
        return FILES

    def send(self, message: Outgoing) -> None:
        if isinstance(message.to, str):
            self.posting.send(message.to, message)
        elif users := message.to():
            self.private.send(users[-1].session, message)
        else:
            message.undeliverable()

    def backlog(self) -> int:
        return self.posting.backlog()
