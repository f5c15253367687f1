"""The play page as a platform. It is a second way into a network's channels, beside that network's own link.

The bot signs a page's users in itself, so they come and go by `let_in` and `let_out`. A page reads the outbox's
messages from the story that `features/play` keeps, so only passing answers are handed to it here.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from gorbot.base.messages import Message
from gorbot.platforms.seam import Link, Outgoing, Overhearing, Priority, Urgency, User

PAGE = 2000  # bytes in one page of a list
MAX_ORIGINS = 20_000
MAX_NICKS = 5  # that are remembered at one origin


class _Here(NamedTuple):
    user: User
    channels: Collection[str]
    operator: bool


def _own_pattern(user: User) -> str:
    """Stand for one person alone, since a household shares its origin."""
    return f"{user.origin}/{user.person}"


class PageLink(Link):
    def __init__(self, beside: Link, show: Callable[[User, Message], None]) -> None:
        self.name = beside.name
        self._beside = beside
        self._show = show
        self._here: dict[int, _Here] = {}  # by session
        self._lately = LRUCache[str, list[User]](MAX_ORIGINS)  # on the network, by origin

    # Who is here

    def let_in(self, user: User, channels: Collection[str], operator: bool) -> None:
        self._here[user.session] = _Here(user, channels, operator)

    def let_out(self, user: User) -> None:
        self._here.pop(user.session, None)

    def remember(self, user: User) -> None:
        others = [one for one in self._lately.get(user.origin.lower(), ()) if one.nick != user.nick]
        self._lately[user.origin.lower()] = [*others, user][-MAX_NICKS:]

    def _guises(self, user: User) -> list[User]:
        """Give a user and, for a sponsor who is away, all who have lately come from their origin.

        One who is back under a new nick has proved nothing, and may be banned and gone before they do.
        """
        lately = self._lately.get(user.origin.lower(), []) if user.person else []
        there = self._beside.user(user.nick) if lately else None
        return [user] if there and there.origin == user.origin else [user, *lately]

    def user(self, nick: str) -> User | None:
        folded = self.fold(nick)
        on_the_page = (here.user for here in self._here.values() if self.fold(here.user.nick) == folded)
        return self._beside.user(nick) or next(on_the_page, None)

    def session(self, session: int) -> User | None:
        return self._here[session].user if session in self._here else self._beside.session(session)

    def users(self) -> list[User]:
        return [*self._beside.users(), *(here.user for here in self._here.values())]

    def is_member(self, user: User, channel: str) -> bool:
        if not user.person:
            return self._beside.is_member(user, channel)
        here = self._here.get(user.session)
        return here is not None and channel in here.channels and not self.is_banned(user, channel)

    def is_banned(self, user: User, channel: str) -> bool:
        """Say whether a ban covers this user, or whoever answers for them."""
        answering = self._guises(user.sponsor) if user.sponsor else []
        return any(self._beside.is_banned(who, channel) for who in (user, *answering))

    def may_write(self, user: User, channel: str, thread: str) -> bool:
        return self._beside.may_write(user.sponsor or user, channel, thread)

    def refresh(self, user: User) -> None:
        self._beside.refresh(user)

    def operators(self, channel: str) -> list[User]:
        own = (here.user for here in self._here.values() if here.operator)
        return [*self._beside.operators(channel), *own]

    def is_operator(self, user: User, channel: str) -> bool:
        here = self._here.get(user.session)
        return here.operator if here else self._beside.is_operator(user, channel)

    def matches(self, pattern: str, user: User) -> bool:
        is_own = bool(user.person) and pattern == _own_pattern(user)
        return is_own or any(self._beside.matches(pattern, who) for who in self._guises(user))

    def pattern_for(self, user: User) -> str:
        if user.person and (user.invited or not user.sponsor):
            return _own_pattern(user)
        return self._beside.pattern_for(user.sponsor or user)

    # Sending

    def send(self, message: Outgoing) -> None:
        """Send a message to the network, unless the page is enough. So a tap's receipt costs it no line."""
        if isinstance(find := message.to, str):
            self._beside.send(message)
            return

        def elsewhere() -> list[User]:
            return [user for user in find() if not user.person]

        users = find()
        is_enough = message.priority is Priority.PLAY or not elsewhere()
        if not (users and users[-1].person and is_enough):
            self._beside.send(replace(message, to=elsewhere))
            return
        if not message.stored:
            self._show(users[-1], message.said)
        message.sent()
        message.confirmed()

    def width(self, target: str) -> int:
        user = self.user(target)
        return PAGE if user and user.person else self._beside.width(target)

    def room_for_files(self, user: User) -> int:
        return 0 if user.person else self._beside.room_for_files(user)

    # The rest is the network's own

    @property
    def nick(self) -> str:
        return self._beside.nick

    def fold(self, name: str) -> str:
        return self._beside.fold(name)

    def folding(self) -> str:
        return self._beside.folding()

    def other_foldings(self, name: str) -> dict[str, str]:
        return self._beside.other_foldings(name)

    def is_own_name(self, name: str) -> bool:
        return self._beside.is_own_name(name)

    def name_of(self, user: User) -> str:
        return self._beside.name_of(user)

    def credit(self, user: User) -> str:
        return self._beside.credit(user)

    def recall(self, people: Iterable[tuple[str, str]]) -> list[User]:
        return self._beside.recall(people)

    def is_in(self, venue: str) -> bool:
        return self._beside.is_in(venue)

    def hears(self, venue: str) -> bool:
        return isinstance(self._beside, Overhearing) and self._beside.hears(venue)

    def has_heard_all(self, venue: str) -> bool:
        return self._beside.has_heard_all(venue)

    def has_unread(self, venue: str) -> bool:
        return self._beside.has_unread(venue)

    def now(self) -> int:
        return self._beside.now()

    def spell(self, text: str, prefix: str) -> str:
        return self._beside.spell(text, prefix)

    def read_pattern(self, typed: str) -> str | None:
        return self._beside.read_pattern(typed)

    def source_of(self, origin: str) -> str:
        return self._beside.source_of(origin)

    def backlog(self) -> int:
        return self._beside.backlog()

    def silence(self) -> float:
        return self._beside.silence()

    def probe(self) -> None:
        self._beside.probe()

    def ask_sign_on(self, user: User, urgency: Urgency) -> None:
        self._beside.ask_sign_on(user, urgency)

    def is_holding(self, user: User) -> bool:
        return self._beside.is_holding(user)
