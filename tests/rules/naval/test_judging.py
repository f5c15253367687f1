import random

import pytest

from gorbot.rules.naval.sailing import logbook

SIX = "(1) Row. (2) Turn. (3) I fire, and your mast falls. (4) Reload. (5) Row. (6) Turn."


def test_six_with_a_force_post_lose_the_sixth_and_the_forced_part(sea):
    sea.open()
    assert sea.judged("Marcus", SIX) == "counted 1 2 3 4 5 | void 6 (over five)"
    said = sea.say("Op", '!strike P1 3 "your mast falls" forced')
    assert said.only.startswith('Op rules on F1. Op strikes "your mast falls" from P1 action 3: forced.')
    third = sea.state.post(1).actions[2]
    assert (third.void, third.parts) == (None, ("your mast falls",))


def test_striking_and_restoring_recompute_all_that_followed(sea):
    sea.open("range=450")
    sea.orders("Marcus", "row 400", "fire catapult")
    sea.orders("Tarl", "fire catapult")
    before = sea.state.waters
    said = sea.say("Op", "!strike P1 1 the oars were shipped").only
    assert "P2 action 1 is void (catapult: 450 yards, reaches 50)" in said
    assert (sea.ship("Marcus").at, sea.ship("Tarl").spent) == ((0, -450), ())
    assert "P2 action 1 now counts" in sea.say("Op", "!restore action 1 of post 1").only
    assert sea.state.waters == before


def test_the_judge_can_let_a_late_or_impossible_action_count(sea):
    sea.open("range=50")
    sea.orders("Marcus", "fire catapult")
    sea.wait("11m")
    assert sea.orders("Tarl", "row 10", "row 20", "row 500").startswith("counted 1 |")
    sea.say("Op", "!restore 2 the lag was ours")
    assert sea.ship("Tarl").at == (0, -30)
    sea.say("Op", "!restore 3")
    assert sea.ship("Tarl").at == (0, -530)


def test_striking_only_the_order_leaves_the_prose(sea):
    sea.open()
    sea.post("Marcus", "(1) We sing [row 100]")
    sea.say("Op", "!strike 1 [row 100] back-posted")
    assert (sea.ship("Marcus").at, sea.state.post(1).actions[0].void) == ((0, -400), None)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("!strike P1 2", "Give a reason"),
        ("!strike P12 unrealistic", "Name one action"),
        ("!strike P1 2 3 unrealistic", "Name one action"),
        ("!strike P9 1 unrealistic", "no P9 among"),
        ("!strike P1 7 unrealistic", "actions 1 to 6"),
        ('!strike P1 1 "mast" forced', "is not in P1 action 1"),
        ("!restore P1 1", "counts already"),
        ("!verdict Tarl sunk", "your reasons"),
        ("!verdict Tarl killed: an arrow", "No player is killed"),
        ("!verdict Tarl sunk, Tarl drowned: no boats", "No player is killed"),
        ("!verdict Tarl wins, Marcus wins: both fought well", "two winners"),
        ("!verdict Kam sunk: holed", 'no "Kam"'),
        ("!adjust Tarl -1 holed", "no points"),
    ],
)
def test_a_bad_ruling_changes_nothing(sea, line, answer):
    sea.open()
    sea.post("Marcus", SIX)
    before = sea.state
    assert answer in sea.say("Op", line).only
    assert sea.state == before


@pytest.mark.parametrize(
    ("verdict", "result"),
    [
        ("Tarl's ship is sunk and Tarl's crew killed", "Marcus wins"),
        ("Marcus captured", "Tarl wins"),
        ("Tarl escaped", "Tarl escapes"),
        ("Tarl wins", "Tarl wins"),
        ("draw", "draw"),
    ],
)
def test_a_verdict_ends_the_fight_and_gives_its_reasons_when_asked(sea, verdict, result):
    sea.open("stakes=capture")
    said = sea.msg("Op", f"verdict {verdict} because the second stone told")
    assert said.tags == [f"[F1 over] {result}"]
    assert "second stone" not in said.text
    assert "the second stone told" in sea.say("Tarl", "!why").channel[0]
    assert sea.fight().dead() == []


def test_a_leader_who_is_fighting_gives_way_to_a_judge_whom_all_captains_accept(sea):
    sea.open()
    sea.say("Op", "!join Marcus")
    sea.post("Op", "(1) We come up astern.")
    assert "own fight" in sea.say("Op", "!verdict Tarl sunk: I say so").only
    for nick in ("Marcus", "Tarl"):
        sea.say(nick, "!judge Vika")
    sea.say("Vika", "!accept")
    assert "Only a proctor" in sea.say("Vika", "!verdict Tarl sunk: holed").only
    sea.say("Op", "!judge Vika")
    assert sea.say("Vika", "!verdict Tarl sunk: holed").tags == ["[F1 over] Marcus and Op win"]


