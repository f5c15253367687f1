"""A channel or a thread in which the bot can no longer take part."""

import pytest

from tests.support.discord_server import Perm

CLOCKED = "poses=off clock=1m"


def permission(which, name):
    def make(city, thread):
        return lambda: city.server.take(city.arena, which), lambda: city.server.give(city.arena, which)

    return pytest.param(which is Perm.SEND_MESSAGES_IN_THREADS, make, name, id=name)


def shut(state):
    def make(city, thread):
        return lambda: thread.set_thread(archived=True, locked=state == "locked"), lambda: thread.set_thread(
            archived=False, locked=False
        )

    return pytest.param(True, make, f"is {state}", id=state)


def times_told(city, caplog, words):
    """Count the host's direct messages, each of which must be in the log too."""
    told = [one.content for one in city.server.owner.dms]
    assert all(words in one for one in told) and caplog.text.count(words) == len(told), told
    return len(told)


@pytest.mark.parametrize(
    ("in_a_thread", "make", "words"),
    [
        permission(Perm.VIEW_CHANNEL, "View Channel"),
        permission(Perm.READ_MESSAGE_HISTORY, "Read Message History"),
        permission(Perm.SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
        shut("archived"),
        shut("locked"),
    ],
)
def test_the_fight_waits_and_goes_on_when_it_is_mended(city, caplog, in_a_thread, make, words):
    where = city.tarl.start_thread(city.arena, "alley") if in_a_thread else city.arena
    spoil, mend = make(city, where)
    city.duel(CLOCKED, where)
    city.press(city.tarl, "cut to head", where)
    city.after(spoil(), 70)
    assert times_told(city, caplog, words) == 1
    city.restart()
    city.wait(70)
    assert times_told(city, caplog, words) == 2
    city.after(mend(), 5)
    assert not city.said(where, "[F1 R1]")
    city.press(city.marcus, "stop thrust", where)
    assert len(city.said(where, "[F1 R1] Tarl 6 | Marcus 5")) == 1


def test_a_result_waits_through_a_restart_for_a_permission_that_went_without_an_event(city, caplog):
    city.duel()
    city.server.drop_events(kind="CHANNEL_UPDATE")
    city.server.take(city.arena, Perm.SEND_MESSAGES)
    city.moves()
    city.wait(130)
    assert times_told(city, caplog, "refuses my requests") == 1
    city.restart()
    city.after(city.server.give(city.arena, Perm.SEND_MESSAGES), 5)
    told = city.said(holding="[F1 R1] Tarl 6 | Marcus 5")
    assert len([one for one in told if "I am back" not in one]) == 1


@pytest.mark.parametrize(
    ("gone", "ending", "result"),
    [("channel", "yield", "Marcus wins"), ("thread", "draw", "draw"), ("parent", "yield", "Marcus wins")],
)
def test_a_fight_in_a_deleted_place_can_still_be_ended(city, caplog, gone, ending, result):
    where = city.arena if gone == "channel" else city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, where)
    city.moves(where)
    city.after((where if gone == "thread" else city.arena).delete(), 70)
    places = 2 if gone == "parent" else 1
    assert times_told(city, caplog, "may have been deleted") == places
    city.restart()
    city.wait(70)
    assert times_told(city, caplog, "may have been deleted") == 2 * places
    assert (city.fight().round, city.fight().ended) == (2, None)
    city.after(city.tarl.slash(city.tavern, ending), 2)
    if ending == "draw":
        city.after(city.marcus.dm("draw"), 2)
    for fighter in (city.tarl, city.marcus):
        assert result in city.told(fighter).partition("[F1 over]")[2].lower().replace("marcus", "Marcus")


def test_what_a_word_filter_refuses_goes_to_the_fighters_and_holds_nothing_up(city, caplog):
    city.duel()
    city.server.banned_word = "[F1 R1]"
    city.moves()
    assert "with code 200000" in caplog.text
    for fighter in (city.tarl, city.marcus):
        assert city.told(fighter).count("[F1 R1] Tarl 6 | Marcus 5") == 1
    city.moves()
    city.wait(5)
    assert city.said(holding="[F1 R2] Tarl 6 | Marcus 4") and not city.said(holding="[F1 R1]")


