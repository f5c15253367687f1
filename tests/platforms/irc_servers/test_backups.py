"""A first day's loss and its cure, through ngIRCd and the real `gorbot run`."""

import shlex

from gorbot.store.database import read_database
from tests.platforms.irc_servers.test_fights import start
from tests.support.hosting import command, holding
from tests.support.ircd import forked_gorbot


def test_with_no_backups_section_a_first_day_is_restored_and_forget_me_reaches_every_copy(arena):
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    start(marcus, tarl, "!duel Tarl")
    tarl.say("!yield")
    tarl.hear(r"\[F1 over\]")
    database = arena.folder / "logs" / "gorbot.db"
    with read_database(database.parent):  # as a thread that is writing a transcript may
        assert bot.stop() == 0
        assert not database.with_suffix(".db-wal").stat().st_size
    database.write_bytes(database.read_bytes()[:-1])
    advice = forked_gorbot("run", cwd=arena.folder).stderr.partition("run: gorbot ")[2]
    command(arena.folder, *shlex.split(advice))
    assert "Marcus wins" in command(arena.folder, "fights")

    bot.start()
    assert len(holding(arena.folder / "logs", "tarl@")) >= 3
    tarl.msg("forget me")
    tarl.hear("I hold no address")
    assert holding(arena.folder / "logs", "tarl@") == []
