"""Loopholes at sea, and lines that are not what they seem."""

import pytest

from tests.support.reading import logged


def claimed(sea):
    """Marcus claims Tarl's kept ship."""
    sea.say("Tarl", "!ship new Pearl type=round weapons=catapult")
    sea.open("stakes=capture chart=off", answer="ship=Pearl")
    sea.post("Marcus", "(1) Grapnels fly. (2) We swarm aboard.")
    sea.say("Marcus", "!board Tarl")


def test_to_deny_with_a_remark_is_to_deny_and_ends_the_right_to_withdraw(sea):
    claimed(sea)
    assert "denies" in sea.say("Tarl", "!deny you never hit me").text
    assert sea.say("Tarl", "!withdraw").tags == []
    assert sea.fight().running


def test_whoever_answers_a_claim_in_talk_is_told_that_it_does_not_count(sea):
    claimed(sea)
    assert "Say !deny" in sea.say("Tarl", "lol no way").to("Tarl")[0]


def test_a_scuttled_ship_is_lost_until_the_fight_is_voided(sea):
    sea.say("Tarl", "!ship new Pearl type=round weapons=catapult")
    sea.open("stakes=capture", answer="ship=Pearl")
    assert "keeps Pearl no longer" in sea.say("Tarl", "!sunk").text
    assert "no ship" in sea.say("Tarl", "!ship").only
    sea.say("Op", "!void F1 a slip")
    assert "Pearl" in sea.say("Tarl", "!ship").only


def test_a_ship_lost_in_one_fight_cannot_be_won_again_in_an_adjourned_one(sea):
    claimed(sea)
    sea.say("Op", "!adjourn")
    sea.say("Vika", "!naval Tarl stakes=capture")
    sea.say("Tarl", "!accept ship=Pearl")
    sea.say("Tarl", "!yield F2")
    sea.say("Op", "!resume F1")
    assert sea.say("Tarl", "!concede").tags[-1] == "[F1 over] Marcus wins"
    assert ["keeps Pearl" in sea.say(nick, "!ship").only for nick in ("Vika", "Marcus")] == [True, False]


@pytest.mark.parametrize("posts", [["(1) [row 100]"], ["(1) We wait.", "(1) So do we."]])
def test_an_old_offer_of_a_range_cannot_be_taken_up(sea, posts):
    sea.open()
    sea.say("Marcus", "!range Tarl 20")
    for nick, post in zip(("Marcus", "Tarl"), posts, strict=False):
        sea.post(nick, post)
    assert "Agreed" not in sea.say("Tarl", "!range Marcus 20").text


def test_a_question_about_a_post_is_no_post_and_a_late_tail_is_kept_with_its_own(sea):
    sea.open()
    sea.post("Marcus", "(1) We turn (2) Archers loose at the helmsman, the arrows")
    sea.wait("3s")
    sea.say("Marcus", "falling thick as rain upon the stern castle.")
    assert sea.post("Tarl", "ok so you did 1) turn and 2) fire right?") == []
    assert [line[:2] for line in logged(sea, "Marcus")[:2]] == [("Post 1", "pose")] * 2
