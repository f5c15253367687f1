"""The real `gorbot run`, with its site in a second process."""

import asyncio
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from gorbot.config.settings import check_settings
from gorbot.web.serving import supervisor
from tests.support.ircd import ARENA, Bot, Client, free_port, listening, ngircd, until
from tests.web.serving.reader import Reader, private_path

linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks at processes through /proc")
ROOMS = {ARENA: {"publish": "scenes", "pose_wait": "off"}}


def stat(pid):
    """The fields after the name. None once it has ended."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
        return fields if fields[0] != "Z" else None


def children(bot):
    pids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if (fields := stat(pid)) and int(fields[1]) == bot.process.pid]


def ports(pid):
    """The inodes of its listening sockets."""
    held = {os.readlink(path) for path in Path(f"/proc/{pid}/fd").iterdir() if path.is_symlink()}
    rows = (
        line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()
    )
    return [row[9] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in held]


@linux
def test_with_no_web_section_nothing_of_the_site_is_loaded_or_opened(tmp_path):
    with ngircd() as server, Bot(tmp_path, server.port, rooms=ROOMS) as bot:
        bot.start(PYTHONPROFILEIMPORTTIME="1")
        with Client(server.port, "Marcus") as marcus:
            marcus.say("!link")
            marcus.hear("no site")
        output = bot.output.read_text()
        assert "gorbot.cli.running" in output and "there is no [web] section" in output
        assert "aiohttp" not in output and "gorbot.web" not in output
        assert children(bot) == ports(bot.process.pid) == []


@linux
def test_the_site_waits_for_its_port_and_neither_stalling_nor_dying_reaches_a_fight(tmp_path):
    other = socket.create_server(("127.0.0.1", 0))
    port, password = other.getsockname()[1], {"env": "IRC_PASSWORD"}
    with (
        other,
        ngircd("open-sesame") as server,
        Bot(tmp_path, server.port, web={"listen": port}, rooms=ROOMS, password=password) as bot,
        Client(server.port, "Marcus", password="open-sesame") as marcus,
        Client(server.port, "Tarl", password="open-sesame") as tarl,
        Reader(port) as site,
    ):

        def play(number):
            marcus.msg(f"r{number} cut")
            tarl.msg(f"r{number} cut")
            return tarl.hear(rf"\[F1 R{number}\] Marcus")[-16:]

        bot.start(IRC_PASSWORD="open-sesame").logs("another program is using that port")
        marcus.say("!duel Tarl poses=off")
        tarl.hear("!accept")
        tarl.say("!accept")
        marcus.hear(r"R0\]")
        other.close()
        bot.logs("The site is at")
        assert bot.output.read_text().count("cannot serve") == 1 and "Traceback" not in bot.output.read_text()

        (child,) = children(bot)
        assert int(stat(child)[16]) > int(stat(bot.process.pid)[16])  # its niceness
        assert b"open-sesame" not in Path(f"/proc/{child}/environ").read_bytes()
        assert ports(child) and not ports(bot.process.pid)
        assert "aiohttp" not in Path(f"/proc/{bot.process.pid}/maps").read_text()

        stream = site.follow("/fights/F1/events")
        had = stream.next()["id"]
        os.kill(child, signal.SIGSTOP)
        missed = [play(1)]
        os.kill(child, signal.SIGKILL)
        missed.append(play(2))
        bot.logs("The site is at", 2)
        caught = site.follow("/fights/F1/events", Last_Event_ID=had).next()
        assert all(seal in caught["data"] for seal in missed)

        tarl.msg("link")
        path = private_path(tarl.hear("/private/"))
        assert missed[1] in site.get(path).text

        (child,) = children(bot)
        bot.kill()
        until(lambda: not stat(child), "the site to end with the bot")
    assert not [
        file for file in tmp_path.rglob("*") if file.is_file() and path[-32:].encode() in file.read_bytes()
    ]


def test_a_stopped_bot_leaves_no_site_and_no_complaint(tmp_path):
    port = free_port()
    with ngircd() as server, Bot(tmp_path, server.port, web={"listen": f"localhost:{port}"}) as bot:
        bot.start().logs("The site is at")
        assert listening(port)
        assert bot.stop() == 0
        assert not listening(port)
        assert bot.output.read_text().splitlines()[-1].endswith("Stopped. Every fight is saved.")
        assert "site has stopped" not in bot.output.read_text()


def test_no_password_is_handed_to_the_site(tmp_path, monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "hush")
    monkeypatch.setenv("ROOM_KEY", "hush")
    network = {"name": "a", "host": "localhost", "channels": ["#a", "#b"], "password": "hush"}
    network |= {"sasl": {"password": "hush"}, "nickserv": {"password": {"file": "hush.txt"}}}
    network["rooms"] = {"#a": {"key": "hush", "publish": "scenes"}, "#b": {"key": {"env": "ROOM_KEY"}}}
    mail = {"host": "localhost", "sender": "a@b.net", "username": "a", "password": {"env": "MAIL_PASSWORD"}}
    settings = check_settings("test", {"networks": [network], "mail": mail, "web": {}}, tmp_path)
    handed = pickle.dumps(supervisor.without_secrets(settings))
    assert b"hush" in pickle.dumps(settings) and b"hush" not in handed
    assert pickle.loads(handed).networks[0].room("#a").publish == "scenes"
    assert "hush" not in supervisor.environment(settings).values()


def test_the_pauses_between_restarts_grow_and_start_over_after_a_long_run(monkeypatch):
    pauses, lives, now = [], [0] * 10 + [3600, 0], [0]

    async def run_once(settings, take):
        if not lives:
            raise asyncio.CancelledError
        now[0] += lives.pop(0)
        return 1

    async def sleep(pause):
        pauses.append(pause)

    monkeypatch.setattr(supervisor, "_run_once", run_once)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(supervisor.keep_serving(None, clock=lambda: now[0], sleep=sleep))
    assert pauses == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 1, 2]
