"""Voided bouts, and what an organiser may do."""

import pytest

from tests.support.cups import Cup


def test_a_voided_bout_is_fought_again_if_nothing_rests_on_it(scene):
    cup = Cup(scene, 4, by="Vika")
    one, two, three, four = cup.seeds
    cup.beat(one, four)
    cup.beat(two, three)
    cup.ready(one)
    assert "disputes F1, a bout of T1" in scene.msg(four, "dispute F1 my client froze").to("Vika")[0]
    scene.say("Vika", "!void F1 agreed")
    assert f"semi-final: {one} and {four} must fight again" in scene.say(one, "!assent").text
    assert cup.due == [(one, four)]
    cup.beat(four, one)
    assert cup.due == [(four, two)]


def test_a_fight_voided_while_it_runs_is_fought_again(scene):
    cup = Cup(scene, 2)
    cup.ready("Ana", "Bo")
    assert "Say !tourney ready" in scene.say("Op", "!void a muddle").to("Ana")[0]
    assert "[T1 over] Bo wins" in cup.beat("Bo", "Ana").text


def test_otherwise_all_waits_for_the_organiser_and_the_choice_is_recorded(scene):
    cup = Cup(scene, 8)
    first = cup.due[0]
    for _ in range(5):
        cup.beat(*cup.due[0])
    assert (
        "waits for Op or a proctor, whoever has not entered, to choose"
        in scene.say("Op", "!void F1 a muddle").to("Op")[0]
    )
    assert not scene.wait("2h")
    assert "R0]" not in cup.ready(*cup.due[0]).text
    scene.restart()
    assert "Op chooses to keep the bracket" in scene.say("Op", "!tourney stand").channel[0]
    assert '"by":"Op","fight":1,"kind":"chose","replay":false' in scene.journal("T1")
    assert "R0]" in scene.wait("1s").text
    scene.say(cup.due[0][1], "!yield")
    cup.play_out()
    assert cup.state.ended.winner == first[0]


def test_a_replay_takes_back_all_that_followed_and_nothing_else(scene):
    cup = Cup(scene, 4)
    one, two, three, four = cup.seeds
    cup.beat(one, four)
    cup.beat(two, three)
    cup.ready(one, two)
    scene.say("Op", "!void F1 a muddle")
    scene.say("Op", "!tourney replay F1")
    assert "[T1 over]" not in scene.say(two, "!yield").text
    cup.beat(four, one)
    assert cup.due == [(four, two)]


def test_a_void_summons_nobody_who_has_been_forgotten(scene):
    Cup(scene, 2).beat("Ana", "Bo")
    scene.msg("Ana", "forget me")
    assert "[T1 over] Bo wins" in scene.say("Op", "!void F1 a muddle").text


def test_voiding_the_losers_one_win_in_three_changes_nothing(scene):
    cup = Cup(scene, 2, "best=3")
    for pair in (("Bo", "Ana"), ("Ana", "Bo"), ("Ana", "Bo")):
        cup.beat(*pair)
    assert len(scene.say("Op", "!void F1 a muddle")) == 1
    assert cup.state.ended.winner == "Ana"
    assert "must fight again" in scene.say("Op", "!void F2 a muddle").text


def test_a_swiss_round_is_paired_again_if_none_of_it_has_begun(scene):
    cup = Cup(scene, 4, "format=swiss")
    (one, three), (two, four) = cup.due
    cup.beat(one, three)
    cup.beat(two, four)
    scene.say("Op", "!void F2 a muddle")
    cup.beat(four, two)
    assert cup.due == [(one, four), (two, three)]


def test_a_voided_final_takes_back_the_championship_and_its_prize(scene):
    scene.say("Op", "!title new Crown")
    scene.say("Op", "!title award Crown Tarl")
    cup = Cup(scene, 2, "prize=crown")
    assert "Ana takes the title Crown" in cup.beat("Ana", "Bo").channel[-1]
    scene.restart()
    assert "the title Crown goes back to Tarl" in scene.say("Op", "!void F1 a muddle").text
    assert "Tournaments won" not in scene.say("Vika", "!record Ana").only
    scene.restart()
    assert "Bo takes the title Crown" in cup.beat("Bo", "Ana").text


@pytest.mark.parametrize("since", ["time", "a defence"])
def test_a_settled_tournament_is_not_reopened_unasked(scene, since):
    scene.say("Op", "!title new Crown")
    cup = Cup(scene, 2, "prize=crown")
    cup.beat("Ana", "Bo")
    if since == "time":
        scene.wait("8d")
    else:
        scene.say("Tarl", "!title challenge")
        scene.say("Ana", "!accept")
        scene.say("Tarl", "!yield")
    assert "to choose" in scene.say("Op", "!void F1 a muddle").text
    assert "[T1 over] Ana wins" in scene.say("Op", "!tourney stand").only
    assert "Crown: Ana since" in scene.say("Vika", "!titles").text


def test_a_proctor_may_give_a_walkover_but_not_while_it_is_being_fought(scene):
    cup = Cup(scene, 4, by="Vika")
    one, two, three, four = cup.seeds
    cup.ready(one, four)
    assert "being fought in F1" in scene.say("Op", f"!tourney award {one} why not").only
    assert "REASON" in scene.say("Op", f"!tourney award {three}").only
    assert (
        f'gives {three} a walkover: "{two} is ill"'
        in scene.say("Op", f"!tourney award {three} {two} is ill").text
    )


def test_a_cancelled_tournament_stays_cancelled_and_its_running_fight_goes_on(scene):
    cup = Cup(scene, 4)
    cup.beat(*cup.due[0])
    cup.ready(*(pair := cup.due[0]))
    assert "[T1 over] cancelled" in scene.say("Op", "!tourney cancel").only
    assert "T1" not in scene.say(pair[0], "!yield").text
    assert len(scene.say("Op", "!void F1 a muddle")) == 1
    assert cup.state.ended.how == "cancelled"
