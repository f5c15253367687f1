"""InspIRCd with Atheme: TLS, SASL, accounts, user modes and history."""

import ssl
from contextlib import nullcontext

import pytest

from tests.support.ircd import Bot, Client, forked_gorbot, gorbot, inspircd

PASSWORD = "correct-horse"


@pytest.fixture(scope="module")
def server():
    with inspircd(services=True) as running:
        for account in ("botty", "cabot"):
            register(running, account)
        yield running


def register(server, account, **options):
    with Client(options.pop("port", server.port), account, channel=None, **options) as client:
        client.msg(f"REGISTER {PASSWORD} {account}@example.invalid", "NickServ")
        client.expect("is now registered")
        if options:
            client.msg("CERT ADD", "NickServ")
            client.expect("Added fingerprint")


@pytest.fixture
def arena(server, arena_on):
    return arena_on(nullcontext(server))


def secure(server, **more):
    return {"port": server.tls_port, "tls": True, "ca_file": server.ca_file} | more


def account_of_bot(arena):
    return arena.player("Asker", channel=None).ask("WHOIS Proctor", " (330|318) ").split()[4]


def test_a_duel_over_tls_with_sasl_follows_accounts_and_not_nicks(arena, server):
    arena.bot(**secure(server, sasl={"account": "botty", "password": PASSWORD}))
    assert account_of_bot(arena) == "botty"
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl", sasl=("cabot", PASSWORD))
    assert "B" in marcus.ask("WHO Proctor", " 352 ").split()[8]
    marcus.say("!duel Tarl poses=off")
    tarl.hear("!accept")
    tarl.say("!accept")
    marcus.hear("R0")
    tarl.send("QUIT")
    marcus.expect("QUIT")
    impostor = arena.player("Tarl")
    impostor.msg("cut")
    impostor.hear("log in to services")

    marcus.msg(f"REGISTER {PASSWORD} m@example.invalid", "NickServ")
    marcus.expect("is now registered")
    marcus.ask("MODE Marcus +g", "MODE")
    marcus.msg("cut")
    blocked = marcus.hear("block my private messages")
    assert ("I have your move" in blocked, "cut" in blocked) == (True, False)

    phone = arena.player("Phone", user="mobile", sasl=("cabot", PASSWORD))
    phone.msg("thrust")
    phone.hear(r"\[F1 R1\] Marcus 6 \| Tarl 5")


def test_accounts_and_seats_are_found_again_after_a_restart_and_history_is_not_obeyed(arena, server):
    marcus, tarl = arena.player("Marcus2"), arena.player("Tarl2", sasl=("cabot", PASSWORD))
    marcus.ask("MODE #arena +H 20:1h", "MODE")
    bot = arena.bot()
    marcus.say("!duel Tarl2 poses=off")
    tarl.hear("!accept")
    tarl.say("!accept")
    tarl.hear("R0")
    bot.kill()
    tarl.say("!yield")
    tarl.ask("NICK Other", "NICK")
    bot.start()
    marcus.msg("cut")
    tarl.msg("thrust")
    marcus.hear(r"\[F1 R1\] Marcus2 6 \| Tarl2 5")


def test_sasl_external(arena, server, tmp_path):
    certificate = tmp_path / "bot.pem"
    server.ca.issue_cert("bot.example.invalid").private_key_and_cert_chain_pem.write_to_path(certificate)
    context = ssl.create_default_context(cafile=server.ca_file)
    context.load_cert_chain(certificate)
    register(server, "certified", port=server.tls_port, context=context)
    arena.bot(**secure(server, client_cert=certificate, sasl={"mechanism": "external"}))
    assert account_of_bot(arena) == "certified"


def test_nickserv(arena):
    arena.bot(nickserv={"account": "botty", "password": PASSWORD})
    assert account_of_bot(arena) == "botty"


@pytest.mark.parametrize(
    ("network", "reason"),
    [
        ({"sasl": {"account": "botty", "password": "hunter2"}}, "login: SASL was refused"),
        ({"nickserv": {"account": "botty", "password": "hunter2"}}, "login: NickServ refused"),
        ({"ca_file": None}, "TLS: the certificate"),
        ({"host": "localhost"}, "TLS: the certificate"),
    ],
)
def test_a_failed_login_or_certificate_stops_the_bot_with_the_reason(server, tmp_path, network, reason):
    bot = Bot(tmp_path, **{key: value for key, value in secure(server, **network).items() if value})
    for result in (forked_gorbot("run", "--config", bot.config), gorbot("check", "--config", bot.config)):
        output = result.stdout + result.stderr
        assert (result.returncode, reason in output) == (1, True), output
        assert not any(word in output for word in ("hunter2", "in #arena", "Traceback"))