@pytest.mark.parametrize(
    "close", [lambda thread: thread.delete(), lambda thread: thread.set_thread(locked=True)]
)
def test_whoever_closes_a_thread_does_not_stop_its_clock_for_good(city, close):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(close(alley), 5)
    city.after(city.tarl.dm("cut"))
    city.after(city.marcus.dm("thrust"), 5)
    assert "say !resume there" in city.told(city.tarl)
    city.after(city.tarl.slash(city.tavern, "resume"))
    assert not city.said(city.tavern)
    city.after(city.tarl.slash(city.arena, "resume"), 10)
    city.restart()
    city.wait(5)
    city.after(city.tarl.dm("r2 cut"), 70)
    assert city.said(holding="[F1 R1] Tarl 6 | Marcus 5") and city.said(holding="[F1 R2]")
    assert city.fight().misses["Marcus"] == 1


@pytest.mark.parametrize("way_on", ["resume", "reopen"])
def test_whoever_chooses_when_a_fight_goes_on_catches_nobody_out(city, way_on):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(city.tarl.dm("cut"), 50)
    city.after(alley.set_thread(archived=True), 5)
    where, before = (
        (city.arena, len(city.arena.messages)) if way_on == "resume" else (alley, len(alley.messages))
    )
    city.after(
        city.tarl.slash(where, "resume") if way_on == "resume" else alley.set_thread(archived=False), 55
    )
    assert not city.fight().misses
    assert any(one.pinged == {city.marcus} and one.buttons for one in where.messages[before:])
    city.wait(15)
    assert city.fight().misses["Marcus"] == 1


def test_whoever_waits_cannot_use_up_the_others_notice_before_moving_the_fight(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(city.tarl.dm("cut"), 25)
    city.after(alley.set_thread(archived=True), 5)
    city.after(alley.set_thread(archived=False), 48)
    city.after(alley.set_thread(locked=True), 5)
    city.after(city.tarl.slash(city.arena, "resume"), 20)
    assert not city.fight().misses


def test_whoever_a_claim_could_beat_is_pinged(city):
    city.duel()
    city.after(city.warden.say(city.arena, "!adjourn"))
    before = len(city.arena.messages)
    city.after(city.tarl.say(city.arena, "!resume"), 2)
    public = [one for one in city.arena.messages[before:] if "claim" in one.content and not one.ephemeral_to]
    assert [one.pinged for one in public] == [{city.marcus}]


def test_closing_a_thread_again_and_again_keeps_nobody_from_being_late(city):
    alley = city.marcus.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(city.tarl.dm("cut"), 45)
    for _ in range(3):
        assert not city.fight().misses
        city.after(alley.set_thread(archived=True), 5)
        city.after(alley.set_thread(archived=False), 30)
    assert city.fight().misses["Marcus"] == 1


def test_closing_a_thread_early_does_not_use_up_the_others_notice(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(city.tarl.dm("cut"), 2)
    city.after(alley.set_thread(archived=True), 2)
    city.after(alley.set_thread(archived=False), 55)
    city.after(alley.set_thread(archived=True), 30)
    city.after(alley.set_thread(archived=False), 45)
    assert not city.fight().misses


def test_a_resume_from_elsewhere_is_told_where_a_closed_threads_fight_can_go_on(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel(CLOCKED, alley)
    city.after(alley.set_thread(locked=True), 5)
    city.after(city.tarl.say(city.tavern, "!resume"))
    assert "say !resume there" in city.tavern.messages[-1].content


def test_a_refusal_that_gives_no_reason_stops_the_clocks_too(city):
    city.duel(CLOCKED)
    refusals = city.server.fail(403, 500)
    city.moves()
    city.wait(200)
    refusals.times = 0
    city.wait(61)
    assert city.fight().round == 2 and city.said(holding="[F1 R1]")
