"""Running slow work in a thread of its own, so that fights go on meanwhile."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from gorbot.base import giving_way

AT_A_STRETCH = 0.0005  # seconds of work, after which a thread waits for the loop to come round
LONGEST_WAIT = 0.1  # in case the loop is waiting for that very thread

T = TypeVar("T")

_running: set[object] = set()  # the loop itself keeps no hold on a task


def _pause_for(loop: asyncio.AbstractEventLoop) -> Callable[[], None]:
    """Make one thread's pause. An idle loop ends it at once, and a busy one first does what it has in hand."""
    until = time.perf_counter() + AT_A_STRETCH

    def pause() -> None:
        nonlocal until
        if time.perf_counter() >= until:
            has_come_round = threading.Event()
            loop.call_soon_threadsafe(has_come_round.set)
            has_come_round.wait(LONGEST_WAIT)
            until = time.perf_counter() + AT_A_STRETCH

    return pause


async def off_loop(work: Callable[[], T]) -> T:
    """Run work in a daemon thread. With `asyncio.to_thread`, a stalled mail server could hold up the bot's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    pause = _pause_for(asyncio.get_running_loop())

    def run() -> None:
        giving_way.pause.set(pause)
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
