"""Getting from an open socket to a logged-in nick: capabilities, SASL, NickServ, and a nick that is free."""

import base64
import re
from collections.abc import Callable

from gorbot.platforms.irc.lines import clean
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Received
from gorbot.platforms.retrying import Failure

WANTED = (
    "account-notify",
    "account-tag",
    "batch",
    "chghost",
    "echo-message",
    "extended-join",
    "message-tags",
    "multi-prefix",
    "server-time",
)
SASL_CHUNK = 400
MAX_NICK_TRIES = 20

_IDENTIFIED = re.compile(
    r"now (?:identified|logged in|recognized)|password accepted|already (?:identified|logged in)",
    re.IGNORECASE,
)
_WRONG_PASSWORD = re.compile(
    r"(?:invalid|bad|wrong|incorrect) password|password incorrect|invalid account credentials", re.IGNORECASE
)
_NO_ACCOUNT = re.compile(
    r"(?:not|isn't)(?: a)? registered|does not exist|authentication failed", re.IGNORECASE
)
_ABOUT_THE_NICK = re.compile(r"(?:your|this) nick", re.IGNORECASE)  # a greeting, and no answer to IDENTIFY
_PASSING = re.compile(
    r"try again|\bwait\b|too many|throttl|timed? ?out|unavailable|temporar|offline", re.IGNORECASE
)
_MALFORMED_NICK = re.compile(r"erroneous|too long", re.IGNORECASE)
_BANNED = re.compile(r"\bban(?:ned)?\b|[kgzd]-?lined", re.IGNORECASE)


