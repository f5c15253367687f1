"""Reading the files that hosts edit, however their editor saved them."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import TextIO

from gorbot.rules.model import Data
from gorbot.rules.problems import FileProblem

MAX_FILE = 2_000_000  # bytes
MAX_HELD = 16_000_000

_HINTS = (
    (r"=\s*[\[{]?\s*[“”‘’„]|,\s*[“”‘’„]|[“”‘’]\s*$", 'Use straight quotes (") in place of curly ones.'),
    (r'=\s*"[^"]*\\', "Write a path or password that has backslashes in single quotes, as 'C:\\bot'."),
    (r"=\s*(?:True|False|TRUE|FALSE|[Yy]es|[Nn]o)\s*(?:#.*)?$", "Write true or false, in small letters."),
    (r"=\s*[0-9]+,[0-9]+", "Write a decimal with a point, as 0.5."),
    (r"=\s*\[?\s*[A-Za-z#]", "Put text in double quotes."),
)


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


def read_toml(path: Path) -> Data:
    # No-break spaces come with lines copied from a web page.
    text = re.sub(r"(?m)^[^\"'\n]*", lambda start: start[0].replace("\xa0", " "), read_text(path))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FileProblem(f"{path}: it is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        key = re.match(r"\s*([\w.-]+)\s*=", line)  # the value is never quoted back: it may be a password
        hint = next(
            (hint for pattern, hint in _HINTS if re.search(pattern, line)), "Check its quotes and brackets."
        )
        if re.search("overwrite|twice", str(error)):
            hint = "It is set twice. Remove one."
        raise FileProblem(f"{path}: {key[1] + ': ' if key else ''}{error}. {hint}") from None
