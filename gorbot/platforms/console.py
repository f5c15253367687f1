"""A platform that lives in this process, with no network. The demo plays on it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from gorbot.base.messages import Message
from gorbot.platforms.seam import UNTOLD, Heard, Link, Listener, Outgoing, Urgency, User

PAGE = 420  # bytes; about five rows of a terminal
MAX_TEXT = 2000  # characters


class ConsoleLink(Link):
    def __init__(
        self, name: str, nick: str, listener: Listener, show: Callable[[str, Message], None]
    ) -> None:
        self.name = name
        self._nick = nick
        self._listener = listener
        self._show = show  # takes the target too
        self._channels: set[str] = set()
        self._users: dict[str, User] = {}
        self._operators: set[int] = set()
        self.outside: set[str] = set()  # nicks that are on the network, and in no channel
        self._sessions = count(1)

    @property
    def nick(self) -> str:
        return self._nick

    def enter(self, channel: str) -> None:
        self._channels.add(channel)
        self._listener.entered(self, channel)

    def leave(self, channel: str) -> None:
        self._channels.remove(channel)
        self._listener.left(self, channel)

    def arrive(
        self,
        nick: str,
        origin: str,
        account: str | None = None,
        operator: bool = False,
        signed_on: int = UNTOLD,
    ) -> None:
        """Bring a user in. One who arrives with the sign-on time that they had before has stayed connected."""
        user = User(next(self._sessions), nick, origin, account, signed_on)
        if operator:
            self._operators.add(user.session)
        self._users[self.fold(nick)] = user
        self._listener.user_seen(self, user)

    def change(self, nick: str, new_nick: str, account: str | None) -> None:
        user = replace(self._users.pop(self.fold(nick)), nick=new_nick, account=account)
        self._users[self.fold(new_nick)] = user
        self._listener.user_seen(self, user)

    def depart(self, nick: str) -> None:
        self._listener.user_gone(self, self._users.pop(self.fold(nick)))

    def hear(self, nick: str, channel: str | None, text: str) -> None:
        action, user = text.startswith("/me "), self._users[self.fold(nick)]
        self._listener.heard(self, self.as_heard(user, channel, text.removeprefix("/me "), action))

    def as_heard(self, user: User, channel: str | None, text: str, action: bool) -> Heard:
        plain = "".join(filter(str.isprintable, " ".join(text[:MAX_TEXT].split())))
        return Heard(user, channel, plain, action)

    def fold(self, name: str) -> str:
        return name.lower()

    def user(self, nick: str) -> User | None:
        return self._users.get(self.fold(nick))

    def session(self, session: int) -> User | None:
        return next((user for user in self._users.values() if user.session == session), None)

    def is_in(self, venue: str) -> bool:
        return venue in self._channels

    def is_member(self, user: User, channel: str) -> bool:
        return self.user(user.nick) is not None and user.nick not in self.outside

    def operators(self, channel: str) -> list[User]:
        return [user for user in self._users.values() if user.session in self._operators]

    def users(self) -> list[User]:
        return list(self._users.values())

    def width(self, target: str) -> int:
        return PAGE

    def matches(self, pattern: str, user: User) -> bool:
        return pattern in (user.account, user.origin)

    def pattern_for(self, user: User) -> str:
        return user.account or user.origin

    def read_pattern(self, typed: str) -> str | None:
        return None

    def source_of(self, origin: str) -> str:
        return origin

    def send(self, message: Outgoing) -> None:
        target = message.target()
        if target is None:
            message.undeliverable()
            return
        self._show(target, message.said)
        message.sent()
        message.confirmed()

    def backlog(self) -> int:
        return 0

    def silence(self) -> float:
        return 0

    def probe(self) -> None:
        """Do nothing, since the console is never silent."""

    def ask_sign_on(self, user: User, urgency: Urgency) -> None:
        """Do nothing, since a sign-on time is known from the start."""
