"""How networks misbehave, played line by line."""

import base64
from itertools import islice

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.irc.server import Login
from gorbot.platforms.retrying import Failure, delays
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Network, Recorder, to_nick

GREETING = (":irc 001 Proctor :hi", ":irc 376 Proctor :end")


def said(sent):
    return [line for line in sent if not line.startswith("PING")]


def line(network, text, to="#arena"):
    done = Recorder()
    network.link.send(
        Outgoing(to, Message(text), Priority.PLAY, "F1", confirmed=lambda: done.confirmed(None, text))
    )
    return done.events


@pytest.mark.parametrize(("mapping", "same"), [("ascii", False), ("rfc1459", True)])
def test_nicks_fold_by_the_servers_rules_and_never_by_unicodes(mapping, same):
    link = Network().log_on(features=f"CASEMAPPING={mapping}", members=["Tarl[a]", "straße"]).link
    assert link.user("TARL[A]")
    assert bool(link.user("tarl{a}")) == same
    assert not link.user("STRASSE")


def test_a_full_line_that_the_last_run_left_goes_out_whole():
    text = ("word " * 100)[: Network().log_on().link.width("#arena") - 5] + " seal"
    network, sent = Network(), []
    network.link.send(Outgoing("#arena", Message(text), Priority.PLAY, "F1"))
    feed = network.feed
    network.feed = lambda *lines: sent.extend(answer := feed(*lines)) or answer
    network.log_on()
    assert [one for one in sent if one.startswith("PRIVMSG")] == [f"PRIVMSG #arena :{text}"]


def test_capabilities_over_several_lines_bot_mode_and_channel_keys():
    network = Network(channels={"#arena": "sesame"}).connect()
    assert network.feed(":irc CAP * LS * :sasl=PLAIN batch") == []
    assert network.feed(":irc CAP * LS :server-time other") == ["CAP REQ :batch server-time"]
    assert network.feed(":irc CAP * NAK :batch server-time") == ["CAP END"]
    assert network.feed(":irc 005 Proctor BOT=B :x", *GREETING) == ["MODE Proctor +B", "JOIN #arena sesame"]


@pytest.mark.parametrize(("length", "chunks"), [(10, [20]), (295, [400, 1]), (400, [400, 140])])
def test_a_long_sasl_payload_is_chunked(length, chunks):
    network = Network(sasl=Login("bot", "p" * length)).connect()
    network.feed(":irc CAP * LS :sasl", ":irc CAP * ACK :sasl")
    parts = [sent.split()[1] for sent in network.feed("AUTHENTICATE +")]
    assert [len(part) for part in parts] == chunks
    assert base64.b64decode("".join(parts).removesuffix("+")) == b"\0bot\0" + b"p" * length


@pytest.mark.parametrize(
    "lines",
    [
        [":irc CAP * LS :batch"],
        [":irc CAP * LS :sasl", ":irc CAP * NAK :sasl"],
        [":irc 904 * :no"],
        [":irc 001 Proctor :hi"],
    ],
)
def test_the_bot_never_goes_on_without_its_login(lines):
    with pytest.raises(Failure, match="login") as failure:
        Network(sasl=Login("bot", "pw")).connect().feed(*lines)
    assert failure.value.fatal


def test_services_that_split_away_later_are_waited_for():
    network = Network(sasl=Login("bot", "pw")).connect()
    network.feed(":irc 903 * :ok", *GREETING)
    network.link.disconnected()
    with pytest.raises(Failure) as failure:
        network.connect().feed(":irc CAP * LS :batch")
    assert not failure.value.fatal


def test_with_nickserv_the_bot_joins_only_once_identified():
    network = Network(nickserv=Login("bot", "pw")).connect()
    assert network.feed(*GREETING) == ["PRIVMSG NickServ :IDENTIFY bot pw"]
    assert network.feed(":NickServ!s@services NOTICE Proctor :You are now identified for bot.") == [
        "JOIN #arena"
    ]


