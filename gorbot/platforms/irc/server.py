"""How to reach one network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Login:
    account: str
    password: str | None = field(repr=False)  # None for SASL EXTERNAL


@dataclass(frozen=True)
class Server:
    name: str
    host: str
    port: int
    channels: Mapping[str, str | None] = field(repr=False)  # each with its key
    tls: bool = True
    ca_file: Path | None = None
    client_cert: Path | None = None
    nick: str = "Proctor"
    username: str = "gorbot"
    realname: str = "gorbot"
    password: str | None = field(default=None, repr=False)
    sasl: Login | None = None
    nickserv: Login | None = None
    burst: int = 4
    lines_per_second: float = 0.5
    bytes_per_second: int = 0
    color: bool = False  # dim the book-keeping, in channels that allow it
    recovers_nick: bool = True  # by having services disconnect whoever holds it
    follows_bans: bool = False  # for the play page, whose users the server never sees
