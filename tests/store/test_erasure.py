"""`forget me` reaches every copy that the bot keeps, and the bot says that it is done only when it is."""

import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from gorbot.store.backups import copies, writing
from gorbot.store.database import read_file
from tests.support.hosting import ADDRESS, command, do_chores, give_address, holding, person
from tests.support.scene import Scene

PAGE = 4096
DAILY = "logs/backups/gorbot-2027-01-15.db"


def traces(scene):
    return holding(scene.folder, ADDRESS, "tarl.example")


def known(scene):
    scene.beat("Marcus", "Tarl")
    give_address(scene)
    do_chores(scene)
    return scene


def test_every_daily_backup_is_erased_and_still_restores(stage):
    scene = known(stage(backups={"folder": "safe"}))
    scene.wait("1d")
    do_chores(scene)
    assert {"safe/gorbot-2027-01-15.db", "safe/gorbot-2027-01-16.db"} <= set(traces(scene))
    assert "I hold no address" in scene.msg("Tarl", "forget me").only
    assert traces(scene) == []
    assert len(holding(scene.folder / "safe", "marcus.example")) == 2
    (scene.folder / "elsewhere").mkdir()
    command(scene.folder / "elsewhere", "restore", "../safe/gorbot-2027-01-15.db")
    assert "Marcus wins" in command(scene.folder / "elsewhere", "fights")


def zeroing(name):
    def spoil(path):
        with closing(sqlite3.connect(path)) as db:
            (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
        data = bytearray(path.read_bytes())
        data[(page - 1) * PAGE : (page - 1) * PAGE + 8] = bytes(8)
        path.write_bytes(data)

    return spoil


@pytest.mark.parametrize(
    "spoil",
    [
        zeroing("people"),
        zeroing("handles"),
        zeroing("ratings"),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
    ],
)
def test_a_damaged_copy_is_erased_and_keeps_its_fights(scene, spoil):
    damaged = known(scene).folder / "logs" / "backups" / "gorbot-damaged.db"
    spoil(shutil.copy(scene.folder / DAILY, damaged))
    assert "Done" in scene.msg("Tarl", "forget me").only
    assert traces(scene) == []
    with read_file(damaged) as db:
        assert db.exec_driver_sql("SELECT count(*) FROM entries").scalar() == len(scene.entries())


def test_what_a_restore_set_aside_is_erased_or_if_it_cannot_be_read_deleted(tmp_path, stage):
    with closing(known(Scene(tmp_path))) as scene:
        scene.msg("Marcus", "forget me")
    command(tmp_path, "restore", DAILY)
    live = tmp_path / "logs" / "gorbot.db"
    live.write_bytes(bytes(PAGE) + live.read_bytes()[PAGE:])
    command(tmp_path, "restore", DAILY)
    scene = stage(tmp_path, now=scene.now)
    scene.wait("1s")
    assert len([name for name in traces(scene) if "replaced-" in name]) == 2  # Marcus is in neither
    give_address(scene)
    assert "Done" in scene.msg("Tarl", "forget me").only
    assert (traces(scene), len(list(tmp_path.glob("logs/replaced-*/gorbot.db")))) == ([], 1)


def test_someone_whom_a_restore_has_lost_is_erased_from_the_copies_that_know_them(tmp_path, stage):
    with closing(Scene(tmp_path)) as scene:
        scene.beat("Marcus", "Vika")
        command(tmp_path, "backup", "b.db")
        known(scene)
    command(tmp_path, "restore", "b.db")
    scene = stage(tmp_path, now=scene.now)
    assert (person(scene, "Tarl"), len(traces(scene))) == (None, 2)
    assert "Done" in scene.msg("Tarl", "forget me").only
    assert traces(scene) == []


def test_someone_who_is_merged_into_another_in_a_copy_is_erased_from_it_alone(scene):
    known(scene).depart("Tarl")
    scene.arrive("Rask")
    scene.say("Op", "!merge Tarl Rask")
    scene.wait("1d")
    do_chores(scene)
    scene.say("Op", "!unmerge Rask")
    scene.arrive("Tarl")
    scene.say("Op", "!merge Tarl Tarl")
    assert "Done" in scene.msg("Tarl", "forget me").only
    assert traces(scene) == []
    assert holding(scene.folder / "logs" / "backups", "rask.example") == ["gorbot-2027-01-16.db"]


def test_files_that_are_not_the_bots_are_left_alone(scene):
    folder = known(scene).folder / "logs" / "backups"
    (folder / "gorbot-notes.db").write_text(ADDRESS)
    with closing(sqlite3.connect(folder / "club.db")) as db:
        db.execute(f"CREATE TABLE people AS SELECT 2 AS id, '{ADDRESS}' AS email")
    assert "Done" in scene.msg("Tarl", "forget me").only
    assert traces(scene) == ["logs/backups/club.db", "logs/backups/gorbot-notes.db"]


def test_a_slow_erasure_is_not_called_done_and_goes_on_after_a_crash(scene):
    known(scene).slow = True
    assert not scene.msg("Tarl", "forget me")
    assert "still erasing" in scene.wait("5s").to("Tarl")[0]
    assert traces(scene) == [DAILY]
    scene.slow = False
    scene.restart()
    scene.wait("1s")
    assert traces(scene) == []


@pytest.mark.logs_errors
def test_a_copy_that_cannot_be_changed_is_owned_up_to_and_tried_again(scene, monkeypatch, caplog):
    def stuck(raw, people):
        raise sqlite3.OperationalError("attempt to write a readonly database")

    known(scene)
    with monkeypatch.context() as patch:
        patch.setattr(copies, "erase_people", stuck)
        assert "cannot be changed just now" in scene.msg("Tarl", "forget me").only
    assert "gorbot-2027-01-15.db (attempt to write" in caplog.text
    assert "Done" in scene.wait("11m").to("Tarl")[0]
    assert traces(scene) == []


def test_a_backup_that_was_being_written_is_erased_too(scene, monkeypatch):
    copied, forgotten = threading.Event(), threading.Event()

    def slowly(*arguments):
        copied.set()
        assert forgotten.wait(30)

    give_address(scene)
    monkeypatch.setattr(writing, "require_sound", slowly)
    writer = threading.Thread(target=writing.write_daily, args=(scene.settings.places, "2027-01-15", 7))
    writer.start()
    assert copied.wait(30)
    scene.slow = True
    assert not scene.msg("Tarl", "forget me")
    scene.slow = False
    threading.Timer(0.1, forgotten.set).start()
    assert "Done" in scene.during().only
    writer.join()
    assert ((scene.folder / DAILY).exists(), traces(scene)) == (True, [])
