"""A damaged database is never silent, and never takes the place of a good backup."""

import asyncio
import logging
import shutil
import sqlite3
from contextlib import closing

import pytest

from gorbot.engine.chores.runner import Chores
from gorbot.store.database import StoreProblem, open_database, read_database
from gorbot.store.journals import DamagedFight, Journals
from tests.support.ircd import ForkedBot, forked_gorbot, gorbot, ngircd
from tests.support.scene import Scene

PAGE = 4096
CHANGED = "UPDATE entries SET body = replace(body, 'thrust', 'thrusT') WHERE fight = 1"


def play(folder, **settings):
    """F1 is over, and F2 and F3 are open."""
    scene = Scene(folder, **settings)
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "!yield")
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.say("Vika", "!spar poses=off")
    return scene


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    scene = play(tmp_path_factory.mktemp("played"))
    scene.close()
    return scene.folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "bot")


def database(folder):
    return folder / "logs" / "gorbot.db"


def change(folder, sql):
    with closing(sqlite3.connect(database(folder))) as db, db:
        assert db.execute(sql).rowcount


def zero_page_with(folder, text):
    data = bytearray(database(folder).read_bytes())
    start = data.index(text) // PAGE * PAGE
    data[start : start + PAGE] = bytes(PAGE)
    database(folder).write_bytes(data)


def failure(folder, *arguments):
    result = gorbot(*arguments, cwd=folder)
    output = result.stdout + result.stderr
    assert (result.returncode, "To restore" in output, "Traceback" in output) == (1, True, False), output
    return output


def watch(scene, jobs):
    while asyncio.run(jobs.watch_database()):
        pass
    return sorted(path.name for path in scene.settings.places.backups.glob("*.db*"))


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        (CHANGED, "does not match its hash"),
        (
            "UPDATE entries SET body = CAST(x'ff' AS TEXT) || body WHERE fight = 1 AND n = 2",
            "entry 2 does not",
        ),
        ("UPDATE entries SET hash = 'é' WHERE fight = 1 AND n = 3", "entry 3 does not"),
        ("DELETE FROM entries WHERE fight = 1 AND n = 4", "entry 4 is missing"),
        ("DELETE FROM entries WHERE fight = 1 AND n > 5", "from 6 on are missing"),
        ("DELETE FROM entries WHERE fight = 1", "from 1 on are missing"),
        ("UPDATE finals SET seal = '0123456789abcdef'", "on are missing"),
    ],
)
def test_a_damaged_fight_is_named_and_the_others_still_read(folder, sql, why):
    change(folder, sql)
    with read_database(folder / "logs") as db, pytest.raises(DamagedFight, match=why) as damage:
        list(Journals(db).read(1))
    assert damage.value.number == 1
    for command in (("log", "F1"), ("fights",), ("rebuild",)):
        assert why in failure(folder, *command)
    assert gorbot("log", "F2", cwd=folder).returncode == 0
    assert "Vika: open" in gorbot("fights", cwd=folder).stdout


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        (
            "DELETE FROM entries WHERE id = (SELECT max(id) FROM entries WHERE fight = 2)",
            "from the end of a fight",
        ),
        ("DELETE FROM fights WHERE id = 2", "F2 is missing from the list"),
    ],
)
def test_what_no_seal_covers_is_missed_too(folder, sql, why):
    change(folder, sql)
    assert why in failure(folder, "rebuild")


def test_whichever_page_is_zeroed_a_check_fails_and_no_command_crashes(folder):
    sound = database(folder).read_bytes()
    for start in range(0, len(sound), PAGE):
        database(folder).write_bytes(sound[:start] + bytes(PAGE) + sound[start + PAGE :])
        assert "is damaged" in failure(folder, "rebuild")
        for command in (("fights",), ("log", "F3")):
            result = gorbot(*command, cwd=folder)
            assert result.returncode == 0 or "To restore" in result.stderr


def test_nor_does_a_changed_byte_outside_the_journals(folder):
    change(folder, "UPDATE fights SET opened_at = opened_at << 20 WHERE id = 2")
    assert "F2     DAMAGED: its date" in failure(folder, "fights")
    database(folder).write_bytes(
        database(folder).read_bytes().replace(b"CREATE TABLE", b"CREATE T\xc1BLE", 1)
    )
    for command in ("fights", "rebuild"):
        assert "list of tables" in failure(folder, command)


def test_meeting_a_bad_page_fails_no_write_that_is_under_way(folder):
    zero_page_with(folder, b'"fight":1,')
    with open_database(folder / "logs") as db:
        journals = Journals(db)
        journals.mark_alive("test", "#arena", 5)
        with pytest.raises(DamagedFight, match="F1 is damaged"):
            list(journals.read(1))
        db.commit()
        assert journals.alive_at("test", "#arena") == 5


@pytest.mark.logs_errors
def test_one_bad_fight_leaves_the_others_running(folder, caplog):
    zero_page_with(folder, b'"fight":1,')
    with closing(Scene(folder)) as scene:
        assert scene.msg("Vika", "cut").tags[0].startswith("[F3 R1]")
        assert not asyncio.run(Chores(scene.app, None).file_fight())
    assert "Cannot write the transcripts: F1 is damaged" in caplog.text
    assert "Cannot write to the database" not in caplog.text


