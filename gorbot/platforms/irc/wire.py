"""The `irc` package, behind one typed face. Each override here guards against something that it does by default."""

import asyncio
import logging
import re
import ssl
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from irc.client_aio import AioConnection, AioReactor, IrcProtocol
from irc.connection import AioFactory
from jaraco.stream.buffer import LenientDecodingLineBuffer

from gorbot.platforms.irc.lines import one_line
from gorbot.platforms.irc.server import Server

MAX_INCOMING = 8191 + 512  # bytes: tags, then the message
MAX_OUTGOING = 510  # and CR LF
HANDSHAKE_WITHIN = 10  # seconds
_CTCP_REPLY = re.compile(r"NOTICE [^\s\0\x01]+ :\x01[^\r\n\0\x01]*\x01")

log = logging.getLogger(__name__)


class Received(NamedTuple):
    command: str  # in capitals, or three digits
    params: Sequence[str]
    nick: str = ""
    userhost: str = ""  # empty if a server sent it
    tags: Mapping[str, str] = {}

    def param(self, index: int) -> str:
        return self.params[index] if -len(self.params) <= index < len(self.params) else ""


class _BoundedBuffer(LenientDecodingLineBuffer):  # type: ignore[misc]
    """A buffer that drops an overlong line whole, since a part of one could read as a different line."""

    _skipping = False

    def feed(self, data: bytes) -> None:
        *complete, rest = (self.buffer + data).split(b"\n")  # type: ignore[has-type]
        if self._skipping and complete:
            complete, self._skipping = complete[1:], False
        if self._skipping or len(rest) > MAX_INCOMING:
            rest, self._skipping = b"", True
        self.buffer = b"".join(line + b"\n" for line in complete if len(line) < MAX_INCOMING) + rest


class _Protocol(IrcProtocol):  # type: ignore[misc]
    def connection_made(self, transport: asyncio.Transport) -> None:
        self.connection.transport = transport  # the server may speak before `connect` returns

    def connection_lost(self, error: Exception | None) -> None:
        self.connection.closed.set()


class Wire(AioConnection):  # type: ignore[misc]
    """One connection, from open to closed."""

    buffer_class = _BoundedBuffer
    protocol_class = _Protocol
    transport: asyncio.Transport | None = None

    def __init__(self, receive: Callable[[Received], None], loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(AioReactor(on_connect=lambda *_: self.send_raw("CAP LS 302"), loop=loop))
        self.buffer = self.buffer_class()
        self.features = SimpleNamespace(load=lambda tokens: None)  # its own parser raises on unusual 005s
        self.real_server_name = self.real_nickname = ""
        self.closed = asyncio.Event()
        self._receive = receive
        self._loop = loop
        self._unwritten: list[bytes] = []
        # At DEBUG it logs raw lines, which hold moves and passwords.
        for name in ("irc", "irc.client", "irc.client_aio"):
            logging.getLogger(name).setLevel(logging.WARNING)

    async def open(self, server: Server, context: ssl.SSLContext | None) -> None:
        password = f":{server.password}" if server.password else None
        factory = AioFactory(
            ssl=context, happy_eyeballs_delay=0.25, ssl_handshake_timeout=context and HANDSHAKE_WITHIN
        )
        await self.connect(
            server.host, server.port, server.nick, password, server.username, server.realname, factory
        )

    def process_data(self, data: bytes) -> None:
        self.buffer.feed(data)
        for line in self.buffer:
            try:
                if line.strip():
                    self._process_line(line)
            except Exception as error:
                log.warning("Skipped a line from the server that raised %s", type(error).__name__)

    def _handle_message(self, arguments: list[str], command: Any, source: str | None, tags: Any) -> None:
        nick, _, userhost = (source or "").partition("!")
        tagged = {tag["key"]: tag["value"] or "" for tag in tags or ()}
        self._receive(
            Received(command.code.upper(), arguments, nick, userhost if "@" in userhost else "", tagged)
        )

    _handle_other = _handle_message

    def _handle_event(self, event: Any) -> None:
        """Skip the package's own handlers, since lines go straight to `receive`."""

    def send_raw(self, line: str) -> None:
        """Send a line. Nothing else writes to the socket, and lines from one turn of the loop go in one write."""
        data = (line if _CTCP_REPLY.fullmatch(line) else one_line(line)).encode(errors="replace")
        if len(data) > MAX_OUTGOING:
            data = data[:MAX_OUTGOING].decode(errors="ignore").encode()
        if not self._unwritten:
            self._loop.call_soon(self._write)
        self._unwritten.append(data + b"\r\n")

    def _write(self) -> None:
        data, self._unwritten = b"".join(self._unwritten), []
        if self.transport and not self.transport.is_closing():
            self.transport.write(data)

    def drop(self) -> None:
        """Abort the connection, since closing it would wait for ever on a peer that has gone silent."""
        if self.transport:
            self.transport.abort()
