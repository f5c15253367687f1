"""Who is here, followed through nick, host and account changes, under the server's own case rules."""

import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

from gorbot.platforms.seam import User

STRANGER_LIFE = 30  # seconds; outside a shared channel, a quit or a nick change cannot be seen
MAX_STRANGERS = 2000

_FOLDS = {
    mapping: str.maketrans(string.ascii_uppercase + upper, string.ascii_lowercase + lower)
    for mapping, upper, lower in (
        ("ascii", "", ""),
        ("rfc1459", "[]\\~", "{}|^"),
        ("strict-rfc1459", "[]\\", "{}|"),
        ("rfc1459-strict", "[]\\", "{}|"),
    )
}


class Dialect:
    """What the server said of itself in 005."""

    def __init__(self) -> None:
        self.tokens: dict[str, str] = {}
        self._fold = _FOLDS["rfc1459"]

    def load(self, tokens: Iterable[str]) -> None:
        self.tokens |= {name: value for name, _, value in (token.partition("=") for token in tokens)}
        self._fold = _FOLDS.get(self.tokens.get("CASEMAPPING", "rfc1459"), _FOLDS["ascii"])

    def fold(self, name: str) -> str:
        return name.translate(self._fold)

    def named(self, name: str) -> Callable[[str], bool]:
        folded = self.fold(name)
        return lambda other: self.fold(other) == folded

    def ranks(self) -> dict[str, str]:
        """Give the mode for each prefix, highest first."""
        modes, _, prefixes = self.tokens.get("PREFIX", "(ov)@+").lstrip("(").partition(")")
        return dict(zip(prefixes, modes, strict=False))

    def list_modes(self) -> set[str]:
        return set(self.tokens.get("CHANMODES", "b").partition(",")[0]) - set(self.ranks().values())

    def may_filter(self) -> bool:
        """Say whether the server may have a word filter, which would be a list mode or an extended ban."""
        lists = self.tokens.get("CHANMODES", "?").partition(",")[0]
        return "EXTBAN" in self.tokens or not set(lists) <= set("beI")

    def operator_modes(self) -> set[str]:
        return set("".join(self.ranks().values()).partition("o")[0] + "o")

    def mode_changes(self, modes: str, arguments: Iterable[str]) -> Iterator[tuple[str, bool, str]]:
        """Give the mode, direction and argument of each change in a channel's MODE line."""
        lists, always, when_set, *_ = (self.tokens.get("CHANMODES", "beI,k,l,") + ",,").split(",")
        ranks, values, adding = set(self.ranks().values()), iter(arguments), True
        for mode in modes:
            if mode in "+-":
                adding = mode == "+"
            elif mode in ranks or mode in lists + always or (adding and mode in when_set):
                yield mode, adding, next(values, "")
            else:
                yield mode, adding, ""


class Roster:
    def __init__(
        self, seen: Callable[[User], None], gone: Callable[[User], None], clock: Callable[[], float]
    ) -> None:
        self.dialect = Dialect()
        self._seen = seen
        self._gone = gone
        self._clock = clock
        self._serials = count(1)
        self._by_nick: dict[str, User] = {}
        self.by_session: dict[int, User] = {}
        self.channels: dict[str, dict[int, set[str]]] = {}  # each member's modes
        self._strangers: dict[int, float] = {}  # when last heard, oldest first

    def user(self, nick: str) -> User | None:
        return self._by_nick.get(self.dialect.fold(nick))

    def meet(
        self, nick: str, userhost: str, account: str | None, knows_account: bool, channel: str | None = None
    ) -> User:
        """Take note of a user as a line shows them. With `channel`, they are a member of it."""
        known = self.user(nick)
        if known and not knows_account:
            account = known.account
        if (
            known
            and known.session in self._strangers
            and (known.origin, known.account) != (userhost, account)
        ):
            self.remove(known)  # the nick may have changed hands out of sight
            known, account = None, account if knows_account else None
        user = known
        if user is None or (user.nick, user.origin, user.account) != (nick, userhost, account):
            session, signed_on = (known.session, known.signed_on) if known else (next(self._serials), None)
            user = User(session, nick, userhost, account, signed_on)
            self._by_nick[self.dialect.fold(nick)] = self.by_session[user.session] = user
        joins = channel is not None and user.session not in self.channels.setdefault(channel, {})
        was_stranger = self._strangers.pop(user.session, None) is not None
        if channel is not None:
            self.channels[channel].setdefault(user.session, set())
        elif was_stranger or known is None:
            self._strangers[user.session] = self._clock()
        if joins or user is not known:
            self._seen(user)
        return user

    def change(self, user: User, changed: User) -> None:
        if (holder := self.user(changed.nick)) and holder.session != user.session:
            self.remove(holder)
        del self._by_nick[self.dialect.fold(user.nick)]
        self._by_nick[self.dialect.fold(changed.nick)] = self.by_session[user.session] = changed
        self._seen(changed)

    def is_stranger(self, user: User) -> bool:
        return user.session in self._strangers

    def renew(self, user: User, signed_on: int) -> User:
        """Replace a user with a new one, since their nick has passed to another connection out of sight."""
        ranks = {
            name: members[user.session] for name, members in self.channels.items() if user.session in members
        }
        self.remove(user)
        new = replace(user, session=next(self._serials), signed_on=signed_on)
        self._by_nick[self.dialect.fold(new.nick)] = self.by_session[new.session] = new
        for name, modes in ranks.items():
            self.channels[name][new.session] = modes
        if not ranks:
            self._strangers[new.session] = self._clock()
        self._seen(new)
        return new

    def rename(self, nick: str, new_nick: str) -> None:
        if user := self.user(nick):
            self.change(user, replace(user, nick=new_nick))

    def rank(self, user: User, channel: str, mode: str, adding: bool) -> None:
        modes = self.channels[channel][user.session]
        (modes.add if adding else modes.discard)(mode)
        self._seen(user)

    def part(self, user: User, channel: str) -> None:
        self.channels.get(channel, {}).pop(user.session, None)
        if any(user.session in members for members in self.channels.values()):
            self._seen(user)
        else:
            self.remove(user)

    def remove(self, user: User) -> None:
        if self.by_session.pop(user.session, None):
            self._by_nick.pop(self.dialect.fold(user.nick), None)
            self._strangers.pop(user.session, None)
            for members in self.channels.values():
                members.pop(user.session, None)
            self._gone(user)

    def leave(self, channel: str) -> None:
        for session in self.channels.pop(channel, {}):
            self.part(self.by_session[session], channel)

    def forget_strangers(self) -> None:
        while self._strangers:
            session, heard_at = next(iter(self._strangers.items()))
            if heard_at > self._clock() - STRANGER_LIFE and len(self._strangers) <= MAX_STRANGERS:
                break
            self.remove(self.by_session[session])

    def forget_everyone(self) -> None:
        for user in list(self.by_session.values()):
            self.remove(user)

    def clear(self) -> None:
        self.forget_everyone()
        self.channels, self.dialect = {}, Dialect()
