import logging
import os
import re
import stat
import subprocess

import pytest

from gorbot.cli import program_log
from gorbot.config.settings import load_settings
from tests.support.ircd import COMMAND, ENVIRONMENT, gorbot


def test_the_demo_plays_a_whole_duel_and_its_last_line_works(tmp_path):
    output = gorbot("demo", cwd=tmp_path).stdout
    result = re.search(r"\[F1 over\] (\w+ wins)", output)[1]
    checked = gorbot(*output.split("gorbot ")[-1].split(), cwd=tmp_path).stdout
    assert re.match(rf"Sound: F1, \w+ v \w+, {result}\. Only the seals were compared", checked)
    assert "[F2 over]" in gorbot("demo", "--auto", cwd=tmp_path).stdout


def test_at_a_terminal_the_demo_asks_and_an_unfinished_fight_carries_on(tmp_path):
    pty = pytest.importorskip("pty")

    def play(typed):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, typed)
        result = subprocess.run(
            [*COMMAND, "demo"],
            stdin=terminal,
            cwd=tmp_path,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
            timeout=60,
        )
        os.close(keyboard)
        os.close(terminal)
        return result.stdout

    assert re.search(
        r"(?s)Did you mean.*locked: cut to head.*\[F1 R1\] Tarl.*is saved", play(b"cutt\ncut\nswings.\n\x04")
    )
    assert re.search(r"(?s)I am back.*\[F1 over\] Proctor wins", play(b"!yield\n"))


def test_init_asks_again_after_a_bad_answer_and_writes_a_private_config(tmp_path):
    answers = [
        "bad host",
        "",
        "",
        "",
        "",
        "irc.example.net",
        "y",
        "",
        "Judge",
        "arena, #docks",
        "judge",
        'pa"ss\\',
        "smtp.example.net",
        "tls",
        "",
        "p@example.net",
        "",
    ]
    result = gorbot("init", cwd=tmp_path, input="\n".join(answers) + "\n", start_new_session=True)
    assert "bare host name" in result.stdout
    settings = load_settings(tmp_path / "config.toml")
    network = settings.networks[0]
    assert (network.channels, network.sasl.password.fetch(""), settings.mail.port) == (
        ("#arena", "#docks"),
        'pa"ss\\',
        465,
    )
    assert stat.S_IMODE((tmp_path / "config.toml").stat().st_mode) == 0o600
    assert "already exists" in gorbot("init", cwd=tmp_path).stderr


def test_a_backup_of_the_live_database_restores_to_the_same_round(stage, tmp_path):
    scene = stage()
    scene.duel()
    scene.msg("Marcus", "cut")
    (tmp_path / "logs").mkdir()
    assert gorbot("backup", tmp_path / "logs" / "gorbot.db", cwd=scene.folder).returncode == 0
    assert "live database" in gorbot("backup", "logs/gorbot.db", cwd=scene.folder).stderr
    assert stat.S_IMODE((tmp_path / "logs" / "gorbot.db").stat().st_mode) == 0o600
    assert stage(tmp_path).msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


@pytest.mark.logs_errors
def test_the_program_log_rotates_stays_private_and_quotes_no_input(tmp_path, monkeypatch):
    monkeypatch.setattr(program_log, "MAX_BYTES", 500)
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    program_log.start_logging(tmp_path)
    move = "stop thrust"
    for _ in range(40):
        try:
            int(move)
        except ValueError:
            logging.getLogger("gorbot").exception("Error")
    for handler in logging.root.handlers:
        handler.close()
    files = list(tmp_path.iterdir())
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 6
    assert all("ValueError" in path.read_text() and move not in path.read_text() for path in files)
