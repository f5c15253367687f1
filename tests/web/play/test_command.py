"""`gorbot play` itself."""

import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from tests.web.play.caller import Caller

linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks at sockets through /proc")
LOOPBACK = "0100007F"


def listeners(port):
    tables = (table.read_text() for table in Path("/proc/net").glob("tcp*"))
    rows = (line.split() for table in tables for line in table.splitlines())
    return [row[1].partition(":")[0] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]


@linux
def test_it_listens_on_this_machine_alone_and_says_how_to_let_a_friend_in(room):
    assert listeners(room.port) == [LOOPBACK]
    assert f"Play at {room.address}\n" in room.output and "gorbot play --share" in room.output


@linux
def test_a_url_goes_into_links_and_opens_no_other_address(proxied_room):
    room, origin = proxied_room, proxied_room.address.removesuffix("/arena/play")
    caller = Caller(room.port, origin, "/arena")
    assert listeners(room.port) == [LOOPBACK]
    assert f"Play at {room.address}\n" in room.output
    assert caller.walk_in("Aldous", Origin=origin.replace("https", "http")).status == 403
    assert {"Secure", "Path=/arena/play"} <= set(caller.walk_in("Aldous").headers["Set-Cookie"].split("; "))
    assert caller.invite().startswith(f"{room.address}#")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ((), "another program is using that port. Stop it, or choose another port, as with --port"),
        (("--url", "example.net"), '--url: start it with "https://"'),
    ],
)
def test_a_port_in_use_or_a_bad_url_gets_one_line_and_leaves_nothing(
    room, tmp_path, monkeypatch, options, advice
):
    monkeypatch.chdir(tmp_path)
    ran = CliRunner().invoke(app, ["play", "--no-browser", "--port", str(room.port), *options])
    (line,) = ran.stderr.splitlines()
    assert ran.exit_code and advice in line
    assert not list(tmp_path.iterdir())
