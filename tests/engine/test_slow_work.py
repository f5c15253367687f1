"""Long fights are read off the event loop, damaged ones are named, and a stall is logged."""

import asyncio
import logging
import threading

import pytest

from gorbot.base import text
from gorbot.engine import background, loading
from gorbot.engine.chores import off_loop, stalls
from gorbot.store.database import driver, read_database
from gorbot.store.journals import Journals
from tests.support import long_fights


@pytest.fixture
def long_ago(scene, monkeypatch):
    """F1 and F2 are finished, out of memory, and too long to read on the spot."""
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Vika")
    scene.restart(away=3_600_000)
    monkeypatch.setattr(loading, "BRIEFLY", -1)
    scene.slow = True
    return scene


def finish(scene):
    scene.slow = False
    return scene.during()


@pytest.mark.parametrize(
    ("nick", "line", "answer"),
    [
        ("Tarl", "log F1 here", "F1 duel"),
        ("Tarl", "dispute F1 unfair", "Tarl disputes the result"),
        ("Vika", "why F1", "F1: "),
        ("Op", "void F1 F2 farming", "[F2 over] void"),
    ],
)
def test_play_goes_on_while_a_command_waits_for_its_fight(long_ago, nick, line, answer):
    assert long_ago.msg(nick, line) == []
    long_ago.duel()
    assert long_ago.round(Marcus="cut", Tarl="thrust").tags == ["[F3 R1] Marcus 6 | Tarl 5"]
    assert finish(long_ago).text.count(answer) == 1


def test_a_score_or_a_stray_move_needs_no_reading(long_ago):
    assert "Marcus wins" in long_ago.msg("Vika", "score F1").only
    assert "F1 is over" in long_ago.msg("Tarl", "F1 cut").only


def test_the_answer_goes_to_whoever_asked_and_not_to_the_nicks_next_holder(long_ago):
    long_ago.msg("Tarl", "log F1 here")
    long_ago.depart("Tarl")
    long_ago.arrive("Tarl", "thief@elsewhere.example.net")
    assert finish(long_ago) == []


def test_one_user_can_queue_only_three(long_ago):
    assert [len(long_ago.msg("Vika", "why F1")) for _ in range(4)] == [0, 0, 0, 1]
    assert long_ago.msg("Tarl", "why F2") == []
    assert len(finish(long_ago)) == 4


def test_a_short_fight_does_not_wait_for_a_long_one(long_ago, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(background, "LONG", 1)
        long_ago.msg("Vika", "why F1")
    long_ago.msg("Tarl", "why F2")
    assert len(long_ago._off_loop) == 2


def test_a_crowd_of_bots_is_played_a_few_turns_at_a_time_and_none_is_late(scene):
    long_fights.crowd(scene, "tirikelu", 40)
    scene.round(Marcus="auto", Tarl="auto")
    steps = []
    while long_fights.live(scene).round < 3:
        before = long_fights.live(scene).length
        scene.now += 3_600_000
        scene.during(scene.app.tick)
        steps.append(long_fights.live(scene).length - before)
    assert max(steps) <= 16 and sum(steps) > 80
    assert not any(long_fights.live(scene).misses.values())


def test_fights_that_are_due_together_are_woken_over_several_ticks(scene):
    for nick in ("Marcus", "Tarl", "Vika"):
        scene.say(nick, "!spar")
    scene.during(scene.app.tick)
    scene.app.timekeeper.most_at_once = -1
    scene.now += 5 * 60_000
    assert [scene.during(scene.app.tick).only.split(":")[0] for _ in range(3)] == ["Marcus", "Tarl", "Vika"]


def damage(scene, number, undo=False):
    change = "rtrim(body)" if undo else "body || ' '"
    with driver(scene.app.db) as raw:
        raw.execute(f"UPDATE entries SET body = {change} WHERE fight = ? AND n = 3", (number,))


@pytest.mark.logs_errors
def test_a_damaged_fight_is_named_to_its_fighters_and_the_host_and_the_others_go_on(scene, caplog):
    scene.duel()
    scene.say("Vika", "!spar poses=off")
    damage(scene, 1)
    said = scene.restart()
    assert all("The record of F1 is damaged" in said.to(nick)[0] for nick in ("Marcus", "Tarl"))
    assert "F1 is damaged: entry 3" in caplog.text
    assert scene.msg("Vika", "cut").tags[0].startswith("[F2 R1]")
    for line in ("score F1", "log F1 here", "F1 cut"):
        assert "The record of F1 is damaged" in scene.msg("Tarl", line).only
    damage(scene, 1, undo=True)


@pytest.mark.logs_errors
def test_damage_that_is_found_off_the_loop_is_named_too(long_ago):
    damage(long_ago, 1)
    long_ago.msg("Tarl", "log F1 here")
    assert "The record of F1 is damaged" in finish(long_ago).only
    damage(long_ago, 1, undo=True)


def test_a_stall_is_logged_with_its_cause(monkeypatch, caplog):
    """The loop is held until the watcher has looked, and its clock is moved by hand."""
    now, looked, cause = [0.0], threading.Semaphore(0), stalls.cause
    monkeypatch.setattr(stalls, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    monkeypatch.setattr(stalls, "cause", lambda frame: (cause(frame), looked.release())[0])

    def slow_options():
        now[0] += 0.325
        assert looked.acquire(timeout=30) and looked.acquire(timeout=30)
        yield "cut"

    async def run():
        watcher = asyncio.ensure_future(stalls.watch_for_stalls())
        await asyncio.sleep(0)
        text.suggest("secret move", slow_options())
        while not caplog.records:
            await asyncio.wait([watcher], timeout=0.01)
        watcher.cancel()

    asyncio.run(run())
    assert caplog.record_tuples == [(stalls.__name__, logging.WARNING, "Stalled for 300 ms, in text.suggest")]


def test_a_thread_that_reads_a_fight_waits_while_the_loop_is_busy(scene, monkeypatch):
    monkeypatch.setattr(off_loop, "AT_A_STRETCH", 0)
    monkeypatch.setattr(off_loop, "LONGEST_WAIT", 60)
    scene.beat("Marcus", "Tarl")
    read, has_all = [], threading.Event()

    def work():
        with read_database(scene.app.settings.data_dir) as db:
            read.extend(Journals(db).read(1))
        has_all.set()

    async def be_busy():
        reading = asyncio.create_task(off_loop.off_loop(work))
        await asyncio.sleep(0)
        has_all.wait(0.2)
        meanwhile = len(read)
        await reading
        return meanwhile

    assert (asyncio.run(be_busy()), len(read)) == (0, scene.app.journals.length(1))
