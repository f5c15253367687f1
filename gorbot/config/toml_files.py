"""Reading a config, pack or wording file as TOML, within limits, and naming the slip if it is not."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import tomli

from gorbot.base.problems import FileProblem
from gorbot.base.text import clip
from gorbot.config.files import MAX_FILE, read_text
from gorbot.rules.model import Data

MAX_DEPTH = 16  # tables and lists inside one another, counting each dot of a key
MAX_VALUES = 100_000  # the outcomes of a pack with 200 moves are 40,000
MAX_KEY = 200  # characters
MAX_TEXT = 10_000
MAX_DIGITS = 19

MAX_VALUE_LINES = 50  # how far back the start of a broken value is looked for
BACKSLASHES = "Write a path or password that has backslashes in single quotes, as 'C:\\bot'."

_TOO_DEEP = f"it is nested too deeply, past the limit of {MAX_DEPTH} levels. Is it the right file?"
_PART = r"""[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.){0,1000}"|'[^'\n]*')[ \t]*"""
# The parser's time and memory grow as the square of a key's dots, so such a key must not reach it.
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_PART}\.){{{MAX_DEPTH}}}{_PART}[.=\]]", re.MULTILINE)
# TOML 1.1 takes the \x64 of "D:\x64" for the letter d, and the \e of "D:\elsewhere" for a control character.
_NEW_ESCAPE = re.compile(r"""^[^#"'\n]*"(?:[^"\\\n]|\\[^ex]){0,1000}\\[ex]""", re.MULTILINE)
_KEY = re.compile(rf"\s*([\w.-]{{1,{MAX_KEY}}})\s*=")
_QUOTED = r"""(?:[^"'#]|"[^"]*"|'[^']*')*"""  # up to the first # that is outside quotes
_HINTS = (
    (r"\x00", "It may be UTF-16 with no byte order mark. Save it as UTF-8."),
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


def read_toml(path: Path) -> Data:
    # No-break spaces come with lines copied from a web page.
    text = re.sub(r"(?m)^[^\"'\n]*", lambda start: start[0].replace("\xa0", " "), read_text(path))
    for pattern, problem in ((_DEEP_KEY, _TOO_DEEP), (_NEW_ESCAPE, BACKSLASHES)):
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise FileProblem(f"{path}: line {line}: {problem}")
    try:
        data = tomli.loads(text)
    except RecursionError:
        raise FileProblem(f"{path}: {_TOO_DEEP}") from None
    except ValueError as error:
        raise FileProblem(f"{path}: {_syntax_slip(text, str(error))}") from None
    for count, (keys, value) in enumerate(_values(data, ())):
        if count > MAX_VALUES:
            raise FileProblem(f"{path}: it is over the limit of {MAX_VALUES:,} values. Is it the right file?")
        if excess := _excess(keys, value):
            raise FileProblem(f"{path}: {clip('.'.join(filter(None, keys)), 80)}: {excess}")
    return data


def _values(value: object, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """Yield each value with the keys that lead to it, and a table or list before what it holds."""
    yield keys, value
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _values(inner, (*keys, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _values(inner, (*keys, ""))


def _excess(keys: tuple[str, ...], value: object) -> str | None:
    if len(keys) > MAX_DEPTH:
        return _TOO_DEEP
    if keys and len(keys[-1]) > MAX_KEY:
        return f"keep a key to {MAX_KEY} characters."
    if isinstance(value, str) and len(value) > MAX_TEXT:
        return f"keep a text to {MAX_TEXT:,} characters."
    if isinstance(value, int) and abs(value) >= 2**63:  # TOML's own limit, within which are Discord's ids
        return f"keep a number to {MAX_DIGITS} digits. If it is a password or a key, put it in quotes."
    return None


def _syntax_slip(text: str, error: str) -> str:
    """No value is quoted back: it may be a password."""
    lines = text.rstrip().split("\n")
    place = re.search(r"line (\d+)", error)
    last = min(int(place[1]), len(lines)) if place else len(lines)
    first = _statement_start(lines, last)
    key = _KEY.match(lines[first - 1])
    starts = [lines[n - 1][:1000] for n in (first, last)]  # the patterns are slow on an endless line
    hints = (hint for start in starts for pattern, hint in _HINTS if re.search(pattern, start))
    hint = next(hints, "Check its quotes, commas and brackets.")
    if re.search("overwrite|twice", error):
        hint = "It is set twice. Remove one."
    if first < last or not place:
        error = f"the value that starts at line {first} is unfinished or broken"
    return f"{key[1] + ': ' if key else ''}{clip(error, 300)}. {hint}"


def _statement_start(lines: list[str], last: int) -> int:
    """The parser notices an unclosed list only lines later. It began where all that came before was whole."""
    near = range(last, max(0, last - MAX_VALUE_LINES), -1)
    tries = 1 + MAX_FILE // sum(len(line) + 1 for line in lines)  # each reads the whole file again
    for n in islice((n for n in near if n == last or _KEY.match(lines[n - 1])), tries):
        with suppress(ValueError):
            tomli.loads("\n".join(lines[: n - 1]))
            return n
    return last
