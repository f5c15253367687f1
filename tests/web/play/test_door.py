"""What the site lets through to the bot, in plain HTTP."""

import asyncio
import json
import socket
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest

from gorbot.web.serving.bot_pipe import BotPipe
from gorbot.web.serving.play_routes import MAX_BODY
from gorbot.web.serving.server import serving
from tests.support.ircd import free_port
from tests.web.play.caller import Caller


@pytest.fixture
def caller(room):
    return Caller(room.port)


def test_the_cookie_is_hidden_from_scripts_other_sites_and_other_pages(caller):
    response = caller.walk_in("Aldous")
    (cookie,) = SimpleCookie(response.headers["Set-Cookie"]).values()
    flags = [cookie[flag] for flag in ("httponly", "samesite", "path", "domain", "secure")]
    assert flags == [True, "Strict", "/play", "", ""]
    assert len(cookie.value) >= 32 and cookie.value not in response.text
    assert response.headers["Cache-Control"] == "no-store"
    assert caller.do("news")["me"]["name"] == "Aldous"
    assert caller.post({"do": "news"}, Cookie=f"{cookie.key}={cookie.value[::-1]}").status == 401
    assert caller.post({"do": "news", "cookie": cookie.value}, Cookie=None).status == 401


def test_only_a_post_uses_up_a_link(room, caller):
    caller.walk_in("Berenike")
    guest, token = Caller(room.port), caller.invite()[-32:]
    asked = {"do": "accept", "link": token, "name": "Corvin"}
    for method in ("GET", "HEAD", "PUT", "DELETE", "OPTIONS"):
        for path in ("/play", "/play/do"):
            response = guest.request(method, f"{path}?{urlencode(asked)}", json.dumps(asked))
            assert not {"Set-Cookie", "Access-Control-Allow-Origin"} & set(response.headers)
    assert guest.do("look", link=token)["kind"] == "invite"
    assert guest.post(asked).status == 200
    assert "has been used" in Caller(room.port).post(asked).text


@pytest.mark.parametrize(
    "changed",
    [
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://["},
        {"Origin": "http://example.org", "Host": "example.org"},
        {"Content_Type": None},
        {"Content_Type": "text/plain"},
        {"Content_Type": "application/x-www-form-urlencoded"},
    ],
    ids=str,
)
def test_what_another_sites_page_could_send_is_refused(room, caller, changed):
    response = caller.walk_in("Dorna", **changed)
    assert (response.status, response.headers["Set-Cookie"]) == (403, None)
    assert room.address in response.text


def test_this_machine_may_also_be_called_localhost(room, caller):
    host = f"localhost:{room.port}"
    assert caller.post({"do": "look"}, Origin=f"http://{host}", Host=host).status == 200


def test_a_body_that_is_too_long_or_of_no_stated_length_is_refused_unread(caller):
    look = b'{"do": "look"}'
    assert caller.request("POST", "/play/do", look.ljust(MAX_BODY)).status == 200
    assert caller.status_of_raw(f"Content-Length: {MAX_BODY + 1}") == 413
    assert caller.status_of_raw("Transfer-Encoding: chunked", body=b"e\r\n" + look + b"\r\n") == 413


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe",
        b"{}",
        b'{"do": "dance"}',
        b'{"do": ["news"]}',
        b'{"do": "look", "colour": "red"}',
        b'{"do": "look", "link": "\\ud800"}',
        b'{"do": "look", "me": 99999999999999999999999}',
        b'{"do": "look", "text": ' + b"[" * 300 + b"]" * 300 + b"}",
        b"[" * 5000,
    ],
    ids=lambda body: repr(body[:30]),
)
def test_a_malformed_body_gets_one_line_and_harms_nothing(caller, body):
    response = caller.request("POST", "/play/do", body)
    assert response.status == 400 and "Reload it" in json.loads(response.text)["refusal"]
    assert caller.do("look")["rooms"] == ["yard"]


def test_a_log_is_only_for_those_who_were_in_the_fight(room, caller):
    caller.walk_in("Eremon")
    caller.do("send", text="!spar")
    news, other, stranger = caller.do("news"), Caller(room.port), Caller(room.port)
    path = f"/play/F{news['fights'][0]['number']}"
    caller.do("send", text="!yield")
    other.walk_in("Fiammetta")
    for form in ("", ".txt", ".json"):
        own = caller.request("GET", path + form)
        assert "Eremon" in own.text and own.headers["Cache-Control"] == "no-store"
        for reader in (other, stranger):
            for query in ("", f"?me={news['me']['id']}"):
                response = reader.request("GET", path + form + query)
                assert response.status == 403 and "Eremon" not in response.text
    assert caller.request("GET", "/play/F999999").status == 403


def answered_by_a_stand_in(stage, check, **web):
    """Serve the site here, with a clock that stands still, and a bot that knows whoever has a cookie."""
    port = free_port()
    scene = stage(web={"listen": port, **web})

    def answer(line):
        number, asked = json.loads(line)
        said = {"status": 200, "body": {}, "known": bool(asked["cookie"])}
        bot.answered(json.dumps([number, said]).encode() + b"\n")

    async def serve():
        async with serving(scene.settings, scene.app.library, lambda: scene.now, bot):
            return await asyncio.to_thread(check, port)

    bot = BotPipe(answer)
    return asyncio.run(serve())


@pytest.mark.parametrize(("web", "statuses"), [({}, [404, 404, 405]), ({"play": True}, [200, 200, 200])])
def test_the_page_is_there_only_if_the_host_turns_it_on(stage, web, statuses):
    def check(port):
        pages = [Caller(port).request("GET", path) for path in ("/play", "/play/page.js")]
        return [response.status for response in (*pages, Caller(port).post({"do": "look"}))]

    assert answered_by_a_stand_in(stage, check, **web) == statuses


def test_strangers_are_limited_by_address_and_players_are_left_to_the_bot(stage):
    def check(port):
        return [
            [caller.post({"do": "look"}, Cookie=cookie).status for _ in range(5)]
            for caller, cookie in ((Caller(port), None), (Caller(port), f"gorbot{port}=known"))
        ]

    statuses = answered_by_a_stand_in(stage, check, play=True, limits={"requests_per_minute": 3})
    assert statuses == [[200, 200, 200, 429, 429], [200] * 5]


def test_a_phone_that_drops_in_mid_request_is_no_error(room, caller):
    origin = f"http://127.0.0.1:{room.port}"
    head = (
        f"POST /play/do HTTP/1.1\r\nHost: {origin[7:]}\r\nOrigin: {origin}\r\nContent-Type: application/json"
    )
    with socket.create_connection(("127.0.0.1", room.port)) as phone:
        phone.sendall(f"{head}\r\nContent-Length: 99\r\n\r\n{{".encode())
        caller.do("look")
    caller.do("look")
    caller.do("look")
    assert "ERROR" not in room.output
