from dataclasses import replace

import pytest

from gorbot.app import LEDGERS
from gorbot.features.prizes.queries import Prizes
from gorbot.store.ledgers import rebuild


def claim_capture(sea, terms="", answer="ship=round"):
    sea.open(f"range=20 {terms}", answer=answer)
    sea.orders("Marcus", "grapple", "haul")
    sea.post("Tarl", "(1) Axemen cut your lines.")
    return sea.post("Marcus", "(1) [board]")


def test_the_judge_can_strike_and_restore_until_a_capture_stands(sea):
    assert "Tarl: !concede or !deny within 15m" in claim_capture(sea).only
    assert "Marcus claims" in sea.say("Vika", "!score").only
    sea.say("Op", "!strike P3 1 the lines were cut")
    assert "Nothing is claimed" in sea.say("Tarl", "!concede").only
    assert "Marcus claims" in sea.say("Op", "!restore P3 1").only
    assert sea.say("Op", "!verdict Tarl captured: too few axes").tags == ["[F1 over] Marcus wins"]


@pytest.mark.parametrize(("clock", "minutes"), [("10m", 15), ("off", 30)])
def test_silence_concedes_after_a_warning_and_a_restart_costs_no_time(sea, clock, minutes):
    claim_capture(sea, f"clock={clock}")
    sea.restart(away=3_600_000)
    assert "1m left to !concede" in sea.wait(minutes * 60_000 - 2000).text
    said = sea.wait("1s")
    assert (said.tags, "post again" in said.text) == (["[F1 over] Marcus wins"], False)


@pytest.mark.parametrize("answer", ["!deny", "(1) There is nobody on my deck."])
def test_a_disputed_claim_waits_and_silence_after_that_saves_nobody(sea, answer):
    claim_capture(sea)
    sea.post("Tarl", answer)
    if answer != "!deny":
        sea.post("Marcus", "(1) We wait.")
    sea.wait("16m")
    assert sea.fight().ended is None
    sea.post("Marcus", "(1) We take the helm.", "!board")
    assert sea.wait("16m").tags == ["[F1 over] Marcus wins"]


def test_the_judge_dismisses_a_claim_and_it_takes_a_post_to_renew_it(sea):
    sea.open()
    sea.post("Marcus", "(1) We ram.", "!sunk Tarl")
    assert "dismisses Marcus's claim" in sea.msg("Op", "deny").only
    assert "Post again" in sea.say("Marcus", "!sunk Tarl").only
    assert sea.wait("20m").tags == []


def test_a_claim_to_have_boarded_a_warship_starts_the_brawl_and_its_moves(sea):
    sea.open("chart=off")
    sea.post("Marcus", "(1) We board.", "!board")
    assert "numbered actions" in sea.say("Tarl", "!moves").only
    assert "Marcus boards Tarl's ship" in sea.say("Tarl", "!concede").text
    assert "cut to head" in sea.say("Tarl", "!moves").only
    assert "boarding decides" in sea.say("Tarl", "!sunk").only


def test_a_captain_sinks_their_own_ship_at_once_and_is_no_captive(sea):
    sea.open("stakes=capture")
    said = sea.say("Tarl", "!sunk")
    assert (said.tags, "captive" in said.text) == (["[F1 over] Marcus wins"], False)


def test_a_ship_that_is_being_taken_is_not_scuttled_on_a_word(sea):
    claim_capture(sea)
    assert "Marcus: !concede or !deny" in sea.say("Tarl", "!sunk").only


def test_several_claims_are_asked_about(sea):
    sea.open()
    sea.say("Vika", "!join Marcus")
    sea.post("Marcus", "(1) We ram.", "!sunk Tarl")
    sea.say("Vika", "!flee")
    assert "Marcus or Vika" in sea.say("Tarl", "!concede").only
    sea.say("Tarl", "!concede Vika")
    assert sea.fight().fates == {"Vika": "fled"}


@pytest.mark.parametrize(
    ("nick", "line", "answer"),
    [
        ("Marcus", "!sunk Tarl", "in a post to Tarl first"),
        ("Marcus", "!sunk Kam", 'no "Kam"'),
        ("Tarl", "!board", "has no boarders"),
        ("Tarl", "!deny", "Nothing is claimed"),
        ("Op", "!deny", "No claim is open"),
        ("Vika", "!flee", "passenger"),
        ("Vika", "!range Marcus 80", "passenger"),
    ],
)
def test_a_bad_claim_changes_nothing(sea, nick, line, answer):
    sea.open(answer="ship=round")
    sea.say("Vika", "!aboard Tarl")
    before = sea.state
    assert answer in sea.say(nick, line).only
    assert sea.state == before


