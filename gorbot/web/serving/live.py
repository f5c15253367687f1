"""Following running fights. Spectators who have seen the same share one look at the fight, and one answer."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gorbot.store.database import read_database
from gorbot.store.publication import FightProgress, Publication
from gorbot.web.responses import Update
from gorbot.web.serving.page_maker import Pages
from gorbot.web.spectator import is_followed

POLL = 0.15  # seconds

log = logging.getLogger(__name__)


class Failed(Exception):
    """The fight could not be read just now."""


@dataclass
class _Wait:
    answer: asyncio.Future[Update | Failed | None]  # None: there will be no more
    streams: int = 0
    seen: FightProgress | None = None  # the journal, when it last held nothing new for them
    looking: asyncio.Task[None] | None = None


class Live:
    def __init__(
        self, site: Pages, data_dir: Path, threads: Executor, poller: Executor, clock: Callable[[], int]
    ) -> None:
        self._clock = clock
        self._site = site
        self._data_dir = data_dir
        self._threads = threads
        self._poller = poller
        self._waits: dict[tuple[int, str], _Wait] = {}

    @contextmanager
    def next_update(self, fight: int, after: str) -> Iterator[asyncio.Future[Update | Failed | None]]:
        """Give a future for a fight's next update. Streams share it, so it must not be cancelled."""
        key = (fight, after)
        if key not in self._waits:
            self._waits[key] = _Wait(asyncio.get_running_loop().create_future())
        wait = self._waits[key]
        wait.streams += 1
        try:
            yield wait.answer
        finally:
            wait.streams -= 1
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
                    self._poller, self._progress, {fight for fight, _ in waits}
                )
            except Exception:
                log.exception("Error while looking for news of live fights")
                continue
            for key, wait in waits.items():
                if (now := progress.get(key[0])) is None:
                    self._answer(key, wait, None)
                elif not wait.looking and (now != wait.seen or not is_followed(now.ended_at, self._clock())):
                    wait.looking = asyncio.create_task(self._look(key, wait, now))

    def _progress(self, fights: Collection[int]) -> dict[int, FightProgress]:
        with read_database(self._data_dir) as db:
            return Publication(db).progress(fights)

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

    def _answer(self, key: tuple[int, str], wait: _Wait, answer: Update | Failed | None) -> None:
        if self._waits.get(key) is wait:
            del self._waits[key]
            wait.answer.set_result(answer)
