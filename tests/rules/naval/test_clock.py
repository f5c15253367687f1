import pytest

from gorbot.base.text import MINUTE, SECOND


def actions(count):
    return " ".join(f"({number}) We row." for number in range(1, count + 1))


@pytest.fixture
def attacked(sea):
    """Marcus attacked two seconds ago."""
    sea.open("range=50")
    sea.orders("Marcus", "fire catapult")
    return sea


def answer_after(sea, time, post):
    sea.wait(time - 2 * SECOND)
    return sea.judged("Tarl", post)


@pytest.mark.parametrize(
    ("time", "count", "result"),
    [
        (10 * MINUTE, 3, "counted 1 2 3"),
        (10 * MINUTE + 999, 3, "counted 1 2 3"),
        (10 * MINUTE + SECOND, 3, "counted 1 2 | void 3 (late)"),
        (15 * MINUTE, 3, "counted 1 2 | void 3 (late)"),
        (15 * MINUTE + SECOND, 2, "counted none | void 1 (too late) 2 (too late)"),
        (MINUTE, 6, "counted 1 2 3 4 5 | void 6 (over five)"),
        (11 * MINUTE, 6, "counted 1 2 3 4 | void 5 (late) 6 (over five)"),
    ],
)
def test_lateness_and_the_cap(attacked, time, count, result):
    assert answer_after(attacked, time, actions(count)) == result


def test_the_action_lost_is_the_last_valid_one(attacked):
    result = answer_after(attacked, 11 * MINUTE, "(1) [row 10] (2) [row 20] (3) [row 900] (4) [accept]")
    assert result == "counted 1 4 | void 2 (late) 3 (oars: 900 yards, at most 400)"
    assert attacked.ship("Tarl").at == (0, -10)


def test_a_post_is_timed_by_its_last_line(attacked):
    attacked.say("Tarl", "(1) We row. +")
    assert answer_after(attacked, 11 * MINUTE, "(2) We turn.") == "counted 1 | void 2 (late)"


def test_a_warning_comes_before_each_limit_and_then_the_attack_lands(attacked):
    assert "1m left to answer Marcus in full" in attacked.wait("9m").only
    assert "1m left to answer Marcus at all" in attacked.wait("5m").only
    assert "attacks land (catapult)" in attacked.wait("1m").only
    assert attacked.ship("Tarl").hits == 1
    attacked.wait("10m")  # the attacker's clock started when the limit passed
    assert attacked.judged("Marcus", actions(2)) == "counted 1 | void 2 (late)"


def test_no_clock_runs_before_the_first_attack_post(sea):
    sea.open()
    sea.orders("Marcus", "row 100", "fire catapult")
    assert answer_after(sea, 20 * MINUTE, actions(2)) == "counted 1 2"


@pytest.mark.parametrize(
    "lines", [["!attack", "(1) Loose!"], ["(1) Loose!", "!attack"], ["(1) Loose! [attack]"]]
)
def test_a_captain_marks_a_prose_attack(sea, lines):
    sea.open()
    assert "clock starts" in sea.post("Marcus", *lines).text
    assert answer_after(sea, 10 * MINUTE + SECOND, actions(2)) == "counted 1 | void 2 (late)"


def test_a_mark_long_after_the_post_is_no_trap(sea):
    sea.open()
    sea.post("Marcus", "(1) Loose!")
    sea.wait("16m")
    sea.say("Marcus", "!attack")
    assert answer_after(sea, 5 * MINUTE, actions(2)) == "counted 1 2"


@pytest.mark.parametrize(("seconds", "result"), [(60, "counted 1"), (90, "(late)"), (91, "(too late)")])
def test_another_clock_has_its_second_limit_at_one_and_a_half(sea, seconds, result):
    sea.open("range=50 clock=1m")
    sea.orders("Marcus", "fire catapult")
    assert answer_after(sea, seconds * SECOND, actions(1)).endswith(result)


def test_with_the_clock_off_nobody_is_late(sea):
    sea.open("range=50 clock=off")
    sea.orders("Marcus", "fire catapult")
    assert answer_after(sea, 20 * MINUTE, actions(1)) == "counted 1"


def test_each_opponent_has_a_clock_of_their_own(attacked):
    attacked.say("Vika", "!join Marcus weapons=archers")
    attacked.wait("6m")
    attacked.orders("Vika", "fire archers")
    attacked.wait("6m")
    assert attacked.judged("Tarl", "Vika: (1) Duck.") == "counted 1"
    assert attacked.judged("Tarl", "(1) Duck.") == "counted none | void 1 (late)"


def test_a_restart_charges_nobody_and_forgives_nothing(attacked):
    attacked.wait("9m")
    attacked.restart(away=60 * MINUTE)
    assert attacked.judged("Tarl", actions(1)) == "counted 1"
    attacked.wait("9m")
    attacked.restart(away=60 * MINUTE)
    attacked.wait("2m")
    assert attacked.judged("Marcus", actions(1)) == "counted none | void 1 (late)"


def test_a_disconnected_captain_gets_extra_time(attacked):
    attacked.depart("Tarl")
    attacked.wait("8m")
    attacked.arrive("Tarl")
    assert answer_after(attacked, 9 * MINUTE, actions(1)) == "counted 1"


def test_a_post_is_answered_while_the_other_captain_is_disconnected(attacked):
    attacked.depart("Marcus")
    assert attacked.judged("Tarl", actions(1)) == "counted 1"


def test_the_judge_gives_time_and_adjourns(attacked):
    attacked.say("Op", "!extend 5m")
    attacked.wait("7m")
    attacked.say("Op", "!adjourn")
    attacked.wait("2d")
    attacked.say("Op", "!resume")
    assert answer_after(attacked, 7 * MINUTE, actions(1)) == "counted 1"


def test_a_deserted_fight_adjourns_and_falls_silent(attacked):
    attacked.wait("2h")
    assert attacked.fight().halt == "adjourned"
    assert attacked.wait("1d") == []


def test_a_captain_who_never_answers_can_be_claimed_against(attacked):
    for _ in range(2):
        attacked.wait("15m")
        attacked.post("Marcus", actions(1))
    attacked.wait("26h")
    assert attacked.say("Marcus", "!claim").tags == ["[F1 over] Marcus wins"]
