"""InspIRCd with Anope: held nicks, and the channel modes that get in the bot's way."""

from contextlib import nullcontext

import pytest

from tests.support.ircd import Client, inspircd

PASSWORD = "correct-horse"


@pytest.fixture(scope="module")
def server():
    with inspircd(services="anope") as running:
        yield running


@pytest.fixture
def arena(server, arena_on):
    return arena_on(nullcontext(server))


def register(client):
    client.msg(f"REGISTER {PASSWORD}", "NickServ")
    client.expect("Nickname .* registered")


def test_the_bot_recovers_its_nick_from_its_ghost(arena):
    ghost, watcher = arena.player("Proctor1"), arena.player("Watcher")
    register(ghost)
    arena.bot(nick="Proctor1", nickserv={"password": PASSWORD})
    watcher.expect(r"^:Proctor1_!\S+ NICK :?Proctor1$")


def test_the_bot_gets_in_while_services_hold_its_nick_and_has_it_released(arena, server):
    with Client(server.port, "Proctor2", channel=None) as owner:
        register(owner)
        owner.ask("NICK Owner", " NICK ")
    watcher = arena.player("Watcher")
    watcher.ask("NICK Proctor2", " NICK :?Guest")
    watcher.ask("NICK Proctor2", " 432 ")
    arena.bot(nick="Proctor2", sasl={"password": PASSWORD})
    watcher.expect(r"^:Proctor2_!\S+ NICK :?Proctor2$")


def test_each_result_is_said_once_through_mutes_and_a_filter(arena):
    op, tarl = arena.player("Op"), arena.player("Tarl")
    bot = arena.bot()
    op.say("!duel Tarl poses=off")
    tarl.hear("!accept")
    tarl.say("!accept")
    op.hear("R0")
    for n, mode in enumerate(("M", "m"), 1):
        op.ask(f"MODE #arena +{mode}", " MODE ")
        op.msg("cut")
        tarl.msg("thrust")
        bot.logs("cannot take part in #arena", times=n)
        op.ask(f"MODE #arena -{mode}", " MODE ")
        op.hear(rf".+\[F1 R{n}\] Op")
    op.ask("MODE #arena +g *?[F1?R3]*", " MODE ")
    op.msg("cut")
    tarl.msg("thrust")
    assert op.hear(r"\[F1 R3\] Op").startswith("[F1 R3]")
    op.say("!yield")
    op.hear(r"\[F1 over\]")
    assert [sum(f"[F1 R{n}]" in text for text in op.heard()) for n in range(4)] == [1] * 4


def test_book_keeping_is_grey_only_while_the_channel_allows_color(arena):
    op = arena.player("Op")
    op.ask("MODE #arena +c", " MODE ")
    arena.bot()
    op.say("!spar poses=off")
    assert "\x03" not in op.expect(r"\[F1 R0\]")
    op.ask("MODE #arena -c", " MODE ")
    op.msg("cut")
    op.expect(r"\w.*\x0314 \[F1 R1\] Op \d \| .* seal \w{16}$")


def test_a_forward_hidden_members_and_ctcp(arena):
    op = arena.player("Op")
    op.ask("JOIN #overflow", " 366 ")
    op.ask("MODE #arena +ulL 1 #overflow", " MODE ")
    bot = arena.bot(wait=False)
    op.expect(r"^:Proctor!\S+ PART :?#overflow")
    bot.logs("forwards the bot to #overflow")
    op.ask("MODE #arena -l", " MODE ")
    tarl = arena.player("Tarl")
    op.send("INVITE Proctor #arena")
    bot.logs(": in #arena")
    tarl.say("hello")
    bot.logs("hides its members")
    op.ask("MODE #arena -u", " MODE ")
    for _ in range(2):  # by the second answer, the server has answered the bot's WHO
        tarl.msg("score")
        tarl.hear("")
    op.say("!duel Tarl")
    op.hear("!accept")
    tarl.msg("\x01VERSION\x01")
    tarl.expect("NOTICE Tarl :\x01VERSION gorbot .*\x01")
