"""What entrants and organisers type when they have not read the manual."""

import pytest

from tests.support.cups import Cup


@pytest.mark.parametrize("words", ["swiss Spring Games", "Spring round robin", "Double Trouble"])
def test_a_format_among_the_words_of_a_name_is_asked_about(scene, words):
    assert "the format, or only part of the name" in scene.say("Op", f"!tourney new {words}").only
    assert f"[T1 open] {words}: knockout" in scene.say("Op", f"!tourney new {words} format=ko").text


def test_join_points_to_the_tournament_that_is_signing_up(scene):
    assert "!brawl" in scene.say("Vika", "!join").only
    Cup(scene, 2, start=False)
    assert "!tourney join" in scene.say("Vika", "!join").only


@pytest.mark.parametrize("line", ["!checkin", "!here", "Proctor: here"])
def test_other_words_for_checking_in(scene, line):
    cup = Cup(scene, 2, "checkin=on")
    scene.say("Ana", line)
    assert cup.state.checked_in == {"Ana"}


@pytest.mark.parametrize("line", ["ready", "I'm ready!"])
def test_ready_said_to_the_room_is_shown_the_command(scene, line):
    cup = Cup(scene, 2)
    cup.ready("Bo")
    assert "say !tourney ready" in scene.say("Ana", line).only
    assert scene.say("Vika", line) == []


def test_a_bye_is_called_one_and_the_table_marks_who_is_out(scene):
    cup = Cup(scene, 5, "format=swiss")
    assert "has the bye" in cup.start.to(cup.seeds[-1])[0]
    scene.say(cup.seeds[0], "!tourney leave")
    assert f"5. {cup.seeds[0]} 0 (out)" in scene.say("Vika", "!bracket").text
