"""Serving the site in this process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from socket import socket
from threading import Thread

from aiohttp import web as http

from gorbot.config.library import Library
from gorbot.config.settings import Settings
from gorbot.config.web import LOOPBACK, Listen, Web
from gorbot.web.serving.bot_pipe import BotPipe
from gorbot.web.serving.connections import Connections
from gorbot.web.serving.live import Live
from gorbot.web.serving.page_maker import Pages
from gorbot.web.serving.ports import open_port
from gorbot.web.serving.routes import Routes
from gorbot.web.site import Site, wall_clock

PAGE_THREADS = 3  # no faster than one, but a long fight does not keep the short pages waiting
LIVE_THREADS = 2

# aiohttp's complaints quote the request, which may hold a private link.
_UNHEARD = logging.Logger("aiohttp", logging.CRITICAL + 1)


@asynccontextmanager
async def serving(
    settings: Settings,
    library: Library,
    clock: Callable[[], int] = wall_clock,
    bot: BotPipe | None = None,
    pages: Pages | None = None,
) -> AsyncIterator[str]:
    """Serve the site and give its address, or raise PortProblem. With no `[web]`, take any free port on loopback."""
    web = settings.web or Web.model_validate({})
    listen = web.listen if settings.web and web.listen else Listen(LOOPBACK, 0)
    async with AsyncExitStack() as stack:
        sockets: list[socket] = [stack.enter_context(one) for one in open_port(listen)]
        url = web.url if listen.port else f"http://{Listen(*sockets[0].getsockname())}"
        threads, updates, poller = pools = [ThreadPoolExecutor(n) for n in (PAGE_THREADS, LIVE_THREADS, 1)]
        for pool in pools:
            stack.callback(pool.shutdown, cancel_futures=True)
        site = pages or Site(settings, library, url, clock)
        live = Live(site, updates, poller, clock)
        routes = Routes(web, settings.data_dir, site, live, threads, clock, bot)
        handlers = http.Server(
            routes.answer, handler_cancellation=True, access_log=None, logger=_UNHEARD, auto_decompress=False
        )
        stack.push_async_callback(handlers.shutdown, 1)
        connections = Connections(web, routes.clients, handlers)
        stack.callback(connections.drop_all)
        for one in sockets:
            server = await asyncio.get_running_loop().create_server(connections, sock=one, backlog=1024)
            stack.callback(server.close)
        stack.callback(asyncio.create_task(live.watch()).cancel)
        yield url


@contextmanager
def serving_in_thread(
    settings: Settings, library: Library, clock: Callable[[], int] = wall_clock
) -> Iterator[str]:
    """Serve the site from a thread and give its address, for a caller with no event loop."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = Thread(target=loop.run_forever, name="site", daemon=True)
    thread.start()
    try:
        starting = stack.enter_async_context(serving(settings, library, clock))
        yield asyncio.run_coroutine_threadsafe(starting, loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
