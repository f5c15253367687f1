"""Each kind of fight, played to its end under `gorbot play`, between a desktop and a phone."""

import json
import re

import pytest

from tests.web.play.player import DESKTOP, in_chromium

CUT, PARRY = "cut to head", "parry and lunge"


def sent(player):
    return [request.post_data_json.get("text", "") for request in player.requests if request.post_data]


@in_chromium
def test_two_guests_write_a_duel(room, players):
    one, other = players.new(DESKTOP), players.new()
    one.page.goto(room.address)
    one.tap("Invite")
    one.sees("Give a name for your fighter.")
    one.inspect("open door")
    one.walk_in(room, "Invite", "to=2")
    link = one.link()
    one.inspect("link")
    other.page.goto(link)
    other.sees(f"{one.name} challenges you to a duel")
    assert other.page.url == room.address
    other.inspect("invitation")
    other.box("Your name").fill(other.name)
    other.button("Accept").tap()
    other.sees("beats stop thrust")
    other.inspect("choosing")
    for number in (1, 2):
        other.move(PARRY, number)
        other.is_told(f"Waiting for {one.name} to move")
        other.sees(f"Your move is locked: {PARRY}.")
        assert "locked: parry" not in one.page.content()
        one.move(CUT, number)
        for writer in (one, other):
            writer.is_told("Write your action")
            if number == 1 and writer is other:
                one.say("one moment, the kettle")
                other.sees("one moment, the kettle")
                other.inspect("writing")
            writer.pose(f"{writer.name} steps in, blade high.\n\n“That makes {number},” comes the cry.")
    for reader in (one, other):
        reader.ends(f"{other.name} wins")
        assert reader.times_shown("steps in, blade high") == 4
        reader.sees(re.compile(rf"\[{reader.fight} R2\] {one.name} 4 \| {other.name} 6 \| seal \w+"))
    other.checks_the_log()
    other.inspect("checked")


@in_chromium
def test_a_spar_begins_from_the_first_screen_which_is_small_and_all_from_this_site(room, players):
    player = players.new()
    player.walk_in(room, "Spar", "to=1")
    player.button(CUT).wait_for()
    loaded = player.page.evaluate(
        "performance.getEntries().filter((one) => one.transferSize).map((one) => one.transferSize)"
    )
    assert len(loaded) >= 3 and sum(loaded) < 100_000
    player.spars_to_the_end("A careful cut.")
    player.ends("wins")
    assert {request.url.split("/")[2] for request in player.requests} == {f"127.0.0.1:{room.port}"}


@in_chromium
def test_a_blind_move_stays_in_the_browser_until_the_commitments_are_posted(room, players):
    one, other = players.pair(room, "blind=on to=1 poses=off")
    other.button(PARRY).tap()
    other.sees("Your move is sealed: parry")
    other.page.reload()
    other.sees("Your move is sealed: parry")
    other.inspect("sealed")
    before = json.dumps([[request.url, request.post_data] for request in other.requests])
    assert "!commit" in before and "parry" not in before
    one.tap(CUT)
    other.ends(f"{other.name} wins")
    (reveal,) = [text for text in sent(other) if text.startswith("!reveal")]
    assert "parry" in reveal and reveal.split()[-1] not in before
    other.checks_the_log()


@in_chromium
def test_three_brawl_and_each_picks_a_target(room, players):
    one, other = players.pair(room, "brawl to=1 poses=off")
    third = players.new()
    third.walk_in(room, "Just come in")
    third.is_told("Welcome")
    third.inspect("lobby")
    third.say(f"!join {one.fight}")
    for player, target, move in ((third, other, PARRY), (other, third, CUT), (one, third, CUT)):
        player.pick("Aim at", target.name)
        if player is third:
            third.inspect("brawl")
        player.tap(move)
        player.sees(f"locked: {move} at {target.name}")
    for player in (one, other, third):
        player.ends(f"{third.name} wins")


@pytest.mark.parametrize("blind", ["off", "on"])
@in_chromium
def test_a_battle_is_ordered_unit_by_unit(room, players, blind):
    one, other = players.new(DESKTOP), players.new()
    one.walk_in(room, "Invite", f"battle army=2 archers poses=off rout=1 blind={blind}")
    other.accept(one.link(), "army=archers, infantry")
    other.pick("Give the order to", "archers")
    other.pick("Aim at", "archers #1")
    other.move("center", 1)
    other.sees(re.compile("So far: archers.* center"))
    assert other.page.get_by_role("radio", name="infantry").is_checked()
    if blind == "off":
        other.inspect("battle")
    other.pick("Aim at", "archers #2")
    other.move("center", 1)
    other.is_told(f"Waiting for {one.name}")
    one.tap("right flank")
    one.ends(f"{other.name} wins")
    orders = [text for text in sent(other) if "center" in text]
    assert [order.count("center") for order in orders] == ([2] if blind == "on" else [1, 1])
    other.checks_the_log()


@in_chromium
def test_a_dice_fight_asks_for_each_open_order_in_turn(room, players):
    one, other = players.pair(room, "rules=tirikelu rounds=1 poses=off")
    attacker, defender = (other, one) if other.button("full attack").count() else (one, other)
    attacker.button("full attack").wait_for()
    attacker.inspect("dice")
    attacker.tap("full attack")
    defender.tap("full parry")
    for player in (one, other):
        player.ends(re.compile("wins|draw"))
    other.checks_the_log()


@in_chromium
def test_a_sea_fight_is_posted_claimed_and_conceded(room, players):
    one, other = players.pair(room, "naval weapons=catapult range=40")
    one.is_told("Write your post")
    one.pose("(1) The arm thuds against its stop [fire catapult]\n(2) The drum quickens [row 10]")
    other.sees(f"{one.name}: counted 1 2")
    other.is_told("on the clock")
    other.inspect("sea")
    other.pose("The stone goes through our planks [accept] (1) We bail for our lives.")
    one.is_told("Write your post")
    one.say(f"!sunk {other.name}")
    other.sees("ship is sunk")
    other.say("!concede")
    one.ends(f"{one.name} wins")
    other.checks_the_log()
