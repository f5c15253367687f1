import pytest


def board(sea, boarder="Marcus", other="Tarl"):
    sea.orders(boarder, "grapple", "haul", to=f"{other}: ")
    sea.post(other, f"{boarder}: (1) We brace.")
    return sea.post(boarder, f"{other}: (1) [board]")


def test_a_boarded_round_ship_is_captured_with_all_aboard(sea):
    sea.open("range=20 stakes=capture", answer="ship=round")
    sea.say("Vika", "!aboard Tarl")
    sea.say("Op", "!admit Vika")
    assert board(sea).tags == ["[F1 P3] Marcus: counted 1 | next Tarl"]
    said = sea.say("Tarl", "!concede")
    assert said.tags == ["[F1 over] Marcus wins"]
    assert "Tarl and Vika taken captive" in said.text


def test_a_round_ship_cannot_board(sea):
    sea.open("range=20", own="ship=round")
    assert sea.orders("Marcus", "grapple") == "counted none | void 1 (a round ship has no boarders)"


@pytest.mark.parametrize("answer", ["evade", "block grapple", "cut the lines"])
def test_a_grapple_can_be_thrown_off(sea, answer):
    sea.open("range=20")
    sea.orders("Marcus", "grapple", "haul")
    sea.orders("Tarl", answer)
    assert sea.orders("Marcus", "board") == "counted none | void 1 (not grappled to Tarl)"


def test_the_brawl_decides_the_ships_and_the_sea_fight_goes_on(sea):
    sea.open("range=20 poses=off", answer="as=light")
    sea.say("Vika", "!join Tarl")
    sea.post("Vika", "(1) We hurry over. [attack]")
    assert "Marcus 6, Tarl 2" in board(sea).text
    assert "waits until the boarding" in sea.msg("Marcus", "(1) We wave.").only
    assert "nowhere to flee" in sea.msg("Tarl", "cut and flee").only
    sea.wait("8m")
    assert sea.round(Marcus="cut", Tarl="thrust").tags == ["[F1 R1] Marcus 6 | Tarl 1"]
    sea.wait("8m")
    said = sea.round(Marcus="cut", Tarl="thrust")
    assert "Tarl's ship is captured" in said.text
    assert sea.fight().fates == {"Tarl": "captured"}
    assert (
        sea.judged("Marcus", "(1) We turn on the other.") == "counted 1"
    )  # the brawl's time was not charged


def test_others_post_through_every_phase_of_a_brawl(sea):
    sea.open("range=20")
    sea.say("Vika", "!join Marcus")
    sea.say("Kam", "!join Tarl")
    board(sea)
    sea.msg("Marcus", "cut")
    said = sea.post("Vika", "(1) We row.")
    assert said == [("#arena", "[F1 P4] Vika: counted 1 | next Kam")]
    assert sea.msg("Tarl", "thrust").tags == ["[F1 R1] write: Marcus, then Tarl"]
    assert sea.judged("Kam", "(1) We row.", "(2) We turn.") == "counted 1 2"
    assert sea.judged("Vika", "(1) We row.") == "counted 1"
    sea.say("Kam", "(1) We row +")
    sea.say("Marcus", "swings")
    assert sea.say("Tarl", "stumbles").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert sea.judged("Kam", "(2) and turn.") == "counted 1 2"
    assert "in a boarding" in sea.post("Vika", "Tarl: (1) We shoot.").to("Vika")[0]


def test_two_brawls_can_run_at_once(sea):
    sea.open("range=20 poses=off")
    sea.say("Vika", "!join Marcus")
    sea.say("Kam", "!join Tarl")
    board(sea)
    sea.msg("Marcus", "cut")
    sea.say("Kam", "!boarded")
    said = sea.round(Tarl="thrust", Vika="parry", Kam="thrust")
    assert said.tags == ["[F1 R1] Marcus 6 | Tarl 5 | Vika 5 | Kam 6"]


def test_passengers_fight_on_after_their_captain_is_subdued(sea):
    sea.open("range=20 poses=off", answer="as=light")
    sea.say("Vika", "!aboard Tarl as=kur")
    board(sea)
    for _ in range(2):
        sea.round(Marcus="cut at Tarl", Tarl="thrust", Vika="parry")
    assert sea.fight().fates == {}
    for _ in range(4):
        said = sea.round(Marcus="cut", Vika="parry")
    assert said.tags[-1] == "[F1 over] Tarl and Vika win"


