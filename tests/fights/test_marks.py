"""A writer's turn is theirs: marked poses, quotations, split lines and `!done`."""

import pytest

from gorbot.transcripts import render
from tests.support.reading import logged
from tests.support.untidy_poses import FIRST_HALF, REMARK, SECOND_HALF

R2 = ["[F1 R2] Marcus 6 | Tarl 5"]


def play_round_one(scene, pose="/me stabs."):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me swings high.")
    scene.say("Tarl", pose)
    assert scene.wait("1m").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def cue_round_two(scene):
    said = scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me brings the axe down on the rim of the shield.")
    scene.wait("10s")
    return said


def poses(scene, heading="Round 2"):
    return [text for under, kind, text in logged(scene, "Tarl") if (under, kind) == (heading, "pose")]


@pytest.fixture
def scene(stage):
    return stage(pose_wait=None)


@pytest.fixture
def marked(scene):
    """Round 2 waits only for Tarl, who marked a pose in round 1."""
    play_round_one(scene)
    cue_round_two(scene)
    return scene


@pytest.fixture
def plain(scene):
    """The same, but Tarl has marked none."""
    play_round_one(scene, "Tarl stabs at the knee with his spear.")
    cue_round_two(scene)
    return scene


@pytest.mark.parametrize("pose", ["/me stabs.", "*stabs*", '"Die!" *He stabs.*', "/me stabs,"])
def test_once_a_writer_has_marked_a_pose_an_unmarked_line_does_not_end_their_turn(scene, pose):
    play_round_one(scene, pose)
    cue_round_two(scene)
    scene.restart()
    assert "say !done" in scene.say("Tarl", REMARK).to("Tarl")[0]
    for line in ("But he *should* have lost his shield by now.", "brb"):
        assert scene.say("Tarl", line) + scene.wait("40s") == []
    scene.say("Tarl", "*He cuts back.*")
    assert scene.wait("3s").tags == R2
    assert poses(scene) == ["*He cuts back.*"]
    assert ("Talk", "talk", REMARK) in logged(scene, "Tarl")


def test_a_writer_who_marks_nothing_needs_no_mark(plain):
    plain.say("Tarl", "He cuts back at the head with his sword.")
    assert plain.wait("3s").tags == R2


def test_done_makes_a_pose_of_the_unmarked_lines_and_not_of_a_reaction_or_a_remark(scene):
    play_round_one(scene)
    scene.say("Tarl", "/me staggers back.")
    cue_round_two(scene)
    for line in ("brb", "He cuts back at the head with his sword.", "Hard."):
        scene.say("Tarl", line)
        scene.wait("20s")
    assert scene.say("Tarl", "!done").tags == R2
    assert poses(scene) == ["He cuts back at the head with his sword.", "Hard."]


def test_an_early_unmarked_line_is_pointed_out_only_when_the_fight_waits_for_it(scene):
    play_round_one(scene)
    scene.msg("Tarl", "cut")
    assert scene.say("Tarl", "He cuts back at the head with his sword.") == []
    said = scene.msg("Marcus", "cut")
    assert said.tags == ["[F1 R2] write: Marcus, then Tarl"]
    assert ["say !done" in line for line in said.to("Tarl")] == [True]
    assert scene.say("Marcus", "/me ducks.") + scene.wait("3s") == []


def test_a_marked_pose_may_go_on_in_unmarked_lines(marked):
    marked.say("Tarl", "/me drops low +")
    marked.wait("1m")
    marked.say("Tarl", "He stabs upward with the spear.")
    assert marked.wait("3s").tags == R2


@pytest.mark.parametrize(
    "pose", ["> *He leans from the saddle.*", ">*leans low*", "> Tarl leans from the saddle, spear low."]
)
def test_a_pose_may_begin_with_an_arrow(plain, pose):
    plain.say("Tarl", pose)
    assert plain.wait("3s").tags == R2
    assert poses(plain) == [pose]


def test_a_quotation_of_a_fighter_a_bystander_or_the_bot_is_talk(plain):
    plain.say("Vika", "*She throws a rose onto the sand.*")
    call = next(entry.event.call for entry in plain.entries() if getattr(entry.event, "mark", "") == "R1")
    quotations = [
        "> brings the axe down on the rim of the shield.",
        "> * Marcus brings the axe down on the rim of the shield.",
        "> *brings the axe down*",
        "> *She throws a rose onto the sand.* He will like that",
        f"> {call}",
    ]
    for line in quotations:
        assert plain.say("Tarl", line) + plain.wait("10s") == []
    assert plain.say("Tarl", "!done").tags == R2
    assert poses(plain) == []


