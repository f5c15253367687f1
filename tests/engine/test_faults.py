import sqlite3
from contextlib import closing

import pytest

from gorbot.platforms.seam import Priority
from gorbot.rules.matrix.ruleset import Matrix
from gorbot.store.database import StoreProblem, open_database
from gorbot.store.journals import Journals


@pytest.mark.logs_errors
def test_a_locked_database_gives_no_receipt_and_play_goes_on_once_it_clears(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.app.db.exec_driver_sql("PRAGMA busy_timeout=0")
    with closing(sqlite3.connect(scene.folder / "logs" / "gorbot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "NOT taken" in scene.msg("Tarl", "parry").only
        assert "NOT taken" in scene.say("Vika", "!spar").only
        assert scene.wait("3m") == []
    assert not [tag for tag in scene.wait("2s").tags if "R1" in tag]  # nobody is late for the bot's trouble
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert scene.say("Vika", "!spar").tags == ["[F2 R0] Vika 6 | Proctor 6"]


@pytest.mark.logs_errors
def test_a_full_disk_gives_no_receipt_and_loses_nothing(scene):
    scene.duel()
    scene.app.db.exec_driver_sql("PRAGMA max_page_count=1")
    while "NOT taken" not in (said := scene.round(Marcus="cut", Tarl="cut")).text:
        assert said.tags
    on_disk = scene.fight()
    assert on_disk == scene.app.open_fights.sittings[1].fight
    scene.app.db.exec_driver_sql("PRAGMA max_page_count=1000000")
    reminder, result = scene.round(Marcus="cut", Tarl="cut").tags
    assert (reminder, result) == tuple(f"[F1 R{on_disk.round + n}] Marcus 6 | Tarl 6" for n in (-1, 0))


def test_nothing_is_said_until_it_is_on_disk(scene):
    scene.duel()
    before = len(scene.everything)
    scene.link.hear("Marcus", None, "cut")
    assert len(scene.everything) == before
    scene.close()  # the crash comes before the commit
    assert scene.restart().to("Marcus") == []
    assert not scene.fight().locked


def test_a_result_that_was_never_sent_goes_out_after_a_restart_and_resolves_once(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.link.send = lambda line: None
    scene.msg("Tarl", "thrust")
    said = scene.restart()
    assert said.to("Tarl") == ["[F1 R1] locked: stop thrust"]
    assert set(said.tags) == {"[F1 R1] Marcus 6 | Tarl 5"}
    assert scene.restart().only.startswith("I am back")


@pytest.mark.logs_errors
def test_an_error_in_one_fight_leaves_the_rest_running(scene, monkeypatch):
    scene.duel("poses=off clock=1m")
    scene.say("Vika", "!spar poses=off")
    resolve = Matrix.resolve
    monkeypatch.setattr(
        Matrix,
        "resolve",
        lambda self, state, *rest: resolve(self, state if state.fighters[0].name == "Vika" else None, *rest),
    )
    assert "went wrong" in scene.round(Marcus="cut", Tarl="thrust").to("Tarl")[0]
    scene.wait("2m")
    assert scene.msg("Vika", "cut").tags[0].startswith("[F2 R1]")


def test_a_second_bot_on_the_same_database_is_refused(scene):
    with pytest.raises(StoreProblem, match="Another gorbot"), open_database(scene.settings.data_dir):
        pass


def test_spam_is_cut_off_after_one_warning_but_a_move_still_counts(stage):
    scene = stage(network={"flood": {"commands_per_minute": 5}})
    scene.duel()
    answers = [line for _ in range(50) for line in scene.msg("Marcus", "help").to("Marcus")]
    assert len(answers) == 5  # the challenge took one of the five, and then comes the warning
    assert "more than I can answer" in answers[-1]
    assert "locked" in scene.msg("Marcus", "cut").only
    assert scene.round(Marcus="cut") == []
    scene.wait("1m")
    assert scene.msg("Marcus", "help")


def test_an_exchange_with_another_bot_dies_out(stage):
    scene = stage(network={"flood": {}})
    for count in range(100):
        if not scene.msg("OtherBot", "Sorry, that is not a command that I know."):
            assert count < 12
            return
        scene.wait("2s")
    pytest.fail("the bots are still talking")


def test_one_user_cannot_fill_the_queue_with_fights(scene):
    waiting = []
    scene.link.send = waiting.append
    for _ in range(20):
        scene.say("Marcus", "!spar")
        scene.say("Marcus", "!withdraw")
    assert {line.lane for line in waiting if line.priority <= Priority.NEWS} == {"fight 1"}


@pytest.mark.logs_errors
def test_a_fighter_whose_move_could_not_be_stored_is_not_late_for_it(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.wait("59s")
    scene.app.db.exec_driver_sql("PRAGMA query_only=ON")
    assert "NOT taken" in scene.msg("Tarl", "thrust").only
    scene.app.db.exec_driver_sql("PRAGMA query_only=OFF")
    scene.say("Vika", "!spar")
    assert scene.wait("10s").only.startswith("I am back. F1 waits for Tarl.")


def test_a_clock_set_back_does_not_load_every_finished_fight(scene, monkeypatch):
    scene.duel()
    scene.say("Tarl", "!yield")
    loaded = []
    read = Journals.read
    monkeypatch.setattr(Journals, "read", lambda *args: loaded.append(args[-1]) or read(*args))
    scene.restart()
    assert loaded == [1]  # for its last words
    scene.now -= 24 * 60 * 60 * 1000
    scene.restart()
    assert loaded == [1]