def test_striking_the_boarding_calls_off_the_brawl(sea):
    sea.open("range=20")
    board(sea)
    sea.round(Marcus="cut", Tarl="thrust")
    assert "boarding between Marcus and Tarl is over" in sea.say("Op", "!strike P1 1 too far to throw").text
    assert sea.judged("Tarl", "(1) [row 10]") == "counted 1"


def test_a_post_overtaken_by_its_writers_own_boarding_is_not_dropped_in_silence(sea):
    sea.open("range=20")
    sea.say("Vika", "!join Tarl")
    sea.post("Vika", "(1) We hurry over.")
    sea.orders("Marcus", "grapple", "haul", to="Tarl: ")
    sea.post("Tarl", "(1) We brace.")
    said = sea.post("Marcus", "Tarl: (1) [board]", "Vika: (1) We wave.")
    assert "waits until the boarding is decided" in said.to("Marcus")[0]


def test_a_brawl_that_subdues_everyone_parts_the_ships(sea):
    sea.open("range=20 poses=off as=light", answer="as=light")
    ring = ["Marcus", "Tarl", "Kam", "Vika", "Ho", "Ute"]  # each one's move beats the next one's
    for place in range(2, 6):
        sea.say(ring[place], f"!aboard {ring[place % 2]} as=light")
    board(sea)
    moves = {n: f"{('cut', 'thrust', 'parry')[i % 3]} at {ring[(i + 1) % 6]}" for i, n in enumerate(ring)}
    sea.round(**moves)
    said = sea.round(**moves)
    assert "drift apart" in said.text
    assert sea.judged("Tarl", "(1) [row 10]") == "counted 1"


def test_a_yield_on_deck_gives_up_the_ship(sea):
    sea.open("range=20")
    board(sea)
    assert sea.say("Tarl", "!yield").tags == ["[F1 over] Marcus wins"]


@pytest.mark.parametrize(("nick", "line"), [("Tarl", "!boarded"), ("Op", "!verdict Tarl boarded: no answer")])
def test_a_boarding_told_in_prose_starts_the_brawl(sea, nick, line):
    sea.open()
    assert "Marcus boards Tarl's ship" in sea.say(nick, line).text


def test_a_faster_ship_gets_away_in_two_fleeing_posts(sea):
    sea.open(own="ship=serpent", answer="ship=round")
    sea.orders("Marcus", "flee")
    sea.orders("Tarl", "raise sails", "row 400")
    assert "Marcus claims that the ship has got away" in sea.post("Marcus", "(1) [flee]").only
    assert sea.say("Tarl", "!concede").tags == ["[F1 over] Marcus escapes"]


def test_a_ship_that_cannot_open_the_distance_does_not_get_away(sea):
    sea.open(own="ship=round")
    for _ in range(4):
        sea.orders("Marcus", "flee", "flee")
        sea.orders("Tarl", "row 400")
    assert sea.state.waters.claims == ()


def test_a_ship_must_outrun_both_of_its_pursuers(sea):
    sea.open(answer="ship=serpent")
    sea.say("Vika", "!join Marcus from=south")
    for _ in range(2):
        sea.post("Marcus", "(1) We watch.")
        sea.post("Vika", "(1) We watch.")
        sea.orders("Tarl", "flee", to="Marcus: ")
        assert sea.state.waters.claims == ()
        sea.orders("Tarl", "flee")
    assert "over]" not in sea.say("Marcus", "!concede").text
    assert sea.say("Vika", "!concede").tags == ["[F1 over] Tarl escapes"]


def test_every_captain_must_agree_to_end_it_or_the_leader_say_so(sea):
    sea.open()
    sea.say("Vika", "!join Marcus")
    sea.post("Vika", "(1) We come up astern.")
    assert "over]" not in sea.say("Marcus", "!draw").text + sea.say("Tarl", "!draw").text
    assert sea.say("Op", "!draw").tags == ["[F1 over] draw"]


def test_a_captain_who_withdraws_with_a_passenger_aboard_hands_nobody_a_win(scene):
    scene.duel("", command="naval")
    scene.say("Vika", "!aboard Tarl")
    assert scene.say("Tarl", "!withdraw").tags == ["[F1 over] withdrawn"]
