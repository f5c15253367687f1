"""The scene as people write it: early, in pieces, and amid talk."""

import pytest

from gorbot.fights.writing.poses import MAX_OTHER_LINES
from gorbot.transcripts import FORMATS, render
from tests.support.labelled import labelled, read
from tests.support.reading import logged
from tests.support.releasing import ALL_RELEASED

R1 = ["[F1 R1] Marcus 6 | Tarl 5"]


@pytest.fixture
def scene(stage):
    return stage(pose_wait=None)


@pytest.fixture
def cued(scene):
    """Only Tarl has yet to write."""
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me swings high.")
    scene.wait("3s")
    return scene


def test_model_labelled_lines_that_were_never_tuned_on_are_read_rightly():
    lines = labelled("held_out")
    assert len(lines) == len(labelled("tuning")) == 220
    assert sum(read(text) == label for label, text in lines) >= 0.95 * len(lines)


def test_a_pose_counts_once_its_writers_move_is_locked(scene):
    scene.duel("")
    scene.msg("Marcus", "cut")
    assert "Tarl can read it" in scene.say("Marcus", "/me raises his blade").to("Marcus")[0]
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] write: Tarl"]
    scene.wait("1m")
    scene.say("Marcus", "He adds a shout to it.")
    scene.say("Tarl", "/me stabs.")
    assert scene.wait("3s").tags == R1
    scene.msg("Marcus", "cut")
    assert scene.say("Marcus", "/me swings again.") == []  # warned once
    assert logged(scene, "Marcus")[:2] == [
        ("Round 1", "pose", "raises his blade"),
        ("Round 1", "pose", "He adds a shout to it."),
    ]


@pytest.mark.parametrize("done_first", [True, False])
def test_what_came_before_the_move_is_a_reaction_until_done_makes_it_the_pose(scene, done_first):
    scene.duel("")
    scene.say("Tarl", "/me drops low and stabs.")
    if done_first:
        assert scene.say("Tarl", "!done").to("Tarl") == ["What you wrote is your pose for round 1."]
    assert scene.round(Marcus="cut", Tarl="thrust").tags == [
        "[F1 R1] write: Marcus" + ", then Tarl" * (not done_first)
    ]
    scene.say("Marcus", "/me swings.")
    if not done_first:
        assert "say !done" in scene.say("Tarl", "I already wrote mine").to("Tarl")[0]
        assert scene.wait("1m") == []
        scene.say("Tarl", "!done")
    assert scene.wait("3s").tags in (R1, []) and scene.fight().round == 2
    assert [line for line in logged(scene, "Tarl") if line[1] != "talk"] == [
        ("Round 1", "pose", "drops low and stabs.")
    ]


@pytest.mark.parametrize(
    "talk",
    [
        "ok",
        "brb",
        "lol",
        "what now?",
        "(brb phone)",
        "[one sec]",
        ":)",
        ".seen Vika",
        "!8ball will I win",
        "* meant thigh",
        "s/cut/cat/",
        "> Marcus swings high.",
        "In reply to @marcus:example.net: nice",
        "((Tarl raises his shield and waits.))",
        "thrust",
    ],
)
def test_talk_ends_nobodys_turn_and_is_kept(cued, talk):
    assert (cued.say("Tarl", talk).channel, cued.wait("1m").channel) == ([], [])
    assert logged(cued, "Tarl")[-1] == ("Talk", "talk", talk)


@pytest.mark.parametrize(
    "talk",
    [
        "/me brb",
        "*afk*",
        "/me is lagging badly",
        "/me will be right back, dinner",
        "Op: we are in the middle of a fight here, talk later",
    ],
)
def test_nor_does_an_action_about_real_life_or_a_word_to_a_bystander(cued, talk):
    assert (cued.say("Tarl", talk).channel, cued.wait("1m").channel) == ([], [])


@pytest.mark.parametrize(
    "pose", ["Will you never learn, boy? He cuts at the head.", "Yield, dog, or die where you stand!"]
)
def test_speech_without_its_quotes_may_be_a_pose(cued, pose):
    cued.say("Tarl", pose)
    assert cued.wait("3s").tags == R1


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ('/me falls. "Tell my mother... +', 'no, tell nobody."'),
        ("/me coughs (1/2)", "quiet now. (2/2)"),
        ("*looks at the sky, +", "and is still*"),
    ],
)
def test_last_words_may_come_in_pieces(cued, first, rest):
    cued.say("Tarl", "!yield")
    for line in (first, rest, "gg"):
        cued.say("Tarl", line)
        cued.wait("20s")
    assert [kind for _, kind, text in logged(cued, "Tarl") if text[0] != "!"] == ["last words"] * 2


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("/me bows. ((ring me on 555 0100))", "bows."),
        ('*bows* "Well fought."', '*bows* "Well fought."'),
        ("Ring me later, Vika, my number is 555 0100 and I am in all evening.", None),
        ('"Well fought."', '"Well fought."'),
        ('He said "ring me" on 555 0100', None),
        ("*waves* my number is 555 0100", None),
        ("((555 0100))", None),
        ("!score 555 0100", None),
    ],
)
@pytest.mark.parametrize("over", [False, True])
def test_once_someone_is_out_or_it_is_over_only_their_marked_last_words_are_kept(scene, line, kept, over):
    scene.duel(command="brawl")
    if not over:
        scene.say("Kamchak", "!join")
    scene.say("Marcus" if over else "Tarl", "!yield")
    before = len(scene.entries())
    scene.say("Tarl", line)
    assert [entry.event.text for entry in scene.entries()[before:]] == ([kept] if kept else [])


