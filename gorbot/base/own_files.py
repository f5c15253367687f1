"""The one way in which gorbot writes a file: whole or not at all, and never over one that is not its own."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeAlias

from gorbot.base.problems import FileProblem

# Given the file that is there and the one that is ready, it says whether the first may go.
MayReplace: TypeAlias = Callable[[Path, Path], bool]

UNFINISHED = ".gorbot.partial"
_SIDE_FILES = ("-journal", "-wal", "-shm")  # SQLite's
_HEAD = 65_536  # bytes, within which a file says what it is


class NotReplaced(FileProblem):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} already exists, and is not an earlier copy of the same thing, so it is unchanged. "
            "It may hold more than the new one would. Name another file, or move that one away."
        )


def never(old: Path, new: Path) -> bool:
    return False


def always(old: Path, new: Path) -> bool:
    """Let any file be replaced, for a name that only gorbot gives."""
    return True


def same_heading(pattern: bytes) -> MayReplace:
    """Make a test that knows gorbot's own file by what the pattern finds at its start."""

    def heading(path: Path) -> bytes | None:
        with path.open("rb") as file:
            found = re.search(pattern, file.read(_HEAD))
        return found[0] if found else None

    return lambda old, new: heading(old) is not None and heading(old) == heading(new)


same_page = same_heading(rb"<title>.*</title>")
same_script = same_heading(rb"\A.+")


def require_free(path: Path, may_go: Callable[[Path], bool]) -> None:
    """Refuse unless nothing is there, or a file that may go."""
    if os.path.lexists(path) and not (path.is_file() and may_go(path)):
        raise NotReplaced(path)


@contextmanager
def unfinished(path: Path, private: bool = True) -> Iterator[Path]:
    """Give an empty file beside this one. It is removed afterwards, since on a full disk its space is needed."""
    partial = path.with_name(path.name + UNFINISHED)
    remove_database(partial)
    try:
        partial.touch(0o600 if private else 0o666, exist_ok=False)
        yield partial
    finally:
        with suppress(OSError):
            remove_database(partial)


def put_in_place(ready: Path, path: Path, may_replace: MayReplace) -> None:
    """Give a finished file its name, in a way that a power cut cannot take back."""
    require_free(path, lambda old: may_replace(old, ready))
    with ready.open("ab") as file:
        os.fsync(file.fileno())
    ready.replace(path)
    sync_folder(path.parent)


def write_text(path: Path, text: Iterable[str], may_replace: MayReplace, private: bool = True) -> None:
    """Write a file, or raise FileProblem and leave what was there."""
    try:
        require_free(path, lambda old: True)
        target = path.resolve()  # a symbolic link stays one
        with unfinished(target, private) as partial:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(text)
            put_in_place(partial, target, may_replace)
    except OSError as error:
        raise FileProblem(f"Cannot write {path}: {error.strerror}.") from None


def numbered(path: Path) -> Iterator[Path]:
    """Give this name, and then the same with _2, _3 and so on, for when it is taken."""
    yield path
    yield from (path.with_stem(f"{path.stem}_{n}") for n in count(2))


def remove_database(path: Path) -> None:
    """Remove a file, with any that SQLite keeps beside it."""
    for suffix in (*_SIDE_FILES, ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
