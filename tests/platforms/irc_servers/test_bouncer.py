"""Behind a real ZNC."""

import pytest

from tests.support.bouncer import PASSWORD, Relay, znc
from tests.support.ircd import inspircd, ngircd


@pytest.fixture
def behind_znc(arena_on):
    def start(server):
        arena = arena_on(server)
        relay = arena.stack.enter_context(Relay(arena.server.port))
        return arena, relay, {"port": arena.stack.enter_context(znc(relay.port)), "password": PASSWORD}

    return start


def test_a_fight_outlasts_the_bouncers_loss_of_the_network_and_a_nick_is_no_seat(behind_znc):
    arena, relay, login = behind_znc(inspircd(services=True))
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    tarl.msg("REGISTER correct-horse t@example.invalid", "NickServ")
    tarl.expect("is now registered")
    bot = arena.bot(wait=False, **login)
    bot.logs("waiting for it")  # so ZNC offers accounts only after the login
    relay.open.set()
    bot.logs(": in #arena")
    marcus.say("!duel Tarl poses=off")
    tarl.hear("!accept")
    tarl.say("!accept")
    marcus.hear("R0")

    relay.open.clear()
    bot.logs("not connected to the network. Trying again")
    tarl.ask("NICK Bosk", " NICK ")
    impostor = arena.player("Tarl", user="other")
    relay.open.set()
    marcus.hear("I am back")
    impostor.msg("cut")
    impostor.hear("log in to services")
    marcus.msg("cut")
    tarl.msg("thrust")
    marcus.hear(r"\[F1 R1\] Marcus 6 \| Tarl 5")


def test_a_line_that_the_bouncer_echoes_and_the_server_refuses_outlives_a_restart(behind_znc):
    arena, relay, login = behind_znc(ngircd())
    relay.open.set()
    op = arena.player("Op")
    bot = arena.bot(**login)
    op.say("!spar poses=off")
    op.hear("R0")
    op.ask("MODE #arena +b Proctor!*@*", " MODE ")
    op.msg("parry")
    bot.logs("a line was refused")
    bot.stop()
    op.ask("MODE #arena -b Proctor!*@*", " MODE ")
    bot.start()
    op.hear("I am back")
    results = [text for text in op.heard() if "I am back" not in text]
    assert [sum(f"[F1 R{n}]" in text for text in results) for n in range(3)] == [1, 1, 0]