def test_away_from_the_sea_these_words_are_as_they_were(sea):
    words = ("!range 80", "!sunk", "!board", "!deny", "!undo", "!concede", "!rnage")
    assert [line for word in words for line in sea.say("Vika", word)] == []
    assert "parry and flee" in sea.say("Vika", "!flee").only
    assert "parry and flee" in sea.say("Vika", "!help flee").only
    sea.duel()
    assert "say !yield" in sea.say("Tarl", "!concede").only


def test_a_fight_opened_under_version_one_keeps_its_rules(sea, monkeypatch):
    packs = sea.app.library.packs
    monkeypatch.setitem(packs, "naval", replace(packs["naval"], name="old-naval", version=1))
    sea.open("range=20", answer="ship=round")
    assert "Row or sail away" in sea.say("Tarl", "!flee").only
    sea.orders("Marcus", "grapple", "haul")
    sea.post("Tarl", "(1) We had already left.")
    assert "back" not in sea.msg("Op", "flags").only
    assert sea.post("Marcus", "(1) [board]").tags[-1] == "[F1 over] Marcus wins"


def ships(sea, nick):
    return sea.msg(nick, "ship").only


def take_the_dorna(sea, terms="stakes=capture"):
    sea.say("Tarl", "!ship new Dorna type=round weapons=catapult")
    claim_capture(sea, terms, answer="ship=Dorna")


@pytest.mark.parametrize("ending", ["!concede", "!yield", "!boarded"])
def test_a_kept_ship_goes_to_its_captor_and_back_if_the_fight_is_void(sea, ending):
    take_the_dorna(sea)
    assert "Marcus now keeps Dorna" in sea.say("Tarl", ending).text
    rebuild(sea.app.db, LEDGERS)
    sea.say("Tarl", "!dispute F1 unfair")
    assert ships(sea, "Marcus") == "Marcus keeps Dorna, a round ship (catapult)."
    assert "keep no ship" in ships(sea, "Tarl")
    assert "Dorna goes back to Tarl" in sea.say("Op", "!void F1 a muddle").text
    assert ("Dorna" in ships(sea, "Tarl"), "keep no ship" in ships(sea, "Marcus")) == (True, True)


@pytest.mark.parametrize(
    ("terms", "nick", "ending"),
    [
        ("stakes=spar", "Tarl", "!concede"),
        ("stakes=capture", "Op", "!void a muddle"),
    ],
)
def test_otherwise_a_ship_stays_with_its_owner(sea, terms, nick, ending):
    take_the_dorna(sea, terms)
    assert sea.say(nick, ending).tags
    assert ("Dorna" in ships(sea, "Tarl"), "keep no ship" in ships(sea, "Marcus")) == (True, True)


def test_a_prize_survives_deleting_a_name_that_is_taken_and_being_lost_again(sea):
    take_the_dorna(sea)
    sea.say("Marcus", "!ship new Dorna type=tarn")
    sea.say("Tarl", "!ship delete Dorna")
    assert "under the name Dorna 2" in sea.say("Tarl", "!concede").text
    sea.say("Vika", "!naval Marcus stakes=capture")
    sea.say("Marcus", '!accept ship="Dorna 2"')
    assert "Vika now keeps Dorna 2" in sea.say("Marcus", "!yield").text
    sea.say("Op", "!void F1 a muddle")
    assert Prizes(sea.app.db).hand_back(2, sea.now) == []
    assert [ships(sea, nick).count("Dorna") for nick in ("Tarl", "Marcus", "Vika")] == [1, 1, 0]


def test_the_judge_is_asked_which_of_two_enemies_takes_the_prize(sea):
    sea.say("Tarl", "!ship new Dorna type=round")
    sea.open("stakes=capture", answer="")
    sea.say("Vika", "!join Marcus")
    sea.say("Op", "!admit Vika")
    assert "captured by Marcus or Vika" in sea.say("Op", "!verdict Tarl captured: surrounded").only
    assert "Vika now keeps Dorna" in sea.say("Op", "!verdict Tarl captured by Vika: surrounded").text
