"""Being in a channel in name only: behind a bouncer, forwarded, silenced, deaf, or blind to its members."""

import pytest

from gorbot import __version__
from gorbot.base.messages import Message
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Bounced, Network

STATUS = ":*status!znc@znc.in PRIVMSG Proctor :"


@pytest.mark.parametrize(
    "line",
    [
        STATUS + "Disconnected from IRC. Reconnecting...",
        STATUS + "Your message to #arena got lost, you are not connected to IRC!",
        ":irc 001 Proctor :Welcome again",
    ],
)
def test_a_bouncer_that_has_lost_the_network_is_a_lost_connection(line):
    with pytest.raises(Failure, match="bouncer") as failure:
        Bounced().log_on().feed(line)
    assert not failure.value.fatal


def test_a_bouncers_own_echo_and_pong_prove_nothing_and_its_talk_is_not_answered():
    network, confirmed = Bounced().log_on(), []
    network.wait(100)
    network.online = False
    network.link.send(
        Outgoing("#arena", Message("result"), Priority.PLAY, "F1", confirmed=lambda: confirmed.append(1))
    )
    network.feed(STATUS + "Getrennt vom IRC.")
    with pytest.raises(Failure, match="bouncer"):
        network.wait(80, lambda: network.feed("PING :ZNC", ":irc.znc.in PONG irc.znc.in :999"))
    assert (confirmed, network.heard, network.link.silence() > 70) == ([], [], True)


def test_a_user_cannot_pass_for_the_bouncer():
    network = Bounced().log_on()
    network.feed(":status!znc@znc.in PRIVMSG Proctor :Disconnected from IRC.")
    assert network.heard == ["Disconnected from IRC."]


def test_a_server_that_talks_but_no_longer_listens_is_given_up():
    network = Network().log_on()
    network.answers_pings = False
    network.link.probe()
    with pytest.raises(Failure, match="silent"):
        network.wait(80, lambda: network.feed(":irc NOTICE Proctor :news"))


def test_a_join_of_its_own_starts_a_fresh_roster_in_every_channel():
    network = Network(channels={"#arena": None, "#docks": None}).log_on()
    network.feed(
        ":Proctor!bot@host JOIN #docks", ":irc 315 Proctor #docks :end", ":Tarl!tarl@host JOIN #docks"
    )
    old = network.link.user("Tarl")
    assert "WHO #docks" in network.enter(["Tarl"])
    assert (network.link.user("Marcus"), network.link.session(old.session)) == (None, None)
    assert network.listener.of("left") == ["#arena", "#docks"]


def test_capabilities_offered_after_the_login_are_taken_up():
    network = Network().log_on(features="WHOX")
    caps = "account-notify extended-join"
    assert network.feed(f":irc CAP Proctor NEW :away-notify {caps}") == [f"CAP REQ :{caps}"]
    assert network.feed(f":irc CAP Proctor ACK :{caps}") == ["WHO #arena %tcuhnfa,152"]
    network.feed(":irc 354 Proctor 152 #arena tarl host Tarl H cabot", ":Vika!v@host JOIN #arena vika :V")
    assert [network.link.user(nick).account for nick in ("Tarl", "Vika")] == ["cabot", "vika"]


def test_a_forwarded_bot_leaves_the_wrong_channel_and_keeps_trying_its_own(caplog):
    network = Network().connect()
    network.feed(":irc 001 Proctor :hi", ":irc 376 Proctor :end", ":Proctor!bot@host JOIN #the-hosts-own")
    forward = (":irc 470 Proctor #arena #Overflow :Forwarding", ":Proctor!bot@host JOIN #overflow")
    assert network.feed(*forward) + network.wait(6) == ["PART #overflow", "JOIN #arena"]
    assert "cannot join #arena: the server forwards the bot to #Overflow" in caplog.text


def test_a_moderated_channel_counts_as_muted_even_if_it_refuses_nothing():
    network = Network().log_on()
    standings = []
    for modes in ("+mz", "+v Proctor", "-v+v Proctor Tarl", "-m"):
        network.feed(f":Op!op@host MODE #arena {modes}")
        standings.append(network.link.is_in("#arena"))
    assert standings == [False, True, False, True]


