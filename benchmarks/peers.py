"""Sopel and Limnoria from PyPI, with their own throttles off. Each can echo a word, and Sopel can store it first."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.ircd import process

PACKAGES = ("sopel==8.0.4", "limnoria")

_SOPEL = """[core]
nick = sopel
host = 127.0.0.1
port = {port}
use_ssl = false
owner = nobodyhere
homedir = {folder}
enable = echo1
channels = "#arena"
flood_max_wait = 0
flood_empty_wait = 0
flood_burst_lines = 1000000
antiloop_threshold = 0
logging_level = WARNING
"""
_ECHO = """from sopel import plugin

@plugin.command("echo")
def echo(bot, trigger):
    bot.say(trigger.group(2))

@plugin.command("keep")
def keep(bot, trigger):
    bot.db.set_nick_value(trigger.nick, "move", trigger.group(2))
    bot.say(trigger.group(2))
"""
_LIMNORIA = {
    "nick": "limnoria",
    "networks": "t",
    "networks.t.servers": "127.0.0.1:{port}",
    "networks.t.ssl": False,
    "networks.t.channels": "#arena",
    "reply.whenAddressedBy.chars": ".",
    "protocols.irc.throttleTime": 0.0,
    "abuse.flood.command": False,
    "abuse.flood.command.invalid": False,
    "plugins.alwaysLoadImportant": False,
    "plugins.Utilities": True,
    **{f"plugins.{name}": False for name in ("Admin", "Channel", "Config", "Misc", "User")},
    "flush": False,
    "log.level": "WARNING",
    "log.stdout.level": "WARNING",
    **{
        f"directories.{name}": f"{{folder}}/{name}"
        for name in ("conf", "data", "data.tmp", "data.web", "backup", "log")
    },
}


def install(folder):
    """Returns the versions that were installed."""
    python = sys.executable
    if os.geteuid() == 0 and Path(sys.base_prefix).is_relative_to(Path.home()):
        # The peers get the same build of Python as gorbot, in a place that `nobody` can reach.
        shutil.copytree(
            sys.base_prefix,
            folder / "python",
            symlinks=True,
            ignore=shutil.ignore_patterns("site-packages", "test"),
        )
        python = folder / "python/bin/python3"
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", *PACKAGES], check=True, stderr=subprocess.DEVNULL)
    listed = subprocess.run([*pip, "freeze"], check=True, capture_output=True, text=True).stdout.split()
    return [line for line in listed if line.lower().startswith(("sopel=", "limnoria="))]


@contextmanager
def running(name, folder, port):
    """Sopel and Limnoria refuse to run as root."""
    if name == "floor":
        with process([sys.executable, Path(__file__).with_name("floor.py"), str(port), folder]):
            yield
        return
    home = folder / name
    (home / "plugins").mkdir(parents=True, exist_ok=True)
    os.chmod(home, 0o777)
    if name == "sopel":
        (home / "plugins/echo1.py").write_text(_ECHO)
        config, command = _SOPEL, [folder / "venv/bin/sopel", "start", "-c"]
    else:
        config = "".join(f"supybot.{key}: {value}\n" for key, value in _LIMNORIA.items())
        command = [folder / "venv/bin/limnoria"]
    (home / "bot.cfg").write_text(config.format(port=port, folder=home))
    with process(
        [*command, home / "bot.cfg"],
        unprivileged=True,
        cwd=home,
        env={"HOME": str(home), "LANG": "C.UTF-8", "LD_LIBRARY_PATH": str(folder / "python/lib")},
    ):
        yield