def test_a_quoted_post_is_no_post_even_after_a_restart(scene):
    scene.duel("", command="naval")
    scene.say("Marcus", "1. We row at the enemy. 2. The drum quickens.")
    scene.wait("2s")
    scene.restart()
    scene.say("Tarl", "> 1. We row at the enemy. 2. The drum quickens.")
    assert scene.wait("10s").tags == []


@pytest.mark.parametrize("pause", [50, "20s"])
@pytest.mark.parametrize(
    "lines",
    [
        ["*He leans from the saddle.", "The lance dips.*"],
        ["*Steel rings,", "and rings again,", "so good a sound.*"],
        ["> *He leans from the saddle", "> and strikes*"],
    ],
)
def test_a_pose_may_run_over_several_lines_within_its_stars(marked, lines, pause):
    for line in lines:
        assert marked.wait(pause) + marked.say("Tarl", line) == []
    assert marked.wait("3s").tags == R2
    assert poses(marked) == lines


def test_stars_that_close_after_the_call_end_no_later_turn(marked):
    marked.say("Tarl", "*He leans from the saddle.")
    assert marked.wait("1m").tags == R2
    cue_round_two(marked)
    marked.say("Tarl", "The lance dips.*")
    assert marked.wait("1m").tags == []
    assert poses(marked) == ["*He leans from the saddle.", "The lance dips.*"]


def test_a_writer_who_never_closes_stars_is_waited_for_once(scene):
    play_round_one(scene, "*stabs at the knee")
    cue_round_two(scene)
    scene.say("Tarl", "*cuts at the head")
    assert scene.wait("3s").tags == R2


@pytest.mark.parametrize("correction", ["left arm*", "*left arm", "*That should be four"])
def test_a_correction_is_still_talk(plain, correction):
    assert plain.say("Tarl", correction) + plain.wait("1m") == []


@pytest.mark.parametrize(
    ("first", "second"),
    [(FIRST_HALF, f"/me {SECOND_HALF}"), (FIRST_HALF, SECOND_HALF), (f"{FIRST_HALF} man.", "/me It bends.")],
)
def test_a_pose_that_a_client_split_is_one_paragraph_in_every_log(marked, first, second):
    marked.say("Tarl", f"/me {first}")
    marked.say("Marcus", "/me grins.")
    marked.wait("1s")
    marked.say("Tarl", second)
    assert marked.wait("5s").tags == R2
    whole = f"{first} {second.removeprefix('/me ')}"
    assert poses(marked) == [whole]
    assert whole.replace("'", "&#39;") in render(marked.record(), "html", marked.app.networks["test"].voice)
    assert [entry.event.text for entry in marked.entries() if getattr(entry.event, "joins", False)] == [
        second.removeprefix("/me ")
    ]


def test_a_new_action_after_a_long_one_is_not_joined_to_it(marked):
    marked.say("Tarl", f"/me {FIRST_HALF} man.")
    marked.say("Tarl", "/me reins in.")
    marked.wait("5s")
    assert poses(marked) == [f"{FIRST_HALF} man.", "reins in."]


@pytest.mark.parametrize("pause", [0, "20s"])
@pytest.mark.parametrize(
    ("lines", "pose"),
    [
        (["/me lunges."], ["lunges."]),
        (["/me lunges +", "/me and twists the blade."], ["lunges +", "and twists the blade."]),
        (["*He lunges.", "The blade twists.*"], ["*He lunges.", "The blade twists.*"]),
        ([f"/me {FIRST_HALF}", f"/me {SECOND_HALF}"], [f"{FIRST_HALF} {SECOND_HALF}"]),
    ],
)
def test_a_pose_then_the_move_then_done_takes_only_that_pose(scene, lines, pose, pause):
    play_round_one(scene)
    scene.say("Tarl", "/me staggers back.")
    scene.wait(pause)
    for line in lines:
        scene.say("Tarl", line)
    cue_round_two(scene)
    assert scene.say("Tarl", "!done").tags == R2
    assert poses(scene) == pose
    assert [line for line in logged(scene, "Tarl") if line[1] == "reaction"] == [
        ("Round 1", "reaction", "staggers back.")
    ]
