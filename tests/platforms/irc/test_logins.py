"""Services, and the nick: what is worth trying again, and what is not."""

import asyncio

import pytest

from gorbot.platforms.irc import connection
from gorbot.platforms.irc.server import Login
from gorbot.platforms.retrying import Failure
from tests.support.network import Network

GREETING = (":irc 001 Proctor :hi", ":irc 376 Proctor :end")
STAND_IN = (":irc 433 * Proctor :in use", ":irc 001 Proctor_ :hi", ":irc 376 Proctor_ :end")
ASKED = (":irc CAP * LS :sasl", ":irc CAP * ACK :sasl")
NICKSERV = ":NickServ!s@services NOTICE Proctor :"
SASL, IDENTIFY = {"sasl": Login("bot", "pw")}, {"nickserv": Login("bot", "pw")}


def gives_up(login, lines, has_worked):
    network = Network(**login)
    if has_worked:
        network.connect().feed(":irc 903 * :ok", *GREETING)
        network.link.disconnected()
    with pytest.raises(Failure) as failure:
        network.connect().feed(*lines)
    return failure.value.fatal


@pytest.mark.parametrize(
    ("login", "lines", "at_first", "later"),
    [
        (SASL, [*ASKED, "AUTHENTICATE +", ":irc 904 * :SASL authentication failed"], True, True),
        (SASL, [*ASKED, ":irc 904 * :SASL authentication failed"], True, False),
        (SASL, [*ASKED, "AUTHENTICATE +", ":irc 906 * :SASL authentication aborted"], False, False),
        (SASL, [*ASKED, "AUTHENTICATE +", ":irc 904 * :Please wait at least 1m and try again"], False, False),
        (SASL, [*ASKED, "AUTHENTICATE +", ":irc 902 * :You must use a nick assigned to you"], True, False),
        (IDENTIFY, [*GREETING, NICKSERV + "Password incorrect."], True, True),
        (IDENTIFY, [*GREETING, NICKSERV + "Invalid password for \x02bot\x02."], True, True),
        (IDENTIFY, [*GREETING, NICKSERV + "Authentication failed: Invalid account credentials"], True, True),
        (IDENTIFY, [*GREETING, NICKSERV + "Nick \x02bot\x02 isn't registered."], True, False),
        (IDENTIFY, [*GREETING, ":irc 440 Proctor NickServ :Services are currently unavailable"], True, False),
        ({}, [":irc 464 * :Password incorrect"], True, True),
        ({}, [":irc.znc.in 464 * :Please try again later - reconnecting too fast"], False, False),
        ({}, ["ERROR :Access denied: Bad password?"], True, True),
        ({}, ["ERROR :Closing link: [Access denied by configuration]"], True, False),
        ({}, [":irc 465 * :You are banned from this server"], False, False),
    ],
)
def test_once_a_login_has_worked_only_a_wrong_password_ends_it(login, lines, at_first, later):
    assert (gives_up(login, lines, False), gives_up(login, lines, True)) == (at_first, later)


def test_a_ban_is_waited_out_at_the_slowest_pace(monkeypatch):
    failures = iter([Failure("ban", "K-lined"), Failure("connection", "lost"), Failure("login", "no", True)])
    waits = []

    async def fail(link):
        raise next(failures)

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(connection, "connect_once", fail)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    asyncio.run(connection.stay_connected(Network().link))
    assert (waits[0], waits[1] <= 2) == (300, True)


def test_a_nick_that_services_hold_gets_a_stand_in():
    assert Network().connect().feed(":irc 432 * Proctor :Services reserved nickname") == ["NICK Proctor_"]


def test_a_malformed_nick_is_the_hosts_to_mend_unless_it_has_worked():
    refusal = ":irc 432 * Proctor :Erroneous Nickname"
    assert gives_up({}, [refusal], has_worked=False)
    network = Network().log_on()
    network.link.disconnected()
    assert network.connect().feed(refusal) == ["NICK Proctor_"]


@pytest.mark.parametrize("command", ["NOTICE", "PRIVMSG"])
def test_anopes_greeting_to_a_stand_in_nick_is_not_its_answer(command):
    network, says = Network(**IDENTIFY).connect(), f":NickServ!s@services {command} Proctor_ :"
    network.feed(*STAND_IN, says + "Your nickname is not registered. To register it, use: REGISTER")
    assert "JOIN #arena" in network.feed(says + "Password accepted - you are now recognized.")
    assert network.heard == []


def test_ergo_renames_the_bot_during_the_login():
    network = Network(**IDENTIFY).connect()
    network.feed(
        *STAND_IN, ":Proctor_!bot@host NICK Proctor", ":irc 900 Proctor * bot :You are now logged in"
    )
    network.enter()
    assert (network.link.nick, network.link.is_in("#arena")) == ("Proctor", True)


def test_a_channel_joined_for_the_bot_during_its_login_counts():
    network = Network(**IDENTIFY).connect()
    network.feed(*GREETING, ":Proctor!bot@host JOIN #arena")
    assert network.feed(NICKSERV + "You are already identified.") == ["WHO #arena"]


def test_where_ghost_is_unknown_the_nick_is_recovered_and_services_are_not_pestered():
    network = Network(**SASL).connect()
    sent = network.feed(":irc 903 * :ok", *STAND_IN)
    for _ in range(8):
        network.feed(":NickServ!s@services NOTICE Proctor_ :Unknown command.")
        if "NICK Proctor" in network.wait(0.1):
            sent += network.feed(":irc 433 Proctor_ Proctor :in use")
    asked = [line.partition(" :")[2] for line in sent if "NickServ" in line]
    assert asked == ["GHOST Proctor", "RECOVER Proctor", "RELEASE Proctor", "RECOVER Proctor"]


def test_a_link_can_be_told_to_leave_its_nicks_holder_alone():
    network = Network(**SASL, recovers_nick=False).connect()
    assert network.feed(":irc 903 * :ok", *STAND_IN) == ["CAP END", "NICK Proctor_", "JOIN #arena"]
