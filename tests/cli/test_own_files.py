"""No command overwrites a file that is not its own or a good backup with a worse, and none leaves half a file."""

import errno
import json
import os
import shutil
from contextlib import closing

import pytest

from gorbot.base.own_files import always, write_text
from gorbot.base.problems import FileProblem
from tests.support.hosting import command, do_chores
from tests.support.scene import Scene

POSE = "salutes Señor Ærø — 剣 🗡"
WRITERS = [
    ("backup",),
    ("check-page",),
    ("commit", "--page"),
    ("commit", "--weechat"),
    *(("log", "F1", "--format", form, "--output") for form in ("text", "json", "html")),
    ("log", "S1", "--format", "json", "--output"),
]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with closing(Scene(tmp_path_factory.mktemp("played"))) as scene:
        scene.duel("")
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Marcus", f"/me {POSE}")
        scene.say("Tarl", "/me falls back.")
        scene.say("Tarl", "!yield")
        scene.beat("Vika", "Tarl")
        scene.say("Rask", "!scene start The march")
        scene.say("Rask", f"/me {POSE}")
        do_chores(scene)
    return scene.folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "bot")


@pytest.mark.parametrize("writer", WRITERS)
def test_a_command_replaces_its_own_file_and_no_other(folder, writer):
    (folder / "mine.html").write_text("<title>My page</title>")
    (folder / "link.html").symlink_to("mine.html")
    (folder / "folder.html").mkdir()
    for name in ("mine.html", "link.html"):
        assert "so it is unchanged" in command(folder, *writer, name, code=1)
    command(folder, *writer, "folder.html", code=1)
    assert (folder / "mine.html").read_text() == "<title>My page</title>"
    for _ in range(2):
        assert "Wrote new.html" in command(folder, *writer, "new.html")
    assert not list(folder.glob("*.partial*"))


@pytest.mark.parametrize("form", ["text", "json", "html"])
def test_a_log_replaces_neither_another_fight_nor_a_fuller_copy(folder, form):
    log = ("log", "--format", form, "--output", "out")
    command(folder, *log, "F2", "--spectator")
    command(folder, *log, "F1", code=1)
    command(folder, *log, "F2")
    command(folder, *log, "F2", "--spectator", code=1)
    assert (folder / "out").read_bytes() == next(folder.glob(f"logs/F2.{form[0]}*")).read_bytes()


def test_a_log_is_not_written_over_the_bots_empty_lock(folder):
    command(folder, "log", "F1", "--output", "logs/gorbot.lock", code=1)


@pytest.mark.parametrize("journal", ["F1", "S1", "logs/F1.json"])
def test_json_survives_windows_powershell(folder, journal):
    printed = command(folder, "log", journal, "--format", "json")
    (folder / "saved.json").write_bytes(
        printed.encode().decode("cp437").replace("\n", "\r\n").encode("utf-16")
    )
    assert command(folder, "verify", "saved.json").lower().startswith("sound")
    assert POSE in json.dumps(json.loads((folder / "saved.json").read_bytes()), ensure_ascii=False)


def test_so_does_a_page(folder):
    assert "Se&#241;or" in command(folder, "log", "F1", "--format", "html").encode("ascii").decode()


def test_a_backup_gives_way_only_to_a_later_one_of_the_same_database(folder):
    def play_on(nick):
        with closing(Scene(folder, seed=nick)) as scene:
            for _ in range(3):
                scene.beat(nick, "Marcus")

    command(folder, "backup", "early.db")
    shutil.copy(folder / "early.db", folder / "b.db")
    play_on("Ana")
    command(folder, "backup", "b.db")
    good = (folder / "b.db").read_bytes()
    command(folder, "restore", "early.db")
    play_on("Bo")
    assert "so it is unchanged" in command(folder, "backup", "b.db", code=1)
    shutil.rmtree(folder / "logs")
    Scene(folder).close()
    assert "so it is unchanged" in command(folder, "backup", "b.db", code=1)
    assert (folder / "b.db").read_bytes() == good


def test_after_a_restore_no_daily_backup_of_what_was_lost_is_replaced_or_pruned(tmp_path):
    with closing(Scene(tmp_path, backups={"keep": 1})) as scene:
        scene.beat("Marcus", "Tarl")
        command(tmp_path, "backup", "b.db")
        scene.beat("Vika", "Tarl")
        do_chores(scene)
    command(tmp_path, "restore", "b.db")
    folder = tmp_path / "logs" / "backups"
    (folder / "gorbot-2020-01-01.db").write_text("Not a backup at all.")
    shutil.copy(tmp_path / "b.db", folder / "gorbot-2020-01-02-for-ever.db")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with closing(Scene(tmp_path, backups={"keep": 1}, now=scene.now)) as scene:
        for newest in ("gorbot-2027-01-15_2.db", "gorbot-2027-01-16.db"):
            scene.beat("Rask", "Tarl")
            do_chores(scene)
            assert set(folder.iterdir()) == {*before, folder / newest}
            scene.wait("1d")
    assert {path: path.read_bytes() for path in before} == before


def test_keep_0_turns_daily_backups_off(stage):
    scene = stage(backups={"keep": 0})
    do_chores(scene)
    assert not scene.settings.places.backups.exists()


def test_the_site_is_not_written_where_the_backups_are(folder):
    (folder / "config.toml").write_text(
        '[backups]\nfolder = "www/old"\n[[networks]]\nname = "test"\nhost = "localhost"\nchannels = ["#arena"]'
    )
    assert "must never be served" in command(folder, "site", "www", code=1)


def test_the_demo_writes_over_no_file_in_its_folder(folder):
    (folder / "logs" / "F3.txt").write_text("My notes.")
    assert "F4.html" in command(folder, "demo", "--auto")
    assert (folder / "logs" / "F3.txt").read_text() == "My notes."


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path):
    def filling():
        yield "half"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "F1.txt").write_text("whole")
    with pytest.raises(FileProblem, match="No space left"):
        write_text(tmp_path / "F1.txt", filling(), always)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"F1.txt": "whole"}


def test_what_a_crash_left_half_written_is_cleared_at_the_next_start(folder):
    left = [
        "F1.partial",
        "F1.json.gorbot.partial",
        "gorbot-schema-0001.db.partial",
        "restore.gorbot.partial/gorbot.db",
        "backups/gorbot-2027-01-01.db.unchecked.partial",
        "backups/gorbot-2027-01-01.db.unchecked",
        "backups/gorbot-2027-01-02.db.gorbot.partial-journal",
    ]
    for name in (*left, "backups/film.partial"):
        (folder / "logs" / name).parent.mkdir(exist_ok=True)
        (folder / "logs" / name).write_text("half")
    Scene(folder).close()
    assert [name for name in left if (folder / "logs" / name).exists()] == []
    assert (folder / "logs" / "backups" / "film.partial").exists()
