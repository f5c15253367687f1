"""Reading the ways in which a server says no. Every network has numerics of its own, so none is unknown."""

from typing import NamedTuple

from gorbot.platforms.irc.wire import Received

NO_SUCH_NICK = "401"
NOT_THERE = {NO_SUCH_NICK, "403", "442"}
BLOCKED_BY_USER = {"477", "486", "531", "716"}
BLOCKED_BY_SERVER = {"439", "707"}
_WHATEVER_THE_TEXT = NOT_THERE | BLOCKED_BY_USER | BLOCKED_BY_SERVER | {"415", "489"}
_BAD_TEXT = {"412", "417"}  # these name no target
# Numbered among the errors, but news, or the answer to something other than a message.
_NEWS = {
    *(432, 433, 435, 436, 438, 441, 443, 467, 472, 478, 482),
    *range(600, 610),
    *(671, 710, 711, 717, 718, 728, 729, 730, 731, 742),
    *range(900, 912),
    *(940, 941, 953, 954),
}


class Rejection(NamedTuple):
    code: str
    reason: str
    target: str | None = None  # if the server names one

    @property
    def may_be_the_text(self) -> bool:
        return self.code not in _WHATEVER_THE_TEXT


def read_rejection(line: Received) -> Rejection | None:
    code, reason = line.command, line.param(-1)
    if code == "FAIL" and line.param(0).upper() == "PRIVMSG":
        return Rejection(line.param(1), reason, line.param(2) if len(line.params) > 3 else None)
    if not code.isdecimal():
        return None
    if code in _BAD_TEXT or (line.param(1).upper() == "PRIVMSG" and (code == "263" or int(code) >= 400)):
        return Rejection(code, reason)
    if int(code) >= 400 and int(code) not in _NEWS and len(line.params) > 2:
        return Rejection(code, reason, line.param(1))
    return None
