"""A gorbot command in a process of its own, forked from one that has loaded the program already.

Loading is most of what a short run costs. The tests of starting up, and the benchmarks, use a new Python instead.
"""

import multiprocessing
import os
import signal
import sys
from functools import cache
from multiprocessing import forkserver
from unittest.mock import patch

from gorbot.cli import main


@cache
def _context(**environment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.loaded"])
    with patch.dict(os.environ, environment, clear=True):
        forkserver.ensure_running()
    return context


def _run(arguments, cwd, stdout, stderr):
    os.chdir(cwd)
    for number, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    sys.argv[1:] = arguments
    main()


class Forked:
    """As much of `subprocess.Popen` as the tests use. Its output goes to files, which are emptied first."""

    def __init__(self, arguments, cwd, env, stdout, stderr):
        for path in (stdout, stderr):
            path.write_text("")
        given = (list(map(str, arguments)), cwd, stdout, stderr)
        self._process = _context(**env).Process(target=_run, args=given)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "gorbot is still running"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)
