"""Events that come twice, late or never, and requests that fail."""

import pytest

CLOCKED = "poses=off clock=1m"


def poses(city):
    return [(event.name, event.text) for event in city.events("posed")]


def test_a_first_start_does_not_act_on_old_messages_but_hears_one_typed_as_it_connects(stage_with):
    city = stage_with(start=False)
    city.tarl.say(city.arena, f"!duel {city.marcus.mention}")
    city.tarl.say(city.tavern, "!roll 1d6")
    city.start(wait=0)
    city.loop.run_until_complete(city.server.until(lambda: city.server.connected))
    city.after(city.elinor.say(city.tavern, "!roll 2d6"), 5)
    assert city.said() == []
    assert ["2d6" in line for line in city.said(city.tavern)] == [True]


def test_a_first_start_hears_a_message_typed_while_it_asks_where_the_history_ends(stage_with):
    city = stage_with(start=False)
    city.tarl.say(city.tavern, "!roll 1d6")
    fault = city.server.fail(429, method="GET", path=f"{city.tavern.id}/messages", retry_after=20)
    city.start()
    assert fault.times == 0
    city.after(city.elinor.say(city.tavern, "!roll 2d6"), 30)
    city.restart()
    assert ["2d6" in line for line in city.said(city.tavern)] == [True]


def test_a_routine_resume_adds_no_line_and_loses_none(city):
    city.duel("stakes=honor")
    city.moves()
    before = city.said()
    city.server.hold_gateway()
    city.server.ask_reconnect()
    city.after(city.tarl.say(city.arena, "*He lunges.*"))
    city.after(city.server.release_gateway(), 10)
    assert (city.server.resumes, city.said()) == (1, before)
    assert poses(city) == [("Tarl", "*He lunges.*")]


def test_a_press_that_is_replayed_too_late_changes_nothing(city):
    city.duel()
    city.server.hold_gateway()
    city.after(city.server.drop_socket())
    late = city.press(city.tarl, "cut to head")
    city.wait(3)
    prompt = city.press(city.marcus, "stop thrust")
    city.after(city.server.release_gateway())
    assert "locked: stop thrust" in prompt.text
    assert (list(city.fight().locked), city.server.missed) == (["Marcus"], [late])
    city.server.missed.clear()


def test_no_clock_runs_until_the_history_is_read(city):
    city.duel(CLOCKED)
    city.after(city.marcus.dm("score"))
    city.press(city.tarl, "cut to head")
    city.wait(50)
    city.stop()
    city.marcus.dm("thrust")
    fault = city.server.fail(503, 1000, method="GET", path=f"{city.arena.id}/messages")
    city.start(wait=90)
    assert not city.said(holding="[F1 R1]")
    fault.times = 0
    city.wait(130)
    assert "locked: stop thrust" in city.told(city.marcus)
    assert "[F1 R1] Tarl 6 | Marcus 5" in city.said(holding="[F1 R1]")[0]


def test_a_first_direct_message_is_found_after_a_restart_though_no_clock_is_set(city):
    city.after(city.marcus.dm("parry"))  # before there is a fight, so it must never be taken for a move
    city.duel()
    city.stop()
    city.marcus.dm("thrust")
    city.start()
    assert [line for line in city.told(city.marcus).split("\n") if "locked" in line] == [
        "`[F1 R1] locked: stop thrust`"
    ]


def test_a_dropped_move_or_pose_is_found_before_anyone_is_ruled_late(city):
    city.duel("stakes=honor clock=1m")
    city.press(city.tarl, "cut to head")
    city.server.drop_events()
    city.after(city.marcus.dm("thrust"), 62)
    assert "locked: stop thrust" in city.told(city.marcus)
    city.after(city.tarl.say(city.arena, "*He lunges.*"), 5)
    city.server.drop_events()
    city.marcus.say(city.arena, "*He stabs.*")
    city.loop.run_until_complete(city.server.until(lambda: city.said(holding="Marcus 5"), 900))
    assert poses(city) == [("Tarl", "*He lunges.*"), ("Marcus", "*He stabs.*")]


@pytest.mark.parametrize(("status", "after"), [(429, False), (502, True), (503, False), (503, True)])
def test_a_failed_post_is_made_once(stage_with, status, after):
    city = stage_with(duplicate_events=True)
    city.duel()
    fault = city.server.fail(status, 2, containing="[F1 R1]", after=after, retry_after=2)
    city.moves()
    city.wait(15)
    assert fault.times < 2
    assert len(city.said(holding="[F1 R1]")) == 1
    assert city.told(city.tarl).count("locked") == 1


def test_a_post_that_was_stored_is_not_made_again_when_failures_outlast_its_nonce(stage_with):
    city = stage_with(nonce_life=5)
    city.duel()
    city.server.fail(503, 5, containing="[F1 R1]", after=True)
    city.moves()
    city.wait(40)
    assert len(city.said(holding="[F1 R1]")) == 1


def test_a_post_that_is_still_in_the_outbox_at_a_crash_is_not_made_again(city):
    city.duel()
    city.press(city.tarl, "cut to head")
    city.app.delivery.sweep = lambda: None
    city.press(city.marcus, "stop thrust")
    (result,) = city.said(holding="[F1 R1]")
    city.restart()
    assert [one.body.get("content") for one in city.server.requests if one.method == "POST"].count(
        result
    ) == 2
    assert city.said().count(result) == 1


def test_a_message_that_is_being_retried_outlives_a_new_login(city):
    city.duel()
    city.server.fail(429, containing="locked", retry_after=20)
    city.after(city.marcus.dm("thrust"))
    for socket in list(city.server.gateway.sockets):
        city.loop.create_task(socket.ws.close(code=4004))
    city.wait(40)
    assert (city.server.identifies, city.told(city.marcus).count("locked")) == (2, 1)


@pytest.mark.logs_errors
def test_no_receipt_is_given_for_a_move_that_is_not_on_disk(city):
    city.duel()
    city.app.db.exec_driver_sql("PRAGMA query_only=ON")
    answer = city.press(city.tarl, "cut to head")
    city.after(city.marcus.dm("thrust"))
    assert answer.text and answer.text in city.told(city.marcus)
    assert "locked" not in city.told(city.tarl) + city.told(city.marcus)
    city.app.db.exec_driver_sql("PRAGMA query_only=OFF")
    assert not city.fight().locked
    assert "locked: parry and lunge" in city.press(city.tarl, "parry and lunge").text


def test_a_proctor_who_has_ruled_before_is_told_of_a_dispute_after_a_restart(city):
    city.duel()
    city.after(city.warden.say(city.arena, "!void F1 a false start"))
    city.duel()
    city.moves()
    city.after(city.marcus.slash(city.arena, "yield"))
    city.restart()
    city.after(city.marcus.dm("dispute F2 he struck early"), 5)
    assert "struck early" in city.told(city.warden)
