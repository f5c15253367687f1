"""Reading a player's chat logs from files, or from standard input."""

import codecs
import sys
from collections.abc import Iterable
from pathlib import Path

from gorbot.base.problems import FileProblem

MAX_CHAT = 50_000_000  # bytes, in all the files together
MAX_LINES = 1_000_000
PASTED = "-"


def read_chats(paths: Iterable[str | Path]) -> dict[str, str]:
    """Each one's text, by its name."""
    logs, room, lines = {}, MAX_CHAT, 0
    for path in dict.fromkeys(map(str, paths)):
        raw = _read(path, room + 1)
        room -= len(raw)
        lines += max(raw.count(b"\n"), raw.count(b"\r"))
        if room < 0 or lines > MAX_LINES:
            raise FileProblem(
                f"{path}: chat logs are limited to {MAX_CHAT // 1_000_000} MB and {MAX_LINES:,} lines in all. "
                "Copy the day of the fight into a file of its own."
            )
        logs["pasted" if path == PASTED else path] = _decoded(raw)
    return logs


def _read(path: str, limit: int) -> bytes:
    if path == PASTED:
        return sys.stdin.buffer.read(limit)
    try:
        with Path(path).open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise FileProblem(f"{path}: {error.strerror}. Check the name and the permissions.") from None


def _decoded(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    return "".join(map(_decoded_line, raw.splitlines(keepends=True)))


def _decoded_line(raw: bytes) -> str:
    """Some clients save each line as it came, so one log can hold two encodings."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")
