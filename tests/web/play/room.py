"""The real `gorbot play`, as its own process."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.ircd import COMMAND, ENVIRONMENT, free_port, process, until


class Room(NamedTuple):
    port: int
    folder: Path
    pid: int
    address: str

    @property
    def output(self):
        return (self.folder / "output.txt").read_text()


@contextmanager
def playing(folder, *options):
    port = free_port()
    command = [*COMMAND, "play", "--no-browser", "--port", str(port), *options]
    with (
        (folder / "output.txt").open("w") as output,
        process(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=subprocess.STDOUT) as child,
    ):
        room = Room(port, folder, child.pid, f"http://127.0.0.1:{port}/play")
        until(lambda: "The site is at" in room.output or child.poll() is not None, "the site to start")
        assert child.poll() is None, room.output
        yield room
