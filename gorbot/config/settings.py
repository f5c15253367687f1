"""The config file. config.example.toml explains each key."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from gorbot.base.notes import Refusal
from gorbot.base.problems import FileProblem, explain
from gorbot.base.text import DAY, MINUTE, duration
from gorbot.config import discord_keys
from gorbot.config.address import read_address
from gorbot.config.files import near_misses, read_text
from gorbot.config.platforms import PLATFORMS, Platform
from gorbot.config.toml_files import read_toml
from gorbot.config.web import Web as Web
from gorbot.config.web import check_webchat
from gorbot.fights.writing.poses import POSE_WAIT
from gorbot.rules.model import Frozen
from gorbot.store.places import Places

MAX_CHANNELS = 200  # on one network

# What other programs call these keys.
_ALSO_CALLED = {
    "tls": ("ssl", "use_ssl", "use_tls", "secure"),
    "security": ("ssl", "tls", "use_ssl", "use_tls", "starttls", "secure", "encryption"),
    "host": ("server", "hostname", "address", "smtp_server", "smtp_host"),
    "nick": ("nickname", "bot_name"),
    "username": ("user", "ident", "login"),
    "account": ("user", "username", "login"),
    "password": ("pass", "passwd"),
    "key": ("password", "pass"),
    "token": ("bot_token", "discord_token"),
    "sender": ("from", "from_address", "address", "email"),
    "webchat": ("web_client", "webirc", "chat_url"),
    "proctors": ("admin", "admins", "owner", "owners", "ops", "operators"),
    "channels": ("autojoin", "join"),
    "networks": ("server", "servers", "irc"),
    "mail": ("smtp", "email"),
    "data_dir": ("database", "log_dir", "logs"),
    "keep": ("days", "count", "copies"),
    "folder": ("dir", "directory", "path"),
    "web": ("site", "website", "http", "www"),
    "listen": ("port", "host", "bind", "interface"),
    "url": ("base_url", "public_url", "site_url", "domain", "base_path"),
    "title": ("site_name", "site_title"),
    "search_engines": ("robots", "index", "indexing"),
    "proxies": ("proxy", "trusted_proxies", "trust_proxy"),
}


def _checked(pattern: str, fix: str, text: str) -> str:
    if not re.fullmatch(pattern, text.strip()):
        raise ValueError(fix)
    return text.strip()


def _matching(pattern: str, fix: str) -> AfterValidator:
    return AfterValidator(lambda text: _checked(pattern, fix, text))


def _one_word(text: str) -> str:
    return _checked(r"[^\s\x00-\x1f]{1,200}", "write one word, with no spaces", text)


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    if "\0" in str(path):
        raise ValueError("write a path with no null character")
    try:
        return folder / path.expanduser()
    except RuntimeError:
        raise ValueError('there is no such home folder. Write "~/" for your own, or the whole path') from None


def _as_text(value: object) -> object:
    return (
        ("on" if value else "off")
        if isinstance(value, bool)
        else str(value)
        if isinstance(value, int)
        else value
    )


def _age(value: object) -> int:
    try:
        return 0 if value in (0, "off") else duration("age", str(value), longest=365 * DAY)
    except Refusal:
        raise ValueError('write a time with its unit, such as "3d" or "12h"') from None


def _period(value: object) -> int:
    try:
        return duration("time", str(value), longest=365 * DAY)
    except Refusal:
        raise ValueError('write a time of up to a year, with its unit, such as "5d"') from None


def _wait(value: object) -> int:
    if str(value).strip().lower() in ("0", "0s", "off", "false"):
        return 0
    try:
        return duration("wait", str(value), longest=MINUTE)
    except Refusal:
        raise ValueError('write a time from "1s" to "1m", with its unit, or "off"') from None


def _prefix(value: str) -> str:
    if not re.fullmatch(r"[!.$%&+;=?@^`~,]{1,2}|[A-Za-z]{1,3}[!.$%]", value.strip()):
        raise ValueError(
            'write one or two marks, such as "." or "!!", or a short word and a mark, such as "g!"'
        )
    return value.strip().lower()


def _channel(text: str, info: ValidationInfo) -> str:
    if info.data.get("platform") == "discord":
        return discord_keys.check_channel(text)
    if info.data.get("platform") == "web":
        if not re.fullmatch(r"[^\s,\x00-\x1f]{1,64}", text.strip()):
            raise ValueError('write a room\'s name with no spaces, such as "yard"')
    elif not re.fullmatch(r"[#&+!][^\s,\x00-\x1f]{1,63}", text.strip()):
        raise ValueError('write a channel with its sign and no spaces, such as "#arena"')
    return text.strip()


def _proctor(text: str, info: ValidationInfo) -> str:
    return discord_keys.check_proctor(text) if info.data.get("platform") == "discord" else _one_word(text)


def _each_name(value: object, info: ValidationInfo) -> object:
    """`["Marcus,Tarl"]` is two names, since no account or mask holds a comma. A role on Discord may."""
    on_discord = info.data.get("platform") == "discord"
    if type(value) in (str, int):
        value = [value] if on_discord else str(value).split()
    if not isinstance(value, list | tuple) or not all(type(item) in (str, int) for item in value):
        return value
    between = discord_keys.BETWEEN_PROCTORS if on_discord else ","
    return [name for item in value for name in re.split(between, str(item)) if name.strip()]


def _listed(value: object) -> object:
    return [v for v in re.split(r"[,\s]+", str(value)) if v] if type(value) in (str, int) else value


_LOWER = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)

Host: TypeAlias = Annotated[
    str,
    _matching(
        r"[\w.-]{1,253}|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*",
        "write the bare host name, such as irc.example.net; the port has its own key",
    ),
]
Channel: TypeAlias = Annotated[str, BeforeValidator(_as_text), AfterValidator(_channel)]
Nick: TypeAlias = Annotated[
    str,
    _matching(
        r"[A-Za-z\[\]\\`_^{|}][A-Za-z0-9\[\]\\`_^{|}-]{0,29}",
        "write a nick of up to 30 letters and digits, starting with a letter",
    ),
]
Word: TypeAlias = Annotated[str, AfterValidator(_one_word)]
Phrase: TypeAlias = Annotated[
    str, _matching(r"[^\x00-\x1f]{1,200}", "write one line of up to 200 characters")
]
Port: TypeAlias = Annotated[int, Field(ge=1, le=65535)]
Period: TypeAlias = Annotated[int, BeforeValidator(_period)]
Local: TypeAlias = Annotated[Path, AfterValidator(_beside_config)]


class Secret(Frozen):
    """`"text"`, `{ env = "NAME" }` or `{ file = "path" }`. It is fetched only when it is needed."""

    text: SecretStr | None = None
    env: Word | None = None
    file: Local | None = None

    @model_validator(mode="before")
    @classmethod
    def _one_source(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"text": value}
        if not isinstance(value, dict) or len(value) != 1:
            raise ValueError('write it in quotes, or as { env = "NAME" } or { file = "path" }')
        if any(discord_keys.TOKEN.search(str(value.get(key))) for key in ("env", "file")):
            raise ValueError('that looks like the token itself. Write it as token = "...", with no braces')
        return value

    def fetch(self, key: str) -> str:
        if self.env and not os.environ.get(self.env):
            raise FileProblem(
                f"{key}: the environment variable {self.env} is not set. Set it before starting."
            )
        if self.text is not None:
            secret = self.text.get_secret_value()
        else:
            secret = read_text(self.file).strip("\n") if self.file else os.environ[str(self.env)]
        if not re.fullmatch(r"[^\0\r\n]{1,1000}", secret):
            raise FileProblem(f"{key}: it must be one line of 1 to 1,000 characters.")
        return secret


class Flood(Frozen):
    burst: int = Field(default=4, ge=1, le=1_000_000)
    lines_per_second: float = Field(default=0.5, ge=0, allow_inf_nan=False)
    bytes_per_second: int = Field(default=0, ge=0)
    commands_per_minute: int = Field(default=30, ge=0)


class Sasl(Frozen):
    mechanism: Annotated[Literal["plain", "external"], _LOWER] = "plain"
    account: Word | None = None
    password: Secret | None = None

    @model_validator(mode="after")
    def _has_password(self) -> Self:
        if self.mechanism == "plain" and self.password is None:
            raise ValueError('add a password, or use mechanism = "external" with a client_cert')
        return self


class NickServ(Frozen):
    account: Word | None = None
    password: Secret


class Rewards(Frozen):
    wins_per_point: int = Field(default=5, ge=1)
    cap: int = Field(default=2, ge=0, le=100)


class Room(Frozen):
    key: Secret | None = None
    defaults: dict[str, Annotated[str, BeforeValidator(_as_text)]] = {}
    require_accounts: Annotated[Literal["never", "high-stakes", "always"], _LOWER] = "never"
    rated: Annotated[Literal["all", "accounts", "off"], _LOWER, BeforeValidator(_as_text)] = "all"
    army_min_age: Annotated[int, BeforeValidator(_age)] = 0
    rewards: Rewards | None = None
    pose_wait: Annotated[int, BeforeValidator(_wait)] = POSE_WAIT
    prefix: Annotated[str, AfterValidator(_prefix)] = "!"
    publish: Annotated[Literal["off", "results", "scenes"], _LOWER, BeforeValidator(_as_text)] = "off"
    title_answer: Period = 5 * DAY
    title_fight: Period = 14 * DAY
    captivity: Period = 14 * DAY
    captives_challenge: bool = True
    roll: bool = True


_COMMON_KEYS = {"name", "platform", "nick", "channels", "flood", "rooms"}
_KEYS = {"web": _COMMON_KEYS, "discord": {*_COMMON_KEYS, "token", "api", "proctors", "webchat"}}


class Network(Frozen):
    name: Phrase
    platform: Annotated[Literal["irc", "web", "discord"], _LOWER] = "irc"
    host: Host
    port: Port | None = None
    tls: bool = True
    ca_file: Local | None = None
    client_cert: Local | None = None
    nick: Nick = "Proctor"
    username: Word = "gorbot"
    realname: Phrase = "gorbot, a proctor for role-play combat"
    password: Secret | None = None
    sasl: Sasl | None = None
    nickserv: NickServ | None = None
    password_in_clear: bool = False
    color: bool = True
    token: Secret | None = None
    api: Annotated[str, AfterValidator(discord_keys.check_api)] = discord_keys.API
    channels: Annotated[tuple[Channel, ...], BeforeValidator(_listed)] = Field(
        min_length=1, max_length=MAX_CHANNELS
    )
    proctors: Annotated[
        tuple[Annotated[str, AfterValidator(_proctor)], ...], BeforeValidator(_each_name)
    ] = ()
    webchat: Annotated[str, AfterValidator(check_webchat)] = ""
    flood: Flood = Flood()
    rooms: dict[Channel, Room] = {}

    @model_validator(mode="before")
    @classmethod
    def _without_a_server(cls, typed: object) -> object:
        """Let the other platforms do without a host, and refuse the keys that a platform has no use for."""
        if not isinstance(typed, dict):
            return typed
        platform = str(typed.get("platform", "irc")).strip().lower()
        if platform == "irc" and (stray := sorted(typed.keys() & {"token", "api"})):
            raise ValueError(f'{stray[0]}: it is only for Discord. Add platform = "discord", or remove it')
        if platform not in _KEYS:
            return typed
        if idle := sorted(typed.keys() & cls.model_fields.keys() - _KEYS[platform]):
            raise ValueError(f'{idle[0]}: it does nothing with platform = "{platform}". Remove it')
        if platform == "discord" and "token" not in typed:
            raise ValueError('token: add the bot\'s token, as token = { env = "DISCORD_TOKEN" }')
        return {**typed, "host": "localhost"}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for room in self.rooms:
            if room.lower() not in (channel.lower() for channel in self.channels):
                raise ValueError(f'rooms."{room}": add {room} to channels, or remove this section')
            if self.platform == "discord" and self.rooms[room].key:
                raise ValueError(f'rooms."{room}".key: it does nothing on Discord. Remove it')
        if self.sasl and self.sasl.mechanism == "external" and not (self.client_cert and self.tls):
            raise ValueError('sasl: mechanism = "external" needs tls = true and a client_cert')
        return self

    @property
    def traits(self) -> Platform:
        return PLATFORMS[self.platform]

    @property
    def server_port(self) -> int:
        return self.port or (6697 if self.tls else 6667)

    def room(self, channel: str) -> Room:
        return next(
            (room for name, room in self.rooms.items() if name.lower() == channel.lower()), _PLAIN_ROOM
        )


class MailLimits(Frozen):
    """Letters an hour."""

    per_person: int = Field(default=12, ge=1)
    per_address: int = Field(default=12, ge=1)
    overall: int = Field(default=200, ge=2)


class Mail(Frozen):
    host: Host
    port: Port | None = None
    security: Annotated[Literal["starttls", "tls", "none"], _LOWER] = "starttls"
    sender: Annotated[
        str,
        _matching(
            r"[^\x00-\x1f@<>]*<[^\s@<>]+@[^\s@<>]+>|[^\s@<>]+@[^\s@<>]+",
            'write an address, such as "proctor@example.net"',
        ),
    ]
    username: Phrase | None = None
    password: Secret | None = None
    password_in_clear: bool = False
    ca_file: Local | None = None
    limits: MailLimits = MailLimits()

    @model_validator(mode="after")
    def _has_both(self) -> Self:
        if (self.username is None) != (self.password is None):
            raise ValueError("give both username and password, or neither")
        return self


class Backups(Frozen):
    """One a day."""

    keep: int = Field(default=7, ge=0, le=10_000)  # 0 turns them off
    folder: Local | None = None


class Settings(Frozen):
    model_config = ConfigDict(validate_default=True)

    data_dir: Local = Path("logs")
    packs_dir: Local = Path("packs")
    messages: Local = Path("messages.toml")
    networks: tuple[Network, ...] = Field(min_length=1, max_length=50)
    mail: Mail | None = None
    backups: Backups = Backups()
    web: Web | None = None

    @property
    def places(self) -> Places:
        return Places(self.data_dir, self.backups.folder)

    @property
    def gives_links(self) -> bool:
        """Say whether the site can serve private links, which static files cannot."""
        return bool(self.web and self.web.listen)

    @property
    def plays(self) -> bool:
        """Say whether the site takes moves."""
        return bool(self.web and self.web.play)

    @property
    def site(self) -> str:
        """The site's address, or nothing if there is no site."""
        return self.web.url if self.web else ""

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({network.name for network in self.networks}) < len(self.networks):
            raise ValueError("networks: two have the same name. Give each its own")
        on_discord = [network for network in self.networks if network.platform == "discord"]
        if len({one.api for one in on_discord}) > 1 or len({one.token for one in on_discord}) < len(
            on_discord
        ):
            raise ValueError("networks: two on Discord must have the same api, and each a token of its own")
        if not self.plays and any(network.platform == "web" for network in self.networks):
            raise ValueError('networks: platform = "web" needs the play page. Add play = true under [web]')
        return self


_PLAIN_ROOM = Room()


def check_settings(source: str, data: dict[str, Any], folder: Path) -> Settings:
    try:
        return Settings.model_validate(data, context={"folder": folder})
    except ValidationError as error:
        raise explain(source, error, Settings, _ALSO_CALLED) from None


def load_settings(path: Path) -> Settings:
    if not os.path.exists(path):
        for misnamed in near_misses(path):
            raise FileProblem(
                f"{path}: no such file, but there is {misnamed.name}. Rename it to {path.name}."
            )
        raise FileProblem(
            f'{path}: no such file. Write one with `gorbot init`, or run `gorbot run "ircs://HOST/#channel"`.'
        )
    return check_settings(str(path), read_toml(path), path.parent)


def settings_from_url(url: str, nick: str | None = None) -> Settings:
    network = read_address(url) | ({"nick": nick} if nick else {})
    return check_settings("the address", {"networks": [network]}, Path())
