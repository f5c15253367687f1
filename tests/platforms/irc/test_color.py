"""Book-keeping is grey where a channel allows it, and a script reads the tagged part as it always did."""

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.irc.lines import dimmed
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network

SEAL, HASH = "0123456789abcdef", "14" * 32
CALL = Message("A hit.", tag="[F1 R1]", score=("Marcus 5", "Tarl 6"), seal=SEAL)
GREY = f"A hit.\x0314 [F1 R1] Marcus 5 | Tarl 6 | seal {SEAL}"


def said(network, message=CALL):
    network.link.send(Outgoing("#arena", message, Priority.PLAY, "F1"))
    network.wait(30)
    return network.texts()[-1]


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (str(CALL), GREY),
        (f"[F1 over] Tarl wins | seal {SEAL}", None),
        (f"Sealed under {HASH}. Go.", f"Sealed under\x0314 {HASH}\x0f. Go."),
        ("Write. [F1 R1] write: Marcus, then Tarl", None),
        ("[F1 P2] Tarl: counted 1 2 | next Marcus", None),
    ],
)
def test_only_sealed_tags_and_hashes_are_dimmed(line, shown):
    assert dimmed(line) == (shown or line)


def test_color_waits_until_the_channels_modes_are_known_and_then_follows_them():
    network = Network(color=True).log_on(features="CHANMODES=b,k,l,cmnt")
    assert said(network) == str(CALL)
    network.feed(":irc 324 Proctor #arena +nt")
    assert said(network) == GREY
    network.feed(":Op!op@host MODE #arena +c")
    assert said(network) == str(CALL)
    network.feed(":Op!op@host MODE #arena -c")
    assert said(network) == GREY


def test_a_line_that_is_refused_for_its_color_is_said_whole_without_and_so_are_the_rest():
    network = Network(color=True).log_on()
    network.refuses = lambda target, text: "408 Proctor #arena :No colors" * ("\x03" in text)
    assert [said(network), said(network)] == network.texts() == [str(CALL)] * 2
    assert sum("\x03" in line for _, line in network.sent) == 1


def test_a_full_line_still_fits_when_it_is_dimmed():
    network = Network(color=True).log_on()
    for length in range(380, 460, 3):
        said(network, CALL._replace(prose=f"{'x' * (length - 65)} {HASH}"))
    assert max(len(text) for text in network.texts()) <= network.link.width("#arena")


def test_a_host_can_do_without_color():
    assert said(Network(color=False).log_on()) == str(CALL)
