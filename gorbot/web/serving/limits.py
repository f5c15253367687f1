"""Who a request is from, and how much each client and all together may ask."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from gorbot.base.text import MINUTE
from gorbot.config.web import Web

WAITING_PER_CLIENT = 20
MAX_CLIENTS = 100_000  # counted in one minute

log = logging.getLogger(__name__)


class TooMany(Exception):
    def __init__(self, own: bool) -> None:
        self.own = own  # this client is over its limit, as opposed to the site being full


def _address(text: str) -> IPv4Address | IPv6Address | None:
    """Read an IP address without the port that some proxies add, or give None if it is not one."""
    text = text.strip()
    text = text[1:].partition("]")[0] if text.startswith("[") else text
    try:
        address = ip_address(text.partition(":")[0] if text.count(":") == 1 else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


class Clients:
    def __init__(self, web: Web) -> None:
        self._proxies = web.proxies
        self._advised = False

    def is_proxy(self, text: str) -> bool:
        address = _address(text)
        return address is not None and any(address in network for network in self._proxies)

    def of(self, peer: str, forwarded_for: Sequence[str] = ()) -> str:
        """Name the client: the nearest sender that is not the host's proxy. It could forge any listed before it."""
        hops = [hop for header in forwarded_for for hop in header.split(",")]
        if hops and not self.is_proxy(peer):
            self._advise(peer)
        while hops and self.is_proxy(peer):
            peer = hops.pop()
        address = _address(peer)
        if isinstance(address, IPv6Address):  # one home has a whole /64
            return str(ip_network((int(address), 64), strict=False))
        return str(address)

    def _advise(self, peer: str) -> None:
        address = _address(peer)
        if address and address.is_private and not self._advised:
            self._advised = True
            log.warning(
                "web.proxies: requests come through %s, so all its readers share one client's limits. "
                'If that is your proxy, write proxies = ["%s"].',
                address,
                address,
            )


class Slots:
    """A limit on how many things may be open at once, overall and for each client."""

    def __init__(self, overall: int, each: int) -> None:
        self._overall, self._each = overall, each
        self._taken = 0
        self._held = Counter[str]()

    def held_by(self, client: str) -> int:
        return self._held[client]

    @contextmanager
    def take(self, client: str | None) -> Iterator[None]:
        """Hold one place, or raise TooMany. None stands for a proxy, which has only the overall limit."""
        if client is not None and self._held[client] >= self._each:
            raise TooMany(own=True)
        if self._taken >= self._overall:
            raise TooMany(own=False)
        key = client or ""
        self._taken += 1
        self._held[key] += 1
        try:
            yield
        finally:
            self._taken -= 1
            self._held[key] -= 1
            if not self._held[key]:
                del self._held[key]


class Requests:
    def __init__(self, web: Web, clock: Callable[[], int]) -> None:
        self._allowed = web.limits.requests_per_minute
        self._clock = clock
        self._minute = 0
        self._asked = Counter[str]()
        self._waiting = Slots(web.limits.waiting, WAITING_PER_CLIENT)
        self._turns: dict[str, asyncio.Lock] = {}

    def refund(self, client: str) -> None:
        """Take back the count of a request that turned out to be a player's, since the bot limits those itself."""
        self._asked[client] = max(0, self._asked[client] - 1)

    def count(self, client: str) -> None:
        if not self._allowed:
            return
        if (minute := self._clock() // MINUTE) != self._minute or len(self._asked) >= MAX_CLIENTS:
            self._minute = minute
            self._asked.clear()
        self._asked[client] += 1
        if self._asked[client] > self._allowed:
            raise TooMany(own=True)

    @asynccontextmanager
    async def turn(self, client: str) -> AsyncIterator[None]:
        """Wait for a client's turn. Its pages are made one at a time, so that its long fights hold up nobody else."""
        try:
            with self._waiting.take(client):
                async with self._turns.setdefault(client, asyncio.Lock()):
                    yield
        finally:
            if not self._waiting.held_by(client):
                self._turns.pop(client, None)
