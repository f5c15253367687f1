"""The logs that a real WeeChat saves, held against the real bot's transcript."""

from tests.platforms.irc_servers.test_weechat import weechat
from tests.support.ircd import gorbot, until


def test_a_fight_agrees_with_weechats_own_logs(arena, tmp_path):
    home = tmp_path / "weechat"
    (home / "python" / "autoload").mkdir(parents=True)
    bot, tarl = arena.bot(), arena.player("Tarl")

    def logged(text):
        until(lambda: any(text in log.read_text() for log in (home / "logs").iterdir()), text)

    with weechat(home, arena.server.port) as types:
        tarl.expect("Marcus.* JOIN")
        types("/set logger.file.flush_delay 0")
        tarl.say("hello")
        logged("hello")
        types("!duel Tarl as=light")
        tarl.hear("challenges")
        tarl.say("!accept")
        logged("[F1 R0]")
        types("/msg Proctor cut")
        logged("locked:")
        tarl.msg("cut")
        logged("write:")
        types("/me swings his épée — “Hold!”")
        tarl.expect("Hold!")
        tarl.say("Tarl ducks low, his blade held high.")
        tarl.hear(r"\[F1 R1\] Marcus")
        tarl.say("!yield")
        logged("[F1 over]")
    (tmp_path / "F1.json").write_text(gorbot("log", "F1", "--format", "json", "--config", bot.config).stdout)
    logs = [word for log in (home / "logs").iterdir() for word in ("--chat", log)]
    answer = gorbot("verify", tmp_path / "F1.json", *logs, "--me", "Marcus").stdout
    assert "3 lines of yours, 1 receipt, 3 scores, 3 seals, 1 set of terms" in answer, answer
    assert answer.startswith("Sound: F1, Marcus v Tarl, Marcus wins.")
