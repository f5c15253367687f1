"""Limiting connections, and dropping those that are idle or read too slowly. aiohttp leaves both to a proxy."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import cast

from gorbot.config.web import Web
from gorbot.web.serving.limits import Clients, Slots, TooMany

PATIENCE = 15.0  # seconds between two looks at a connection
LEAST_READ = 16_000  # bytes in that time, while there is more to send
SPARE = 500  # connections besides the streams
SPARE_PER_CLIENT = 40


def most_connections(web: Web) -> int:
    return web.limits.streams * (3 if web.play else 1) + web.limits.waiting + SPARE  # a player has two


class Connections:
    """A protocol factory, around aiohttp's own."""

    def __init__(self, web: Web, clients: Clients, inner: Callable[[], asyncio.Protocol]) -> None:
        self.clients = clients
        self.inner = inner
        self.places = Slots(most_connections(web), web.limits.streams_per_client + SPARE_PER_CLIENT)
        self.open: set[asyncio.Transport] = set()

    def __call__(self) -> "Connection":
        return Connection(self)

    def drop_all(self) -> None:
        for transport in list(self.open):
            transport.abort()


class Connection(asyncio.Protocol):
    """One client's connection. It is dropped if it is over a limit, is idle, or reads too slowly."""

    def __init__(self, every: Connections) -> None:
        self._every = every
        self._inner = asyncio.Protocol()
        self._held = ExitStack()
        self._answering = False
        self._asked = False  # since the last look
        self._unsent = 0  # at the last look

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, every = cast(asyncio.Transport, transport), self._every
        peer = (transport.get_extra_info("peername") or ("",))[0]
        client = None if every.clients.is_proxy(peer) else every.clients.of(peer)
        try:
            self._held.enter_context(every.places.take(client))
        except TooMany:
            self._transport.abort()
            return
        every.open.add(self._transport)
        self._held.callback(every.open.discard, self._transport)
        self._look_later()
        self._held.callback(lambda: self._timer.cancel())
        self._inner = every.inner()
        self._inner.connection_made(transport)

    @contextmanager
    def answering(self) -> Iterator[None]:
        self._answering, self._unsent = True, 0
        try:
            yield
        finally:
            self._answering, self._asked = False, True

    def _look_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(PATIENCE, self._look)

    def _look(self) -> None:
        unsent = self._transport.get_write_buffer_size()
        slow = unsent and self._unsent and self._unsent - unsent < LEAST_READ
        if slow or not (unsent or self._answering or self._asked):
            self._transport.abort()
        else:
            self._unsent, self._asked = unsent, False
            self._look_later()

    def connection_lost(self, exc: Exception | None) -> None:
        self._held.close()
        self._inner.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
