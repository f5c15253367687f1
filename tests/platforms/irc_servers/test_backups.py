"""A first day's loss and its cure, through ngIRCd and the real `gorbot run`."""

import shlex

from tests.platforms.irc_servers.test_fights import start
from tests.support.hosting import command, holding


def test_with_no_backups_section_a_first_day_is_restored_and_forget_me_reaches_every_copy(arena):
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    start(marcus, tarl, "!duel Tarl")
    tarl.say("!yield")
    tarl.hear(r"\[F1 over\]")
    assert bot.stop() == 0
    database = arena.folder / "logs" / "gorbot.db"
    database.write_bytes(database.read_bytes()[:-1])
    advice = command(arena.folder, "run", code=1).partition("run: gorbot ")[2]
    command(arena.folder, *shlex.split(advice))
    assert "Marcus wins" in command(arena.folder, "fights")

    bot.start()
    assert len(holding(arena.folder / "logs", "tarl@")) >= 3
    tarl.msg("forget me")
    tarl.hear("I hold no address")
    assert holding(arena.folder / "logs", "tarl@") == []
