"""Reading the files that hosts edit, however their editor saved them."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import TextIO

from gorbot.rules.model import Data
from gorbot.rules.problems import FileProblem

MAX_FILE = 2_000_000  # bytes
MAX_HELD = 16_000_000

MAX_VALUE_LINES = 50  # how far back the start of a broken value is looked for
BACKSLASHES = "Write a path or password that has backslashes in single quotes, as 'C:\\bot'."

_KEY = re.compile(r"\s*([\w.-]+)\s*=")
_QUOTED = r"""(?:[^"'#]|"[^"]*"|'[^']*')*"""  # up to the first # that is outside quotes
_HINTS = (
    (r"^\s*(?:```|~~~)", "Remove the lines of ``` that came with it when it was copied."),
    (
        rf"^{_QUOTED}[\[=.,]\s*#[\w#]",
        'A # outside quotes starts a comment. Put the channel in double quotes, as "#arena".',
    ),
    (r"=\s*[\[{]?\s*[“”‘’„]|,\s*[“”‘’„]|[“”‘’]\s*$", 'Use straight quotes (") in place of curly ones.'),
    (r'=\s*"[^"]*\\', BACKSLASHES),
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
        raise FileProblem(f"{path}: {_syntax_slip(text, str(error))}") from None


def _syntax_slip(text: str, error: str) -> str:
    """No value is quoted back: it may be a password."""
    lines = text.rstrip().split("\n")
    place = re.search(r"line (\d+)", error)
    last = min(int(place[1]), len(lines)) if place else len(lines)
    first = _statement_start(lines, last)
    key = _KEY.match(lines[first - 1])
    hints = (hint for n in (first, last) for pattern, hint in _HINTS if re.search(pattern, lines[n - 1]))
    hint = next(hints, "Check its quotes, commas and brackets.")
    if re.search("overwrite|twice", error):
        hint = "It is set twice. Remove one."
    if first < last or not place:
        error = f"the value that starts at line {first} is unfinished or broken"
    return f"{key[1] + ': ' if key else ''}{error}. {hint}"


def _statement_start(lines: list[str], last: int) -> int:
    """The parser notices an unclosed list only lines later. It began where all that came before was whole."""
    for n in range(last, max(0, last - MAX_VALUE_LINES), -1):
        if n == last or _KEY.match(lines[n - 1]):
            with suppress(ValueError):
                tomllib.loads("\n".join(lines[: n - 1]))
                return n
    return last


def near_misses(path: Path) -> list[Path]:
    """What stands beside a missing file under nearly its name, as `messages.toml.txt` or `Message.toml`."""

    def bare(name: str) -> str:
        return re.sub(r"s?( ?\(\d\))?(\.(toml|tml|txt|rtf))*$", "", name.lower().strip(), count=1)

    with suppress(OSError):
        return sorted(
            other for other in path.parent.iterdir() if bare(other.name) == bare(path.name) and other != path
        )
    return []
