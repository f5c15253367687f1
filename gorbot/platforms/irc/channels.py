"""Getting into the channels, learning who is there, and knowing when the bot cannot take part."""

import logging
import re
from collections.abc import Callable

from gorbot.platforms.irc import bans
from gorbot.platforms.irc.own_user import OwnUser
from gorbot.platforms.irc.refusals import NOT_THERE, Rejection
from gorbot.platforms.irc.rooms import FIRST_RETRY, ChannelState, Presence
from gorbot.platforms.irc.roster import Roster
from gorbot.platforms.irc.sender import Sender
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Received

ASK_AGAIN = 30  # seconds
_WHOX_TOKEN = "152"
_SILENCING = set("bmqMR")
_JOINED = (Presence.IN, Presence.MUTED)

log = logging.getLogger(__name__)


class Channels:
    def __init__(
        self,
        server: Server,
        roster: Roster,
        sender: Sender,
        me: OwnUser,
        clock: Callable[[], float],
        *,
        entered: Callable[[str], None],
        left: Callable[[str], None],
        heard: Callable[[Received, ChannelState], None],
        follows_accounts: Callable[[], bool],
    ) -> None:
        self.rooms = {name: ChannelState(name, key, bans.Bans(name)) for name, key in server.channels.items()}
        self._name = server.name
        self._follows_bans = server.follows_bans
        self._colors = server.color
        self._roster = roster
        self._sender = sender
        self._me = me
        self._clock = clock
        self._entered = entered
        self._left = left
        self._heard = heard
        self._follows_accounts = follows_accounts
        self._forwarded_to: set[str] = set()

    def find(self, name: str) -> ChannelState | None:
        if name in self.rooms:
            return self.rooms[name]
        same = self._roster.dialect.named(name)
        return next((room for room in self.rooms.values() if same(room.name)), None)

    def hears(self, channel: str) -> bool:
        return channel in self.rooms and self.rooms[channel].presence in _JOINED and not self._me.deafness()

    def may_speak(self, channel: str) -> bool:
        """Say whether the bot can speak in a channel, as far as can be told without trying."""
        return self.hears(channel) and not self.rooms[channel].is_silenced()

    # Coming and going

    def welcomed(self) -> None:
        for room in self.rooms.values():
            room.delay = FIRST_RETRY
            if room.presence is Presence.OUT:  # else a bouncer or the server has put the bot there
                room.retry_at = 0
        self.tick()

    def disconnected(self) -> None:
        self._forwarded_to.clear()
        for room in self.rooms.values():
            self._lose(room)

    def tick(self) -> None:
        """Attend to the channels one by one, so that those which the bot is in need not wait for the rest.

        A channel where someone has spoken goes first and at once, since their line is held until then.
        """
        now = self._clock()
        due = [
            room
            for room in self.rooms.values()
            if room.questions or (room.presence is not Presence.IN and now >= room.retry_at)
        ]
        for room in sorted(due, key=lambda room: (not room.held, not room.questions, room.retry_at)):
            if not (room.held or self._sender.take_turn()):
                break
            (self._ask if room.questions else self._knock)(room)

    def _knock(self, room: ChannelState) -> None:
        """Try again to get into a channel, or to learn who is there."""
        room.tried(self._clock())
        if room.presence is Presence.SYNCING:
            self.ask_who(room)
            return
        if room.presence is Presence.MUTED:
            room.problem = f"channel: cannot take part in {room.name}: {self._hindrance(room)}"
        # Some servers refuse an outsider's line just as they do a muted member's.
        if room.presence is Presence.OUT or room.name in self._sender.gags:
            self._sender.command(f"JOIN {room.name} {room.key or ''}".strip())

    def ask_who(self, room: ChannelState) -> None:
        extended = "WHOX" in self._roster.dialect.tokens
        room.questions.append(f"WHO {room.name} %tcuhnfa,{_WHOX_TOKEN}" if extended else f"WHO {room.name}")
        if not self._sender.has_commands():
            self._ask(room)

    def _ask(self, room: ChannelState) -> None:
        questions, room.questions = room.questions, []
        for question in dict.fromkeys(questions):
            self._sender.command(question)
        if room.presence is Presence.SYNCING:
            room.retry_at = max(room.retry_at, self._clock() + ASK_AGAIN)

    def _lose(self, room: ChannelState, presence: Presence = Presence.OUT) -> None:
        was_joined = room.presence in _JOINED
        room.lost(presence, self._clock())
        if was_joined:
            self._left(room.name)
        self._roster.leave(room.name)

    def joined(self, channel: str) -> bool:
        """Take in the bot's own JOIN, and say whether the channel is one of its own."""
        room, dialect = self.find(channel), self._roster.dialect
        if room is None:
            if dialect.fold(channel) in self._forwarded_to:
                self._forwarded_to.remove(dialect.fold(channel))
                self._sender.command(f"PART {channel}")
            return False
        # A JOIN where the bot thought it was already means that it has missed things, in every channel.
        missed = room.presence in _JOINED
        stale = [r for r in self.rooms.values() if r is room or (missed and r.presence in _JOINED)]
        for each in stale:
            self._lose(each, Presence.SYNCING)
            each.retry_at = self._clock() + ASK_AGAIN
        if missed:
            self._roster.forget_everyone()
            self._sender.repeat(lambda target: True)
        room.replaying, room.problem, room.moderated, room.ranks = False, "", False, set()
        self._sender.ungag(room.name)
        # With +mz, Solanum mutes without refusing. With +c, some servers refuse a line that has color.
        offered = dialect.tokens.get("CHANMODES", "")
        self._allow_color(room, "c" not in offered)
        if self._follows_bans or "z" in offered or (self._colors and "c" in offered):
            room.questions.append(f"MODE {room.name}")
        for each in stale:
            if self._follows_bans:  # first, so that they are known by the time that the bot takes part
                each.questions += each.bans.ask(dialect)
            self.ask_who(each)
        return True

    def put_out(self, room: ChannelState) -> None:
        log.warning("%s: put out of %s; rejoining", self._name, room.name)
        self._sender.channel_changed(room.name, closing=True)
        self._lose(room)

    def refused(self, room: ChannelState, rejection: Rejection, line: Received) -> None:
        if room.presence is not Presence.OUT:
            if rejection.code in NOT_THERE:
                self.put_out(room)
            return
        reason = rejection.reason
        if rejection.code == "470" and len(line.params) > 3:
            self._forwarded_to.add(self._roster.dialect.fold(line.param(2)))
            reason = f"the server forwards the bot to {line.param(2)} ({reason})"
        room.problem = f"{'ban' if rejection.code == '474' else 'channel'}: cannot join {room.name}: {reason}"
        log.warning("%s: %s", self._name, room.problem)

    # Speaking and hearing

    def _hindrance(self, room: ChannelState) -> str:
        if modes := self._me.deafness():
            return f"the bot has user mode +{modes}"
        if room.is_silenced():
            return "the channel is moderated, and the bot has no voice"
        gag = self._sender.gags.get(room.name)
        return f"a line was refused ({gag.reason})" if gag else ""

    def review(self, room: ChannelState) -> None:
        """Stand aside while anything hinders the bot, and come back when nothing does."""
        if room.presence not in _JOINED:
            return
        hindrance = self._hindrance(room)
        if hindrance and room.presence is Presence.IN:
            self._stand_aside(room, hindrance)
            self._left(room.name)
        elif not hindrance and room.presence is Presence.MUTED:
            self._enter(room)

    def _stand_aside(self, room: ChannelState, hindrance: str) -> None:
        log.warning("%s: cannot take part in %s: %s", self._name, room.name, hindrance)
        room.lost(Presence.MUTED, self._clock())
        room.retry_at = self._clock() + ASK_AGAIN

    def _enter(self, room: ChannelState) -> None:
        log.info("%s: in %s", self._name, room.name)
        room.presence, room.entered_at, room.problem = Presence.IN, self._clock(), ""
        self._entered(room.name)
        self._sender.pump()

    def modes(self, room: ChannelState, line: Received, multi_prefix: bool) -> None:
        dialect, members = self._roster.dialect, self._roster.channels.get(room.name, {})
        ranks = set(dialect.ranks().values())
        for mode, adding, argument in dialect.mode_changes(line.param(1), line.params[2:]):
            if mode not in ranks:
                room.moderated = adding if mode == "m" else room.moderated
                if mode == "c":
                    self._allow_color(room, not adding)
                room.bans.change(mode, adding, argument)
                self._sender.channel_changed(room.name, closing=adding and mode in _SILENCING)
                if mode == "u":  # it hides members
                    self.ask_who(room)
            elif self._me.is_me(argument):
                (room.ranks.add if adding else room.ranks.discard)(mode)
                self._sender.channel_changed(room.name, closing=not adding)
                if mode != "v":  # rank may decide who can be seen, where members are hidden
                    self.ask_who(room)
            elif (user := self._roster.user(argument)) and user.session in members:
                self._roster.rank(user, room.name, mode, adding)
                if not adding and mode not in "ohv" and not multi_prefix:
                    self.ask_who(room)  # a lower rank may have been hidden behind this one
        self.review(room)

    def _allow_color(self, room: ChannelState, allowed: bool) -> None:
        colored = self._sender.colored
        (colored.add if allowed and self._colors else colored.discard)(room.name)

    # Who is there

    def observe(self, line: Received) -> None:
        code, about = line.command, line.param(1)
        if code == "352" and (room := self.find(about)):
            self._member(room, line.param(5), line.param(2), line.param(3), line.param(6), None)
        elif code == "354" and about == _WHOX_TOKEN and (room := self.find(line.param(2))):
            username, host, nick, flags, account = (line.param(index) for index in range(3, 8))
            self._member(room, nick, username, host, flags, account if self._follows_accounts() else None)
        elif code == "315" and (room := self.find(about)):
            self._listed(room)
        elif code == "324" and (room := self.find(about)):
            room.moderated = "m" in line.param(2)
            self._allow_color(room, "c" not in line.param(2))
            self.review(room)
        elif code in bans.NUMERICS and (room := self.find(about)):
            room.bans.listed(line)
        elif code == "INVITE" and (room := self.find(about)):
            room.retry_at = min(room.retry_at, self._clock() + 1)
        elif code == "NOTICE" and not line.userhost and re.search("replaying", about, re.IGNORECASE):
            for syncing in (r for r in self.rooms.values() if r.presence is Presence.SYNCING):
                syncing.replaying = True  # history follows, with nothing else to mark it

    def _member(
        self, room: ChannelState, nick: str, username: str, host: str, flags: str, account: str | None
    ) -> None:
        if not nick or room.presence is Presence.OUT:
            return
        prefixes = self._roster.dialect.ranks()
        ranks = {prefixes[flag] for flag in flags if flag in prefixes}
        room.listed.add(self._roster.dialect.fold(nick))
        if self._me.is_me(nick):
            room.ranks = ranks
        else:
            logged_in = None if account in ("0", "") else account
            user = self._roster.meet(nick, f"{username}@{host}", logged_in, account is not None, room.name)
            self._roster.channels[room.name][user.session] = ranks

    def _listed(self, room: ChannelState) -> None:
        listed, room.listed, fold = room.listed, set(), self._roster.dialect.fold
        if fold(self._me.nick) in listed:  # else the server has withheld the list
            for session in list(self._roster.channels.get(room.name, ())):
                if fold((user := self._roster.by_session[session]).nick) not in listed:
                    self._roster.part(user, room.name)
        if room.presence is not Presence.SYNCING:
            self.review(room)
            return
        held, room.held = room.held, []
        if hindrance := self._hindrance(room):
            self._stand_aside(room, hindrance)
        else:
            self._enter(room)
        for line in held:
            if (not room.replaying or "time" in line.tags) and self._roster.user(line.nick):
                self._heard(line, room)

    def unlisted_speaker(self, room: ChannelState) -> None:
        """Warn once that a speaker is not listed. They are no member, since their quit or new nick would go unseen."""
        if not room.hides:
            room.hides = True
            log.warning(
                "%s: someone spoke in %s who is not in its member list, and cannot be challenged there. "
                "If the channel hides its members (+u), unset that mode",
                self._name,
                room.name,
            )
