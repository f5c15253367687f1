"""From an open socket to a logged-in nick: capabilities, SASL, NickServ, and a nick that is free."""

import base64
import re
from collections.abc import Callable

from gorbot.transports.irc.server import Failure, Server
from gorbot.transports.irc.wire import Message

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
_REJECTED = re.compile(
    r"invalid password|incorrect|(?:not|isn't)(?: a)? registered|authentication failed", re.IGNORECASE
)


class Registration:
    def __init__(self, server: Server, write: Callable[[str], None], has_worked: bool) -> None:
        self._server = server
        self._write = write
        self._has_worked = has_worked  # then missing services are a netsplit, not a wrong config
        self._offered: set[str] = set()
        self._logged_in = False
        self._nick_tries = 0
        self._greeted = False
        self.caps: set[str] = set()
        self.nick = server.nick
        self.done = False

    def receive(self, message: Message) -> None:
        """Raises Failure if the login cannot go on."""
        server, reason = self._server, message.param(-1)
        match message.command:
            case "CAP":
                self.capabilities(message)
            case "AUTHENTICATE" if server.sasl and message.param(0) == "+":
                self._authenticate()
            case "903":
                self._logged_in = True
                self._write("CAP END")
            case "902" | "904" | "905" | "906" if server.sasl:
                raise Failure(
                    "login",
                    f"SASL was refused ({reason}). Check the account and its password or certificate",
                    True,
                )
            case "464":
                raise Failure("login", "the server wants another password. Check `password`", True)
            case "432" if not self._nick_tries:
                raise Failure(
                    "nick", f"the server refuses the nick {server.nick} ({reason}). Choose another", True
                )
            case "432" | "433" | "436" | "437" if not self._greeted:
                self._try_another_nick()
            case "001":
                self.nick = message.param(0)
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
            case "NOTICE" if self._greeted and message.nick.lower() == "nickserv":
                self._logged_in |= bool(_IDENTIFIED.search(reason))
                if _REJECTED.search(reason):
                    raise Failure(
                        "login", "NickServ refused the login. Check the account and its password", True
                    )
        self.done = self._greeted and (self._logged_in or not server.nickserv)

    def _no_services(self, service: str) -> Failure:
        return Failure(
            "login",
            f"the network does not offer {service} just now, and the bot will not go on without it",
            not self._has_worked,
        )

    def capabilities(self, message: Message) -> None:
        names = {token.partition("=")[0] for token in message.param(-1).split()}
        match message.param(1).upper():
            case "LS":
                self._offered |= names
                if message.param(2) != "*" or len(message.params) < 4:
                    self._request()
            case "ACK" | "NAK" as answer if not self.done:
                self.caps |= names if answer == "ACK" else set()
                if not (sasl := self._server.sasl):
                    self._write("CAP END")
                elif "sasl" in self.caps:
                    self._write(f"AUTHENTICATE {'EXTERNAL' if sasl.password is None else 'PLAIN'}")
                else:
                    raise self._no_services("SASL")
            case "DEL":
                self.caps -= names

    def _request(self) -> None:
        if self._server.sasl and "sasl" not in self._offered:
            raise self._no_services("SASL")
        wanted = [cap for cap in WANTED if cap in self._offered] + ["sasl"] * bool(self._server.sasl)
        self._write(f"CAP REQ :{' '.join(wanted)}" if wanted else "CAP END")

    def _authenticate(self) -> None:
        sasl = self._server.sasl
        assert sasl is not None
        secret = "" if sasl.password is None else f"\0{sasl.account}\0{sasl.password}"
        payload = base64.b64encode(secret.encode()).decode()
        for start in range(0, len(payload) + 1, SASL_CHUNK):  # a full last chunk is followed by an empty one
            self._write(f"AUTHENTICATE {payload[start : start + SASL_CHUNK] or '+'}")

    def _try_another_nick(self) -> None:
        self._nick_tries += 1
        if self._nick_tries > MAX_NICK_TRIES:
            raise Failure("nick", f"{self._server.nick} and every stand-in for it are taken")
        suffix = "_" if self._nick_tries == 1 else str(self._nick_tries)
        self._write(
            f"NICK {self._server.nick[: 9 - len(suffix)]}{suffix}"
        )  # every server allows nine letters