def test_a_pose_taken_for_talk_is_pointed_out_once_and_done_makes_it_count(cued):
    assert "say !done" in cued.say("Tarl", "[drops low]").only
    assert cued.say("Tarl", "[and stabs]") == cued.say("Tarl", "((so))") == []
    assert cued.say("Tarl", "!done").tags == R1
    assert [line[2] for line in logged(cued, "Tarl") if line[1] == "pose"] == ["[drops low]", "[and stabs]"]
    assert "[and stabs]" in render(
        cued.record().for_spectators(ALL_RELEASED), "text", cued.app.networks["test"].voice
    )


def test_a_callers_question_is_not_her_call(scene):
    scene.duel("caller=Vika")
    scene.say("Vika", "!accept")
    scene.round(Marcus="cut", Tarl="thrust")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "/me strikes.")
    scene.wait("3s")
    assert "your call" in scene.say("Vika", "Marcus, was that left or right hand?").only
    assert scene.wait("1m") == []
    scene.say("Vika", "The cut comes down first, and Tarl reels.")
    assert scene.wait("3s").tags == R1
    assert ("Round 1", "call", "The cut comes down first, and Tarl reels.") in logged(scene, "Vika")


@pytest.mark.parametrize(
    "mark", ["+", ">>", "(c)", "-c-", "(more)", "->", "[cont]", "(1/2)", "(Continued)", "-more-"]
)
def test_a_marked_line_holds_the_turn_open(cued, mark):
    cued.say("Tarl", f"/me drops low {mark}")
    assert cued.wait("4m") == []
    cued.say("Tarl", "and stabs")
    assert cued.wait("3s").tags == R1


@pytest.mark.parametrize(
    "text", ['"You will die here," he hisses,', "drops low...", "drops low —", 'hisses, "You will']
)
def test_a_line_that_breaks_off_holds_it_for_thirty_seconds_and_a_late_tail_joins_its_pose(cued, text):
    cued.say("Tarl", f"/me {text}")
    assert (cued.wait("29s"), cued.wait("1s").tags) == ([], R1)
    cued.wait("40s")
    cued.say("Tarl", "and lunges at the belly.")
    cued.say("Tarl", "/me staggers back.")
    assert [line[:2] for line in logged(cued, "Tarl")[:3]] == [("Round 1", "pose")] * 2 + [
        ("Round 1", "reaction")
    ]


@pytest.mark.parametrize("tail", ["you think?", "his guard, ok as it was, is gone", "Down."])
def test_a_split_or_pasted_pose_is_whole(cued, tail):
    cued.say("Tarl", "/me " + "circles and feints, " * 14 + "and asks what")
    cued.wait(50)
    cued.say("Tarl", tail)
    assert (cued.wait(2999), cued.wait(1).tags) == ([], R1)
    assert logged(cued, "Tarl")[0][2].endswith(f"and asks what {tail}")


@pytest.mark.parametrize(
    ("setting", "terms", "wait"), [("8s", "", 8000), (None, "clock=10s", 1000), ("8s", "clock=1m", 6000)]
)
def test_a_channel_sets_the_wait_and_it_is_never_over_a_tenth_of_the_clock(stage, setting, terms, wait):
    scene = stage(pose_wait=setting)
    scene.duel(terms)
    scene.round(Marcus="cut", Tarl="thrust")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "/me strikes without a full stop")
    assert (scene.wait(wait - 1), scene.wait(1).tags) == ([], R1)


def test_the_wait_costs_no_probe_and_does_not_queue_behind_other_fights(cued):
    cued.link.silence, cued.link.backlog, cued.link.probe = lambda: 3, lambda: 9, pytest.fail
    cued.say("Tarl", "/me stabs.")
    assert cued.wait("3s").tags == R1


def test_an_early_writer_cannot_hold_off_a_late_opponents_clock_nor_an_addition_the_round(scene):
    scene.duel("clock=1m")
    scene.msg("Marcus", "cut")
    for _ in range(7):
        scene.say("Marcus", "/me waits and waits,")
        scene.wait("10s")
    assert scene.fight().lapses == {"Tarl": "late"}
    scene.say("Marcus", "/me and then +")
    assert scene.wait("20s").tags == R1


def test_on_auto_or_standing_orders_only_lines_after_the_cue_are_poses(scene):
    scene.duel("rules=anorak-c")
    scene.msg("Marcus", "always 5/3")
    scene.say("Marcus", "/me shakes off the last blow.")
    assert scene.msg("Tarl", "5/3").tags == ["[F1 R1] write: Marcus, then Tarl"]
    scene.say("Marcus", "/me presses in.")
    assert [line[1] for line in logged(scene, "Marcus") if line[1] != "talk"] == ["reaction", "pose"]


