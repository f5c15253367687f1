import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gorbot.config.web import Web
from gorbot.features.publishing.service import LINK_LIFE
from gorbot.verify.file import verify
from gorbot.web.responses import Response
from gorbot.web.serving import connections
from gorbot.web.serving.limits import Clients
from gorbot.web.serving.server import serving_in_thread
from gorbot.web.site import Site
from tests.support.ircd import PATIENCE, until
from tests.web.serving.reader import Reader, private_path


def link(scene, nick="Tarl"):
    return private_path(scene.msg(nick, "link F1").text)


@pytest.mark.parametrize("welcome", [False, True])
def test_every_answer_has_the_strict_headers(serve, welcome):
    scene, site = serve(search_engines=welcome)
    scene.beat("Marcus", "Tarl")
    private = link(scene)
    for path in ("/", "/fights/F1", "/fights/F1.json", "/check", "/nothing", private, "/private/x"):
        headers, secret = site.get(path).headers, path.startswith("/private")
        policy = headers["Content-Security-Policy"]
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("no-referrer", "nosniff")
        assert ("noindex" in headers.get("X-Robots-Tag", "")) == (secret or not welcome)
        assert headers["Cache-Control"] == ("no-store" if secret else "no-cache")


def test_it_can_only_be_read(serve):
    scene, site = serve()
    scene.duel()
    for method in ("POST", "PUT", "DELETE", "OPTIONS", "TRACE"):
        refused = site.get("/", method)
        assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")
    for path in ("/fights/F1", "/fights/F1/events"):
        head = site.get(path, "HEAD")
        assert (head.status, head.text) == (200, "")


def test_a_page_that_has_not_changed_is_not_sent_again_and_one_that_is_unlisted_is_gone(serve):
    scene, site = serve()
    scene.beat("Marcus", "Tarl")
    tag = site.get("/fights/F1").headers["ETag"]
    assert site.get("/fights/F1", If_None_Match=tag).status == 304
    scene.say("Tarl", "!unlist")
    for suffix in ("", "/events"):
        gone, never = (site.get(f"/fights/F{n}{suffix}", If_None_Match=tag) for n in (1, 2))
        assert (gone.status, gone.text) == (404, never.text)


def test_under_a_path_it_answers_whether_or_not_the_proxy_takes_that_off(serve):
    scene, site = serve(url="https://example.net/the%20arena/")
    scene.beat("Marcus", "Tarl")
    assert site.get("/the%20arena").headers["Location"] == "/the%20arena/"
    for path in ("/", "/fights/F1", link(scene)):
        whole, stripped = site.get(f"/the%20arena{path}"), site.get(path)
        assert (whole.status, whole.text) == (200, stripped.text)


def test_a_private_link_gives_resolved_rounds_then_the_whole_log_until_it_expires(serve):
    scene, site = serve("off")
    scene.duel()
    scene.round(Marcus="Cut to head!", Tarl="thrust")
    path = link(scene)
    forms = [path, f"{path}.txt", f"{path}.json"]
    before = [site.get(form).text for form in forms]
    scene.msg("Marcus", "parry")
    assert [site.get(form).text for form in forms] == before
    assert all("R1" in text and "Cut to head!" not in text for text in before)
    scene.say("Tarl", "!yield")
    assert all("Cut to head!" in site.get(form).text for form in (*forms, f"{path}."))
    assert verify(site.get(forms[2]).text).withheld == 0
    assert site.get("/fights/F1").status == site.get(path[:-1] + "g").status == 404
    scene.wait(LINK_LIFE)
    assert (site.get(path).status, site.get(path).text) == (404, site.get("/private/" + "0" * 32).text)
    assert all(words in site.get(path).text for words in ("lasts a day", "link F12"))
    assert "publishes" not in site.get(path).text


def test_a_private_page_leads_to_the_check_page_and_the_blind_page_leads_back(serve):
    scene, site = serve()
    scene.beat("Marcus", "Tarl")
    assert '/check" rel="noreferrer">' in site.get(link(scene)).text
    assert '<a href="./">Back to the fights</a>' in site.get("/blind").text
    assert '<a href="../">Back to the fights</a>' in site.get("/blind/").text


def test_forget_me_ends_a_link_and_is_finished_though_the_site_is_being_read(serve):
    scene, site = serve()
    scene.beat("Marcus", "Tarl")
    path = link(scene)
    scene.say("Marcus", "!duel Vika")
    scene.say("Vika", "!accept")
    assert site.follow("/fights/F2/events").next()
    assert site.get(path).status == 200
    scene.msg("Tarl", "forget me")

    def erased():
        scene.wait("1s")
        return not any(b"tarl.example.net" in f.read_bytes() for f in scene.settings.data_dir.glob("*-wal"))

    until(erased, "the erasure")
    assert site.get(path).status == site.get("/fights/F1").status == 404


