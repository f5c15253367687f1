"""Each ruleset with a sheet or a table, typed to its natural end through ngIRCd and the real `gorbot run`."""

import re

from gorbot.api import verify_transcript
from tests.support.ircd import until

# What Marcus and Tarl type in every round.
TYPED = {
    "classic": ("cut", "thrust"),
    "anorak-a": ("strike twice", "strike and parry"),
    "anorak-b": (),
    "anorak-c": ("5/3", "all attack"),
    "anorak-d": ("5/3", "all attack"),
    "tirikelu": ("half attack, half parry", "full attack"),
    "heroic": ("offensive", "offensive"),
}


def play(number, players, orders):
    """Answer each of the fight's tagged lines, and give the last."""
    while True:
        said = players[0].hear(rf"\[F{number} (over\]|R\d+\] (?!locked))")
        mark, rest = re.search(rf"\[F{number} (\w+)\] (.*)", said).groups()
        if mark == "over":
            return said
        if rest.startswith("write:"):
            for player in players:
                player.say(f"\x01ACTION fights on through {mark}.\x01")
            continue
        for player, order in zip(players, orders, strict=False):
            broken = re.search(rf'{player.nick}: your only order now is "(.*?)"', said)
            player.msg(f"F{number} r{int(mark[1:]) + 1} {broken[1] if broken else order}")


def test_each_is_typed_to_its_end_and_verifies(arena):
    bot = arena.bot()
    marcus, tarl = players = arena.player("Marcus"), arena.player("Tarl")
    for number, (pack, orders) in enumerate(TYPED.items(), 1):
        marcus.say(f"!duel Tarl rules={pack}")
        tarl.hear(rf"\(F{number}:")
        tarl.say("!accept and may the dice be kind")
        over = play(number, players, orders)
        filed = bot.folder / "logs" / f"F{number}.json"
        until(filed.exists, "the transcript")
        fight = verify_transcript(filed, over).fight
        assert (fight.pack, fight.counts(), fight.automatic) == (pack, True, frozenset())
    assert " ".join(marcus.heard()).count("The dice seed was") == len(TYPED) - 1