def test_the_reasons_for_a_verdict_on_one_ship_outlast_later_posts(sea):
    sea.open()
    sea.say("Vika", "!join Marcus")
    assert "!reasons" in sea.msg("Op", "verdict Marcus sunk: ran on the reef").channel[0]
    sea.post("Tarl", "(1) We cheer.")
    assert sea.say("Marcus", "!reasons").only.endswith("ran on the reef.")


def test_a_judge_may_decline(sea):
    sea.open()
    for nick in ("Marcus", "Tarl"):
        sea.say(nick, "!judge Vika")
    assert "will not be judging" in sea.say("Vika", "!decline").only
    assert "Only a proctor" in sea.say("Vika", "!verdict draw: tired").only


@pytest.mark.parametrize(
    ("answers", "flagged"), [(["evade"], True), (["evade", "block"], False), (["accept all"], False)]
)
def test_every_attack_wants_an_answer_of_its_own(sea, answers, flagged):
    sea.open("range=50")
    sea.orders("Marcus", "fire catapult", "fire archers")
    assert "void" not in sea.orders("Tarl", *answers)
    assert ("unanswered" in sea.msg("Op", "flags P2").only) == flagged


def test_the_transcript_shows_tracks_shots_times_and_reasons(sea):
    sea.open("range=450 mirror=on")
    sea.post("Marcus", "(1) The oars <bite> [row 400] (2) [fire catapult] (3) [turn starboard] (4) [row 400]")
    sea.wait("11m")
    sea.post("Tarl", "(1) Your mast snaps. (2) We sing.")
    sea.say("Op", "!strike P1 4 the reef is in the way")
    page = sea.page()
    for shown in (
        "<svg",
        "The oars &lt;bite&gt;",
        "answered in 11:02",
        "Void (late)",
        "the reef",
        "force post",
    ):
        assert shown in page


def test_a_long_fight_keeps_a_short_log_and_every_post_in_its_transcript(sea):
    sea.open()
    for number in range(logbook.MAX_POSTS + 2):
        sea.post(("Marcus", "Tarl")[number % 2], f"(1) Verse {number}! [row 1]")
    assert "no P2 among the last 30" in sea.say("Op", "!strike P2 1 unrealistic").only
    sea.say("Op", "!strike P3 1 unrealistic")
    assert sea.ship("Marcus").at == (0, -385)
    assert "Verse 0!" not in sea.state.model_dump_json()
    assert sea.page().count("Verse 0!") >= 2  # as it was said, and in the table of posts


ORDERS = (
    "row 20;row 400;sail 30;raise sails;strike sails;turn port;turn toward Tarl;fire catapult;reload catapult;"
    "ram;shear;grapple;grapple;haul;haul;board;board;cut;accept;minimise;evade;block;repair;flee;wind north"
)


@pytest.mark.parametrize("seed", range(4))
def test_in_any_fight_the_waters_follow_from_the_log_and_someone_is_awaited(sea, rules, seed):
    pick, nicks = random.Random(seed).choice, ["Marcus", "Tarl", "Vika", "Kam"]
    sea.open("range=20")
    sea.say("Vika", f"!join Marcus ship={pick(['round', 'tarn'])} weapons=catapult")
    sea.say("Kam", f"!join {pick(['Tarl', ''])} ship=serpent weapons=catapult")
    for _ in range(50):
        nick, other, post = pick(nicks), pick(nicks), pick(range(1, 12))
        orders = " ".join(f"({n}) [{pick(ORDERS.split(';'))}]" for n in range(1, pick(range(2, 8))))
        sea.post(nick, f"{other}: {orders}")
        sea.msg(nick, f"{pick(['cut', 'parry', 'thrust'])} at {other}")
        sea.say("Op", pick([f"!strike P{post} 1 no", f"!restore P{post} {pick([1, 2])}", "!chart", "!call"]))
        sea.say(nick, pick(["!attack", "!done", "!flags", "!boarded by " + other, *["hm"] * 8]))
        sea.say(
            nick, pick(["!undo", "(7) [row 5]", "!flee", "!deny", f"!board {other}", f"!range {other} 9"])
        )
        sea.wait(pick(["1s", "1s", "4m"]))
    fight = sea.fight()
    assert fight.game.posts > 2
    assert fight.ended or fight.dues
    latest = next(post for post in reversed(fight.game.log) if post.number)
    assert logbook.amend(rules.tables, fight.game, latest) == fight.game
