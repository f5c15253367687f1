"""Lines that a server will not take: each is said once, in some form, as soon as it can be."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.base.messages import Message
from gorbot.platforms.irc.gag import STAND_INS
from gorbot.platforms.seam import Outgoing, Priority
from tests.support.network import Bounced, Network, to_nick

MUTES = {
    "InspIRCd +m": "404 Proctor #arena :You cannot send messages to this channel whilst +m is set.",
    "InspIRCd +M": "477 Proctor #arena :You need to be identified to a registered account to message this channel",
    "Solanum +R": "415 Proctor #arena :Cannot send message to channel (+R)",
    "Solanum targets": "707 Proctor #arena :Targets changing too fast, message dropped",
    "ircu targets": "439 Proctor #ARENA :Target change too fast. Please wait 20 seconds.",
    "Ergo +M": "404 Proctor #arena :Cannot send to channel (+M)",
    "a standard reply": "FAIL PRIVMSG NOT_NOW #arena :Not now",
    "a numeric of its own": "974 Proctor #arena :No",
}
FILTERS = {
    "InspIRCd +g": "404 Proctor #arena :Your message to this channel contained a banned phrase (blood)",
    "InspIRCd +G": "936 Proctor #arena blood :Your message contained a censored word, and was blocked",
    "hybrid +c": "408 Proctor #arena :You cannot use control codes on this channel. Not sent: blood",
    "no target named": "417 Proctor :Input line was too long",
}


def connect(kind, **server):
    if kind == "bouncer":
        return Bounced(**server).log_on()
    network = Network(**server)
    network.echoes = kind == "echo"
    return network.log_on("echo-message" * network.echoes)


@pytest.fixture(params=["echo", "plain", "bouncer"])
def network(request):
    return connect(request.param)


def send(network, text, to="#arena", priority=Priority.PLAY, fallback=None):
    """The `fallback` is the line's tag, if it ends in that."""
    fate, tag = [], fallback if fallback and text.endswith(fallback) else ""
    told = {end: lambda end=end: fate.append(end) for end in ("confirmed", "undeliverable", "abandoned")}
    network.link.send(Outgoing(to, Message(text.removesuffix(tag).strip(), tag=tag), priority, "F1", **told))
    return fate


def censor(network, refusal=FILTERS["InspIRCd +g"]):
    network.refuses = lambda target, text: refusal * ("blood" in text)


@pytest.mark.parametrize("refusal", MUTES.values(), ids=MUTES)
def test_a_muted_bot_holds_its_lines_and_then_says_each_once_and_whole(network, refusal):
    send(network, "before")
    network.feed()
    network.refuses = lambda target, text: refusal
    fates = [send(network, f"prose {n}", fallback=f"{n}") for n in range(3)]
    network.wait(100)
    assert (fates, network.link.is_in("#arena")) == ([[]] * 3, False)
    network.refuses = lambda target, text: None
    network.wait(62)
    assert network.texts() == ["before", "prose 0", "prose 1", "prose 2"]
    assert fates == [["confirmed"]] * 3
    assert (network.listener.of("left"), network.listener.of("entered")) == (["#arena"], ["#arena"] * 2)


@pytest.mark.parametrize("refusal", FILTERS.values(), ids=FILTERS)
def test_a_filtered_line_goes_out_in_its_short_form_and_its_neighbours_are_not_repeated(network, refusal):
    censor(network, refusal)
    fates = [send(network, text, fallback="[tag]") for text in ("first", "blood [tag]", "third")]
    network.wait(5)
    assert sorted(network.texts()) == ["[tag]", "first", "third"]
    assert (fates, network.link.is_in("#arena")) == ([["confirmed"]] * 3, True)


@pytest.mark.parametrize("fallback", [None, "[blood]"])
def test_a_line_that_passes_in_no_form_is_given_up_and_the_room_goes_on(network, fallback, caplog):
    censor(network)
    fate = send(network, "prose [blood]", fallback=fallback)
    network.wait(0.5)
    send(network, "next")
    network.wait(5)
    assert (fate, network.texts()) == (["abandoned"], [STAND_INS[0], "next"])
    assert "gave up a line that #arena refuses" in caplog.text


def test_a_filter_that_dislikes_the_stand_in_too_does_not_mute_the_room(network):
    network.refuses = lambda target, text: FILTERS["InspIRCd +g"] * ("line" in text)
    send(network, "a line")
    network.wait(15)
    assert network.link.is_in("#arena")


@pytest.mark.parametrize("refused", [1, 2, 3, 4, 5, 6])
def test_a_mute_that_runs_out_at_any_moment_loses_no_line(network, refused):
    answers = iter([MUTES["InspIRCd +m"]] * refused)
    network.refuses = lambda target, text: next(answers, None)
    fate = send(network, "result")
    network.wait(30)
    assert (fate, network.texts().count("result")) == (["confirmed"], 1)


def test_a_long_message_is_confirmed_only_once_all_of_it_is_out(network):
    network.refuses = lambda target, text: MUTES["Solanum +R"] * text.startswith("head")
    fate = send(network, "head " + "word " * 120)
    network.wait(5)
    assert fate == []
    network.refuses = lambda target, text: None
    network.wait(10)
    assert (fate, len(network.texts())) == (["confirmed"], 2)


