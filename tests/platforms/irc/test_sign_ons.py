"""Asking the server whether a connection is the one that was proven, line by line."""

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network
from tests.support.scene import ARENA
from tests.support.wired import wired


class Telling(Network):
    """A server that answers WHOIS, unless it is `busy` or `silent`."""

    def __init__(self, listener, **server):
        super().__init__(listener, **server)
        self.signed_on = {"Marcus": 100, "Tarl": 200, "Op": 300}
        self.busy = self.silent = False

    def _answer(self, line):
        if not line.startswith("WHOIS"):
            return super()._answer(line)
        if self.silent:
            return []
        nick = line.split()[1]
        told = [f":irc 317 Proctor {nick} 5 {self.signed_on[nick]} :idle"] if nick in self.signed_on else []
        return [
            *([":irc 263 Proctor WHOIS :try again"] if self.busy else told),
            f":irc 318 Proctor {nick} :end",
        ]

    def asked(self):
        return [line.split()[1] for _, line in self.sent if line.startswith("WHOIS")]


@pytest.fixture
def bot(tmp_path):
    """Tarl has a move locked in a fight to the death."""
    with wired(tmp_path, Telling) as bot:
        bot.say("Marcus", "!duel Tarl stakes=death poses=off clock=1m")
        bot.say("Tarl", "!accept")
        bot.msg("Tarl", "thrust")
        yield bot


def reconnect(bot):
    bot.network.link.disconnected()
    bot.network.log_on(members=("Marcus", "Tarl", "Op"))


def is_known(bot, nick="Tarl"):
    """Whether a resend gets the receipt again."""
    bot.network.feed(f":{nick}!tarl@host PRIVMSG Proctor :thrust")
    bot.wait(1)
    return "locked: stop thrust" in bot.network.texts(nick)[-1]


def test_only_players_are_asked_about_and_only_once(bot):
    bot.say("Op", "good evening")
    bot.msg("Marcus", "cut")
    bot.wait(30)
    assert bot.network.asked() == ["Marcus", "Tarl"]


@pytest.mark.parametrize("stayed", [True, False])
@pytest.mark.parametrize("gap", ["reconnection", "QUIT :hub.example.net leaf.example.net", f"PART {ARENA}"])
def test_the_sign_on_time_decides_after_anything_unseen(bot, gap, stayed):
    bot.network.signed_on["Tarl"] += not stayed
    if gap == "reconnection":
        reconnect(bot)
    else:
        bot.network.feed(f":Tarl!tarl@host {gap}", f":Tarl!tarl@host JOIN {ARENA}")
    assert is_known(bot) == stayed


def test_after_a_real_quit_the_same_second_is_no_proof(bot):
    bot.network.feed(":Tarl!tarl@host QUIT :Quit: bye", f":Tarl!tarl@host JOIN {ARENA}")
    assert not is_known(bot)


def test_a_server_that_hides_the_time_proves_nobody(bot):
    del bot.network.signed_on["Tarl"]
    reconnect(bot)
    assert not is_known(bot)
    assert "recover" in bot.network.texts("Tarl")[-1]


def test_a_nick_outside_the_channel_is_asked_about_at_each_line(bot):
    bot.network.feed(f":Tarl!tarl@host PART {ARENA}")
    assert is_known(bot)
    bot.network.signed_on["Tarl"] += 1
    assert not is_known(bot)


def test_a_change_of_nick_before_the_answer_loses_nothing(bot):
    reconnect(bot)
    bot.network.signed_on["Tarl_"] = bot.network.signed_on.pop("Tarl")
    bot.network.feed(":Tarl!tarl@host NICK Tarl_")
    bot.wait(3)
    assert is_known(bot, "Tarl_")


def test_a_move_waits_for_a_busy_server_and_is_not_late(bot):
    bot.wait(55)
    bot.network.busy = True
    bot.network.feed(f":Marcus!marcus@host PART {ARENA}", f":Marcus!marcus@host JOIN {ARENA}")
    bot.msg("Marcus", "cut")
    bot.wait(10)
    assert not bot.said("[F1 R1]") and len(bot.network.asked()) < 10
    bot.network.busy = False
    bot.wait(3)
    assert bot.said("[F1 R1] Marcus 6 | Tarl 5")


