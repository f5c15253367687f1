"""The guards around the `irc` package."""

import logging
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.base.messages import Message
from gorbot.platforms.irc.lines import split_bytes
from gorbot.platforms.irc.wire import MAX_INCOMING
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network, to_nick

SAYS = ":Tarl!tarl@host PRIVMSG Proctor :"


@pytest.fixture
def network():
    return Network().log_on()


def test_bytes_that_are_not_utf8_are_read_as_latin1(network):
    network.feed(SAYS.encode() + b"caf\xe9\r\n", SAYS + "café")
    assert network.heard == ["café", "café"]


def test_an_overlong_line_is_dropped_whole_and_never_buffered(network):
    for _ in range(100):
        network.feed(b"x" * 5000)
        assert len(network.wire.buffer) <= MAX_INCOMING
    network.feed(SAYS + "the tail of it", SAYS + "y" * MAX_INCOMING, f"@a={'t' * 8000} {SAYS}next")
    assert network.heard == ["next"]


def test_quoting_is_not_decoded_and_only_action_is_taken_from_ctcp(network):
    sent = network.feed(
        *(
            SAYS + text
            for text in (
                "a\x10rb\x10nc",
                "a \x01b\x01 c",
                "\x01ACTION cuts\x01",
                "\x01ACTION cuts",
                "\x01TIME\x01",
            )
        )
    )
    assert (network.heard, sent) == (["arbnc", "a b c", "cuts", "cuts"], [])
    assert [message.action for message in network.listener.of("heard")] == [False, False, True, True]


def test_odd_lines_drop_nothing_else(network):
    network.feed(
        ":Marcus!marcus@host QUIT",
        ":Tarl!tarl@host PRIVMSG Proctor",
        "",
        " ",
        ":",
        "NICK x",
        "@ :a",
        ":irc 005 Proctor PREFIX= CHANMODES :x",
        SAYS + "still here",
    )
    assert network.heard[-1] == "still here"
    assert network.link.user("Marcus") is None


def test_notices_servers_other_bots_and_other_channels_get_no_hearing(network):
    network.feed(
        ":Tarl!tarl@host NOTICE Proctor :cut",
        ":irc.test PRIVMSG Proctor :cut",
        f"@bot {SAYS}cut",
        ":Tarl!tarl@host PRIVMSG @#arena :cut",
    )
    assert network.heard == []


def test_nothing_sent_can_start_a_command_of_its_own(network):
    network.link.send(Outgoing("#arena", Message("a\rQUIT\nJOIN #x\0\x01b"), Priority.PLAY, "lane"))
    assert network.feed() == ["PRIVMSG #arena :a QUIT JOIN #x  b"]


def test_a_long_line_is_split_to_fit_with_the_prefix_that_the_server_adds(network):
    text = "Zoë 戦 " * 200
    network.link.send(Outgoing("#arena", Message(text), Priority.PLAY, "lane"))
    sent = [line for line in network.feed() if not line.startswith("PING")]
    assert 500 < max(len(f":Proctor!bot@host {line}\r\n".encode()) for line in sent) <= 512
    assert " ".join(line.partition(" :")[2] for line in sent).split() == text.split()


@given(st.text(st.sampled_from("ab é戦🗡"), max_size=200), st.integers(4, 40))
def test_splitting_never_cuts_a_character_or_loses_one(text, width):
    pieces = split_bytes(text, width)
    assert all(len(piece.encode()) <= width for piece in pieces)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_raw_lines_never_reach_the_log(caplog):
    caplog.set_level(logging.DEBUG)
    network = Network(password="hunter2").log_on()
    network.feed(SAYS + "thrust")
    network.link.send(Outgoing(to_nick("Tarl"), Message("locked: thrust"), Priority.PLAY, "lane"))
    assert "in #arena" in caplog.text
    assert "thrust" not in caplog.text


_PARTS = "#arena Proctor Tarl Marcus * + - 0 152 +o -ov+b LS ACK DEL H@ PREFIX=(ov CASEMAPPING=rfc1459 ²"
_COMMANDS = (
    "PRIVMSG NOTICE JOIN PART KICK QUIT NICK MODE CAP BATCH"
    " ACCOUNT CHGHOST PING PONG INVITE 005 315 352 354 396 401 404 442 477 716"
    " 221 303 324 412 470 FAIL"
)
_LINES = st.tuples(
    st.sampled_from(("", "@time=x;account=a;batch=1;msgid=1 ", "@time=0001-01-01T00:00:00Z ")),
    st.sampled_from(("", ":irc ", ":Tarl!tarl@host ", ":Proctor!bot@host ", ":Marcus!other@host ", ":!@ ")),
    st.sampled_from(_COMMANDS.split()),
    st.lists(st.sampled_from(_PARTS.split()) | st.text(max_size=4), max_size=8).map(
        lambda parts: " " + " ".join(parts)
    ),
).map("".join)


@settings(max_examples=150)
@given(
    st.lists(
        _LINES.map(lambda line: line.encode(errors="replace") + b"\r\n") | st.binary(max_size=30), max_size=25
    )
)
def test_no_line_from_a_server_crashes_the_link_or_makes_it_speak(chunks):
    network = Network().log_on("account-tag extended-join batch")
    with suppress(Failure):
        for line in network.feed(*chunks) + network.wait(0.2):
            assert line.split()[0] in ("PONG", "PING", "WHO", "JOIN", "NICK", "PART", "MODE", "NOTICE")
            assert not set(line) & set("\r\n\0")
