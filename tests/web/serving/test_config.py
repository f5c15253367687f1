import socket
from pathlib import Path

import pytest

from gorbot.base.problems import FileProblem
from gorbot.cli.checkup import check_all
from gorbot.config.settings import check_settings
from gorbot.config.site_slips import site_warnings


def settings(publish="off", **more):
    network = {"name": "a", "host": "localhost", "channels": ["#a"], "rooms": {"#a": {"publish": publish}}}
    return check_settings("config.toml", {"networks": [network], **more}, Path())


@pytest.mark.parametrize(
    ("typed", "listen", "url"),
    [
        ({}, "127.0.0.1:8080", "http://127.0.0.1:8080"),
        ({"listen": 9000}, "127.0.0.1:9000", "http://127.0.0.1:9000"),
        ({"listen": " 9000 "}, "127.0.0.1:9000", "http://127.0.0.1:9000"),
        ({"listen": "LocalHost:9000"}, "localhost:9000", "http://localhost:9000"),
        ({"listen": "localhost"}, "localhost:8080", "http://localhost:8080"),
        ({"listen": "http://127.0.0.1:9000/"}, "127.0.0.1:9000", "http://127.0.0.1:9000"),
        ({"listen": "[::1]:9000"}, "[::1]:9000", "http://[::1]:9000"),
        ({"listen": "*:9000"}, "0.0.0.0:9000", "http://127.0.0.1:9000"),
        ({"url": "https://example.net/"}, "127.0.0.1:8080", "https://example.net"),
        ({"url": "HTTPS://Example.net/Arena/"}, "127.0.0.1:8080", "https://example.net/Arena"),
        ({"listen": False, "url": "https://example.net/arène"}, "None", "https://example.net/ar%C3%A8ne"),
    ],
)
def test_what_hosts_write(typed, listen, url):
    web = settings(web=typed).web
    assert (str(web.listen), web.url) == (listen, url)


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ({"listen": ":8080"}, 'web.listen: write "127.0.0.1:8080" for this machine alone'),
        *(
            ({"listen": bad}, "web.listen: write a port")
            for bad in (0, 70000, "::1:8080", "1.2.3:80", True, [])
        ),
        ({"listen": "off"}, "add the url"),
        ({"url": "example.net"}, 'web.url: start it with "https://"'),
        *(
            ({"url": f"https://{bad}"}, "web.url: write the address")
            for bad in ("", "a:b@c", "a/?b", "a:x", "[")
        ),
        ({"port": 8080}, "Did you mean listen?"),
        ({"proxies": ["nginx"]}, "web.proxies: write addresses"),
    ],
)
def test_a_slip_gets_one_line_with_its_fix(typed, fix):
    with pytest.raises(FileProblem) as problem:
        settings(web=typed)
    assert fix in str(problem.value) and "\n" not in str(problem.value)


def test_links_that_cannot_work_are_warned_of():
    assert not site_warnings(settings()) + site_warnings(
        settings("scenes", web={"url": "https://example.net"})
    )
    assert "#a publishes its fights, but there is no [web]" in site_warnings(settings("results"))[0]
    for web in ({}, {"listen": "0.0.0.0:80"}, {"listen": "[::1]:80"}, {"url": "http://localhost/x"}):
        assert "works only on this machine" in site_warnings(settings(web=web))[0]


def reported(checked):
    return next(problem for subject, problem in check_all(checked) if subject.startswith("web "))


def test_check_tells_another_programs_port_from_a_free_one_and_from_the_running_site(serve, monkeypatch):
    monkeypatch.setattr("gorbot.web.serving.ports.ANSWER_WITHIN", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as other:
        checked = settings(web={"listen": other.getsockname()[1]})
        assert "another program is using that port" in reported(checked)
    assert reported(checked) is None
    monkeypatch.setattr("gorbot.web.serving.ports.ANSWER_WITHIN", 30)
    assert reported(serve()[0].settings) is None
