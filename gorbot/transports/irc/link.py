"""One IRC network as a Link. It does no I/O: lines and time come in, and lines go out through `write`."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import replace

from gorbot.transports.irc.history import History
from gorbot.transports.irc.registration import Registration
from gorbot.transports.irc.rooms import FIRST_RETRY, MAX_HELD, Room, Standing
from gorbot.transports.irc.roster import Roster
from gorbot.transports.irc.sender import Sender
from gorbot.transports.irc.server import Failure, Server
from gorbot.transports.irc.wire import MAX_OUTGOING, Message
from gorbot.transports.messages import Heard, Listener, Outgoing, User

REGISTER_WITHIN = 60  # seconds
PING_AFTER = 20
DEAD_AFTER = 75
REGAIN_EVERY = 30
LONGEST_USERHOST = 12 + 1 + 64
LONGEST_NICK = 32
_WHOX_TOKEN = "152"
_CANNOT_JOIN = {
    "403",
    "405",
    "437",
    "470",
    "471",
    "473",
    "474",
    "475",
    "476",
    "477",
    "479",
    "480",
    "489",
    "520",
}
_BLOCKED_BY_USER = {"477", "486", "531", "716"}
_BLOCKED_BY_SERVER = {"439", "707"}

log = logging.getLogger(__name__)


class IrcLink:
    def __init__(
        self,
        server: Server,
        listener: Listener,
        clock: Callable[[], float] = time.monotonic,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self.name = server.name
        self.server = server
        self.nick = server.nick
        self._rooms = {name: Room(name, key) for name, key in server.channels.items()}
        self.rooms = list(self._rooms.values())
        self.logins = 0
        self._listener = listener
        self._clock = clock
        self._roster = Roster(
            lambda u: listener.user_seen(self, u), lambda u: listener.user_gone(self, u), clock
        )
        self._history = History(wall_clock)
        self._sender = Sender(server, self.is_in, clock)
        self._write: Callable[[str], None] = lambda line: None
        self._login = Registration(server, self._write, False)
        self._userhost: str | None = None
        self._connected_at = self._heard_at = clock()
        self._regain_at = 0.0

    # What the proctor asks

    def fold(self, name: str) -> str:
        return self._roster.features.fold(name)

    def user(self, nick: str) -> User | None:
        return self._roster.user(nick)

    def session(self, session: int) -> User | None:
        return self._roster.by_session.get(session)

    def users(self) -> list[User]:
        return list(self._roster.by_session.values())

    def is_in(self, channel: str) -> bool:
        return channel in self._rooms and self._rooms[channel].standing is Standing.IN

    def is_member(self, user: User, channel: str) -> bool:
        return user.session in self._roster.channels.get(channel, ())

    def operators(self, channel: str) -> list[User]:
        high = self._roster.features.operator_modes()
        return [
            self._roster.by_session[s]
            for s, modes in self._roster.channels.get(channel, {}).items()
            if modes & high
        ]

    def width(self, target: str) -> int:
        userhost = self._userhost or "x" * LONGEST_USERHOST
        nick = max(self.nick, self.server.nick, key=len)
        return MAX_OUTGOING - len(f":{nick}!{userhost} PRIVMSG {target} :".encode())

    def send(self, line: Outgoing) -> None:
        self._sender.send(line, self.width(line.to if isinstance(line.to, str) else "x" * LONGEST_NICK))

    def backlog(self) -> int:
        return self._sender.backlog()

    def silence(self) -> float:
        return self._clock() - self._heard_at

    def probe(self) -> None:
        self._sender.ping()

    # What the connection tells

    @property
    def registered(self) -> bool:
        return self._login.done

    @property
    def has_worked(self) -> bool:
        return self.logins > 0

    def connected(self, write: Callable[[str], None]) -> None:
        self._write, self._userhost = write, None
        self._login = Registration(self.server, write, self.has_worked)
        self._connected_at = self._heard_at = self._clock()
        self._history.reset()

    def disconnected(self) -> None:
        self._sender.stop()
        self._login.done = False
        for room in self.rooms:
            self._lose(room, Standing.OUT)
        self._roster.clear()

    def tick(self) -> None:
        """Raises Failure if the connection is as good as dead."""
        now = self._clock()
        if not self.registered:
            if now - self._connected_at > REGISTER_WITHIN:
                raise Failure(
                    "login", "the server did not finish the login. Check the port, and whether it wants TLS"
                )
            return
        if self.silence() > DEAD_AFTER:
            raise Failure("connection", "the server has gone silent")
        if self.silence() > PING_AFTER * (1 if self._sender.is_idle() else 2):
            self.probe()
        if self.nick != self.server.nick and now >= self._regain_at:
            self._regain_at = now + REGAIN_EVERY
            self._sender.command(f"NICK {self.server.nick}")
        for room in self.rooms:
            if room.standing is not Standing.IN and now >= room.retry_at:
                self._knock(room)
        self._roster.forget_strangers()
        self._sender.tick()

    def receive(self, message: Message) -> None:
        """Raises Failure if the server turns the bot away."""
        self._heard_at = self._clock()
        command = message.command
        if command == "PRIVMSG":
            self._chat(message)
            return
        self._history.observe(message)
        if command == "PING":
            (self._sender.at_once if self.registered else self._write)(f"PONG :{message.param(0)}")
        elif command == "005":
            self._roster.features.load(message.params[1:-1])
        elif command in ("465", "ERROR"):
            reason = message.param(-1)
            banned = command == "465" or re.search(r"\bban|[kgzd]-?lined", reason, re.IGNORECASE)
            if re.search(r"bad password|access denied", reason, re.IGNORECASE) and not self.registered:
                raise Failure(
                    "login",
                    f"the server turned the bot away ({reason}). Check `password`",
                    not self.has_worked,
                )
            raise Failure("ban" if banned else "connection", f"the server says: {reason}")
        elif not self.registered:
            self._login.receive(message)
            if self.registered:
                self._welcome()
        elif command.isdecimal():
            self._numeric(message)
        else:
            self._event(message)

    def _welcome(self) -> None:
        self.nick, self.logins = self._login.nick, self.logins + 1
        log.info("%s: connected as %s", self.name, self.nick)
        self._sender.start(self._write)
        if mode := self._roster.features.tokens.get("BOT"):
            self._sender.command(f"MODE {self.nick} +{mode}")
        if self.nick != self.server.nick and (self.server.sasl or self.server.nickserv):
            self._sender.command(f"PRIVMSG NickServ :GHOST {self.server.nick}")
        self._regain_at = self._clock() + FIRST_RETRY
        for room in self.rooms:
            room.delay = FIRST_RETRY
            self._knock(room)

    def _knock(self, room: Room) -> None:
        room.tried(self._clock())
        if room.standing is Standing.OUT:
            self._sender.command(f"JOIN {room.name} {room.key or ''}".strip())
        else:
            self._ask_who(room)

    def _ask_who(self, room: Room) -> None:
        extended = "WHOX" in self._roster.features.tokens
        self._sender.command(f"WHO {room.name}" + f" %tcuhnfa,{_WHOX_TOKEN}" * extended)

    def _room(self, name: str) -> Room | None:
        same = self._named(name)
        return self._rooms.get(name) or next((room for room in self.rooms if same(room.name)), None)

    def _is_me(self, nick: str) -> bool:
        return nick == self.nick or self.fold(nick) == self.fold(self.nick)

    def _named(self, name: str) -> Callable[[str], bool]:
        return lambda target: self.fold(target) == self.fold(name)

    def _lose(self, room: Room, standing: Standing) -> None:
        was_in = room.standing is Standing.IN
        room.lost(standing, self._clock())
        if was_in:
            self._listener.left(self, room.name)
        self._sender.repeat(self._named(room.name))
        if standing is Standing.OUT:
            self._roster.leave(room.name)

    def _meet(self, message: Message, channel: str | None = None) -> User:
        caps = self._login.caps
        if message.command == "JOIN" and self._follows_accounts() and "extended-join" in caps:
            account = None if message.param(1) in ("*", "") else message.param(1)
            return self._roster.meet(message.nick, message.userhost, account, True, channel)
        tagged = "account-tag" in caps
        account = message.tags.get("account") if tagged else None
        return self._roster.meet(message.nick, message.userhost, account or None, tagged, channel)

    def _follows_accounts(self) -> bool:
        """An account is believed only if a change to it would be seen."""
        return "account-tag" in self._login.caps or {"account-notify", "extended-join"} <= self._login.caps

    def _chat(self, message: Message) -> None:
        target, text = message.param(0), message.param(1)
        room = None if self._is_me(target) else self._room(target)
        if self._is_me(message.nick):
            self._sender.echoed(self._named(target), text)
        elif (room or self._is_me(target)) and not self._history.is_replay(
            message, room.name if room else ""
        ):
            if room and room.standing is Standing.SYNCING:
                room.held += [message] * (len(room.held) < MAX_HELD)
            elif self.registered and (room is None or room.standing is not Standing.OUT):
                self._pass_on(message, room)

    def _pass_on(self, message: Message, room: Room | None) -> None:
        text = message.param(1)
        action = text[:8].upper() == "\x01ACTION "
        from_bot = "bot" in message.tags or "draft/bot" in message.tags
        if message.userhost and not from_bot and (action or not text.startswith("\x01")):
            text = text[8:].removesuffix("\x01") if action else text
            self._listener.heard(self, Heard(self._meet(message), room.name if room else None, text, action))

    def _event(self, message: Message) -> None:
        room, user = self._room(message.param(0)), self.user(message.nick)
        mine = self._is_me(message.nick)
        if message.command in ("QUIT", "NICK") and self.fold(message.nick) == self.fold(self.server.nick):
            self._regain_at = 0
        match message.command:
            case "PONG":
                self._sender.ponged(message.param(-1))
            case "CAP":
                self._login.capabilities(message)
            case "JOIN" if room and mine:
                self._userhost = message.userhost or None
                room.standing, room.replaying, room.problem = Standing.SYNCING, False, ""
                room.retry_at = self._clock() + REGAIN_EVERY
                self._history.joined(room.name, message)
                self._ask_who(room)
            case "JOIN" if room and message.userhost:
                self._meet(message, room.name)
            case "PART" | "KICK" if room:
                nick = message.param(1) if message.command == "KICK" else message.nick
                if self._is_me(nick):
                    log.warning("%s: put out of %s; rejoining", self.name, room.name)
                    self._lose(room, Standing.OUT)
                elif leaver := self.user(nick):
                    self._roster.part(leaver, room.name)
            case "NICK" if mine and message.param(0):
                self.nick = message.param(0)
            case "NICK" if message.param(0):
                self._roster.rename(message.nick, message.param(0))
            case "CHGHOST" if mine:
                self._userhost = f"{message.param(0)}@{message.param(1)}"
            case "CHGHOST" if user:
                self._roster.change(user, replace(user, userhost=f"{message.param(0)}@{message.param(1)}"))
            case "ACCOUNT" if user and self._follows_accounts():
                self._roster.change(
                    user, replace(user, account=None if message.param(0) in ("*", "") else message.param(0))
                )
            case "QUIT" if user:
                self._roster.remove(user)
            case "MODE" if room:
                self._modes(room, message)
            case "INVITE" if invited := self._room(message.param(1)):
                invited.retry_at = min(invited.retry_at, self._clock() + 1)
            case "NOTICE" if not message.userhost and re.search("replaying", message.param(1), re.IGNORECASE):
                for syncing in (r for r in self.rooms if r.standing is Standing.SYNCING):
                    syncing.replaying = True  # history follows, with nothing else to mark it

    def _modes(self, room: Room, message: Message) -> None:
        members = self._roster.channels.get(room.name, {})
        for nick, mode, adding in self._roster.features.rank_changes(message.param(1), message.params[2:]):
            if (user := self.user(nick)) and user.session in members:
                members[user.session] = (
                    members[user.session] | {mode} if adding else members[user.session] - {mode}
                )
                self._listener.user_seen(self, user)
                if not adding and mode not in "ohv" and "multi-prefix" not in self._login.caps:
                    self._ask_who(room)  # a lower rank may have been hidden behind this one
        if room.standing is Standing.MUTED:
            room.retry_at = 0

    def _numeric(self, message: Message) -> None:
        code, about = message.command, message.param(1)
        room, user = self._room(about), self.user(about)
        if code == "352" and room:
            self._member(room, message.param(5), message.param(2), message.param(3), message.param(6), None)
        elif code == "354" and about == _WHOX_TOKEN and (listed := self._room(message.param(2))):
            username, host, nick, flags, account = (message.param(index) for index in range(3, 8))
            self._member(listed, nick, username, host, flags, account if self._follows_accounts() else None)
        elif code == "315" and room and room.standing in (Standing.SYNCING, Standing.MUTED):
            self._enter(room)
        elif code == "396":
            self._userhost = about if "@" in about else f"{'x' * 12}@{about}"
        elif code in ("404", "442") and room and room.standing is Standing.IN:
            log.warning("%s: cannot speak in %s: %s", self.name, room.name, message.param(-1))
            self._lose(room, Standing.MUTED if code == "404" else Standing.OUT)
        elif code in _CANNOT_JOIN and room:
            room.problem = (
                f"{'ban' if code == '474' else 'channel'}: cannot join {room.name}: {message.param(-1)}"
            )
            log.warning("%s: %s", self.name, room.problem)
        elif code == "401" and user:
            self._roster.remove(user)
            self._sender.repeat(self._named(about))
        elif user and code in _BLOCKED_BY_USER | _BLOCKED_BY_SERVER:
            self._listener.blocked(self, user, code in _BLOCKED_BY_USER)

    def _member(
        self, room: Room, nick: str, username: str, host: str, flags: str, account: str | None
    ) -> None:
        if nick and not self._is_me(nick) and room.standing is not Standing.OUT:
            logged_in = None if account in ("0", "") else account
            user = self._roster.meet(nick, f"{username}@{host}", logged_in, account is not None, room.name)
            ranks = self._roster.features.ranks()
            self._roster.channels[room.name][user.session] = {ranks[flag] for flag in flags if flag in ranks}

    def _enter(self, room: Room) -> None:
        log.info("%s: in %s", self.name, room.name)
        held, room.held = room.held, []
        room.standing, room.entered_at = Standing.IN, self._clock()
        self._listener.entered(self, room.name)
        self._sender.pump()
        for message in held:
            if (not room.replaying or "time" in message.tags) and self.user(message.nick):
                self._pass_on(message, room)
