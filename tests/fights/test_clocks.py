from gorbot.base.text import DAY, HOUR


def test_with_no_clock_the_bot_reminds_and_then_adjourns(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    assert scene.wait("299s") == []
    reminder = scene.wait("1s").only
    assert reminder.startswith("Tarl:")
    assert "!claim" in reminder
    assert scene.wait("1499s") == []
    assert "adjourned, waiting on Tarl" in scene.wait("1s").only
    assert "adjourned" in scene.msg("Tarl", "thrust").only
    assert scene.wait("9d") == []
    scene.say("Tarl", "!resume")
    assert "resumes" in scene.say("Marcus", "!resume").only
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_stalling_does_not_save_a_loser(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    assert "still running" in scene.say("Marcus", "!claim").only
    scene.wait("30m")
    scene.wait("23h")
    assert "another 1h" in scene.say("Marcus", "!claim").only
    scene.wait("1h")
    assert "nothing for you to claim" in scene.say("Tarl", "!claim").only
    assert scene.say("Marcus", "!claim").tags == ["[F1 over] Marcus wins"]


def test_a_fighter_who_has_resumed_cannot_be_claimed_against(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.wait("2h")
    scene.say("Tarl", "!resume")
    scene.wait("2d")
    assert "nothing for you to claim" in scene.say("Marcus", "!claim").only
    assert scene.say("Tarl", "!claim").tags == ["[F1 over] Tarl wins"]


def test_nobody_can_claim_a_fight_that_both_left(scene):
    scene.duel()
    scene.wait("3d")
    assert "nothing for you to claim" in scene.say("Marcus", "!claim").only


def test_an_adjourned_fight_frees_its_players_and_waits_until_they_are_free_again(scene):
    scene.duel()
    scene.wait("30m")
    assert scene.say("Marcus", "!spar poses=off").tags == ["[F2 R0] Marcus 6 | Proctor 6"]
    assert scene.msg("Marcus", "cut").to("Marcus") == ["[F2 R1] locked: cut to head"]
    assert "still fighting in F2" in scene.say("Op", "!resume").only


def test_a_late_fighter_is_hit_and_forfeits_after_three_running(scene):
    scene.duel("poses=off clock=90s")
    scene.msg("Marcus", "cut")
    assert "Tarl: 30s left" in scene.wait("60s").only
    assert scene.wait(29_999) == []
    assert scene.wait(1).tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    scene.round(Marcus="cut", Tarl="cut")
    for left in (4, 3):
        scene.msg("Marcus", "cut")
        assert scene.wait("90s").tags[0].endswith(f"Tarl {left}")
    scene.msg("Marcus", "cut")
    assert scene.wait("90s").tags == ["[F1 R5] Marcus 6 | Tarl 2", "[F1 over] Marcus wins"]
    assert scene.wait("2d") == []  # no timer outlives its fight


def test_if_nobody_moves_the_fight_adjourns(scene):
    scene.duel("clock=1s")
    assert "adjourned" in scene.wait("1s").channel[-1]


def test_a_late_pose_is_skipped_but_writing_keeps_the_clock_off(scene):
    scene.duel("clock=1m")
    scene.round(Marcus="cut", Tarl="thrust")
    for _ in range(2):
        assert scene.wait("35s") == []
        scene.say("Marcus", "He goes on +")
    assert "Marcus's time to write is up" in scene.wait("1m").channel[-1]
    assert scene.say("Tarl", "Tarl stabs.").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_a_pause_takes_every_side_and_keeps_the_time_that_was_left(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.wait("30s")
    assert "Tarl: !pause to agree" in scene.say("Marcus", "!pause").only
    assert "is paused" in scene.say("Tarl", "!pause").only
    assert scene.wait("5h") == []
    assert "Op rules: resume" in scene.say("Op", "!resume").only
    assert not scene.wait("29s").tags
    assert scene.wait("1s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_clocks_stand_still_while_the_bot_is_away(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.wait("30s")
    assert scene.restart(away=HOUR).tags == ["[F1 R0] Marcus 6 | Tarl 6"]
    assert not scene.wait("20s").tags
    scene.during(lambda: scene.link.leave("#arena"))
    assert scene.wait("1h") == []
    assert "F1 waits for Tarl" in scene.during(lambda: scene.link.enter("#arena")).only
    assert not scene.wait("9s").tags
    assert scene.wait("1s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_the_bots_absence_does_not_count_towards_a_claim(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.wait("30m")
    assert scene.restart(away=2 * DAY) == []
    assert "another 1d" in scene.say("Marcus", "!claim").only


def test_clocks_wait_ten_minutes_for_a_disconnected_fighter(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.depart("Tarl")
    assert not scene.wait("659s").tags
    assert scene.wait("1s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_coming_back_ends_the_grace_and_coming_and_going_does_not_stretch_it(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.depart("Tarl")
    scene.wait("9m")
    scene.arrive("Tarl")
    scene.wait("30s")
    scene.depart("Tarl")
    assert not scene.wait("89s").tags
    assert scene.wait("1s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_whoever_a_claim_could_beat_is_told_in_private_even_on_coming_back(scene):
    scene.duel()
    scene.say("Op", "!adjourn")
    scene.depart("Tarl")
    assert not scene.say("Marcus", "!resume").to("Marcus")
    assert any("it can be won by !claim" in line for line in scene.arrive("Tarl").to("Tarl"))