def test_a_line_that_vanishes_without_its_echo_is_held():
    network = connect("echo")
    network.refuses = lambda target, text: "NOTICE Proctor :Your message was blocked"
    fate = send(network, "result")
    network.wait(10)
    assert (fate, network.link.is_in("#arena")) == ([], False)


def test_echoes_that_the_pong_overtakes_cost_one_repeat_and_no_more():
    network = Network().log_on("echo-message")
    for text in ("one", "two"):
        send(network, text)
        network.wait(1.5)
        network.feed(f":Proctor!bot@host PRIVMSG #arena :{text}")
        network.wait(5)
    assert network.texts() == ["one", "one", "two"]


def test_news_about_a_channel_is_no_refusal(network):
    fate = send(network, "result")
    network.feed(":irc 710 Proctor #arena Far!a@b :has asked for an invite.", ":irc 329 Proctor #arena 1")
    network.wait(5)
    assert (fate, network.texts(), network.listener.of("left")) == (["confirmed"], ["result"], [])


def test_at_a_pace_and_without_echoes_a_new_mute_repeats_nothing():
    network = connect("plain", lines_per_second=0.5)
    network.wait(10)
    send(network, "before")
    network.feed(":Op!op@host MODE #arena +b ~q:*!bot@*")
    network.refuses = lambda target, text: MUTES["InspIRCd +m"]
    send(network, "during")
    network.wait(3)
    network.refuses = lambda target, text: None
    network.feed(":Op!op@host MODE #arena -b ~q:*!bot@*")
    network.wait(20)
    assert network.texts() == ["before", "during"]


def test_at_a_pace_and_without_echoes_only_a_filters_first_catch_repeats_anything():
    network = connect("plain", lines_per_second=0.5)
    censor(network)
    for n in (1, 2):
        network.wait(30)
        for text in (f"a{n}", f"blood b{n}", f"c{n}"):
            send(network, text, fallback=f"b{n}")
    network.wait(30)
    assert [network.texts().count(text) for text in ("a1", "b1", "c1", "a2", "b2", "c2")] == [
        2,
        1,
        2,
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(
    "refusal",
    [
        "707 Proctor Tarl :Targets changing too fast",
        "716 Proctor Tarl :is in +g mode",
        "531 Proctor Tarl :No",
    ],
)
def test_a_refused_private_line_is_tried_again_and_holds_up_nothing(network, refusal):
    network.refuses = lambda target, text: refusal * (target == "Tarl")
    fate = send(network, "receipt", to_nick("Tarl"))
    send(network, "result")
    network.wait(5)
    assert (fate, network.texts(), network.link.is_in("#arena")) == ([], ["result"], True)
    network.refuses = lambda target, text: None
    network.wait(60)
    assert (fate, network.texts("Tarl")) == (["confirmed"], ["receipt"])


def test_a_private_line_that_never_passes_is_handed_back(network):
    network.refuses = lambda target, text: "486 Proctor Tarl :You must log in"
    fate = send(network, "receipt", to_nick("Tarl"))
    network.wait(130)
    assert fate == ["undeliverable"]


def test_a_private_line_follows_someone_who_changed_nick_as_it_was_sent(network):
    session = network.link.user("Tarl").session
    network.refuses = lambda target, text: "401 Proctor Tarl :No such nick" * (target == "Tarl")
    send(network, "receipt", lambda: [network.link.session(session)])
    network.feed(":Tarl!tarl@host NICK Bosk")
    network.wait(2)
    assert network.passed == [("Bosk", "receipt")]


def test_a_bot_that_is_no_longer_in_the_channel_joins_again(network):
    network.refuses = lambda target, text: "404 Proctor #arena :Cannot send to channel (+n)"
    send(network, "result")
    assert "JOIN #arena" in network.wait(35)
    network.refuses = lambda target, text: None
    network.enter()
    assert network.texts() == ["result"]


@settings(max_examples=30)
@given(
    st.sampled_from(["echo", "plain", "bouncer"]),
    st.sampled_from([0, 0.5]),
    st.lists(st.sampled_from(["say", "say", "blood", "+b", "-b", "drop", 0.1, 1, 4]), max_size=20),
)
def test_no_mix_of_mutes_filters_and_lost_connections_loses_a_line(kind, pace, steps):
    network, fates, modes = connect(kind, lines_per_second=pace), {}, ["-b"]
    network.refuses = lambda target, text: MUTES["InspIRCd +m"] * (modes[-1] == "+b" or "blood" in text)
    for n, step in enumerate([*steps, "-b"]):
        if step in ("say", "blood"):
            fates[f"[{n}]"] = send(network, f"{step} [{n}]", fallback=f"[{n}]")
        elif step in ("+b", "-b"):
            network.wait(0.1)  # a server answers in order
            modes.append(step)
            network.feed(f":Op!op@host MODE #arena {step} m:*!bot@*")
        elif step == "drop":
            network.link.disconnected()
            network.log_on(*["echo-message"] * network.echoes)
        else:
            network.wait(step)
        network.feed()
    network.wait(20 + 10 * len(fates))
    assert all(fate == ["confirmed"] and tag in " ".join(network.texts()) for tag, fate in fates.items())
    assert network.link.is_in("#arena")