@pytest.mark.parametrize(("flags", "speaks"), [("H", False), ("H+", True)])
def test_so_does_one_that_was_moderated_before_the_bot_came(flags, speaks):
    network = Network().connect()
    network.feed(":irc 001 Proctor :hi", ":irc 005 Proctor CHANMODES=b,k,l,mz :x", ":irc 376 Proctor :end")
    assert network.feed(":Proctor!bot@host JOIN #arena") == ["MODE #arena", "WHO #arena"]
    network.feed(
        ":irc 324 Proctor #arena +mnz",
        f":irc 352 Proctor #arena bot host irc Proctor {flags} :0 x",
        ":irc 315 Proctor #arena :end",
    )
    assert network.link.is_in("#arena") == speaks


@pytest.mark.parametrize(("features", "mode"), [("DEAF=D", "D"), ("WHOX", "d"), ("CALLERID", "g")])
def test_a_deaf_bot_is_away_until_it_has_unset_the_mode(features, mode):
    network = Network().log_on(features=features)
    network.feed(f":services MODE Proctor :+i{mode}")
    assert (network.link.is_in("#arena"), network.wait(1)) == (False, [f"MODE Proctor -{mode}"])
    network.feed(f":Proctor!bot@host MODE Proctor :-{mode}")
    assert network.link.is_in("#arena")


def test_hidden_members_are_logged_once_and_are_listed_for_as_long_as_the_bot_may_see_them(caplog):
    network = Network().log_on(members=[])
    network.feed(*[":Tarl!tarl@host PRIVMSG #arena :!duel Marcus"] * 2)
    assert caplog.text.count("hides its members (+u)") == 1
    me, tarl = (f":irc 352 Proctor #arena {n.lower()} host irc {n} H :0 x" for n in ("Proctor", "Tarl"))
    assert network.feed(":Op!op@host MODE #arena +o Proctor") == ["WHO #arena"]
    network.feed(me, tarl, ":irc 315 Proctor #arena :end")
    assert network.link.is_member(network.link.user("Tarl"), "#arena")
    network.feed(":Op!op@host MODE #arena -o Proctor", me, ":irc 315 Proctor #arena :end")
    assert network.link.user("Tarl") is None


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("VERSION", f"VERSION gorbot {__version__}"),
        ("ping 12 34", "PING 12 34"),
        ("PING 1\rQUIT\x01" + "x" * 400, "PING 1 QUIT " + "x" * 57),
    ],
)
def test_ctcp_is_answered_by_notice(query, answer):
    sent = Network().log_on().feed(f":Tarl!tarl@host PRIVMSG Proctor :\x01{query}\x01")
    assert sent == [f"NOTICE Tarl :\x01{answer}\x01"]


def test_a_flood_of_ctcp_gets_few_answers_and_none_while_play_waits():
    network = Network(lines_per_second=0.5).log_on()

    def pester():
        network.feed(":Tarl!tarl@host PRIVMSG Proctor :\x01VERSION\x01")

    for n in range(20):
        network.link.send(Outgoing("#arena", Message(str(n)), Priority.PLAY, "F1"))
    network.wait(100, pester)
    commands = [line.split()[0] for _, line in network.sent if line.startswith(("PRIVMSG", "NOTICE"))]
    assert commands[:20] == ["PRIVMSG"] * 20
    assert 1 <= commands.count("NOTICE") <= 12


def test_who_is_asked_again_when_a_channel_stops_hiding_its_members():
    assert Network().log_on().feed(":Op!op@host MODE #arena -u") == ["WHO #arena"]


def test_the_mode_that_shuts_out_users_without_accounts_is_unset_with_one_try():
    network = Network().log_on()
    sent = network.feed(":Proctor MODE Proctor :+iR") + network.wait(100)
    assert [line for line in sent if line.startswith("MODE")] == ["MODE Proctor -R"]
