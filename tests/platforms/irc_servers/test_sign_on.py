"""A real server's sign-on time shows who stayed connected while the bot was down."""

import re
import time


def test_after_a_crash_whoever_stayed_is_known_and_whoever_was_replaced_is_not(arena):
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus", user="web"), arena.player("Tarl", user="web")
    marcus.say("!duel Tarl stakes=death poses=off")
    marcus.hear("challenges")
    tarl.say("!accept")
    phrase = re.search(r"phrase is (\S+)", tarl.hear("recovery phrase"))[1]
    tarl.msg("thrust")
    tarl.hear("locked: stop thrust")

    bot.kill()
    bot.start()
    tarl.hear("I am back")
    tarl.msg("cut")
    assert "thrust" in tarl.hear("already locked|no proof")

    bot.kill()
    tarl.send("QUIT")
    marcus.expect(":Tarl!.* QUIT")
    time.sleep(1.1)  # a sign-on time is in whole seconds, and all of the above can take less than one
    stranger = arena.player("Tarl", user="web")
    bot.start()
    stranger.hear("no proof")
    stranger.say("!yield")
    stranger.hear("Tarl: .*no proof")
    marcus.msg("cut")
    marcus.hear(r"\[F1 R1\] Marcus 6 \| Tarl 5")
    assert not any("locked" in text for text in stranger.heard("Tarl"))

    stranger.msg(f"recover {phrase}")
    stranger.hear("You have your seat in F1")
    stranger.msg("parry")
    stranger.hear(r"\[F1 R2\] locked: parry")
