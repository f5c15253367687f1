"""`gorbot verify --chat`, the first line of its answer, and `gorbot log` of a file."""

import json
import re
import subprocess
import zipfile

import pytest

from gorbot import api
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.document import as_json
from tests.support.chat_lies import DICE, tell
from tests.support.chat_logs import LoggedScene
from tests.support.forgery import rehash
from tests.support.ircd import COMMAND, ENVIRONMENT, ROOT, forked_gorbot, gorbot


@pytest.fixture
def scene(tmp_path, monkeypatch):
    """Its folder is not the working one, so no database is at hand."""
    (tmp_path / "bot").mkdir()
    monkeypatch.chdir(tmp_path)
    scene = LoggedScene(tmp_path / "bot")
    yield scene
    scene.close()


def save(scene, client="weechat", encoding="utf-8"):
    (scene.folder.parent / "F1.json").write_text(as_json(scene.record()), encoding="utf-8")
    for name, text in scene.logs("Tarl", client).items():
        (scene.folder.parent / name).write_bytes(text.encode(encoding))


def fight(scene):
    """Its tagged lines."""
    said = scene.duel("").channel[-1:]
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me swings high.")
    scene.say("Marcus", "brb")
    said += scene.say("Tarl", "/me ducks the épée — “Missed!”").channel
    return said + scene.say("Tarl", "!yield").channel


BOTH = ("verify", "F1.json", "--chat", "arena.log", "--chat", "proctor.log")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_verify_says_what_it_compared_and_takes_the_seal_from_the_log(scene, encoding):
    fight(scene)
    save(scene, "mirc", encoding)
    ran = gorbot(*BOTH, "--details")
    assert (ran.returncode, ran.stdout.splitlines()[0]) == (0, "Sound: F1, Marcus v Tarl, Marcus wins.")
    assert "with Proctor as the bot and Tarl as you" in ran.stdout
    assert "4 lines of yours, 1 receipt, 3 scores, 3 seals, 1 set of terms." in ran.stdout
    assert f"Seal {scene.fight().published.seal} pins entries" in ran.stdout
    assert not re.search("entr|hash|chain|[0-9a-f]{16}", gorbot(*BOTH).stdout)


def test_one_line_in_another_encoding_spoils_no_other(scene, tmp_path):
    fight(scene)
    save(scene)
    with (tmp_path / "arena.log").open("ab") as log:
        log.write(b"2027-01-15 09:00:00\tVika\tol\xe9\n")
    assert gorbot(*BOTH).returncode == 0


def test_a_log_can_be_pasted(scene):
    fight(scene)
    save(scene)
    pasted = scene.logs("Tarl", "pasted")["pasted.txt"].encode()
    command = [*COMMAND, "verify", "F1.json", "--chat", "-"]
    ran = subprocess.run(command, input=pasted, env=ENVIRONMENT, capture_output=True, timeout=120)
    assert (ran.returncode, b"4 lines of yours" in ran.stdout) == (0, True)


def test_a_mismatch_is_shown_side_by_side(scene):
    tell("hears_another_move_than_was_typed", scene)
    save(scene)
    ran = gorbot(*BOTH)
    assert (ran.returncode, ran.stdout.splitlines()[:4]) == (
        1,
        [
            "NOT SOUND: Round 1: Tarl's move at 08:00 UTC is not what your log shows.",
            "Keep the file and your log. If both are of this fight, send the bot: dispute F1 and your reason.",
            "    Your log (proctor.log, line 1):  cut",
            "    The file:                        thrust",
        ],
    )
    with pytest.raises(api.Unsound) as error:
        api.verify_against_chat("F1.json", ["arena.log", "proctor.log"], me="Tarl")
    assert error.value.comparison.mismatches[0].recorded == "thrust"


