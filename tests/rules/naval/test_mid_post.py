"""No clock runs out on a captain who is in the middle of a post, for up to five minutes."""

import pytest

from tests.rules.naval.test_claims import claim_capture


@pytest.mark.parametrize(("clock", "minutes"), [("10m", 14), ("off", 29)])
def test_a_post_under_way_is_heard_before_a_claim_stands(sea, clock, minutes):
    claim_capture(sea, f"clock={clock}")
    sea.wait(f"{minutes}m")
    sea.say("Tarl", "(1) My axemen meet you at the rail, +")
    assert not sea.wait("3m").tags
    assert sea.post("Tarl", "(2) and throw you back.").tags[0].startswith("[F1 P4] Tarl")
    assert "Marcus" not in sea.wait("8m").text or clock == "off"  # nor was that wait taken from the next turn
    assert sea.fight().ended is None


def test_more_lines_buy_no_more_than_five_minutes_and_what_came_is_heard(sea):
    claim_capture(sea)
    sea.wait("14m")
    for _ in range(6):
        sea.say("Tarl", "(1) My axemen meet you at the rail, +")
        assert not sea.wait("59s").tags
    assert sea.wait("10s").tags[0].startswith("[F1 P4] Tarl")
    assert sea.fight().ended is None


def test_the_turns_own_clock_loses_no_post_either_and_its_warnings_still_come(sea):
    sea.open("range=40")
    sea.orders("Marcus", "fire catapult")
    sea.say("Tarl", "(1) We pull away [row 100] +")
    assert "Tarl" in sea.wait("9m30s").text
    assert sea.wait("6m").tags[0].startswith("[F1 P2] Tarl: counted 1")


def test_a_lost_connection_does_not_concede_a_ship(sea):
    claim_capture(sea, "stakes=capture")
    sea.depart("Tarl")
    assert "over]" not in sea.wait("23h").text
    sea.arrive("Tarl")
    sea.round(Tarl="!resume", Marcus="!resume")
    sea.wait("10m")
    sea.say("Tarl", "!deny")
    assert sea.fight().ended is None


@pytest.mark.parametrize("foe_is_quick", [False, True])
def test_the_rest_of_a_closed_post_is_answered_and_spoils_no_later_one(sea, foe_is_quick):
    sea.open("range=40")
    sea.orders("Marcus", "fire catapult")
    sea.post("Tarl", "(1) We duck. (2) We bail.")
    if foe_is_quick:
        sea.post("Marcus", "(1) We wind the ropes.")
    said = sea.post("Tarl", "(3) We loose the catapult at your deck +")
    if not foe_is_quick:
        said = sea.post("Marcus", "(1) We wind the ropes.")
    assert "starts at action 3" in said.to("Tarl")[0]
    assert sea.judged("Tarl", "(1) We meet them with pikes. (2) We bail.") == "counted 1 2"