@pytest.mark.logs_errors
def test_a_private_link_is_in_no_log_whatever_goes_wrong(serve, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    scene, site = serve()
    scene.beat("Marcus", "Tarl")
    path = link(scene)
    assert site.get(path).status == 200
    with socket.create_connection(("127.0.0.1", site.port)) as raw:
        raw.sendall(f"GET {path} HTTP/9.x\r\n\r\n".encode())
        assert b" 400 " in raw.recv(1000)
    monkeypatch.setattr(Site, "whole_log", lambda *_: 1 / 0)
    assert site.get(path).status == 500
    assert "Error while making a page" in caplog.text and path[-32:] not in caplog.text


@pytest.mark.parametrize(
    "path", ["/%00", "/%ff", "//", "/../logs/gorbot.db", "/fights/F99999999999999999999/events", "/private/"]
)
def test_odd_addresses_are_only_missing(serve, path):
    assert serve()[1].get(path).status == 404


def test_each_client_may_ask_so_often(serve):
    scene, site = serve(limits={"requests_per_minute": 2})
    made_up = [site.get("/", X_Forwarded_For=f"192.0.2.{n}, 198.51.100.1") for n in range(3)]
    assert [one.status for one in made_up] == [200, 200, 429]
    assert made_up[2].headers["Retry-After"] == "60"
    assert site.get("/", X_Forwarded_For="198.51.100.2").status == 200
    scene.wait("1m")
    assert site.get("/", X_Forwarded_For="198.51.100.1").status == 200


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("198.51.100.1", ["192.0.2.1"], "198.51.100.1"),
        ("127.0.0.1", [], "127.0.0.1"),
        ("::ffff:127.0.0.1", ["192.0.2.1:5000"], "192.0.2.1"),
        ("::1", ["192.0.2.9", "192.0.2.1, 127.0.0.2"], "192.0.2.1"),
        ("::1", ["[2001:db8::5]:443"], "2001:db8::/64"),
        ("::1", ["192.0.2.1, unknown"], "None"),
    ],
)
def test_only_the_hosts_proxy_is_believed_on_who_asks(peer, forwarded, client):
    assert Clients(Web()).of(peer, forwarded) == client


def test_a_proxy_that_is_not_listed_is_pointed_out_once(caplog):
    clients = Clients(Web())
    assert {clients.of("172.17.0.1", [f"192.0.2.{n}"]) for n in (1, 2)} == {"172.17.0.1"}
    assert caplog.text.count('proxies = ["172.17.0.1"]') == 1


@pytest.fixture
def slow_ladder(monkeypatch):
    """What lets it finish, and each time that it was begun."""
    go, get, slow = threading.Event(), Site.get, []

    def slowly(self, path, query):
        if path == "/ladder":
            slow.append(path)
            go.wait(PATIENCE)
        return get(self, path, query)

    monkeypatch.setattr(Site, "get", slowly)
    return go, slow


def test_one_clients_slow_pages_hold_up_nobody_else_and_only_so_many_wait(serve, slow_ladder):
    _, site = serve(limits={"waiting": 5, "requests_per_minute": 0})
    go, slow = slow_ladder
    with ThreadPoolExecutor(8) as pool:
        try:
            asked = [pool.submit(site.get, "/ladder", X_Forwarded_For="192.0.2.1") for _ in range(4)]
            until(lambda: slow, "the first page")
            assert site.get("/").status == 200 and len(slow) == 1
            asked += [pool.submit(site.get, "/ladder", X_Forwarded_For="192.0.2.2") for _ in range(2)]
            until(lambda: any(one.done() for one in asked), "a refusal")
        finally:
            go.set()
    assert sorted(one.result().status for one in asked) == [200] * 5 + [503]


def test_hanging_up_gets_a_client_no_second_page_at_once(serve, slow_ladder):
    _, site = serve()
    go, slow = slow_ladder
    site.callback(go.set)
    for _ in range(2):
        with socket.create_connection(("127.0.0.1", site.port)) as raw:
            raw.sendall(b"GET /ladder HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n")
            until(lambda: slow, "the first page")
            assert site.get("/").status == 200
        assert site.get("/").status == 200
    assert len(slow) == 1


def is_dropped(raw):
    raw.settimeout(PATIENCE)
    try:
        return not raw.recv(1)
    except ConnectionError:
        return True


def test_a_connection_that_never_finishes_asking_is_dropped(serve, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE", 0.05)
    with socket.create_connection(("127.0.0.1", serve()[1].port)) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\nHost")
        assert is_dropped(raw)


def test_a_reader_who_stops_reading_is_dropped(serve, monkeypatch):
    size, lost, connection_lost = 16_000_000, threading.Event(), connections.Connection.connection_lost
    monkeypatch.setattr(connections, "PATIENCE", 0.2)
    monkeypatch.setattr(Site, "get", lambda *_: Response(200, "text/plain", bytes(size)))
    monkeypatch.setattr(
        connections.Connection, "connection_lost", lambda *a: (connection_lost(*a), lost.set())
    )
    with socket.create_connection(("127.0.0.1", serve()[1].port)) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
        assert lost.wait(PATIENCE)
        assert 0 < sum(map(len, iter(lambda: raw.recv(1 << 20), b""))) < size


def test_a_client_holds_only_so_many_connections(serve, monkeypatch):
    monkeypatch.setattr(connections, "SPARE_PER_CLIENT", 1)
    _, site = serve(proxies=[], limits={"streams_per_client": 1})
    held = [site.enter_context(socket.create_connection(("127.0.0.1", site.port))) for _ in range(3)]
    with pytest.raises(ConnectionError):
        site.get("/")
    held[0].sendall(b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n")
    assert b" 200 " in held[0].recv(1000)


def test_with_no_web_section_the_entry_takes_a_free_port_and_gives_it_back(scene):
    with serving_in_thread(scene.settings, scene.app.library) as url:
        site = Reader(int(url.removeprefix("http://127.0.0.1:")))
        assert site.get("/").status == 200
    with pytest.raises(ConnectionError):
        site.get("/")