def test_programs_get_the_verdict_and_the_counts(scene):
    fight(scene)
    save(scene)
    verdict, found = api.verify_against_chat("F1.json", ["arena.log", "proctor.log"])
    assert (verdict.pinned, found.compared["seal"]) == (len(scene.entries()), 3)
    with pytest.raises(api.Unconfirmed, match="Tarl's move"):
        api.verify_against_chat("F1.json", "arena.log", me="Tarl")
    with pytest.raises(api.Unclear):
        api.verify_against_chat("F1.json", [])


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (("--chat", "missing.log"), "missing.log: No such file"),
        (("--chat", "bot"), "Check the name"),
        (("--chat", "big.log"), "limited to"),
        (("--chat", "F1.json"), "NOT CHECKED: F1.json is a transcript"),
        (("--me", "Tarl"), "with --chat"),
        (("--chat", "arena.log", "--bot", "\x1b[2J"), "with --bot"),
    ],
)
def test_a_slip_gets_one_line(scene, tmp_path, monkeypatch, options, told):
    fight(scene)
    save(scene)
    monkeypatch.setattr("gorbot.config.chat_files.MAX_CHAT", 100_000)
    (tmp_path / "big.log").write_bytes(b"x" * 100_001)
    ran = gorbot("verify", "F1.json", *options)
    [line] = (ran.stdout + ran.stderr).splitlines()
    assert (ran.returncode, told in line, "\x1b" in line) == (1, True, False)


def test_only_sound_exits_0(scene):
    def answer(*options):
        ran = gorbot("verify", "F1.json", *options)
        return ran.stdout.partition(":")[0], ran.returncode

    _, score, over = fight(scene)
    save(scene)
    assert answer() == answer("--seal", score) == answer("--seal", over) == ("Sound", 0)
    assert answer("--seal", score, *BOTH[2:]) == answer("--seal", over[-16:], *BOTH[2:]) == ("Sound", 0)
    assert answer("--seal", over.replace("Marcus wins", "Tarl wins")) == ("NOT SOUND", 1)
    assert answer("--chat", "arena.log") == ("NOT CONFIRMED", 1)


def test_the_demos_own_output_agrees_with_its_log(tmp_path):
    (tmp_path / "chat.txt").write_text(forked_gorbot("demo", "--auto", cwd=tmp_path).stdout, encoding="utf-8")
    ran = gorbot("verify", "logs/F1.json", "--chat", "chat.txt", cwd=tmp_path)
    assert (ran.returncode, "all that Tarl did and saw" in ran.stdout) == (0, True), ran.stdout


@pytest.mark.parametrize("form", FORMATS)
def test_log_prints_from_a_file_what_the_bot_would(scene, tmp_path, form):
    def same(record, *options, expected=None):
        (tmp_path / "F1.json").write_text(as_json(record), encoding="utf-8")
        ran = gorbot("log", "F1.json", "--format", form, *options)
        assert ran.stdout == render(expected or record, form, scene.app.networks["test"].voice)

    scene.duel(DICE)
    scene.round(Marcus="dodge twice", Tarl="strike and parry")
    same(scene.record())
    scene.say("Tarl", "!yield")
    scene.say("Tarl", "gg")
    same(scene.record())
    same(scene.record(), "--spectator", expected=scene.record().for_spectators())
    same(scene.record().for_spectators())


def test_log_prints_the_releases_files(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "released" / "v1" / "written.zip") as written:
        written.extractall(tmp_path)
    for number in (1, 19, 26, 38):
        from_file = gorbot("log", f"F{number}.json", cwd=tmp_path).stdout
        assert from_file == gorbot("log", f"F{number}", cwd=tmp_path).stdout != ""


def test_log_prints_nothing_of_an_edited_file_and_no_terminal_codes(scene, tmp_path):
    fight(scene)
    edited = as_json(scene.record()).replace("swings high", "swings\\u001b[2J high")
    (tmp_path / "F1.json").write_text(edited, encoding="utf-8")
    ran = gorbot("log", "F1.json")
    assert (ran.returncode, ran.stdout, "NOT SOUND: entry" in ran.stderr) == (1, "", True)
    (tmp_path / "F1.json").write_text(json.dumps(rehash(json.loads(edited))), encoding="utf-8")
    assert "\x1b" not in gorbot("log", "F1.json").stdout
    assert "No such file" in gorbot("log", "F2.json").stderr
