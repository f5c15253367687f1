"""The site's readers: a crawler, and a crowd of spectators in a process of their own."""

import asyncio
import html
import multiprocessing
import re
import time
from collections import defaultdict, deque
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from urllib.parse import parse_qsl, urljoin, urlsplit

PAGES_A_SECOND = 20  # that the crowd asks for besides


class Browser:
    def __init__(self, port):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def get(self, address):
        """Its seconds, and its text if it is a page."""
        started = time.perf_counter()
        self._connection.request("GET", address)
        response = self._connection.getresponse()
        body, seconds = response.read(), time.perf_counter() - started
        assert response.status == 200, f"{address} gave {response.status}"
        return seconds, body.decode() if "text/html" in response.headers["Content-Type"] else ""

    def close(self):
        self._connection.close()


def kind_of(address):
    parts = urlsplit(address)
    keys = "&".join(sorted(key for key, _ in parse_qsl(parts.query)))
    return re.sub(r"[0-9]+", "N", parts.path) + f"?{keys}" * bool(keys)


def crawl(port, starts, most):
    """Every kind of address that can be reached, with so many of each."""
    found, waiting = defaultdict(list), deque()

    def add(address):
        known = found[kind_of(address)]
        if len(known) < most and address not in known:
            known.append(address)
            waiting.append(address)

    for start in starts:
        add(start)
    with closing(Browser(port)) as browser:
        while waiting:
            here = waiting.popleft()
            for link in re.findall(r'<(?:a|link|script)\b[^>]* (?:href|src)="([^"#]+)', browser.get(here)[1]):
                if not urlsplit(link).scheme:
                    add(urljoin(here, html.unescape(link)))
    return found


class _Spectator(asyncio.Protocol):
    def __init__(self):
        self.arrivals = []  # when each update was whole
        self._rest = b""

    def data_received(self, data):
        *events, self._rest = (self._rest + data).split(b"\n\n")
        self.arrivals += [time.monotonic() for event in events if b"\ndata: " in event]


async def _watch(port, fight, count, pages, pipe):
    loop, spectators = asyncio.get_running_loop(), []
    for n in range(count):
        transport, spectator = await loop.create_connection(_Spectator, "127.0.0.1", port)
        client = f"10.0.{n // 250}.{n % 250}"  # as a proxy would name them
        transport.write(
            f"GET /fights/F{fight}/events HTTP/1.1\r\nHost: site\r\nX-Forwarded-For: {client}\r\n\r\n".encode()
        )
        spectators.append(spectator)
        async with asyncio.timeout(30):
            while not spectator.arrivals:  # noqa: ASYNC110
                await asyncio.sleep(0.001)
    pipe.send("seated")
    with closing(Browser(port)) as browser:
        for address in cycle(pages):
            if pipe.poll():
                break
            seconds, _ = await asyncio.to_thread(browser.get, address)
            await asyncio.sleep(1 / PAGES_A_SECOND - seconds)
    pipe.send([spectator.arrivals[1:] for spectator in spectators])


def _crowd(*arguments):
    asyncio.run(_watch(*arguments))


@contextmanager
def crowd(port, fight, count, pages):
    """Gives a list, which afterwards holds each spectator's times of arrival."""
    context, arrivals = multiprocessing.get_context("spawn"), []
    ours, theirs = context.Pipe()
    process = context.Process(target=_crowd, args=(port, fight, count, pages, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        yield arrivals
        ours.send("done")
        arrivals += ours.recv()
    finally:
        process.kill()
        process.join()