def test_the_bot_takes_a_stand_in_nick_and_regains_its_own_from_a_ghost():
    network = Network().connect()
    assert network.feed(":irc 433 * Proctor :in use", ":irc 437 * Proctor_ :held") == [
        "NICK Proctor_",
        "NICK Proctor2",
    ]
    network.feed(
        ":irc 001 Proctor2 :hi",
        ":irc 376 Proctor2 :end",
        ":Proctor2!bot@host JOIN #arena",
        ":irc 315 Proctor2 #arena :end",
    )
    assert said(network.wait(40)) == ["NICK Proctor"] * 2
    network.feed(":Proctor!bot@host QUIT :Ping timeout")
    assert said(network.wait(0.1)) == ["NICK Proctor"]
    network.feed(":Proctor2!bot@host NICK Proctor")
    assert (network.link.nick, said(network.wait(60))) == ("Proctor", [])


def test_a_silent_peer_is_pinged_and_then_given_up():
    network = Network().log_on()
    network.wait(300)
    network.answers_pings = False
    with pytest.raises(Failure, match="silent"):
        network.wait(80)


def test_reconnection_backs_off_with_jitter_from_under_five_seconds():
    assert list(islice(delays(max), 10)) == [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    assert len({next(delays()) for _ in range(5)}) > 1


def test_after_a_kick_it_rejoins_through_437_and_says_again_what_was_lost():
    network = Network(lines_per_second=5).log_on()
    line(network, "heard")
    line(network, "result")
    network.refuses = lambda target, text: "404 Proctor #arena :No outsiders" * (text == "result")
    network.feed(":Op!op@host KICK #arena Proctor :out")
    assert network.listener.of("left") == ["#arena"]
    assert said(network.wait(3)) == ["JOIN #arena"]
    network.feed(":irc 437 Proctor #arena :temporarily unavailable")
    assert said(network.wait(15)) == ["JOIN #arena"]
    assert network.enter() == ["WHO #arena", "PRIVMSG #arena :result"]


def test_a_line_that_a_moderated_channel_refuses_is_kept_until_the_bot_can_speak():
    network = Network().log_on()
    confirmed = line(network, "result")
    network.feed(":irc 404 Proctor #arena :Cannot send")
    network.wait(0.1)
    assert (confirmed, network.link.is_in("#arena")) == ([], False)
    network.feed(":Op!op@host MODE #arena +v Proctor")
    assert said(network.wait(0.3)) == ["PRIVMSG #arena :result"]
    assert (bool(confirmed), network.link.is_in("#arena")) == (True, True)


def test_a_line_is_confirmed_only_by_its_echo_or_a_later_pong_and_else_is_repeated():
    network = Network().log_on("echo-message")
    echoed, ponged = line(network, "one"), line(network, "two", to=to_nick("Tarl"))
    network.feed(":Proctor!bot@host PRIVMSG #Arena :one")
    assert (bool(echoed), bool(ponged), network.heard) == (True, False, [])
    network.wait(1.5)
    lost = line(network, "three")
    assert (bool(ponged), bool(lost)) == (True, False)
    network.feed()
    network.link.disconnected()
    network.log_on()
    assert [text for _, text in network.sent if "PRIVMSG" in text][2:] == ["PRIVMSG #arena :three"] * 2


@pytest.mark.parametrize(
    ("code", "by_user"), [("716", True), ("486", True), ("477", True), ("707", False), ("439", False)]
)
def test_a_blocked_private_line_is_reported(code, by_user):
    network = Network().log_on()
    network.feed(f":irc {code} Proctor Tarl :no")
    assert network.listener.events[-1] == ("blocked", network.link.user("Tarl"), by_user)


def test_one_session_through_nick_host_and_account_changes_but_not_through_a_quit():
    network = Network().log_on("account-notify extended-join chghost")
    session = network.link.user("Tarl").session
    network.feed(
        ":Tarl!tarl@host NICK Bosk", ":Bosk!tarl@host CHGHOST t cloak", ":Bosk!t@cloak ACCOUNT cabot"
    )
    user = network.link.session(session)
    assert (user.nick, user.origin, user.account) == ("Bosk", "t@cloak", "cabot")
    network.feed(":Bosk!t@cloak QUIT :*.net *.split", ":Bosk!t@cloak JOIN #arena cabot :name")
    assert (network.link.session(session), network.link.user("Bosk").account) == (None, "cabot")


def test_an_account_tag_counts_only_if_the_server_vouches_for_it():
    for caps, account in (("", None), ("account-tag", "cabot")):
        network = Network().log_on(caps)
        network.feed("@account=cabot :Tarl!tarl@host PRIVMSG Proctor :hi")
        assert network.link.user("Tarl").account == account


def test_someone_in_no_shared_channel_is_trusted_only_briefly():
    network = Network().log_on()
    network.feed(":Far!a@host PRIVMSG Proctor :hi", ":Far!b@other PRIVMSG Proctor :hi")
    assert len({message.user.session for message in network.listener.of("heard")}) == 2
    network.wait(31)
    assert network.link.user("Far") is None


def test_operators_are_followed_through_modes():
    network = Network().log_on("multi-prefix", "PREFIX=(qohv)~@%+ CHANMODES=b,k,l,m")
    network.feed(":Op!op@host MODE #arena +lbq-l+h 5 *!*@x Marcus Tarl")
    assert [user.nick for user in network.link.operators("#arena")] == ["Marcus"]
    network.feed(":Op!op@host MODE #arena -q+o Marcus Tarl")
    assert [user.nick for user in network.link.operators("#arena")] == ["Tarl"]


OLD = ":Tarl!tarl@host PRIVMSG #arena :old"


@pytest.mark.parametrize(
    "replay",
    [
        [":irc BATCH +1 chathistory #arena", f"@batch=1 {OLD}", ":irc BATCH -1"],
        [":irc BATCH +1 znc.in/playback #arena", "@batch=1 :irc BATCH +2 other", f"@batch=2 {OLD}"],
        [
            f"@time=2027-01-15T07:59:00.000Z {OLD}",
            "@time=2027-01-15T07:59:00.000Z :Tarl!tarl@host PRIVMSG Proctor :cut",
        ],
        [
            ":***!znc@znc.in PRIVMSG #arena :Buffer Playback...",
            OLD,
            ":***!znc@znc.in PRIVMSG #arena :Playback Complete.",
        ],
    ],
)
def test_history_never_counts(replay):
    network = Network().log_on("batch server-time")
    live = "@msgid=a;time=2027-01-15T08:00:00.100Z :Tarl!tarl@host PRIVMSG #arena :new"
    network.feed(*replay, live, live)
    assert network.heard == ["new"]


def test_a_server_whose_clock_is_slow_is_still_heard():
    network = Network().log_on("server-time")
    network.feed(
        "@time=2027-01-15T07:00:00.000Z :irc PONG irc :1",
        "@time=2027-01-15T07:00:01.000Z :Tarl!tarl@host PRIVMSG #arena :new",
    )
    assert network.heard == ["new"]


@pytest.mark.parametrize(
    ("notice", "heard"), [("Welcome", ["old"]), ("*** Replaying up to 50 lines of pre-join history", [])]
)
def test_what_is_said_while_joining_waits_for_the_roster_unless_it_is_history(notice, heard):
    network = Network().connect()
    network.feed(*GREETING, ":Proctor!bot@host JOIN #arena", f":irc NOTICE #arena :{notice}", OLD)
    assert network.heard == []
    network.feed(":irc 352 Proctor #arena tarl host irc Tarl H :0 x", ":irc 315 Proctor #arena :end")
    assert network.heard == heard
