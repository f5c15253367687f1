"""Slips in a host's files that do not stop the bot. `gorbot check` fails on them, and `gorbot run` warns."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gorbot.base.addresses import MailProblem, read_sender
from gorbot.base.problems import FileProblem
from gorbot.base.text import nearest
from gorbot.config.files import near_misses
from gorbot.config.library import Library, files_in, pack_name
from gorbot.config.settings import Network, Settings
from gorbot.config.toml_files import BACKSLASHES, read_toml
from gorbot.config.wording_slips import wording_slips
from gorbot.rules.model import Data

MAX_WORDING_SLIPS = 50  # each takes a search for what was meant

_ESCAPED = re.compile(r"[\b\t\n\f\r]")  # what TOML makes of a backslash before b, t, n, f or r
_PACK_FILE = re.compile(r"[\w-]+(\.(toml|tml|tom|txt|ini|cfg|conf))*", re.IGNORECASE)  # .bak is meant


def find_slips(config: Path | None, settings: Settings, library: Library) -> list[str]:
    """Each is one line that names the file, the key and the fix."""
    # A pipe cannot be read a second time.
    in_config = _in_config(read_toml(config), settings) if config and config.is_file() else ()
    return [
        *(f"{config}: {slip}" for slip in in_config),
        *_unread_files(settings),
        *_in_packs(settings.packs_dir, library),
        *(f"{settings.messages}: {slip}" for slip in islice(wording_slips(library), MAX_WORDING_SLIPS)),
    ]


def _in_config(typed: Data, settings: Settings) -> Iterator[str]:
    for key, text in _texts(typed, ""):
        if _ESCAPED.search(text.rstrip("\n")):
            yield f"{key}: in double quotes, a backslash has become a control character. {BACKSLASHES}"
    for n, (section, network) in enumerate(zip(typed["networks"], settings.networks, strict=True), 1):
        yield from (f"networks[{n}].{slip}" for slip in _in_network(section, network))
    if settings.mail:
        try:
            read_sender(settings.mail.sender)
        except MailProblem as problem:
            yield f"mail.sender: {problem}."
        if settings.mail.ca_file and settings.mail.security == "none":
            yield 'mail.ca_file: it does nothing with security = "none". Remove one of them.'


def _texts(value: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key.lstrip("."), value
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{key}.{name}")
    elif isinstance(value, list):
        for n, inner in enumerate(value, 1):
            yield from _texts(inner, f"{key}[{n}]")


def _in_network(typed: Data, network: Network) -> Iterator[str]:
    listed = typed.get("proctors") if network.platform == "irc" else None
    if isinstance(listed, list) and any("," in str(item) for item in listed):
        yield 'proctors: a comma is inside the quotes. Give each name its own, as ["Marcus", "Tarl"].'
    for proctor in network.proctors if network.platform == "irc" else ():
        is_mask = re.fullmatch(r"[^@;]+@[^@;]+", proctor)
        if not is_mask and re.search(r"[@!*?;:]|^[+%~&$]", proctor):
            yield f"proctors: {proctor} can match nobody. Write one account's name, or a mask as nick!user@host."
    for key, names in (("channels", network.channels), ("rooms", network.rooms)):
        for name, count in Counter(name.lower() for name in names).items():
            if count > 1:
                yield f"{key}: {name} is there twice, and only the first counts. Remove one."
    for key in ("ca_file", "client_cert"):
        if getattr(network, key) and not network.tls:
            yield f"{key}: it does nothing with tls = false. Remove one of them."


def _unread_files(settings: Settings) -> Iterator[str]:
    for path in (settings.messages, settings.packs_dir):
        for misnamed in () if os.path.exists(path) else near_misses(path):
            if misnamed.is_dir() == (path is settings.packs_dir):
                yield f"{misnamed}: it is not read under this name. Rename it to {path.name}."
    if os.path.isfile(settings.packs_dir):
        yield f"{settings.packs_dir}: packs are read from a folder, and this is a file. Put it in one."
    for path in files_in(settings.packs_dir):
        if not pack_name(path) and _looks_like_a_pack(path):
            yield f"{path}: it is not read under this name. Rename it to {path.name.partition('.')[0]}.toml."


def _looks_like_a_pack(path: Path) -> bool:
    if path.is_file() and _PACK_FILE.fullmatch(path.name):
        with suppress(FileProblem):
            return bool(read_toml(path).keys() & {"extends", "logic", "moves"})
    return False


def _in_packs(folder: Path, library: Library) -> Iterator[str]:
    for path in filter(pack_name, files_in(folder)):
        typed = read_toml(path)
        if parent := library.packs.get(str(typed.get("extends")).strip().lower()):
            yield from (f"{path}: {slip}" for slip in _misspelt(typed, parent.tables, ""))


def _misspelt(typed: Mapping[str, object], inherited: Data, section: str) -> Iterator[str]:
    """`classes.warior` adds a class, where it was meant to change one."""
    for name, value in typed.items():
        if isinstance(value, dict) and isinstance(inherited.get(name), dict):
            yield from _misspelt(value, inherited[name], f"{section}{name}.")
        elif section and name not in inherited:
            for near in nearest(name, inherited.keys() - typed.keys(), most=1, cutoff=0.85):
                if abs(len(near) - len(name)) <= 1 and not name.startswith(near):
                    yield (
                        f"{section}{name}: this adds a new one, and leaves {near} as it was. "
                        f"Write {near}, or choose a name less like it."
                    )
