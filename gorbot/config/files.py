"""Reading the files that hosts edit, however their editor saved them."""

import codecs
import os
import re
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import TextIO

from gorbot.base.problems import FileProblem

MAX_FILE = 2_000_000  # bytes
MAX_HELD = 16_000_000


def read_text(path: Path, limit: int = MAX_FILE) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(raw) > limit:
        raise _too_large(path, limit)
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")  # Notepad's "ANSI"
    return re.sub(r"\r+\n?", "\n", text)


def text_opener(path: Path, limit: int) -> Callable[[], TextIO]:
    """A way to read a file more than once. A long one is not held in memory."""
    size = path.stat().st_size if os.path.isfile(path) else 0
    if size > limit:
        raise _too_large(path, limit)
    if size <= MAX_HELD:
        text = read_text(path, MAX_HELD)
        return lambda: StringIO(text)
    try:
        with path.open("rb") as file:
            wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    except OSError as error:
        raise _unreadable(path, error) from None
    return lambda: path.open(encoding="utf-16" if wide else "utf-8-sig", errors="replace")


def _unreadable(path: Path, error: OSError) -> FileProblem:
    return FileProblem(f"{path}: {error.strerror}. Check the name and the permissions.")


def _too_large(path: Path, limit: int) -> FileProblem:
    return FileProblem(f"{path}: it is over the limit of {limit // 1_000_000} MB. Is it the right file?")


def near_misses(path: Path) -> list[Path]:
    """What stands beside a missing file under nearly its name, as `messages.toml.txt` or `Message.toml`."""

    def bare(name: str) -> str:
        return re.sub(r"s?( ?\(\d\))?(\.(toml|tml|txt|rtf))*$", "", name.lower().strip(), count=1)

    with suppress(OSError):
        return sorted(
            other for other in path.parent.iterdir() if bare(other.name) == bare(path.name) and other != path
        )
    return []
