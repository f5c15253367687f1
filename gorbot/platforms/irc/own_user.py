"""The bot's own nick and user modes: following them, and putting them right."""

import logging
from collections.abc import Callable

from gorbot.platforms.irc.roster import Roster
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Received

REGAIN_EVERY = 30  # seconds
FIRST_REGAIN = 5
# Atheme and Ergo have GHOST. Anope has RECOVER, which may then hold the nick until it is asked again.
_RECOVERIES = ("GHOST", "RECOVER", "RELEASE", "RECOVER")
_NICK_HELD = ("432", "433", "437")

log = logging.getLogger(__name__)


class OwnUser:
    def __init__(
        self, server: Server, roster: Roster, command: Callable[[str], None], clock: Callable[[], float]
    ) -> None:
        self._server = server
        self._roster = roster
        self._command = command
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self.nick = self._server.nick
        self.userhost: str | None = None
        self._modes: set[str] = set()
        self._recoveries: list[str] = []
        self._recovering = False
        self._mend_at = 0.0

    def is_me(self, nick: str) -> bool:
        return nick == self.nick or self._same(nick, self.nick)

    def _same(self, one: str, other: str) -> bool:
        return self._roster.dialect.fold(one) == self._roster.dialect.fold(other)

    def deafness(self) -> str:
        """Give those of the bot's modes that keep channel or private lines from it."""
        tokens = self._roster.dialect.tokens
        caller_id = (tokens["CALLERID"] or "g") if "CALLERID" in tokens else ""
        return "".join(sorted(self._modes & {"d", "D", *tokens.get("DEAF", ""), *caller_id}))

    def welcomed(self) -> None:
        if mode := self._roster.dialect.tokens.get("BOT"):
            self._command(f"MODE {self.nick} +{mode}")
        self.renamed(self.nick)
        if self.nick != self._server.nick:
            self._mend_at = self._clock() + FIRST_REGAIN
            self._recover()

    def renamed(self, nick: str) -> None:
        self.nick, self._recovering = nick, False
        has_account = self._server.sasl or self._server.nickserv
        self._recoveries = list(_RECOVERIES) if has_account and self._server.recovers_nick else []

    def observe(self, line: Received) -> None:
        command, about = line.command, line.param(1)
        if command == "221" or (command == "MODE" and self.is_me(line.param(0))):
            self._change_modes(about, afresh=command == "221")
        elif command == "396":
            self.userhost = about if "@" in about else f"{'x' * 12}@{about}"
        elif command in ("JOIN", "CHGHOST") and self.is_me(line.nick):
            self.userhost = (line.userhost or None) if command == "JOIN" else f"{line.param(0)}@{about}"
        elif command in ("QUIT", "NICK") and self._same(line.nick, self._server.nick):
            self._mend_at = 0
        elif command in _NICK_HELD and self._same(about, self._server.nick):
            self._recover()
        elif self._recovering and line.nick.lower() == "nickserv":
            self._recovering, self._mend_at = False, 0

    def _change_modes(self, changes: str, afresh: bool) -> None:
        before, adding = set(self._modes), True
        self._modes = set() if afresh else self._modes
        for mode in changes:
            if mode in "+-":
                adding = mode == "+"
            else:
                (self._modes.add if adding else self._modes.discard)(mode)
        if set(self.deafness()) - before:
            self._mend_at = 0
        # It shuts out fighters who have no account. One try is enough, as elsewhere it only means "logged in".
        if "R" in self._modes - before:
            self._command(f"MODE {self.nick} -R")

    def _recover(self) -> None:
        if self._recoveries and self.nick != self._server.nick:
            self._recovering = True
            self._command(f"PRIVMSG NickServ :{self._recoveries.pop(0)} {self._server.nick}")

    def tick(self) -> None:
        if self._clock() < self._mend_at:
            return
        if modes := self.deafness():
            log.warning("%s: user mode +%s keeps lines from the bot; unsetting it", self._server.name, modes)
            self._command(f"MODE {self.nick} -{modes}")
        if self.nick != self._server.nick:
            self._command(f"NICK {self._server.nick}")
        if modes or self.nick != self._server.nick:
            self._mend_at = self._clock() + REGAIN_EVERY
