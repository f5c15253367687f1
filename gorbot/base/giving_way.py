"""Letting slow work in a thread give way to the event loop.

Python runs one thread at a time. Beside a busy one, the loop waits again after each of its calls to the database.
"""

from collections.abc import Callable
from contextvars import ContextVar

pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)  # set by such a thread


def give_way() -> None:
    """Mark a place between two small pieces of long work, where it may wait for more urgent work."""
    pause.get()()
