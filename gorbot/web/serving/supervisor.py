"""Keeping the site running in a process of its own, where neither its load nor its crash can reach a fight."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial

import orjson
from pydantic import BaseModel

from gorbot.config.settings import Network, Secret, Settings
from gorbot.web.serving.bot_pipe import MAX_LINE, Said, Take, as_line
from gorbot.web.ways_in import shown_host

FIRST_PAUSE = 1.0  # seconds; it doubles with each failure
LONGEST_PAUSE = 300.0
SETTLED_AFTER = 60.0  # a run as long as this starts the pauses over

log = logging.getLogger(__name__)


def without_secrets(settings: Settings) -> Settings:
    """Copy the settings without mail, and with only what pages need of each network."""
    networks = tuple(
        Network.model_construct(
            host=shown_host(settings, network),
            port=network.port,
            tls=network.tls,
            webchat=network.webchat,
            name=network.name,
            platform=network.platform,
            nick=network.nick,
            channels=network.channels,
            rooms={name: room.model_copy(update={"key": None}) for name, room in network.rooms.items()},
        )
        for network in settings.networks
    )
    return settings.model_copy(update={"networks": networks, "mail": None})


def _variables(value: object) -> Iterator[str]:
    """Yield the names of the environment variables from which these settings take a password."""
    if isinstance(value, Secret) and value.env:
        yield value.env.upper()
    elif isinstance(value, BaseModel):
        yield from _variables(dict(value))
    elif isinstance(value, dict | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _variables(inner)


def environment(settings: Settings) -> dict[str, str]:
    secret = set(_variables(settings))
    kept = {name: value for name, value in os.environ.items() if name.upper() not in secret}
    return kept | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}  # this very gorbot


async def keep_serving(
    settings: Settings,
    take: Take = lambda request, reply: None,
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
) -> None:
    """Run the site's process, and start it again whenever it stops, until this task is cancelled.

    `take` is given each request from the play page, with a way to answer it.
    """
    pause = FIRST_PAUSE
    while True:
        started = clock()
        try:
            why = f"exit code {await _run_once(settings, take)}"
        except Exception as error:
            why = getattr(error, "strerror", None) or type(error).__name__
        if clock() - started >= SETTLED_AFTER:
            pause = FIRST_PAUSE
        log.warning("The site has stopped (%s), and starts again in %g s. Fights go on.", why, pause)
        await sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


def _answer(pipe: asyncio.StreamWriter, number: int, answer: Said) -> None:
    if not pipe.is_closing():  # else the page asks again, of the next process
        pipe.write(as_line(number, answer))


async def _run_once(settings: Settings, take: Take) -> int:
    # The child's input stays open for as long as this process lives, however it ends: see __main__.py.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "gorbot.web.serving", *(["play"] if settings.plays else [])),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(settings),
        limit=MAX_LINE,
        creationflags=0 if settings.plays else getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(without_secrets(settings)))
        async for line in child.stdout:
            if line.startswith(b"["):
                number, request = orjson.loads(line)
                take(request, partial(_answer, child.stdin, number))
                continue
            level, _, text = line.decode(errors="replace").rstrip().partition(" ")
            if level.isdigit():
                log.log(int(level), "%s", text.replace("\t", "\n"))
        return await child.wait()
    finally:
        child.stdin.close()
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()  # it only reads, so it has nothing to save
            await child.wait()
