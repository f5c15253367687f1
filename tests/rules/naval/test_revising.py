import pytest


def test_an_action_sent_after_the_post_closed_is_part_of_it(sea):
    sea.open("range=90")
    sea.post("Marcus", "(1) [row 50] (2) The archers loose.")
    sea.wait("1s")
    said = sea.post("Marcus", "(3) [fire catapult]", "(4) The archers loose again. (5) Row. (6) Turn.")
    assert said.tags == ["[F1 P1] Marcus: counted 1 2 3 4 5 | void 6 (over five) | next Tarl"]
    assert (sea.ship("Marcus").at, "clock starts" in said.text) == ((0, -40), True)
    assert "P1 action 4: a second shot" in sea.msg("Op", "flags").only
    assert "(3) [fire catapult] {Counted. Added at" in sea.msg("Op", "log F1 here").text


def test_an_addition_times_the_post_again_and_restarts_the_other_clock(sea):
    sea.open("range=40")
    sea.orders("Marcus", "fire catapult")
    sea.wait("9m")
    sea.post("Tarl", "(1) We row. (2) We turn.")
    assert "unanswered" in sea.msg("Op", "flags").only
    sea.wait("2m")
    assert sea.judged("Tarl", "(3) Your stone misses. (4) We jeer.") == "counted 1 2 3 | void 4 (late)"
    assert "unanswered" not in sea.msg("Op", "flags").only
    sea.wait("5m")
    for line in ("(5) We sing.", "!undo"):
        assert "time for P2 has run out" in sea.post("Tarl", line).only
    sea.wait("4m")
    assert sea.judged("Marcus", "(1) We row.") == "counted 1"


def test_a_post_is_taken_back_once_a_turn_and_wins_no_time(sea):
    sea.open("range=40")
    sea.orders("Marcus", "fire catapult")
    before = sea.state.waters
    sea.wait("8m")
    sea.post("Tarl", "(1) [accept] (2) [fire catapult] (3) [row 10]", "!sunk Marcus")
    sea.wait("3m")
    assert sea.say("Tarl", "!undo").tags[1:] == ["[F1 P2] Tarl: counted none | next Tarl"]
    assert sea.state.waters == before
    assert sea.orders("Tarl", "evade", "row 10") == "counted 1 | void 2 (late)"
    assert "one post this turn" in sea.say("Tarl", "!undo").only
    sea.post("Marcus", "(1) We row.")
    assert "takes back P5" in sea.post("Tarl", "(1) We row.", "!undo").text


@pytest.mark.parametrize("change", ["!undo", "(2) We turn."])
@pytest.mark.parametrize("answer", ["(1) We row.", "(1) We row +", "!deny", "16m"])
def test_an_answered_post_stands(sea, change, answer):
    sea.open()
    sea.post("Marcus", "(1) We ram. [attack]", "!sunk Tarl" if answer == "!deny" else "hm")
    sea.wait(answer) if answer == "16m" else sea.say("Tarl", answer)
    said = sea.post("Marcus", change)
    assert not any("P1" in tag for tag in said.tags)
    assert "Marcus" in [target for target, _ in said] or "Marcus: " in said.channel[-1]
    assert len(sea.state.post(1).actions) == 1


def test_an_addition_that_came_before_the_answer_counts(sea):
    sea.open()
    sea.post("Marcus", "(1) We row.")
    sea.say("Marcus", "(2) We turn.")
    assert sea.post("Tarl", "(1) We wait.").tags[0] == "[F1 P1] Marcus: counted 1 2 | next Tarl"


def test_a_number_that_is_taken_and_a_ruling_are_not_overwritten(sea):
    sea.open()
    sea.post("Marcus", "(1) We row. (2) We turn.")
    assert "Go on from (3)" in sea.post("Marcus", "(2) We stop.").only
    assert "!undo" in sea.post("Marcus", "(1) We stop.").only
    sea.say("Op", "!strike P1 2 unrealistic")
    assert "judge has ruled" in sea.say("Marcus", "!undo").only


def test_a_change_cannot_void_what_a_third_captain_has_done_since(sea):
    sea.open("range=40")
    sea.say("Vika", "!join Tarl weapons=catapult")
    sea.post("Marcus", "Tarl: (1) We wait.")
    assert sea.orders("Vika", "fire catapult") == "counted 1"
    assert "would change P2" in sea.post("Marcus", "(2) [row back 300]").only
