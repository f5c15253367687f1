"""`gorbot site DIR`."""

from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.web import export
from gorbot.web.pages import search
from tests.web.pages.file_server import file_server
from tests.web.pages.reader import own_links_in, words_of

CONFIG = """
[[networks]]
name = "test"
host = "localhost"
channels = ["#arena"]
rooms."#arena".publish = "scenes"
"""


@pytest.fixture
def scene(public):
    scene, _ = public()
    (scene.folder / "config.toml").write_text(CONFIG)
    scene.say("Marcus", '!char new Marcus city="../Ar"')
    scene.beat("Marcus", "Tarl")
    scene.beat("Vika", "Tarl")
    return scene


def run(scene, folder):
    return CliRunner().invoke(app, ["site", str(folder), "--config", str(scene.folder / "config.toml")])


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): (path.stat().st_ino, path.stat().st_mtime_ns) for path in found}


def test_every_link_works_from_a_plain_file_server_under_a_path(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 1)
    assert run(scene, tmp_path / "arena").exit_code == 0
    with file_server(tmp_path) as root:
        pages, waiting = {}, [f"{root}/arena/fights/F1"]  # as `!link` gives it
        while waiting:
            if (address := waiting.pop()) not in pages:
                with urlopen(address) as response:
                    pages[address] = response.read().decode()
                if "<footer class" in pages[address]:
                    waiting += (urljoin(response.url, link) for link in own_links_in(pages[address]))
    reached = {address.removeprefix(f"{root}/arena/") for address in pages}
    assert set(files(tmp_path / "arena")) - reached == {export.WRITTEN, "robots.txt", "ladder.json"}
    assert {"check/index.html", "fights/F2.json", "feed.xml"} <= reached
    assert "Marcus wins" in words_of(pages[f"{root}/arena/fights/F1"])


def test_a_second_run_writes_only_what_changed_and_removes_what_was_unlisted(scene, tmp_path):
    run(scene, tmp_path)
    first = files(tmp_path)
    assert ": 0 written" in run(scene, tmp_path).output
    assert files(tmp_path) == first
    for own in ("notes.txt", "fights/F2/mine.png"):
        (tmp_path / own).write_text("mine")
    scene.say("Vika", "!unlist F2")
    assert "4 removed" in run(scene, tmp_path).output
    second = files(tmp_path)
    assert set(second) - set(first) == {"notes.txt", "fights/F2/mine.png"}
    assert (second["fights/F1.json"], second["index.html"] != first["index.html"]) == (
        first["fights/F1.json"],
        True,
    )
    assert [name for name in second if b"Vika" in (tmp_path / name).read_bytes()] == []
    assert not (tmp_path / "characters" / "3").exists()


def test_a_file_that_it_did_not_write_is_never_changed_or_deleted(scene, tmp_path):
    folder, outside = tmp_path / "site", tmp_path / "outside"
    for path in (folder / "index.html", folder / "robots.txt", outside / "keep.txt"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (folder / "ladder").symlink_to(outside)
    (folder / export.WRITTEN).write_text(f"../outside/keep.txt\n{outside}/keep.txt\nladder/keep.txt\n")
    for _ in range(2):
        ran = run(scene, folder)
        assert (ran.exit_code, "index.html is not mine" in ran.output) == (1, True)
    assert {(folder / name).read_text() for name in ("index.html", "robots.txt")} == {"mine"}
    assert list(files(outside)) == ["keep.txt"]


def test_what_a_run_wrote_before_it_was_cut_short_is_still_removed_later(scene, tmp_path, monkeypatch):
    write = export._write

    def fill_the_disk(folder, path, body):
        write(folder, path, body)
        if path.name == "F2.txt":
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(export, "_write", fill_the_disk)
        assert "No space left" in run(scene, tmp_path).output
    scene.say("Vika", "!unlist F2")
    assert run(scene, tmp_path).exit_code == 0
    assert [name for name in files(tmp_path) if "F2" in name] == []


def test_it_refuses_a_folder_that_holds_the_private_logs_or_is_a_file(scene):
    assert "private logs" in run(scene, scene.folder).output
    assert "Cannot write" in run(scene, scene.folder / "config.toml").output
