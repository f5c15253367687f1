"""Getting into the channels, learning who is there, and knowing when the bot cannot take part."""

import logging
import re
from collections.abc import Callable

from gorbot.platforms.irc.own_user import OwnUser
from gorbot.platforms.irc.refusals import NOT_THERE, Rejection
from gorbot.platforms.irc.rooms import FIRST_RETRY, Room, Standing
from gorbot.platforms.irc.roster import Roster
from gorbot.platforms.irc.sender import Sender
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Received

ASK_AGAIN = 30  # seconds
_WHOX_TOKEN = "152"
_SILENCING = set("bmqMR")
_JOINED = (Standing.IN, Standing.MUTED)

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
        heard: Callable[[Received, Room], None],
        follows_accounts: Callable[[], bool],
    ) -> None:
        self.rooms = {name: Room(name, key) for name, key in server.channels.items()}
        self._name = server.name
        self._roster = roster
        self._sender = sender
        self._me = me
        self._clock = clock
        self._entered = entered
        self._left = left
        self._heard = heard
        self._follows_accounts = follows_accounts
        self._forwarded_to: set[str] = set()

    def find(self, name: str) -> Room | None:
        if name in self.rooms:
            return self.rooms[name]
        same = self._roster.features.named(name)
        return next((room for room in self.rooms.values() if same(room.name)), None)

    def hears(self, channel: str) -> bool:
        return channel in self.rooms and self.rooms[channel].standing in _JOINED and not self._me.deafness()

    def may_speak(self, channel: str) -> bool:
        """Say whether the bot can speak in a channel, as far as can be told without trying."""
        return self.hears(channel) and not self.rooms[channel].is_silenced()

    # Coming and going

    def welcomed(self) -> None:
        for room in self.rooms.values():
            room.delay = FIRST_RETRY
            if room.standing is Standing.OUT:  # else a bouncer or the server has put the bot there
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
            if room.questions or (room.standing is not Standing.IN and now >= room.retry_at)
        ]
        for room in sorted(due, key=lambda room: (not room.held, not room.questions, room.retry_at)):
            if not (room.held or self._sender.take_turn()):
                break
            (self._ask if room.questions else self._knock)(room)

    def _knock(self, room: Room) -> None:
        """Try again to get into a channel, or to learn who is there."""
        room.tried(self._clock())
        if room.standing is Standing.SYNCING:
            self.ask_who(room)
            return
        if room.standing is Standing.MUTED:
            room.problem = f"channel: cannot take part in {room.name}: {self._hindrance(room)}"
        # Some servers refuse an outsider's line just as they do a muted member's.
        if room.standing is Standing.OUT or room.name in self._sender.gags:
            self._sender.command(f"JOIN {room.name} {room.key or ''}".strip())

    def ask_who(self, room: Room) -> None:
        extended = "WHOX" in self._roster.features.tokens
        room.questions.append(f"WHO {room.name} %tcuhnfa,{_WHOX_TOKEN}" if extended else f"WHO {room.name}")
        if not self._sender.has_commands():
            self._ask(room)

    def _ask(self, room: Room) -> None:
        questions, room.questions = room.questions, []
        for question in dict.fromkeys(questions):
            self._sender.command(question)
        if room.standing is Standing.SYNCING:
            room.retry_at = max(room.retry_at, self._clock() + ASK_AGAIN)

    def _lose(self, room: Room, standing: Standing = Standing.OUT) -> None:
        was_joined = room.standing in _JOINED
        room.lost(standing, self._clock())
        if was_joined:
            self._left(room.name)
        self._roster.leave(room.name)

    def joined(self, channel: str) -> bool:
        """Take in the bot's own JOIN, and say whether the channel is one of its own."""
        room, features = self.find(channel), self._roster.features
        if room is None:
            if features.fold(channel) in self._forwarded_to:
                self._forwarded_to.remove(features.fold(channel))
                self._sender.command(f"PART {channel}")
            return False
        # A JOIN where the bot thought it was already means that it has missed things, in every channel.
        missed = room.standing in _JOINED
        stale = [r for r in self.rooms.values() if r is room or (missed and r.standing in _JOINED)]
        for each in stale:
            self._lose(each, Standing.SYNCING)
            each.retry_at = self._clock() + ASK_AGAIN
        if missed:
            self._roster.forget_everyone()
            self._sender.repeat(lambda target: True)
        room.replaying, room.problem, room.moderated, room.ranks = False, "", False, set()
        self._sender.ungag(room.name)
        if "z" in features.tokens.get("CHANMODES", ""):  # with +mz, Solanum mutes without refusing
            room.questions.append(f"MODE {room.name}")
        for each in stale:
            self.ask_who(each)
        return True

    def put_out(self, room: Room) -> None:
        log.warning("%s: put out of %s; rejoining", self._name, room.name)
        self._sender.channel_changed(room.name, closing=True)
        self._lose(room)

    def refused(self, room: Room, refusal: Rejection, message: Received) -> None:
        if room.standing is not Standing.OUT:
            if refusal.code in NOT_THERE:
                self.put_out(room)
            return
        reason = refusal.reason
        if refusal.code == "470" and len(message.params) > 3:
            self._forwarded_to.add(self._roster.features.fold(message.param(2)))
            reason = f"the server forwards the bot to {message.param(2)} ({reason})"
        room.problem = f"{'ban' if refusal.code == '474' else 'channel'}: cannot join {room.name}: {reason}"
        log.warning("%s: %s", self._name, room.problem)

    # Speaking and hearing

    def _hindrance(self, room: Room) -> str:
        if modes := self._me.deafness():
            return f"the bot has user mode +{modes}"
        if room.is_silenced():
            return "the channel is moderated, and the bot has no voice"
        gag = self._sender.gags.get(room.name)
        return f"a line was refused ({gag.reason})" if gag else ""

    def review(self, room: Room) -> None:
        """Stand aside while anything hinders the bot, and come back when nothing does."""
        if room.standing not in _JOINED:
            return
        hindrance = self._hindrance(room)
        if hindrance and room.standing is Standing.IN:
            self._stand_aside(room, hindrance)
            self._left(room.name)
        elif not hindrance and room.standing is Standing.MUTED:
            self._enter(room)

    def _stand_aside(self, room: Room, hindrance: str) -> None:
        log.warning("%s: cannot take part in %s: %s", self._name, room.name, hindrance)
        room.lost(Standing.MUTED, self._clock())
        room.retry_at = self._clock() + ASK_AGAIN

    def _enter(self, room: Room) -> None:
        log.info("%s: in %s", self._name, room.name)
        room.standing, room.entered_at, room.problem = Standing.IN, self._clock(), ""
        self._entered(room.name)
        self._sender.pump()

    def modes(self, room: Room, message: Received, multi_prefix: bool) -> None:
        features, members = self._roster.features, self._roster.channels.get(room.name, {})
        ranks = set(features.ranks().values())
        for mode, adding, argument in features.mode_changes(message.param(1), message.params[2:]):
            if mode not in ranks:
                room.moderated = adding if mode == "m" else room.moderated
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

    # Who is there

    def observe(self, message: Received) -> None:
        code, about = message.command, message.param(1)
        if code == "352" and (room := self.find(about)):
            self._member(room, message.param(5), message.param(2), message.param(3), message.param(6), None)
        elif code == "354" and about == _WHOX_TOKEN and (room := self.find(message.param(2))):
            username, host, nick, flags, account = (message.param(index) for index in range(3, 8))
            self._member(room, nick, username, host, flags, account if self._follows_accounts() else None)
        elif code == "315" and (room := self.find(about)):
            self._listed(room)
        elif code == "324" and (room := self.find(about)):
            room.moderated = "m" in message.param(2)
            self.review(room)
        elif code == "INVITE" and (room := self.find(about)):
            room.retry_at = min(room.retry_at, self._clock() + 1)
        elif code == "NOTICE" and not message.userhost and re.search("replaying", about, re.IGNORECASE):
            for syncing in (r for r in self.rooms.values() if r.standing is Standing.SYNCING):
                syncing.replaying = True  # history follows, with nothing else to mark it

    def _member(
        self, room: Room, nick: str, username: str, host: str, flags: str, account: str | None
    ) -> None:
        if not nick or room.standing is Standing.OUT:
            return
        prefixes = self._roster.features.ranks()
        ranks = {prefixes[flag] for flag in flags if flag in prefixes}
        room.listed.add(self._roster.features.fold(nick))
        if self._me.is_me(nick):
            room.ranks = ranks
        else:
            logged_in = None if account in ("0", "") else account
            user = self._roster.meet(nick, f"{username}@{host}", logged_in, account is not None, room.name)
            self._roster.channels[room.name][user.session] = ranks

    def _listed(self, room: Room) -> None:
        listed, room.listed, fold = room.listed, set(), self._roster.features.fold
        if fold(self._me.nick) in listed:  # else the server has withheld the list
            for session in list(self._roster.channels.get(room.name, ())):
                if fold((user := self._roster.by_session[session]).nick) not in listed:
                    self._roster.part(user, room.name)
        if room.standing is not Standing.SYNCING:
            self.review(room)
            return
        held, room.held = room.held, []
        if hindrance := self._hindrance(room):
            self._stand_aside(room, hindrance)
        else:
            self._enter(room)
        for message in held:
            if (not room.replaying or "time" in message.tags) and self._roster.user(message.nick):
                self._heard(message, room)

    def unlisted_speaker(self, room: Room) -> None:
        """Warn once that a speaker is not listed. They are no member, since their quit or new nick would go unseen."""
        if not room.hides:
            room.hides = True
            log.warning(
                "%s: someone spoke in %s who is not in its member list, and cannot be challenged there. "
                "If the channel hides its members (+u), unset that mode",
                self._name,
                room.name,
            )
