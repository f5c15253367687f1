"""The config's `[web]` section."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from gorbot.rules.model import Frozen

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8080
MAX_URL = 200  # a link must fit in a chat line

_LISTEN = re.compile(
    r"(?:http://)?(?:(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<host>[a-z0-9.-]{1,253}|\*))?:)?(?P<port>[0-9]{1,5})/?"
)
_HOW_TO_LISTEN = 'write a port, or an address and a port, as 8080, "127.0.0.1:8080" or "[::1]:8080"'
_HOW_TO_LINK = 'write the address at which readers find the site, as "https://arena.example.net"'


class Listen(NamedTuple):
    host: str
    port: int

    @property
    def from_here(self) -> "Listen":
        """Where a program on this machine finds it."""
        return Listen({"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.host, self.host), self.port)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _listen(value: object) -> Listen | None:
    if value is None or isinstance(value, Listen):
        return value
    text = str(value).strip().lower()
    if text in ("off", "false"):
        return None
    if text in ("localhost", LOOPBACK, "0.0.0.0", "[::1]", "[::]"):
        text += f":{USUAL_PORT}"
    match = _LISTEN.fullmatch(text)
    if not match or not 1 <= int(match["port"]) <= 65535:
        raise ValueError(_HOW_TO_LISTEN)
    if text.startswith(":"):  # some programs take this for every address, and some for loopback
        raise ValueError(f'write "127.0.0.1{text}" for this machine alone, or "0.0.0.0{text}" for everyone')
    host = match["v6"] or match["host"] or LOOPBACK
    if match["v6"] or re.fullmatch(r"[0-9.]+", host):
        try:
            ip_address(host)
        except ValueError:
            raise ValueError(_HOW_TO_LISTEN) from None
    return Listen("0.0.0.0" if host == "*" else host, int(match["port"]))


def _url(value: object) -> str:
    """With no last slash."""
    if not isinstance(value, str) or not re.fullmatch(r'[^\s\x00-\x1f?#@<>"\\]*', value.strip()):
        raise ValueError(_HOW_TO_LINK)
    if not value.strip():
        return ""
    if not re.match(r"https?://", value.strip(), re.IGNORECASE):
        raise ValueError('start it with "https://" or "http://", whichever readers use')
    try:
        parts = urlsplit(value.strip())
        if not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise ValueError(_HOW_TO_LINK) from None
    path = quote(re.sub(r"/+", "/", parts.path).rstrip("/"), safe="/%~+")
    url = f"{parts.scheme}://{parts.netloc.lower()}{path}"
    if len(url) > MAX_URL:
        raise ValueError(f"write at most {MAX_URL} characters")
    return url


def check_webchat(text: str) -> str:
    if len(text := text.strip()) > MAX_URL:
        raise ValueError(f"write at most {MAX_URL} characters")
    if not re.fullmatch(r"(?i)https?://[^\s\x00-\x1f/?#@]+([/?#][^\s\x00-\x1f]*)?", text):
        raise ValueError(
            'write the address of a web IRC client or an invitation, as "https://web.example.net/#arena"'
        )
    return text


def _proxies(value: object) -> tuple[IPv4Network | IPv6Network, ...]:
    listed = value if isinstance(value, list | tuple) else re.split(r"[,\s]+", str(value).strip())
    try:
        return tuple(ip_network(str(one).strip(), strict=False) for one in listed if one != "")
    except ValueError:
        raise ValueError('write addresses or ranges in figures, as ["127.0.0.1", "172.16.0.0/12"]') from None


def _title(value: object) -> object:
    return " ".join(value.split()) if isinstance(value, str) else value


class WebLimits(Frozen):
    streams: int = Field(default=1000, ge=0, le=50_000)  # readers who follow a fight live
    streams_per_client: int = Field(default=20, ge=0)
    requests_per_minute: int = Field(default=300, ge=0)  # from each client; 0: unlimited
    waiting: int = Field(default=100, ge=1, le=10_000)  # requests, from everyone together
    newcomers_per_hour: int = Field(default=30, ge=1)  # from each client, in a room that anyone may enter


class Web(Frozen):
    # None: no port is opened, and `url` is where the files of `gorbot site` are put.
    listen: Annotated[Listen | None, PlainValidator(_listen)] = Listen(LOOPBACK, USUAL_PORT)
    url: Annotated[str, BeforeValidator(_url)] = ""  # always set, once it is checked
    title: Annotated[str, BeforeValidator(_title)] = Field(default="", max_length=100)
    play: bool = False
    search_engines: bool = False
    proxies: Annotated[tuple[IPv4Network | IPv6Network, ...], PlainValidator(_proxies)] = _proxies(
        "127.0.0.0/8 ::1"
    )
    limits: WebLimits = WebLimits()

    @model_validator(mode="before")
    @classmethod
    def _usual_url(cls, typed: Any) -> Any:
        if not isinstance(typed, dict) or str(typed.get("url", "")).strip():
            return typed
        try:
            listen = _listen(typed.get("listen", USUAL_PORT))
        except ValueError:
            return typed  # the key's own check says why
        if listen is None:
            return typed
        return typed | {"url": f"http://{listen.from_here}"}

    @model_validator(mode="after")
    def _has_url(self) -> Self:
        if not self.url:
            raise ValueError('with listen = "off", add the url at which you put the files of `gorbot site`')
        if self.play and not self.listen:
            raise ValueError('play = true needs the site to be served, so remove listen = "off"')
        return self

    @property
    def path(self) -> str:
        """Under which the site lives: empty, or as `/arena`."""
        return unquote(urlsplit(self.url).path)

    @property
    def is_local(self) -> bool:
        """Whether its links work only on the bot's own machine."""
        host = urlsplit(self.url).hostname or ""
        try:
            return ip_address(host).is_loopback or ip_address(host).is_unspecified
        except ValueError:
            return host == "localhost" or host.endswith(".localhost")