def test_in_tirikelu_an_attacker_may_write_while_the_defender_chooses(scene):
    scene.duel("rules=tirikelu")
    (first,) = scene.fight().awaited()
    (second,) = {"Marcus", "Tarl"} - {first}
    scene.say(first, "full attack")
    assert scene.say(first, "/me springs forward.") + scene.wait("5s") == []
    assert scene.say(second, "full parry").tags == [f"[F1 R1] write: {second}"]


def test_the_log_runs_from_their_own_first_word_until_five_minutes_after_they_are_out(scene):
    scene.say("Marcus", "!brawl Tarl poses=off")
    scene.say("Tarl", "/me looks up from the bench.")
    scene.say("Tarl", "!accept")
    scene.say("Vika", "!join")
    scene.say("Op", "/me watches from the wall.")
    scene.say("Tarl", "!yield")
    scene.wait("4m59s")
    scene.say("Tarl", "/me crawls clear.")
    scene.wait("1s")
    scene.say("Tarl", "/me buys a drink.")
    scene.say("Vika", "!yield")
    scene.restart(60_000)
    scene.say("Marcus", '/me roars, "Who is next?"')
    scene.say("Marcus", "gg all")
    scene.wait("4m")
    scene.say("Marcus", "/me goes home.")
    assert [line[1:] for line in logged(scene, "Tarl")] == [
        ("last words", "crawls clear."),
        ("talk", "!accept"),
        ("talk", "!yield"),
    ]
    assert [line[2] for line in logged(scene, "Marcus")] == ['roars, "Who is next?"', "!brawl Tarl poses=off"]
    assert logged(scene, "Op") == []


def test_it_stops_while_adjourned_in_another_channel_and_on_entering_another_fight(scene):
    scene.duel()
    scene.say("Marcus", "/me is at the docks.", "#docks")
    scene.say("Op", "!adjourn")
    scene.say("Marcus", "/me is adjourned.")
    scene.say("Op", "!resume")
    scene.say("Tarl", "!yield")
    scene.say("Vika", "!duel Marcus")
    scene.say("Marcus", "/me wipes the blade.")
    scene.say("Marcus", "!accept")
    scene.say("Marcus", "/me turns to Vika.")
    scene.say("Op", "!void F2 enough")
    assert [line[2] for line in logged(scene, "Marcus") if line[1] != "talk"] == ["wipes the blade."]
    assert [line[2] for line in logged(scene, "Marcus", 2)] == ["turns to Vika.", "!accept"]


def test_past_the_limit_a_writer_is_told_once_and_can_still_pose(cued):
    said = [line for n in range(MAX_OTHER_LINES + 5) for line in cued.say("Tarl", f"(({n}))")]
    assert len(said) == 1 and "limit" in said[0][1]
    cued.say("Tarl", "/me stabs.")
    assert cued.wait("3s").tags == R1


def test_talk_is_set_apart_and_withheld_from_spectators_and_actions_read_as_actions(cued):
    cued.say("Tarl", "brb, kettle")
    cued.say("Tarl", "!yield")
    voice = cued.app.networks["test"].voice
    for form in FORMATS:
        whole, copy = (
            render(record, form, voice) for record in (cued.record(), cued.record().for_spectators())
        )
        assert ("kettle" in whole, "kettle" in copy, "/me" in whole) == (True, False, False)
        assert form == "json" or whole.index("swings high") < whole.index("Talk") < whole.index("kettle")
    assert "Marcus swings high." in render(cued.record(), "text", voice)


@pytest.mark.parametrize("edit", ["* cut", "*cut", "cut*", "cut (edited)"])
def test_a_bridges_edit_of_the_last_move_is_asked_about(scene, edit):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    assert "locked:" not in scene.msg("Marcus", edit).only
    assert scene.msg("Marcus", "*cut*").only == "[F1 R2] locked: cut to head"


def test_at_sea_prose_and_talk_between_posts_are_kept_and_talk_joins_no_post(scene):
    scene.duel("ship=tarn", "ship=tarn", command="naval")
    scene.say("Tarl", "/me watches the sail grow.")
    scene.say("Marcus", "(1) [row 100]")
    scene.say("Marcus", "brb lol")
    assert scene.wait("2s").tags == ["[F1 P1] Marcus: counted 1 | next Tarl"]
    assert (logged(scene, "Tarl")[0][1], logged(scene, "Marcus")[-1][1:]) == ("reaction", ("talk", "brb lol"))


def test_a_pose_that_stops_at_an_article_waits_for_its_rest(stage):
    scene = stage(pose_wait=None)
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me swings.")
    scene.say("Tarl", "/me brings the spear round, and the light runs over the")
    assert not scene.wait("10s").tags
    scene.say("Tarl", "stones of the ford, and the crowd falls silent.")
    assert scene.wait("4s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
