"""Reading the files that hosts edit, however their editor saved them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from math import inf
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from gorbot.base.problems import FileProblem

MAX_FILE = 2_000_000  # bytes
MAX_HELD = 16_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # the last one fits any bytes


def encoding_of(raw: bytes) -> str:
    """Name the first encoding that fits. The likeliest will not do: a password or a colour code looks like noise."""
    fitting = from_bytes(raw, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    return min((one.encoding for one in fitting), key=ENCODINGS.index).replace("utf_8", "utf_8_sig")


def read_start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise FileProblem(f"{path}: {error.strerror}. Check the name and the permissions.") from None


def read_text(path: Path, limit: int = MAX_FILE) -> str:
    raw = read_start(path, limit + 1)
    if len(raw) > limit:
        raise _too_large(path, limit)
    return re.sub(r"\r+\n?", "\n", raw.decode(encoding_of(raw)))


def text_opener(path: Path, limit: int) -> Callable[[], TextIO]:
    """A way to read a file more than once. A long one is not held in memory."""
    size = path.stat().st_size if os.path.isfile(path) else 0
    if size > limit:
        raise _too_large(path, limit)
    if size <= MAX_HELD:
        text = read_text(path, MAX_HELD)
        return lambda: StringIO(text)
    encoding = encoding_of(read_start(path, 12))  # a longer piece could end in the middle of a character
    return lambda: path.open(encoding=encoding, errors="replace")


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
