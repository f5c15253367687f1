"""With no command, serves a ready-made guild on loopback. With one, sends it to the server on that port."""

import argparse
import asyncio
import http.client
import json
import signal
import sys

from .by_hand import ACTS, Desk
from .server import DiscordServer


async def serve(port, message_content):
    server = DiscordServer(port, message_content=message_content)
    server.furnish()
    desk = Desk(server)
    server.app.router.add_post("/by-hand", desk.handle)
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with desk.downloads:
        async with server:
            print(desk.do_status(), flush=True)
            await stop.wait()


def send(port, words):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("POST", "/by-hand", json.dumps(words), {"Content-Type": "application/json"})
    response = connection.getresponse()
    print(response.read().decode())
    return response.status != 200


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.support.discord_server",
        description=__doc__,
        epilog="commands:\n" + ACTS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--no-content", action="store_true", help="serve with the message-content intent off")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    try:
        return (
            send(given.port, given.command)
            if given.command
            else asyncio.run(serve(given.port, not given.no_content))
        )
    except OSError as error:
        return f"Port {given.port}: {error.strerror or error}."


sys.exit(main())
