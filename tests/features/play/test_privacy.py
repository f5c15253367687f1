"""Nobody is sent another's waiting move, a bystander's line or another's fight."""

import re

import pytest

from gorbot.app import COMMANDS
from tests.support.page import PLAY, guest_of, page_of


def seen_after(stage, move, act):
    """Give all that a page is sent in a scene where someone else's waiting move is this one."""
    return act(stage(**PLAY), move).everything


def as_the_opponent(scene, move):
    guest = guest_of(scene)
    scene.msg("Marcus", move)
    for command in ("score", "log F1 here", "moves", "fights", "chart", "odds"):
        guest.talk(f"!{command}")
    guest.ask("read_log", fight=1)
    return guest


def as_the_judge(scene, move):
    vika, guest = page_of(scene, "Vika"), guest_of(scene)
    scene.say("Marcus", "!judge Vika")
    guest.tap("Have Vika judge")
    vika.tap("Accept")
    guest.send("button", move)
    vika.talk("!log F1 here")
    return vika


def as_the_seats_next_holder(scene, move):
    vika = page_of(scene, "Vika")
    scene.duel()
    scene.msg("Marcus", move)
    scene.depart("Marcus")
    scene.say("Op", "!seat Marcus Vika")
    assert vika.panel["name"] == "Marcus"
    return vika


def as_a_stranger_at_the_same_address(scene, move):
    scene.duel()
    scene.msg("Marcus", move)
    scene.reconnect("Marcus")
    scene.msg("Marcus", "phrase")
    page = page_of(scene, "Marcus")
    assert page.panel["name"] == "Marcus"
    return page


@pytest.mark.parametrize(
    "act", [as_the_opponent, as_the_judge, as_the_seats_next_holder, as_a_stranger_at_the_same_address]
)
def test_what_a_page_is_sent_does_not_depend_on_anothers_waiting_move(stage, act):
    one, other = (
        re.sub(r'"(key|seen|sent)": "[^"]*"|seal \w+', "", seen_after(stage, m, act))
        for m in ("cut", "parry")
    )
    assert one == other


@pytest.mark.parametrize("box", ["pose", "talk"])
def test_a_move_typed_in_the_wrong_box_is_shown_to_nobody(scene, box):
    guest = guest_of(scene, terms="")
    assert "secret move" in guest.send(box, "cut to head")
    assert guest.said == []


def test_a_guest_is_never_sent_a_bystanders_line_or_the_channels_news(scene):
    guest = guest_of(scene, terms="")
    scene.say("Vika", "Elinor: my address is 4 Quay Street")
    scene.say("Op", "!tourney new Quay Cup")
    scene.say("Marcus", "Quay was fun", "#docks")
    guest.talk("!judge Vika")
    scene.say("Vika", "Elinor: Quay again")
    guest.talk("!log F1 here writing")
    assert "Quay" not in guest.everything


def test_challenging_someone_is_no_way_to_read_their_lines(scene):
    guest = guest_of(scene, name="The Rider")
    guest.tap("Yield")
    guest.talk("!duel Vika")
    scene.say("Vika", "the doctor called today")
    scene.say("Vika", "The_Rider: later, perhaps")
    assert "doctor" not in guest.everything
    assert guest.story.endswith("Vika (talk): The_Rider: later, perhaps")


def test_after_the_fight_only_words_to_the_guest_reach_them(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.wait("10m")
    assert guest.talk("thanks!") == "Elinor (talk): thanks!"
    scene.say("Marcus", "so, about tomorrow")
    scene.say("Marcus", "Elinor: well fought")
    assert "tomorrow" not in guest.everything
    assert guest.story.endswith("Marcus (talk): Elinor: well fought")
    scene.wait("1h")
    assert "you are in none" in guest.talk("anyone?")


def test_no_request_or_command_shows_a_guest_anothers_fight(scene):
    scene.beat("Tarl", "Vika")
    scene.say("Tarl", "!duel Vika rules=tirikelu")
    scene.say("Vika", "!accept")
    scene.say("Vika", "/me circles.")
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.during(lambda: guest.post("news", after={1: 0, 2: 0}))
    assert guest.ask("read_log", fight=1)["why"] == guest.ask("read_log", fight=2)["why"] == "log.not_yours"
    assert guest.ask("read_log", fight=3)["status"] == 200
    standings = {"ladder", "record", "cities"}  # which tell of no one fight
    acts = {"forget", "play", "invite", "spar", "dispute", "tourney"}
    for name in sorted({one.name for one in COMMANDS.values()} - standings - acts):
        for words in ("", "F2", "Vika"):
            answer = guest.talk(f"!{name} {words}", fight=2)
            assert not re.search(r"\[F[12] |Tarl v|Vika, soldier|circles|F[12] plays", answer), (
                name,
                words,
            )
        scene.now += 15_000  # within the rate limit
    assert "circles" not in guest.everything


def test_whoever_has_given_up_a_seat_reads_no_more_of_the_fight(scene):
    marcus = page_of(scene, "Marcus")
    scene.duel()
    scene.say("Op", "!seat Marcus Vika")
    marcus.tap("Assent")
    scene.say("Tarl", "that is better")
    assert "better" not in marcus.everything


def test_a_stranger_at_a_players_address_reads_none_of_their_finished_fight(scene):
    scene.duel("")
    scene.msg("Marcus", "cut")
    scene.say("Tarl", "/me whispers a secret.")
    scene.say("Tarl", "!yield")
    scene.wait("10m")
    scene.reconnect("Marcus")
    scene.msg("Marcus", "phrase")
    stranger = page_of(scene, "Marcus")
    scene.during(lambda: stranger.post("news", after={1: 0}))
    assert stranger.ask("read_log", fight=1)["why"] == "log.not_yours"
    assert not re.search("whispers|locked: cut", stranger.everything)
