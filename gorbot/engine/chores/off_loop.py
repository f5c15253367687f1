"""Running slow work in a thread of its own, so that fights go on meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_running: set[object] = set()  # the loop itself keeps no hold on a task


async def off_loop(work: Callable[[], T]) -> T:
    """Run work in a daemon thread. With `asyncio.to_thread`, a stalled mail server could hold up the bot's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


def run_off_loop(work: Callable[[], T], done: Callable[[Callable[[], T]], None]) -> None:
    """Start work in a thread, for code that cannot await it. `done` is given a function that returns its result."""

    def finished(task: asyncio.Task[T]) -> None:
        _running.discard(task)
        if not task.cancelled():
            done(task.result)

    task = asyncio.ensure_future(off_loop(work))
    _running.add(task)
    task.add_done_callback(finished)
