"""Making the connection, and making it again."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

from gorbot.base.certificates import distrust
from gorbot.platforms.irc.link import IrcLink
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.wire import Received, Wire
from gorbot.platforms.retrying import LONGEST_DELAY, Failure, delays

CONNECT_WITHIN = 30  # seconds
TICK = 0.05
HABIT, HABIT_WITHIN = 12, 60  # so many lost connections in so many seconds

log = logging.getLogger(__name__)


async def stay_connected(link: IrcLink) -> Failure:
    """Connect again each time the connection is lost, and return only with a failure that this will not mend."""
    loop, waits = asyncio.get_running_loop(), delays()
    recent: list[float] = []
    while True:
        logins = link.logins
        try:
            await connect_once(link)
        except Failure as failure:
            if failure.fatal:
                log.error("%s: %s. Giving up on this network.", link.name, failure)
                return failure
            # After a working connection, come straight back, unless that has become a habit.
            if link.logins > logins:
                recent = [at for at in recent if at > loop.time() - HABIT_WITHIN] + [loop.time()]
                waits = delays() if len(recent) < HABIT else waits
            # Most bans run out, but knocking often is a way to earn a longer one.
            wait = LONGEST_DELAY if failure.cause == "ban" else next(waits)
            log.warning("%s: %s. Trying again in %.0f s.", link.name, failure, wait)
            await asyncio.sleep(wait)


async def connect_once(link: IrcLink, until: Callable[[], bool] = lambda: False) -> None:
    """Run one connection until it fails, or until `until` is true."""
    failures: list[Failure] = []

    def receive(line: Received) -> None:
        try:
            if not failures:
                link.receive(line)
        except Failure as failure:
            failures.append(failure)
        except Exception:
            log.exception("%s: error while handling a %s line", link.name, line.command[:20])

    wire = Wire(receive, asyncio.get_running_loop())
    link.connected(wire.send_raw)
    try:
        await _open(wire, link)
        while not (failures or wire.closed.is_set() or until()):
            link.tick()
            await asyncio.sleep(TICK)
        if failures or wire.closed.is_set():
            hint = "" if link.has_worked or link.server.tls else ". If that port wants TLS, set tls = true"
            raise (
                failures[0] if failures else Failure("connection", f"the server closed the connection{hint}")
            )
    finally:
        failures.append(Failure("connection", "closed"))  # so that the link hears no more
        link.disconnected()
        if wire.transport and not wire.closed.is_set():
            wire.send_raw("QUIT :The proctor steps away. Every fight is saved.")
            with suppress(TimeoutError):
                await asyncio.wait_for(wire.closed.wait(), 1)
        wire.drop()


async def _open(wire: Wire, link: IrcLink) -> None:
    server = link.server
    place = f"{server.host}:{server.port}"
    try:
        await asyncio.wait_for(wire.open(server, _tls(server, link.has_worked)), CONNECT_WITHIN)
    except (socket.gaierror, UnicodeError):
        raise Failure("DNS", f"the name {server.host} was not found. Check `host`") from None
    except ssl.SSLCertVerificationError as error:
        detail = f"the certificate of {place} {distrust(error, server.ca_file is not None)}"
        raise Failure("TLS", detail, fatal=not link.has_worked) from None
    except (ssl.SSLError, ConnectionResetError, ConnectionAbortedError):
        raise Failure(
            "TLS" if server.tls else "connection",
            f"{place} did not finish the handshake. Check `port` and `tls`",
        ) from None
    except OSError as error:
        raise Failure(
            "connection",
            f"nothing answers at {place} ({error.strerror or 'no reply'}). Check `host` and `port`",
        ) from None


def _tls(server: Server, has_worked: bool) -> ssl.SSLContext | None:
    if not server.tls:
        return None
    key = "ca_file"
    try:
        context = ssl.create_default_context(cafile=server.ca_file)
        key = "client_cert"
        if server.client_cert:
            context.load_cert_chain(server.client_cert, password="")
    except OSError as error:
        raise Failure(
            "TLS", f"cannot load {key} ({error.strerror}). It must be a PEM file", fatal=not has_worked
        ) from None
    return context