class Registration:
    def __init__(self, server: Server, write: Callable[[str], None], has_worked: bool) -> None:
        self._server = server
        self._write = write
        self._has_worked = has_worked
        self._offered: set[str] = set()
        self._negotiating = True
        self._gave_credentials = False
        self._logged_in = False
        self._nick_tries = 0
        self._greeted = False
        self.caps: set[str] = set()
        self.nick = server.nick
        self.done = False

    def receive(self, line: Received) -> None:
        """Take the login a step further, or raise Failure if it cannot go on."""
        server, reason = self._server, line.param(-1)
        match line.command:
            case "CAP":
                self.capabilities(line)
            case "AUTHENTICATE" if server.sasl and line.param(0) == "+":
                self._authenticate()
            case "903" | "907":
                self._logged_in = True
                self._write("CAP END")
            case "902" | "904" | "905" | "906" if server.sasl:
                raise self._sasl_failure(line.command, reason)
            case "464" if _PASSING.search(reason):
                raise Failure("login", f"the server takes no password just now ({reason})")
            case "464":
                raise Failure("login", "the server wants another password. Check `password`", True)
            case "432" if not (self._nick_tries or self._has_worked) and _MALFORMED_NICK.search(reason):
                raise Failure(
                    "nick", f"the server refuses the nick {server.nick} ({reason}). Choose another", True
                )
            case "432" | "433" | "436" | "437" if not self._greeted:
                self._try_another_nick()
            case "NICK" if line.nick.lower() == self.nick.lower() and line.param(0):
                self.nick = line.param(0)
            case "001":
                self.nick, self._negotiating = line.param(0), False
                if server.sasl and not self._logged_in:
                    raise self._no_services("SASL")
            case "376" | "422" if not self._greeted:  # the end of the greeting, so 005 has been seen
                self._greeted = True
                if server.nickserv and not self._logged_in:
                    self._write(
                        f"PRIVMSG NickServ :IDENTIFY {server.nickserv.account} {server.nickserv.password}"
                    )
            case "900":
                self._logged_in = True
            case "401" | "440" if self._greeted:
                raise self._no_services("NickServ")
            case "NOTICE" | "PRIVMSG" if self._greeted and line.nick.lower() == "nickserv":
                self._hear_nickserv(reason)
        self.done = self._greeted and (self._logged_in or not server.nickserv)

    def turned_away(self, line: Received) -> Failure:
        """Give the failure that an ERROR or a 465 means."""
        reason = line.param(-1)
        if not self.done and (_WRONG_PASSWORD.search(reason) or "access denied" in reason.lower()):
            return self._refused(
                f"the server turned the bot away ({reason}). Check `password`",
                wrong_password=bool(_WRONG_PASSWORD.search(reason)),
            )
        banned = line.command == "465" or _BANNED.search(reason)
        return Failure("ban" if banned else "connection", f"the server says: {reason}")

    def _refused(self, detail: str, wrong_password: bool = False) -> Failure:
        """Give the failure of a login. Once one has worked the config is right, so only a bad password is fatal."""
        return Failure("login", detail, wrong_password or not self._has_worked)

    def _no_services(self, service: str) -> Failure:
        return self._refused(
            f"the network does not offer {service} just now, and the bot will not go on without it"
        )

    def _sasl_failure(self, code: str, reason: str) -> Failure:
        if code == "906" or _PASSING.search(reason):
            return Failure("login", f"services did not finish SASL ({reason})")
        return self._refused(
            f"SASL was refused ({reason}). Check the account and its password or certificate",
            wrong_password=code == "904" and self._gave_credentials,
        )

    def _hear_nickserv(self, said: str) -> None:
        said = clean(said)
        wrong_password = bool(_WRONG_PASSWORD.search(said))
        if _IDENTIFIED.search(said):
            self._logged_in = True
        elif wrong_password or (
            _NO_ACCOUNT.search(said) and not _ABOUT_THE_NICK.match(said) and not _PASSING.search(said)
        ):
            raise self._refused(
                "NickServ refused the login. Check the account and its password", wrong_password
            )

    def capabilities(self, line: Received) -> None:
        names = {token.partition("=")[0] for token in line.param(-1).split()}
        match line.param(1).upper():
            case "LS" if self._negotiating:
                self._offered |= names
                if line.param(2) != "*" or len(line.params) < 4:
                    self._request()
            case "NEW":
                if wanted := [cap for cap in WANTED if cap in names - self.caps]:
                    self._write(f"CAP REQ :{' '.join(wanted)}")
            case "ACK" | "NAK" as answer:
                self.caps |= names if answer == "ACK" else set()
                if self._negotiating:
                    self._finish_negotiating()
            case "DEL":
                self.caps -= names

    def _request(self) -> None:
        if self._server.sasl and "sasl" not in self._offered:
            raise self._no_services("SASL")
        usable = (*WANTED, "sasl") if self._server.sasl else WANTED
        if wanted := [cap for cap in usable if cap in self._offered]:
            self._write(f"CAP REQ :{' '.join(wanted)}")
        else:
            self._finish_negotiating()

    def _finish_negotiating(self) -> None:
        self._negotiating = False
        if not (sasl := self._server.sasl):
            self._write("CAP END")
        elif "sasl" in self.caps:
            self._write(f"AUTHENTICATE {'EXTERNAL' if sasl.password is None else 'PLAIN'}")
        else:
            raise self._no_services("SASL")

    def _authenticate(self) -> None:
        sasl = self._server.sasl
        assert sasl is not None
        self._gave_credentials = True
        secret = "" if sasl.password is None else f"\0{sasl.account}\0{sasl.password}"
        payload = base64.b64encode(secret.encode()).decode()
        for start in range(0, len(payload) + 1, SASL_CHUNK):  # a full last chunk is followed by an empty one
            self._write(f"AUTHENTICATE {payload[start : start + SASL_CHUNK] or '+'}")

    def _try_another_nick(self) -> None:
        self._nick_tries += 1
        if self._nick_tries > MAX_NICK_TRIES:
            raise Failure("nick", f"{self._server.nick} and every stand-in for it are taken")
        suffix = "_" if self._nick_tries == 1 else str(self._nick_tries)
        self.nick = self._server.nick[: 9 - len(suffix)] + suffix  # every server allows nine letters
        self._write(f"NICK {self.nick}")
