"""The line budget, by a clock that the test moves."""

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.irc.pacer import MAX_CHATTER
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network, to_nick


@pytest.fixture
def network():
    network = Network(lines_per_second=0.5).log_on()
    network.wait(10)
    return network


def send(network, text, priority=Priority.PLAY, lane="F1", to="#arena"):
    network.link.send(Outgoing(to, Message(text), priority, lane))


def texts(sent):
    return [line.partition(" :")[2] for line in sent if line.startswith("PRIVMSG")]


def time_of(network, text):
    return next(at for at, line in network.sent if line.endswith(f":{text}"))


def test_a_burst_and_then_the_rate_counting_every_line(network):
    for n in range(60):
        send(network, str(n))
    assert len(network.feed()) == 4
    assert len(network.wait(100)) == 50


def test_an_unpaced_bot_lets_go_of_a_great_many_lines_without_waiting_a_second():
    network, confirmed = Network().log_on(), []
    for n in range(300):
        network.link.send(
            Outgoing(
                to_nick("Tarl"), Message(str(n)), Priority.PLAY, "F1", confirmed=lambda: confirmed.append(1)
            )
        )
    network.wait(0.3)
    assert len(confirmed) == 300


def test_a_server_that_charges_by_length_gets_fewer_long_lines():
    network = Network(lines_per_second=0.5, bytes_per_second=50).log_on()
    for _ in range(30):
        send(network, "x" * 384)
    assert len(texts(network.wait(40))) == 6


def test_fights_take_turns_each_keeps_its_order_and_light_users_cut_in(network):
    for _ in range(4):
        send(network, "spent", lane="F9")
    network.feed()
    send(network, "help", Priority.CHATTER, "user 1")
    send(network, "did you mean", Priority.ANSWER, "user 2")
    send(network, "challenge", Priority.NEWS, "F3")
    send(network, "a ruling", Priority.NEWS, "F1")
    for text in ("a1", "a2", "b1", "b2"):
        send(network, text, lane="F1" if text < "b" else "F2")
    assert texts(network.wait(20)) == [
        "challenge",
        "a ruling",
        "b1",
        "did you mean",
        "a1",
        "help",
        "b2",
        "a2",
    ]


@pytest.mark.parametrize("start", [0.1, 1.9, 7.3, 30.5])
def test_one_users_spam_delays_a_round_by_one_line_at_most(start):
    def delay(spam):
        network = Network(lines_per_second=0.5).log_on()
        network.wait(10)

        def pester():
            if spam:
                send(network, f"no {network.now}", Priority.ANSWER, "user 1", to_nick("Spammer"))

        network.wait(start, pester)
        for text in ("receipt", "receipt", "cue", "result", "over"):
            send(network, text)
        network.wait(20, pester)
        return time_of(network, "over")

    assert delay(spam=True) <= delay(spam=False) + 2.1


def test_help_is_merged_bounded_and_shed(network):
    for n in range(30):
        send(network, "help", Priority.CHATTER, f"user {n}")
    assert len(texts(network.wait(60))) == 5  # four while there was budget, and one for everyone else
    for n in range(1000):
        send(network, "help", Priority.CHATTER, f"user {n}", to_nick("Someone"))
    assert network.link.backlog() == MAX_CHATTER
    network.wait(63)
    assert network.link.backlog() == 0
