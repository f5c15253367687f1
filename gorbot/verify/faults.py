"""The ways in which a file can fail its check."""

from typing import Any


class Unsound(Exception):
    """Its text says what is wrong, and with which entry."""

    # Where that is known: the fight's id, the mark of the last score that held, and the entry as the file has it.
    fight = ""
    mark = ""
    entry: Any = None


class Unreadable(Unsound):
    """The file is not a transcript that can be read, which accuses nobody."""


class Unpinned(Unsound):
    """The file lacks a seal, as an honest one does that is only older."""

    def __init__(self, seal: str) -> None:
        super().__init__(f"no entry has the seal {seal}. The file may be older than that seal: ask again")
