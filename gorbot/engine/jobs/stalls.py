"""Noticing when the event loop is held up, and by what."""

import asyncio
import logging
import sys
import threading
import time
from pathlib import Path
from types import FrameType

STALL = 0.1  # seconds
BEAT = 0.025

_PACKAGE = Path(__file__).parents[2]

log = logging.getLogger(__name__)


def cause(frame: FrameType | None) -> str:
    """The bot's own functions that are under way, the innermost first. It holds no values, and so no moves."""
    places = []
    while frame and frame.f_code.co_name != "_run_once":  # the frames beyond it only run the loop
        if (path := Path(frame.f_code.co_filename)).is_relative_to(_PACKAGE):
            places.append(f"{path.stem}.{frame.f_code.co_name}")
        frame = frame.f_back
    return " < ".join(places[:8])


async def watch_for_stalls() -> None:
    """Only another thread can see what the loop is doing while it is stuck."""
    loop_thread, beat_at, causes, stop = (
        threading.get_ident(),
        time.monotonic(),
        list[str](),
        threading.Event(),
    )

    def look() -> None:
        while not stop.wait(BEAT):
            if time.monotonic() - beat_at > STALL - BEAT and len(causes) < 1000:
                causes.append(cause(sys._current_frames().get(loop_thread)))

    threading.Thread(target=look, daemon=True).start()
    try:
        while True:
            await asyncio.sleep(BEAT)
            late, beat_at = time.monotonic() - beat_at - BEAT, time.monotonic()
            if late > STALL:
                usual = max(causes, key=causes.count, default="")
                where = f"in {usual}" if usual else "while the machine was busy with something else"
                log.warning("Stalled for %d ms, %s", late * 1000, where)
            causes.clear()
    finally:
        stop.set()