def test_check_and_a_starting_bot_both_name_the_damage(folder):
    with ngircd() as server, ForkedBot(folder, server.port) as bot:
        assert gorbot("check", cwd=folder).returncode == 0
        change(folder, CHANGED)
        assert "FAIL  database: " in failure(folder, "check")
        bot.start().logs("gorbot.db is damaged (F1: entry")


def test_a_damaged_database_does_not_replace_a_backup(folder):
    assert forked_gorbot("backup", "copy.db", cwd=folder).returncode == 0
    good = (folder / "copy.db").read_bytes()
    change(folder, CHANGED)
    assert "F1: entry" in failure(folder, "backup", "copy.db")
    assert (folder / "copy.db").read_bytes() == good
    assert sorted(path.name for path in folder.glob("copy*")) == ["copy.db", "copy.db.damaged"]


@pytest.mark.parametrize("left", [None, 0, 1, 100, 3 * PAGE, -PAGE, -100, -512])
def test_a_database_that_is_cut_short_or_gone_is_not_started_afresh(folder, left):
    (folder / "logs" / "F1.json").write_text("{}")
    remains = database(folder).read_bytes()[:left]
    database(folder).unlink() if left is None else database(folder).write_bytes(remains)
    with (
        pytest.raises(StoreProblem, match=r"(cut short|empty or missing).*To restore"),
        open_database(folder / "logs"),
    ):
        pass
    failure(folder, "fights")
    assert not database(folder).exists() if left is None else database(folder).read_bytes() == remains


def test_a_page_that_a_full_disk_cut_is_mended_from_the_write_ahead_log(tmp_path):
    with closing(play(tmp_path)) as scene:
        crashed = shutil.copytree(scene.settings.data_dir, tmp_path / "crashed")
    with (crashed / "gorbot.db").open("ab") as file:
        file.write(bytes(100))
    with open_database(crashed) as db:
        assert list(Journals(db).read(3))


def test_an_empty_database_by_itself_is_a_first_start(tmp_path):
    (tmp_path / "gorbot.db").touch()
    with open_database(tmp_path) as db:
        assert Journals(db).last_number() == 0


def test_a_new_fight_takes_no_number_that_a_transcript_has(folder):
    (folder / "logs" / "F9.json").write_text("{}")
    with closing(Scene(folder)) as scene:
        assert "F10" in scene.say("Rask", "!spar").text


@pytest.mark.logs_errors
def test_daily_backups_keep_the_newest_and_damage_pushes_none_out(tmp_path, stage, caplog):
    with closing(play(tmp_path, backups={"keep": 2})) as scene:
        jobs = Chores(scene.app, None)
        assert watch(scene, jobs) == ["gorbot-2027-01-15.db"]
        (tmp_path / "logs" / "backups" / "mine.db").touch()
        for _ in range(2):
            scene.wait("1d")
            kept = watch(scene, jobs)
        assert kept == ["gorbot-2027-01-16.db", "gorbot-2027-01-17.db", "mine.db"]
        assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
        change(tmp_path, CHANGED)
        for _ in range(3):
            scene.wait("1d")
            assert watch(scene, jobs) == sorted([*kept, "gorbot-damaged.db"])
    assert caplog.text.count("is damaged (F1: ") == 3
    (tmp_path / "restored" / "logs").mkdir(parents=True)
    shutil.copy(tmp_path / "logs" / "backups" / kept[1], database(tmp_path / "restored"))
    assert stage(tmp_path / "restored", now=scene.now).fight(1).ended


def test_a_new_database_pushes_out_no_backup_of_the_one_that_was_lost(tmp_path, caplog):
    backups = {"keep": 1, "folder": "safe"}
    with closing(play(tmp_path, backups=backups)) as scene:
        watch(scene, Chores(scene.app, None))
    shutil.rmtree(tmp_path / "logs")
    with closing(Scene(tmp_path, backups=backups)) as scene:
        jobs = Chores(scene.app, None)
        for _ in range(2):
            scene.wait("1d")
            kept = watch(scene, jobs)
    assert kept == ["gorbot-2027-01-15.db", "gorbot-2027-01-17.db"]
    assert caplog.text.count("has backups of another") == 1


@pytest.mark.logs_errors
def test_a_backup_that_cannot_be_written_is_logged_and_tried_again(stage, caplog):
    scene = stage(backups={"folder": "safe"})
    (scene.folder / "safe").touch()
    jobs = Chores(scene.app, None)
    while asyncio.run(jobs.watch_database()):
        pass
    assert "Check backups.folder" in caplog.text
    (scene.folder / "safe").unlink()
    scene.wait("1h")
    assert watch(scene, jobs) == ["gorbot-2027-01-15.db"]


def test_a_commit_reaches_the_disk_on_macos_too(tmp_path):
    with open_database(tmp_path) as db:
        assert db.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
