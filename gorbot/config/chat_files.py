"""Reading a player's chat logs from files, or from standard input."""

import sys
from collections.abc import Iterable
from pathlib import Path

from gorbot.base.problems import FileProblem
from gorbot.config.files import encoding_of, read_start

MAX_CHAT = 50_000_000  # bytes, in all the files together
MAX_LINES = 1_000_000
PASTED = "-"


def read_chats(paths: Iterable[str | Path]) -> dict[str, str]:
    """Each one's text, by its name."""
    logs, room, lines = {}, MAX_CHAT, 0
    for path in dict.fromkeys(map(str, paths)):
        raw = sys.stdin.buffer.read(room + 1) if path == PASTED else read_start(Path(path), room + 1)
        room -= len(raw)
        lines += max(raw.count(b"\n"), raw.count(b"\r"))
        if room < 0 or lines > MAX_LINES:
            raise FileProblem(
                f"{path}: chat logs are limited to {MAX_CHAT // 1_000_000} MB and {MAX_LINES:,} lines in all. "
                "Copy the day of the fight into a file of its own."
            )
        logs["pasted" if path == PASTED else path] = _decoded(raw)
    return logs


def _decoded(raw: bytes) -> str:
    if encoding_of(raw[: len(raw) // 2 * 2]) == "utf_16":  # even if it is cut short
        return raw.decode("utf-16", errors="replace")
    return "".join(map(_decoded_line, raw.splitlines(keepends=True)))


def _decoded_line(raw: bytes) -> str:
    """Some clients save each line as it came, so one log can hold two encodings."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")
