"""Untidy writing through ngIRCd and the real `gorbot run`, with the usual wait."""

from tests.support.ircd import gorbot


def test_an_early_pose_a_split_pose_and_last_words_are_all_kept(arena):
    bot = arena.bot(rooms={})
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    marcus.say("Proctor: duel Tarl to=1")
    tarl.hear("!accept")
    tarl.say("I accept")
    marcus.hear(r"\[F1 R0\]")
    marcus.msg("cut")
    marcus.say("\x01ACTION raises the blade early\x01")
    marcus.hear("Tarl can read it")
    tarl.msg("thrust")
    tarl.hear(r"\[F1 R1\] write: Tarl")
    for line in ("brb", "Tarl " + "edges round the pit, " * 15 + "and at", "last he stabs"):
        tarl.say(line)
    over = tarl.hear(r"\[F1 over\] Marcus wins")
    tarl.say('"Well struck."')
    tarl.msg("score")
    tarl.hear("The last score")
    log = gorbot("log", "F1", cwd=bot.folder).stdout
    kept = (
        "* Marcus raises the blade early",
        "round the pit, and at last he stabs",
        '[last words] <Tarl> "Well',
        "<Tarl> brb",
    )
    assert sorted(kept, key=log.index) == list(kept)
    assert bot.verify("F1", over).startswith(
        "Sound: F1, Marcus v Tarl, Marcus wins. Only the scores were compared"
    )
