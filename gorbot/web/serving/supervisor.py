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

from pydantic import BaseModel

from gorbot.config.settings import Network, Secret, Settings

FIRST_PAUSE = 1.0  # seconds; it doubles with each failure
LONGEST_PAUSE = 300.0
SETTLED_AFTER = 60.0  # a run as long as this starts the pauses over

log = logging.getLogger(__name__)


def without_secrets(settings: Settings) -> Settings:
    """Copy the settings without mail, and with only what pages need of each network."""
    networks = tuple(
        Network(
            name=network.name,
            host="localhost",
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
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
) -> None:
    """Run the site's process, and start it again whenever it stops, until this task is cancelled."""
    pause = FIRST_PAUSE
    while True:
        started = clock()
        try:
            why = f"exit code {await _run_once(settings)}"
        except Exception as error:
            why = getattr(error, "strerror", None) or type(error).__name__
        if clock() - started >= SETTLED_AFTER:
            pause = FIRST_PAUSE
        log.warning("The site has stopped (%s), and starts again in %g s. Fights go on.", why, pause)
        await sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


async def _run_once(settings: Settings) -> int:
    # The child's input stays open for as long as this process lives, however it ends: see __main__.py.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "gorbot.web.serving"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(settings),
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(without_secrets(settings)))
        async for line in child.stdout:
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
