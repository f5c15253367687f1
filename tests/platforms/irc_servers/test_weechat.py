"""The WeeChat script, in a real WeeChat, against the real bot."""

import stat
import subprocess
from contextlib import contextmanager

from tests.fights.test_blind_dice import commitment
from tests.support.ircd import ARENA, gorbot, process, program, until

KEYBOARD = f"""
import os, weechat

def on_keys(_, descriptor):
    for line in os.read(0, 4096).decode().splitlines():
        weechat.command(weechat.buffer_search("irc", "test.{ARENA}"), line)
    return weechat.WEECHAT_RC_OK

weechat.register("keyboard", "", "1", "", "Types standard input into the channel", "", "")
weechat.hook_fd(0, 1, 0, 0, "on_keys", "")
"""


@contextmanager
def weechat(home, port):
    """Marcus's client, which is killed at the end. It gives a function that types into his channel window."""
    (home / "python" / "autoload" / "keyboard.py").write_text(KEYBOARD)
    start = f"/server add test 127.0.0.1/{port} -nicks=Marcus -username=marcus -autojoin={ARENA};"
    start += "/set irc.server.test.tls off;/set irc.server.test.anti_flood_prio_high 0;/connect test"
    command = [program("weechat-headless"), "--dir", home, "--run-command", start]
    with process(command, stdin=subprocess.PIPE, bufsize=0) as child, child.stdin as keys:
        yield lambda text: keys.write(f"{text}\n".encode())


def test_a_blind_duel_from_weechat_survives_its_restart(arena, tmp_path):
    home = tmp_path / "weechat"
    (home / "python" / "autoload").mkdir(parents=True)
    assert "Wrote" in gorbot("commit", "--weechat", home / "python" / "autoload" / "blind.py").stdout
    kept = home / "blind.json"
    bot, tarl = arena.bot(), arena.player("Tarl")

    def reached(number):
        until(lambda: kept.exists() and f'"round": {number}' in kept.read_text(), f"round {number}")

    with weechat(home, arena.server.port) as types:
        tarl.expect("Marcus.* JOIN")
        tarl.say("!duel Marcus blind=on poses=off as=light")
        until(kept.exists, "the script to hear the challenge")
        types("!accept")
        reached(1)
        types("/blind cutt")
        types("/blind cut")
        tarl.msg(commitment("F1 R1 Tarl thrust one"))
        tarl.hear(r"\[F1 R1\] reveal:")
        tarl.msg("reveal F1 R1 Tarl thrust one")
        tarl.hear(r"\[F1 R1\] Tarl 1 \| Marcus 6")
        reached(2)
        types("/blind parry")
        types("!score")
        tarl.hear(r"F1 \D*Tarl\.")  # only Tarl is awaited
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600

    tarl.expect("Marcus.* QUIT")
    tarl.msg(commitment("F1 R2 Tarl cut two"))
    tarl.hear(r"\[F1 R2\] reveal:")
    tarl.msg("reveal F1 R2 Tarl cut two")
    with weechat(home, arena.server.port):
        over = tarl.hear(r"\[F1 over\] Marcus wins")
        until(lambda: "parry" not in kept.read_text(), "the secret to be dropped")
    bot.verify("F1", over)
