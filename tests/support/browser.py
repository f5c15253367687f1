"""Headless Chromium, on local files only."""

import os
import subprocess

from tests.support.ircd import program

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run"
    " --disable-background-networking --disable-component-update --disable-sync"
)


def chromium(page, *flags):
    """Open a file, and give what Chromium prints."""
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [
        program("chromium"),
        *_FLAGS.split(),
        *sandbox,
        f"--user-data-dir={page.parent / 'profile'}",
        *flags,
        page.as_uri(),
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
