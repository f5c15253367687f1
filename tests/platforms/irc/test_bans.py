"""Following a channel's bans, so that they reach the users of the play page."""

import pytest

from gorbot.platforms.irc import bans
from gorbot.platforms.seam import User
from tests.support.network import Network

SOLANUM = "CHANMODES=eIbq,k,flj,imnpst PREFIX=(ov)@+"
GUEST = User(-7, "Elinor", "page/7", person=7)
PLAYER = User(-3, "Marcus", "marcus@ar.example", "marcus-of-ar", person=3)


def joined(features=SOLANUM):
    return Network(follows_bans=True).log_on(features=features)


def is_banned(network, user=GUEST):
    return network.link.is_banned(user, "#arena")


def questions(network):
    network.wait(1)
    return [line for _, line in network.sent if line.startswith(("MODE #", "WHO #"))]


@pytest.mark.parametrize(
    ("features", "lists"),
    [(SOLANUM, "bqe"), ("CHANMODES=beI,k,l,imnt PREFIX=(qaohv)~&@%+", "be"), ("NETWORK=old", "b")],
)
def test_each_list_that_the_server_has_is_asked_for_once_before_the_members(features, lists):
    network = joined(features)
    network.wait(100)
    assert questions(network) == ["MODE #arena", *(f"MODE #arena +{mode}" for mode in lists), "WHO #arena"]


def test_a_bot_with_no_play_page_asks_nothing_new():
    network = Network().log_on(features=SOLANUM)
    network.feed(":Op!o@h MODE #arena +b Elinor!*@*")
    assert (questions(network), is_banned(network)) == (["WHO #arena"], False)


@pytest.mark.parametrize(
    ("entry", "end"),
    [
        ("367 Proctor #Arena elinor!*@* Op 1", "368 Proctor #arena :End"),
        ("728 Proctor #arena q elinor!*@* Op 1", "729 Proctor #arena q :End"),
        ("344 Proctor #arena elinor!*@* Op 1", "345 Proctor #arena :End"),
    ],
)
def test_a_listed_ban_or_quiet_covers_a_guest_of_that_name(entry, end):
    network = joined()
    assert not is_banned(network)
    network.feed(f":irc {entry}", f":irc {end}")
    assert (is_banned(network), is_banned(network, PLAYER)) == (True, False)


@pytest.mark.parametrize(
    ("mask", "covers"),
    [
        ("*!*@ar.example", True),
        ("*!*@*.ar.example", False),
        ("Marcus!*@*$#elsewhere", True),
        ("$a:Marcus-of-Ar", True),
        ("~account:marcus-of-ar", True),
        ("R:tarl", False),
        ("m:*!marcus@*", True),
        ("~time:30:~quiet:Marc?s!*@*", True),
        ("$r:*", False),
        ("j:#other", False),
        ("", False),
    ],
)
def test_masks_and_extended_bans(mask, covers):
    network = joined()
    network.feed(f":Op!o@h MODE #arena +b {mask}")
    assert is_banned(network, PLAYER) == covers


def test_changes_and_exceptions_are_followed():
    network, seen = joined(), []
    for change in ("+kob key Tarl *!*@*", "+e Elinor!*@*", "-e+q elinor!*@* E*!*@*", "-b *!*@*", "-q e*!*@*"):
        network.feed(f":Op!o@h MODE #arena {change}")
        seen.append(is_banned(network))
    assert seen == [True, False, True, True, False]


def test_a_rank_called_q_is_no_quiet():
    network = joined("CHANMODES=beI,k,l,imnt PREFIX=(qaohv)~&@%+")
    network.feed(":Op!o@h MODE #arena +q marcus-of-ar")
    assert not is_banned(network, PLAYER)


def test_after_a_gap_the_old_list_stands_until_the_new_one_is_whole():
    network = joined()
    network.feed(":Op!o@h MODE #arena +b Elinor!*@*")
    network.link.disconnected()
    assert is_banned(network)
    network.log_on(features=SOLANUM).feed(":Op!o@h MODE #arena +b Marcus!*@*")
    assert is_banned(network)
    network.feed(":irc 368 Proctor #arena :End")
    assert (is_banned(network), is_banned(network, PLAYER)) == (False, True)


def test_a_list_has_a_limit(monkeypatch, caplog):
    monkeypatch.setattr(bans, "MAX_MASKS", 2)
    network = joined()
    network.feed(":Op!o@h MODE #arena +bbb Marcus!*@* Rask!*@* Elinor!*@*")
    assert (is_banned(network, PLAYER), is_banned(network)) == (True, False)
    assert "only 2 masks" in caplog.text


def test_a_moderated_channel_silences_the_page_of_whoever_has_no_voice():
    network = joined()
    network.feed(":Marcus!marcus@ar.example JOIN #arena")
    network.feed(":Op!o@h MODE #arena +m")
    assert (is_banned(network, PLAYER), is_banned(network, GUEST)) == (
        True,
        False,
    )  # a guest goes by their sponsor
    network.feed(":Op!o@h MODE #arena +v Marcus")
    assert not is_banned(network, PLAYER)
