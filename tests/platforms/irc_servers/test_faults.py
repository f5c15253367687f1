"""Kicks, lost servers, bans and floods, against real servers."""

import socket

from gorbot.cli.checkup import check_all
from gorbot.config.settings import settings_from_url
from tests.support.ircd import Bot, Client, forked_gorbot, free_port, gorbot, inspircd, ngircd
from tests.support.smtp import MailServer


def spar(player):
    player.say("!spar poses=off")
    player.hear("R0")


def test_after_a_kick_the_bot_rejoins_and_says_once_where_the_fight_stands(arena):
    op = arena.player("Op")
    arena.bot()
    spar(op)
    op.send("KICK #arena Proctor")
    op.hear("I am back. F1 waits for Op")
    op.msg("cut")
    op.hear(r"R1\] Op")
    assert sum("I am back" in text for text in op.heard()) == 1


def test_the_bot_regains_its_nick(arena):
    ghost, watcher = arena.player("Proctor"), arena.player("Op")
    arena.bot()
    ghost.send("QUIT")
    assert watcher.expect(" NICK ").endswith(":Proctor")


def test_one_network_can_fail_and_return_without_touching_another(arena):
    port = free_port()
    with ngircd(port=port):
        bot = arena.bot(
            others=[
                {"name": "other", "port": port},
                {"name": "broken", "tls": True, "ca_file": "missing.pem"},
            ]
        )
        bot.logs(": in #arena", times=2)
        with Client(port, "Tarl") as tarl:
            spar(tarl)
    marcus = arena.player("Marcus")
    marcus.say("!score F1")
    marcus.hear("no fight F1")
    with ngircd(port=port), Client(port, "Tarl") as tarl:
        bot.logs("other: in #arena", times=2)
        tarl.msg("cut")
        tarl.hear(r"\[F1 R1\] Tarl")


def test_a_second_bot_is_refused_and_sigterm_says_goodbye(arena):
    op = arena.player("Op")
    bot = arena.bot()
    second = forked_gorbot("run", "--config", bot.config)
    assert (second.returncode, "Another gorbot" in second.stderr) == (1, True)
    spar(op)
    assert bot.stop() == 0
    assert "Every fight is saved" in op.expect(" QUIT ")
    bot.start()
    assert op.hear("R0").startswith("I am back")  # and nothing is said twice


def test_check_passes_with_a_server_password_a_channel_key_and_mail(arena_on):
    arena = arena_on(ngircd(password="letmein"))
    op = arena.player("Op", password="letmein")
    op.ask("MODE #arena +k sesame", "MODE")

    def check(**changes):
        good = {
            "password": "letmein",
            "rooms": {"#arena": {"key": "sesame"}},
            "mail": post.config,
            "port": arena.server.port,
        }
        result = gorbot("check", "--config", Bot(arena.folder, **good | changes).config)
        return result.returncode, "".join(
            line for line in result.stdout.splitlines() if line.startswith("FAIL")
        )

    # ngIRCd is as silent to TLS, but takes a whole core meanwhile.
    with MailServer() as post, socket.create_server(("127.0.0.1", 0)) as silent:
        assert check() == (0, "")
        for changes, cause in (
            ({"password": "wrong"}, "network test: login:"),
            ({"rooms": {}}, "cannot join #arena"),
            ({"tls": True, "port": silent.getsockname()[1]}, "network test: TLS:"),
            ({"port": free_port()}, "connection: nothing answers"),
            ({"mail": post.config | {"port": free_port()}}, "mail: the mail server is down"),
        ):
            code, failures = check(**changes)
            assert (code, cause in failures) == (1, True), failures
        op.ask("MODE #arena +b Proctor!*@*", "MODE")
        assert "network test: ban:" in check()[1]


def test_check_names_dns(monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert dict(check_all(settings_from_url("ircs://irc.example.invalid/#arena")))[
        "network irc.example.invalid"
    ].startswith("DNS:")


def test_on_stock_inspircd_a_result_goes_before_a_flood_of_help(arena_on):
    arena = arena_on(inspircd(services=False))
    arena.bot(flood={})
    marcus, *askers = (arena.player(nick) for nick in ("Marcus", "A", "B", "C", "D", "E"))
    spar(marcus)
    for client in askers:
        for topic in ("", "duel", "terms", "rules", "logs", "blind"):
            client.say(f"!help {topic}")
        client.sync()
    marcus.msg("cut")
    marcus.hear("locked")
    assert "[F1 R1] Marcus" in marcus.hear("")
