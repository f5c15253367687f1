"""A bot with many channels joins them in turn, and serves each from the moment that it is there."""

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network
from tests.support.wired import wired

SOLANUM = "CHANMODES=b,k,l,mz"  # where the bot also asks for each channel's modes


def channels(count):
    return ["#arena", *(f"#yard{n}" for n in range(1, count))]


class Joinable(Network):
    """A server that answers JOIN and WHO. Marcus challenges Tarl as the bot enters any of `challenged`."""

    def __init__(self, listener, names, challenged=(), features="NETWORK=x", at_once=False, refused=()):
        super().__init__(listener, channels=dict.fromkeys(names), lines_per_second=0.5)
        self.challenged, self.features, self.at_once, self.refused = challenged, features, at_once, refused
        self.joined_at = {}

    def log_on(self, members=()):
        self.connect().feed(":irc 001 Proctor :hi", f":irc 005 Proctor {self.features} :are supported")
        for name in self.server.channels if self.at_once else ():  # as a bouncer does
            self.feed(*self._join(name))
        self.feed(":irc 376 Proctor :end")
        return self

    def _join(self, name):
        if name in self.refused:
            return [f":irc 474 Proctor {name} :Banned"]
        if name in self.joined_at:
            return []
        self.joined_at[name] = self.now
        challenge = f":Marcus{name[1:]}!m@{name[1:]} PRIVMSG {name} :!duel Tarl{name[1:]}"
        return [f":Proctor!bot@host JOIN {name}", *[challenge] * (name in self.challenged)]

    def _answer(self, line):
        command, name, *_ = line.split()
        if command == "JOIN":
            return self._join(name)
        if command == "WHOIS":
            return [f":irc 317 Proctor {name} 0 1000 :idle", f":irc 318 Proctor {name} :end"]
        if command != "WHO":
            return super()._answer(line)
        listed = [
            f"352 Proctor {name} {n[0].lower()} {name[1:]} irc {n}{name[1:]} H :0" for n in ("Marcus", "Tarl")
        ]
        return [f":irc {line}" for line in (*listed, f"315 Proctor {name} :end")]

    def waited(self, name):
        said = (at for at, line in self.sent if line.startswith(f"PRIVMSG {name} :") and "challenges" in line)
        return next(said, float("inf")) - self.joined_at[name]


@pytest.mark.parametrize(("count", "features"), [(20, "NETWORK=x"), (20, SOLANUM), (200, "NETWORK=x")])
def test_a_challenge_is_answered_within_15_seconds_of_joining(tmp_path, count, features):
    names = channels(count)
    challenged = [*names[:3], names[count // 2], names[-1]]
    with wired(tmp_path, lambda bot: Joinable(bot, names, challenged, features), names) as bot:
        asking = 2 * 2 * len(challenged)  # seconds for a WHOIS about each fighter
        bot.wait((7 if features == SOLANUM else 5) * count + asking)
        assert max(map(bot.network.waited, challenged)) <= 15
        assert all(map(bot.network.link.is_in, names))


def test_and_where_a_bouncer_puts_the_bot_in_every_channel_at_once(tmp_path):
    names = channels(200)
    challenged = [names[0], names[-1]]
    with wired(tmp_path, lambda bot: Joinable(bot, names, challenged, at_once=True), names) as bot:
        bot.wait(15)
        assert max(map(bot.network.waited, challenged)) <= 15


def test_a_busy_channel_keeps_most_of_the_budget_and_the_others_are_still_joined():
    network = Joinable(None, channels(10)).log_on()
    for n in range(100):
        network.link.send(Outgoing("#arena", Message(f"result {n}"), Priority.PLAY, "F1"))
    network.wait(130)
    assert all(map(network.link.is_in, channels(10)))
    assert len(network.texts()) >= 45


def test_channels_that_turn_the_bot_away_hold_up_no_other():
    names = channels(50)
    network = Joinable(None, names, refused=names[:-1]).log_on()
    network.wait(105)
    network.link.send(Outgoing(names[-1], Message("result"), Priority.PLAY, "F1"))
    network.wait(3)
    assert network.texts(names[-1]) == ["result"]


def test_asking_afresh_who_is_in_every_channel_holds_up_no_result():
    network = Joinable(None, channels(20)).log_on()
    network.wait(100)
    network.feed(":irc CAP Proctor NEW :account-tag", ":irc CAP Proctor ACK :account-tag")
    network.link.send(Outgoing("#arena", Message("result"), Priority.PLAY, "F1"))
    network.wait(10)
    assert network.texts() == ["result"]
    network.wait(60)
    assert sum(line.startswith("WHO") for _, line in network.sent) == 40
