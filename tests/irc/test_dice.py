"""Each dice ruleset to its end, through ngIRCd and the real `gorbot run`."""

import re

import pytest

OPENINGS = {"anorak-a": "strike and parry", "anorak-c": "5/3", "anorak-d": "5/3", "heroic": "offensive"}


@pytest.mark.parametrize("pack", ["anorak-a", "anorak-b", "anorak-c", "anorak-d", "tirikelu", "heroic"])
def test_a_dice_duel_ends_with_a_transcript_that_verifies(arena, pack):
    bot = arena.bot()
    players = {nick: arena.player(nick) for nick in ("Marcus", "Tarl")}
    marcus, tarl = players.values()
    marcus.say(f"!duel Tarl rules={pack} poses=off")
    tarl.hear("!accept")
    tarl.say("!accept and may the dice be kind")
    opening = tarl.hear(r"\[F1 R0\]")
    if pack in OPENINGS:
        for player in players.values():
            player.msg(OPENINGS[pack])
            player.hear(r"\[F1 R1\] locked")
    elif pack == "tirikelu":
        first = re.search(r"opens with (\w+)", opening)[1]
        (second,) = set(players) - {first}
        players[first].say("half attack")
        players[second].hear(f"{second}: full parry")
        players[second].say("half parry")
        players[second].hear(r"attack \d+ v 8")
    for player in players.values():
        player.msg("auto")
    bot.verify("F1", marcus.hear(r"\[F1 over\]"))
    assert "The dice seed was" in " ".join(marcus.heard())
