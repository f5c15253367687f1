"""Following running fights. Spectators who have seen the same share one look at the fight, and one answer."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from gorbot.store.publication import FightProgress
from gorbot.web.responses import Update
from gorbot.web.serving.page_maker import Pages
from gorbot.web.spectator import is_followed

POLL = 0.15  # seconds
AT_ONCE = 4  # streams that are woken in one turn of the loop, which carries the players' taps too

log = logging.getLogger(__name__)


class Failed(Exception):
    """The fight could not be read just now."""


News: TypeAlias = Update | Failed | None  # None: there will be no more


@dataclass
class _Wait:
    streams: set[asyncio.Future[News]] = field(default_factory=set)
    seen: FightProgress | None = None  # the journal, when it last held nothing new for them
    looking: asyncio.Task[None] | None = None


class Live:
    def __init__(self, site: Pages, threads: Executor, poller: Executor, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._site = site
        self._threads = threads
        self._poller = poller
        self._waits: dict[tuple[int, str], _Wait] = {}
        self._to_wake: deque[tuple[asyncio.Future[News], News]] = deque()

    @contextmanager
    def next_update(self, fight: int, after: str) -> Iterator[asyncio.Future[News]]:
        """Give a future for a fight's next update. It must not be cancelled."""
        key, answer = (fight, after), asyncio.Future[News]()
        wait = self._waits.setdefault(key, _Wait())
        wait.streams.add(answer)
        try:
            yield answer
        finally:
            wait.streams.remove(answer)
            if not wait.streams and self._waits.get(key) is wait:
                del self._waits[key]

    async def watch(self) -> None:
        """Poll the followed fights with one short query, and answer the streams of those that have changed."""
        while True:
            await asyncio.sleep(POLL)
            if not (waits := dict(self._waits)):
                continue
            try:
                progress = await asyncio.get_running_loop().run_in_executor(
                    self._poller, self._site.progress, {fight for fight, _ in waits}
                )
            except Exception:
                log.exception("Error while looking for news of live fights")
                continue
            for key, wait in waits.items():
                if (now := progress.get(key[0])) is None:
                    self._answer(key, wait, None)
                elif not wait.looking and (now != wait.seen or not is_followed(now.ended_at, self._clock())):
                    wait.looking = asyncio.create_task(self._look(key, wait, now))

    async def _look(self, key: tuple[int, str], wait: _Wait, now: FightProgress) -> None:
        try:
            update = await asyncio.get_running_loop().run_in_executor(self._threads, self._site.update, *key)
            if update:
                self._answer(key, wait, update)
        except LookupError:
            self._answer(key, wait, None)
        except Exception:
            log.exception("Error while following F%s", key[0])
            self._answer(key, wait, Failed())
        wait.seen, wait.looking = now, None

    def _answer(self, key: tuple[int, str], wait: _Wait, answer: News) -> None:
        if self._waits.get(key) is wait:
            del self._waits[key]
            if not self._to_wake:
                asyncio.get_running_loop().call_soon(self._wake_a_few)
            self._to_wake.extend((stream, answer) for stream in wait.streams)

    def _wake_a_few(self) -> None:
        for _ in range(min(AT_ONCE, len(self._to_wake))):
            stream, answer = self._to_wake.popleft()
            stream.set_result(answer)
        if self._to_wake:
            asyncio.get_running_loop().call_soon(self._wake_a_few)
