"""Passwords that would go in clear, and certificates that cannot be trusted."""

import asyncio
import socket
import ssl
import subprocess
from datetime import UTC, datetime

import pytest
import trustme
from typer.testing import CliRunner

from gorbot.base.addresses import MailProblem
from gorbot.base.problems import FileProblem
from gorbot.cli import app
from gorbot.config.settings import Mail, Network
from gorbot.engine.mail import smtp as mail
from gorbot.engine.mail.smtp import mail_server
from gorbot.platforms.irc.connection import connect_once
from gorbot.platforms.irc.link import IrcLink
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.settings import irc_server
from gorbot.platforms.retrying import Failure
from tests.support.ircd import program
from tests.support.network import Recorder

HERE = '[[networks]]\nname = "here"\nhost = "127.0.0.1"\nchannels = ["#arena"]\n'
FAR = HERE + '[[networks]]\nname = "far"\nhost = "irc.example.invalid"\ntls = false\nchannels = ["#arena"]\n'
IN_CLEAR = [
    FAR + 'password = "hunter2"',
    FAR + 'sasl.password = "hunter2"',
    FAR + 'nickserv.password = "hunter2"',
    HERE + '[mail]\nhost = "smtp.example.invalid"\nsecurity = "none"\nsender = "p@example.net"\n'
    'username = "p"\npassword = "hunter2"',
]


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """Runs a command, which must not so much as look up a name."""

    def reach(*_, **__):
        pytest.fail("it reached for the network")

    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect"), (socket.socket, "connect_ex")):
        monkeypatch.setattr(owner, name, reach)
    monkeypatch.setattr("gorbot.cli.program_log.start_logging", reach)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("config", IN_CLEAR, ids=["server", "sasl", "nickserv", "mail"])
def test_a_password_in_clear_is_refused_before_any_connection(offline, tmp_path, command, config):
    (tmp_path / "config.toml").write_text(config)
    ran = offline(command)
    assert (ran.exit_code, "hunter2" in ran.output) == (1, False)
    assert "example.invalid unencrypted" in ran.stderr
    assert "password_in_clear = true" in ran.stderr


@pytest.mark.parametrize(
    "address", ["irc://Judge:hunter2@irc.example.invalid/a", "irc://192.0.2.1/a?pass=hunter2"]
)
def test_so_is_one_in_an_address(offline, address):
    ran = offline("run", address)
    assert (ran.exit_code, "ircs://" in ran.stderr, "hunter2" in ran.output) == (1, True, False)


def test_such_a_config_still_serves_to_read_the_database(offline, stage, tmp_path):
    stage(tmp_path).duel()
    (tmp_path / "config.toml").write_text(IN_CLEAR[0])
    assert [offline(*words.split()).exit_code for words in ("fights", "log F1", "backup copy.db")] == [
        0,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("host", "meant", "allowed"),
    [
        ("127.0.0.1", False, True),
        ("127.8.0.1", False, True),
        ("::1", False, True),
        ("LocalHost", False, True),
        ("localhost.example.invalid", False, False),
        ("127.0.0.1.example.invalid", False, False),
        ("192.168.1.2", False, False),
        ("192.168.1.2", True, True),
    ],
)
def test_only_this_machine_or_the_hosts_own_word_lets_one_go(host, meant, allowed):
    both = {"host": host, "password": "hunter2", "password_in_clear": meant}
    for build, settings in (
        (irc_server, Network(name="n", channels=["#arena"], tls=False, **both)),
        (mail_server, Mail(security="none", sender="p@example.net", username="p", **both)),
    ):
        if allowed:
            assert build(settings).password == "hunter2"
        else:
            with pytest.raises(FileProblem, match="unencrypted"):
                build(settings)


def test_with_no_password_plain_text_needs_no_word():
    assert not irc_server(Network(name="n", host="irc.example.invalid", channels=["#a"], tls=False)).tls
    assert mail_server(Mail(host="smtp.example.invalid", security="none", sender="p@example.net")).port == 25


def complaints(context, ca_file):
    """What the IRC link and the mailer each say of a server on loopback that has this certificate."""

    async def both():
        async with await asyncio.start_server(
            lambda _, out: out.close(), "127.0.0.1", 0, ssl=context
        ) as server:
            port = server.sockets[0].getsockname()[1]
            with pytest.raises(Failure) as irc:
                await connect_once(IrcLink(Server("n", "127.0.0.1", port, {}, ca_file=ca_file), Recorder()))
            with pytest.raises(MailProblem) as smtp:
                post = mail.Server("127.0.0.1", port, "tls", "p@example.net", ca_file=ca_file)
                await asyncio.to_thread(mail.rehearse, post)
        return [str(irc.value), str(smtp.value)]

    return asyncio.run(both())


@pytest.mark.parametrize(
    ("issued", "trusted", "cure"),
    [
        ({}, None, "For a private CA, set ca_file"),
        ({}, "another", "`ca_file` does not hold the CA"),
        ({"name": "irc.example.invalid"}, "own", "Set `host` to a name"),
        ({"not_after": datetime(2001, 1, 1, tzinfo=UTC)}, "own", "Have it renewed"),
    ],
)
def test_each_fault_of_a_certificate_has_its_own_cure(tmp_path, issued, trusted, cure):
    authority, context, options = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), dict(issued)
    authority.issue_cert(options.pop("name", "127.0.0.1"), **options).configure_cert(context)
    (authority if trusted == "own" else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    assert [cure in said for said in complaints(context, trusted and tmp_path / "ca.pem")] == [True, True]


def test_a_ca_that_newer_pythons_refuse_is_named_and_the_cure_works(tmp_path, monkeypatch):
    def strict(usual=ssl.create_default_context, **options):
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # as from Python 3.13 on
        return context

    def made(extension):
        new_key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        (tmp_path / "ext").write_text("subjectAltName=IP:127.0.0.1\nauthorityKeyIdentifier=keyid\n")
        for words in (
            f"req -x509 {new_key} -subj /CN=ca -keyout ca.key -out ca.pem {extension}",
            f"req {new_key} -subj /CN=server -keyout key.pem -out request.pem",
            "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -set_serial 1 -extfile ext -out cert.pem",
        ):
            subprocess.run(
                [program("openssl"), *words.split()], cwd=tmp_path, check=True, capture_output=True
            )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
        return complaints(context, tmp_path / "ca.pem")

    monkeypatch.setattr(ssl, "create_default_context", strict)
    cure = "-addext keyUsage=critical,keyCertSign"
    assert [(cure in said, "set ca_file" in said) for said in made("")] == [(True, False)] * 2
    assert ["not trusted" in said for said in made(cure)] == [False, False]
