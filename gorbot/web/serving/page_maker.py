"""Making the site's pages in a process of their own, at a low priority, when the site also takes moves.

Python runs one thread at a time, so a crowd of readers would otherwise hold up every tap.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Lock, Thread
from typing import IO, Any, Protocol, cast

from gorbot.config.settings import Settings
from gorbot.store.publication import FightProgress
from gorbot.web.responses import Response, Update

THREADS = 8  # at least as many as the site asks at once

log = logging.getLogger(__name__)


class Pages(Protocol):
    """What the server needs of a `Site`."""

    def get(self, path: str, query: Mapping[str, str] | None = None) -> Response: ...

    def missing(self, path: str) -> Response: ...

    def update(self, number: int, after: str) -> Update | None: ...

    def progress(self, fights: Collection[int]) -> dict[int, FightProgress]: ...

    def whole_log(self, number: int, path: str, form: str) -> Response: ...


class Sender:
    """One end of a pipe, to which any thread may send a value."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._lock = pipe, Lock()

    def send(self, value: object) -> None:
        with self._lock, suppress(OSError):
            self._pipe.write(pickle.dumps(value))
            self._pipe.flush()


class PageMaker:
    """The site's end. If the other process stops, so does this one, and the bot starts both again."""

    def __init__(self, settings: Settings, to_the_bot: Callable[[bytes], None]) -> None:
        command = (sys.executable, "-P", "-m", "gorbot.web.serving", "pages")
        low = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=low
        )
        assert self._process.stdin and self._process.stdout
        self._sender, self._numbers = Sender(self._process.stdin), count()
        self._waiting: dict[int, Future[Any]] = {}
        self._sender.send(settings)
        Thread(target=self._listen, args=(self._process.stdout, to_the_bot), daemon=True).start()

    def _listen(self, answers: IO[bytes], to_the_bot: Callable[[bytes], None]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                number, answer = pickle.load(answers)
                to_the_bot(answer) if number is None else self._waiting.pop(number).set_result(answer)
        os._exit(1)

    def _ask(self, *call: object) -> Any:
        number, waiting = next(self._numbers), Future[Any]()
        self._waiting[number] = waiting
        self._sender.send((number, *call))
        if isinstance(answer := waiting.result(), Exception):
            raise answer
        return answer

    def get(self, path: str, query: Mapping[str, str] | None = None) -> Response:
        return cast(Response, self._ask("get", path, query))

    def missing(self, path: str) -> Response:
        return cast(Response, self._ask("missing", path))

    def update(self, number: int, after: str) -> Update | None:
        return cast(Update | None, self._ask("update", number, after))

    def progress(self, fights: Collection[int]) -> dict[int, FightProgress]:
        return cast(dict[int, FightProgress], self._ask("progress", fights))

    def whole_log(self, number: int, path: str, form: str) -> Response:
        return cast(Response, self._ask("whole_log", number, path, form))


def make_pages(site: Pages, requests: IO[bytes], answers: Sender) -> None:
    """Be the other end, until the site's process has gone."""

    def make(number: int, method: str, *given: object) -> None:
        try:
            answer = getattr(site, method)(*given)
        except LookupError:
            answer = LookupError()
        except Exception:
            log.exception("Error while making a page")
            answer = ChildProcessError()
        answers.send((number, answer))

    threads = ThreadPoolExecutor(THREADS)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            threads.submit(make, *pickle.load(requests))
    os._exit(0)
