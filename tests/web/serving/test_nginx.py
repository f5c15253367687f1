"""The site behind examples/nginx.conf."""

import socket

import pytest

from gorbot.web.serving.server import serving_in_thread
from tests.support.ircd import free_port, shared_folder, until
from tests.support.scene import ARENA
from tests.web.serving.nginx import nginx
from tests.web.serving.reader import Reader, private_path


@pytest.fixture
def proxied(stage):
    port = free_port()
    web = {"listen": port, "url": "https://example.net/arena", "limits": {"requests_per_minute": 20}}
    scene = stage(network={"rooms": {ARENA: {"publish": "scenes"}}}, web=web)
    scene.duel()
    with shared_folder() as folder, nginx(folder, port) as readers:
        yield scene, *readers, folder


def test_pages_and_streams_come_through_under_a_path(proxied):
    scene, site, _, _ = proxied
    with serving_in_thread(scene.settings, scene.app.library, lambda: scene.now):
        assert site.get("/arena").headers["Location"].endswith("/arena/")
        assert "Marcus" in site.get("/arena/fights/F1").text
        assert site.get("/arena/", Accept_Encoding="gzip").headers["Content-Encoding"] == "gzip"
        stream = site.follow("/arena/fights/F1/events", Accept_Encoding="gzip")
        stream.next()
        said = scene.round(Marcus="cut", Tarl="cut")
        assert said.channel[-1][-16:] in stream.next()["data"]
        made_up = [site.get("/arena/robots.txt", X_Forwarded_For=f"192.0.2.{n}").status for n in range(20)]
        assert (made_up[0], made_up[-1]) == (200, 429)


def test_no_log_holds_a_private_link_even_while_the_site_is_down(proxied):
    scene, site, plain, folder = proxied
    path = "/arena" + private_path(scene.msg("Tarl", "link").text)
    with serving_in_thread(scene.settings, scene.app.library, lambda: scene.now):
        assert site.get(f"{path}.txt").headers["Cache-Control"] == "no-store"
        assert "Marcus" in site.get(path).text
    assert (site.get(path).status, plain.get(path).status, Reader(site.port).get(path).status) == (
        502,
        308,
        400,
    )
    with socket.create_connection(("127.0.0.1", plain.port)) as raw:
        raw.sendall(f"GET {path} HTTP/9.x\r\n\r\n".encode())
        assert raw.recv(100)
    assert site.get("/arena/ladder").status == 502
    logs = [folder / "access.log", folder / "error.log"]
    until(lambda: all("/arena/ladder" in log.read_text() for log in logs), "nginx to log")
    assert not [log for log in logs if path[-32:] in log.read_text()]
