"""The site's line to the bot. Each request and each answer is one line of JSON, and a number pairs them."""

import asyncio
from collections.abc import Callable
from itertools import count
from typing import Any, TypeAlias

import orjson

MAX_LINE = 1 << 20  # bytes, towards the bot

Said: TypeAlias = dict[str, Any]
Take: TypeAlias = Callable[[Said, Callable[[Said], None]], None]


def as_line(number: int, said: Said) -> bytes:
    return orjson.dumps([number, said], option=orjson.OPT_APPEND_NEWLINE)


class BotPipe:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Said]] = {}

    async def ask(self, request: Said) -> Said:
        number = next(self._numbers)
        answer: asyncio.Future[Said] = asyncio.get_running_loop().create_future()
        self._waiting[number] = answer
        try:
            self._write(as_line(number, request))
            return await answer
        finally:
            del self._waiting[number]

    def answered(self, line: bytes) -> None:
        """Take a line from the bot. It may be called from any thread."""
        if not line.endswith(b"\n"):  # the bot died while writing it
            return
        number, said = orjson.loads(line)
        if answer := self._waiting.get(number):
            answer.get_loop().call_soon_threadsafe(_settle, answer, said)


def _settle(answer: asyncio.Future[Said], said: Said) -> None:
    if not answer.done():  # else the browser has hung up
        answer.set_result(said)