def test_no_answer_holds_nobody_for_long_and_a_late_one_still_counts(bot):
    bot.network.silent = True
    bot.network.feed(f":Tarl!tarl@host PART {ARENA}", f":Tarl!tarl@host JOIN {ARENA}")
    bot.msg("Tarl", "thrust")
    bot.wait(21)
    assert "no proof" in bot.network.texts("Tarl")[-1]
    bot.network.feed(":irc 317 Proctor Tarl 5 200 :idle")
    assert is_known(bot)


def test_at_the_usual_pace_a_first_duel_waits_for_no_question(tmp_path):
    with wired(tmp_path, lambda listener: Telling(listener, lines_per_second=0.5)) as bot:
        bot.wait(10)
        for nick, line, to in (
            ("Marcus", "!duel Tarl poses=off", ARENA),
            ("Tarl", "!accept", ARENA),
            ("Marcus", "cut", "Proctor"),
            ("Tarl", "thrust", "Proctor"),
        ):
            bot.say(nick, line, to)
            assert bot.network.link.backlog() == 0
            bot.wait(4)
        bot.wait(20)
        assert bot.network.asked() == ["Marcus", "Tarl"]


def test_at_the_usual_pace_newcomers_are_asked_about_before_they_are_answered(tmp_path):
    with wired(tmp_path, lambda listener: Telling(listener, lines_per_second=0.5)) as bot:
        bot.wait(10)
        bot.say("Op", "!spar")
        bot.say("Marcus", "!duel Tarl")
        bot.say("Tarl", "!accept")
        bot.wait(30)
        lines = [line for _, line in bot.network.sent]
        for nick in ("Op", "Marcus", "Tarl"):
            assert next(line for line in lines if nick in line) == f"WHOIS {nick} {nick}"


def test_a_crowd_of_newcomers_leaves_most_lines_for_play(tmp_path):
    with wired(tmp_path, lambda listener: Telling(listener, lines_per_second=0.5)) as bot:
        bot.wait(10)
        for n in range(60):
            bot.network.link.send(Outgoing(ARENA, Message(f"result {n}"), Priority.PLAY, "F1"))
        for n in range(30):
            bot.network.feed(f":New{n}!new@{n} JOIN {ARENA}", f":New{n}!new@{n} PRIVMSG Proctor :char")
        bot.wait(120)
        assert 15 <= len(bot.network.asked()) <= 60 / 3 + 5


def test_a_quick_accepter_is_known_before_the_fight_is_announced(tmp_path):
    with wired(tmp_path, lambda listener: Telling(listener, lines_per_second=0.5)) as bot:
        bot.wait(10)
        bot.network.silent = True
        bot.say("Marcus", "!duel Tarl")
        bot.say("Tarl", "!accept")
        bot.wait(1)
        assert not bot.said("[F1 R0]")
        bot.network.silent = False
        bot.network.feed(":irc 317 Proctor Marcus 5 100 :idle", ":irc 318 Proctor Marcus :end")
        bot.wait(2)
        assert bot.said("[F1 R0]")
        assert set(bot.app.db.exec_driver_sql("SELECT signed_on FROM sign_ons").scalars()) == {100, 200}


def test_a_silent_server_delays_a_newcomer_once_and_briefly_and_makes_no_move_late(tmp_path):
    with wired(tmp_path, Telling) as bot:
        bot.network.silent = True
        bot.say("Marcus", "!duel Tarl poses=off clock=10s")
        bot.say("Tarl", "!accept")
        bot.wait(5.5)
        assert bot.said("[F1 R0]")
        bot.msg("Tarl", "thrust")
        assert "locked" in bot.network.texts("Tarl")[-1]
        bot.wait(7)
        bot.msg("Marcus", "cut")
        bot.wait(6)
        assert bot.said("[F1 R1] Marcus 6 | Tarl 5")
