"""One IRC network as a Link. It does no I/O: lines and time come in, and lines go out through `write`."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import replace

from gorbot.platforms.irc import bouncer, casing, masks, own_user
from gorbot.platforms.irc.channels import Channels
from gorbot.platforms.irc.ctcp import Ctcp
from gorbot.platforms.irc.history import History
from gorbot.platforms.irc.lines import as_heard
from gorbot.platforms.irc.refusals import (
    BLOCKED_BY_SERVER,
    BLOCKED_BY_USER,
    NO_SUCH_NICK,
    Rejection,
    read_rejection,
)
from gorbot.platforms.irc.registration import Registration
from gorbot.platforms.irc.rooms import MAX_HELD, ChannelState, Presence
from gorbot.platforms.irc.roster import Roster
from gorbot.platforms.irc.sender import Sender
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.sign_ons import SignOns
from gorbot.platforms.irc.wire import MAX_OUTGOING, Received
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Link, Listener, Outgoing, Urgency, User

REGISTER_WITHIN = 60  # seconds
PING_AFTER = 20
DEAD_AFTER = 75
LONGEST_USERHOST = 12 + 1 + 64
LONGEST_NICK = 32
_NO_NETWORK = "the bouncer is not connected to the network"
_NETSPLIT = re.compile(r"\S+\.\S+ \S+\.\S+")  # the two servers that parted

log = logging.getLogger(__name__)


class IrcLink(Link):
    def __init__(
        self,
        server: Server,
        listener: Listener,
        clock: Callable[[], float] = time.monotonic,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self.name = server.name
        self.server = server
        self.logins = 0
        self._offline_since: float | None = None
        # Until the bot has seen its own address it must guess at a line's width, and would cut whole lines up.
        self._before_joining: list[Outgoing] | None = []
        self._listener = listener
        self._clock = clock
        self._roster = Roster(
            lambda u: listener.user_seen(self, u), lambda u: listener.user_gone(self, u), clock
        )
        self._history = History(wall_clock)
        self._sender: Sender = Sender(
            server,
            self.is_in,
            clock,
            self.fold,
            may_try=lambda channel: self._channels.may_speak(channel),
            gag_changed=lambda channel: self._channels.review(self._channels.rooms[channel]),
        )
        self._me = own_user.OwnUser(server, self._roster, self._sender.command, clock)
        self._channels: Channels = Channels(
            server,
            self._roster,
            self._sender,
            self._me,
            clock,
            entered=lambda channel: listener.entered(self, channel),
            left=lambda channel: listener.left(self, channel),
            heard=self._pass_on,
            follows_accounts=self._follows_accounts,
        )
        self.rooms = list(self._channels.rooms.values())
        self._ctcp = Ctcp(self._sender, clock)
        self._sign_ons = SignOns(
            self._roster,
            self._sender,
            server.lines_per_second,
            clock,
            lambda line: listener.heard(self, line),
        )
        self._write: Callable[[str], None] = lambda line: None
        self._login = Registration(server, self._write, False)
        self._bounced = False
        self._connected_at = self._heard_at = clock()

    # What the engine asks

    @property
    def nick(self) -> str:
        return self._me.nick

    def fold(self, name: str) -> str:
        return self._roster.dialect.fold(name)

    def folding(self) -> str:
        return casing.folding(self.fold)

    def other_foldings(self, name: str) -> dict[str, str]:
        return casing.other_foldings(name, self.fold)

    def user(self, nick: str) -> User | None:
        return self._roster.user(nick)

    def session(self, session: int) -> User | None:
        return self._roster.by_session.get(session)

    def users(self) -> list[User]:
        return list(self._roster.by_session.values())

    def is_in(self, venue: str) -> bool:
        room = self._channels.rooms.get(venue)
        return room is not None and room.presence is Presence.IN

    def hears(self, venue: str) -> bool:
        return self._channels.hears(venue)

    def is_member(self, user: User, channel: str) -> bool:
        return user.session in self._roster.channels.get(channel, ())

    def is_banned(self, user: User, channel: str) -> bool:
        room = self._channels.rooms.get(channel)
        if room and room.moderated and "@" in user.origin:  # the page is no way round having no voice
            there = self.user(user.nick)
            if not (
                there
                and there.origin == user.origin
                and self._roster.channels.get(channel, {}).get(there.session)
            ):
                return True
        return room is not None and room.bans.cover(user, self.fold)

    def operators(self, channel: str) -> list[User]:
        high = self._roster.dialect.operator_modes()
        return [
            self._roster.by_session[s]
            for s, modes in self._roster.channels.get(channel, {}).items()
            if modes & high
        ]

    def width(self, target: str) -> int:
        userhost = self._me.userhost or "x" * LONGEST_USERHOST
        nick = max(self.nick, self.server.nick, key=len)
        return MAX_OUTGOING - len(f":{nick}!{userhost} PRIVMSG {target} :".encode())

    def matches(self, pattern: str, user: User) -> bool:
        return masks.matches(pattern, user, self.fold)

    pattern_for = staticmethod(masks.pattern_for)
    read_pattern = staticmethod(masks.read_pattern)
    source_of = staticmethod(masks.source_of)

    def send(self, message: Outgoing) -> None:
        if self._before_joining is not None and isinstance(message.to, str):
            self._before_joining.append(message)
            return
        target = message.to if isinstance(message.to, str) else "x" * LONGEST_NICK
        self._sender.send(message, self.width(target))

    def backlog(self) -> int:
        return self._sender.backlog() + len(self._before_joining or ())

    def silence(self) -> float:
        return self._clock() - self._heard_at

    def probe(self) -> None:
        self._sender.ping()

    def ask_sign_on(self, user: User, urgency: Urgency) -> None:
        self._sign_ons.want(user, urgency)

    def is_holding(self, user: User) -> bool:
        return self._sign_ons.is_holding(user)

    # What the connection tells

    @property
    def registered(self) -> bool:
        return self._login.done

    @property
    def has_worked(self) -> bool:
        return self.logins > 0

    def connected(self, write: Callable[[str], None]) -> None:
        self._write, self._bounced = write, False
        self._login = Registration(self.server, write, self.has_worked)
        self._connected_at = self._heard_at = self._clock()
        self._history.reset()
        self._me.reset()

    def disconnected(self) -> None:
        self._login.done = False
        self._channels.disconnected()
        self._sender.stop()
        self._roster.clear()
        self._sign_ons.reset()

    def tick(self) -> None:
        """Do whatever is due, or raise Failure if the connection is as good as dead."""
        if not self.registered:
            if self._clock() - self._connected_at <= REGISTER_WITHIN:
                return
            if self._bounced:
                raise Failure("connection", f"{_NO_NETWORK}, or the login there did not finish")
            raise Failure(
                "login", "the server did not finish the login. Check the port, and whether it wants TLS"
            )
        if max(self.silence(), self._sender.unanswered()) > DEAD_AFTER:
            raise Failure("connection", _NO_NETWORK if self._bounced else "the server has gone silent")
        if self.silence() > PING_AFTER * (1 if self._sender.is_idle() else 2):
            self.probe()
        self._me.tick()
        self._channels.tick()
        self._roster.forget_strangers()
        self._sender.tick()
        self._sign_ons.tick()
        self._ctcp.tick()

    def receive(self, line: Received) -> None:
        """Handle one line from the server, and raise Failure if it turns the bot away."""
        command = line.command
        if command == "PING":
            (self._sender.at_once if self.registered else self._write)(f"PONG :{line.param(0)}")
        if bouncer.is_from_bouncer(line):
            self._from_bouncer(line)
        elif not self._bounced or not (command == "PING" or self._me.is_me(line.nick)):
            self._heard_at = self._clock()  # a bouncer pings and echoes by itself
        if command == "PRIVMSG" and line.nick.lower() != "nickserv":
            self._chat(line)
            return
        if self._sign_ons.observe(line):
            return
        self._history.observe(line)
        if command == "005":
            self._roster.dialect.load(line.params[1:-1])
            self._sender.may_filter = self._roster.dialect.may_filter()
        elif command in ("465", "ERROR"):
            raise self._login.turned_away(line)
        elif command == "001" and self.registered:
            raise Failure("connection", "the bouncer has joined the network afresh")
        elif command == "CAP":
            self._capabilities(line)
        elif not self.registered:
            self._login.receive(line)
            self._me.nick = self._login.nick
            if self.registered:
                self._welcome()
        elif rejection := read_rejection(line):
            self._refused(rejection, line)
        self._event(line)

    def _from_bouncer(self, line: Received) -> None:
        self._bounced = True
        if bouncer.says_offline(line):
            if self.registered:
                raise Failure("connection", _NO_NETWORK)
            if self._offline_since != self._connected_at:  # it says so in answer to every line
                log.warning("%s: %s; waiting for it", self.name, _NO_NETWORK)
            self._offline_since = self._connected_at
        elif line.userhost:
            self.probe()

    def _capabilities(self, line: Received) -> None:
        followed = self._follows_accounts()
        self._login.capabilities(line)
        self._sender.echoes = "echo-message" in self._login.caps and not self._bounced
        if self._follows_accounts() and not followed:
            for room in self.rooms:
                if room.presence is not Presence.OUT:
                    self._channels.ask_who(room)

    def _welcome(self) -> None:
        self.logins += 1
        log.info("%s: connected as %s", self.name, self.nick)
        self._sender.echoes = "echo-message" in self._login.caps and not self._bounced
        self._sender.start(self._write, self._ison if self._bounced else None)
        self._me.welcomed()
        self._channels.welcomed()

    def _ison(self) -> str:
        """Give a cheap question that a bouncer leaves to the server."""
        return f"ISON {' '.join(dict.fromkeys((self.nick, self.server.nick)))}"

    def _meet(self, line: Received, channel: str | None = None) -> User:
        caps = self._login.caps
        if known := self.user(line.nick):
            self._sign_ons.doubt(known)
        if line.command == "JOIN" and self._follows_accounts() and "extended-join" in caps:
            account = None if line.param(1) in ("*", "") else line.param(1)
            return self._roster.meet(line.nick, line.userhost, account, True, channel)
        tagged = "account-tag" in caps
        account = line.tags.get("account") if tagged else None
        return self._roster.meet(line.nick, line.userhost, account or None, tagged, channel)

    def _follows_accounts(self) -> bool:
        """Say whether a change of account would be seen, since only then is an account believed."""
        return "account-tag" in self._login.caps or {"account-notify", "extended-join"} <= self._login.caps

    def _chat(self, line: Received) -> None:
        target, private = line.param(0), self._me.is_me(line.param(0))
        room = None if private else self._channels.find(target)
        if self._me.is_me(line.nick):
            self._sender.echoed(self._roster.dialect.named(target), line.param(1))
        elif (room or private) and not self._history.is_replay(line, room.name if room else ""):
            if room and room.presence is Presence.SYNCING:
                if len(room.held) < MAX_HELD:
                    room.held.append(line)
            elif self.registered and (room is None or room.presence is not Presence.OUT):
                self._pass_on(line, room)

    def _pass_on(self, line: Received, room: ChannelState | None) -> None:
        text = line.param(1)
        action = text[:8].upper() == "\x01ACTION "
        if not line.userhost or bouncer.is_from_bouncer(line):
            return
        if text.startswith("\x01") and not action:
            if room is None:
                self._ctcp.asked(line.nick, text)
        elif "bot" not in line.tags and "draft/bot" not in line.tags:
            user = self._meet(line)
            if room and not self.is_member(user, room.name):
                self._channels.unlisted_speaker(room)
            text = text[8:].removesuffix("\x01") if action else text
            self._sign_ons.pass_on(as_heard(user, room.name if room else None, text, action))

    def _refused(self, rejection: Rejection, line: Received) -> None:
        room, user = self._channels.find(rejection.target or ""), self.user(rejection.target or "")
        if room:
            self._channels.refused(room, rejection, line)
        elif user and rejection.code == NO_SUCH_NICK:
            self._roster.remove(user)
        self._sender.refused(rejection)
        if user and rejection.code in BLOCKED_BY_USER | BLOCKED_BY_SERVER:
            self._listener.blocked(self, user, rejection.code in BLOCKED_BY_USER)

    def _event(self, line: Received) -> None:
        """Follow joins, parts and other changes, even during the login: a bouncer or server may join the bot early."""
        room, user = self._channels.find(line.param(0)), self.user(line.nick)
        mine, deafness = self._me.is_me(line.nick), self._me.deafness()
        self._me.observe(line)
        if deafness != self._me.deafness():
            for each in self.rooms:
                self._channels.review(each)
        match line.command:
            case "PONG" if not self._bounced:
                self._sender.ponged(line.param(-1))
            case "303" if self._bounced and any(map(self._me.is_me, line.param(1).split())):
                self._sender.ponged("")
            case "JOIN" if mine:
                waiting, self._before_joining = self._before_joining, None
                for message in waiting or ():
                    self.send(message)
                if self._channels.joined(line.param(0)) and room:
                    self._history.joined(room.name, line)
            case "JOIN" if room and line.userhost:
                self._meet(line, room.name)
            case "PART" | "KICK" if room:
                nick = line.param(1) if line.command == "KICK" else line.nick
                if self._me.is_me(nick):
                    self._channels.put_out(room)
                elif leaver := self.user(nick):
                    self._roster.part(leaver, room.name)
            case "NICK" if mine and line.param(0):
                self._me.renamed(line.param(0))
            case "NICK" if line.param(0):
                self._roster.rename(line.nick, line.param(0))
            case "CHGHOST" if user:
                self._roster.change(user, replace(user, origin=f"{line.param(0)}@{line.param(1)}"))
            case "ACCOUNT" if user and self._follows_accounts():
                account = None if line.param(0) in ("*", "") else line.param(0)
                self._roster.change(user, replace(user, account=account))
            case "QUIT" if user:
                split = _NETSPLIT.fullmatch(line.param(0))
                self._roster.remove(user if split else replace(user, signed_on=None))
            case "MODE" if room:
                self._channels.modes(room, line, "multi-prefix" in self._login.caps)
            case _:
                self._channels.observe(line)
