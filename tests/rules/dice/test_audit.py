"""Nobody can choose, foresee from the channel, reroll or rewrite a die."""

import hmac
import json
import re
from collections import Counter
from hashlib import sha256

import pytest

from gorbot.fights.dice import SealedDice
from gorbot.transcripts.document import as_json
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify
from tests.support.forgery import rehash

PACKS = ["anorak-a", "anorak-b", "anorak-c", "anorak-d", "tirikelu", "heroic"]


def finished(scene, pack, answer=""):
    scene.duel(f"rules={pack} poses=off", answer)
    scene.round(Marcus="auto", Tarl="auto")
    scene.wait("5m")
    return json.loads(as_json(scene.record()))


def rolls(document):
    return [roll for entry in document["entries"] for roll in entry.get("event", {}).get("rolls", ())]


@pytest.mark.parametrize("pack", PACKS)
def test_one_altered_die_fails_even_with_the_hashes_made_again(scene, pack):
    document = finished(scene, pack)
    assert verify(json.dumps(rehash(document))).rolls == len(rolls(document))
    last = rolls(document)[-1]
    last[1] = last[1] % last[0] + 1
    with pytest.raises(Unsound, match="not the ones that the seed gives"):
        verify(json.dumps(rehash(document)))


def test_every_roll_follows_from_what_the_channel_saw_as_the_manual_says(scene):
    scene.say("Marcus", "!duel Tarl rules=heroic poses=off")
    scene.say("Tarl", "!accept gladly, by the Priest-Kings")
    scene.say("Marcus", "!luck thunder")
    scene.round(Marcus="auto", Tarl="auto")
    scene.wait("5m")
    channel = " ".join(scene.everything.channel)
    seed = re.search(r"seed was (\w{64})", channel)[1]
    assert f"sealed under {sha256(seed.encode()).hexdigest()}" in channel
    for n, (sides, face) in enumerate(rolls(json.loads(as_json(scene.record())))):
        message = f'["dice",["accept gladly by the priest kings","thunder"],{n}]'
        block = hmac.digest(seed.encode(), message.encode(), "sha256")
        assert face == int.from_bytes(block[:8], "big") % sides + 1
    assert n > 10


def test_a_contribution_changes_the_dice_and_nothing_else_does(stage):
    plain, again, stirred = (
        rolls(finished(stage(), "anorak-c", answer)) for answer in ("", "", "with all my heart")
    )
    assert plain == again != stirred


@pytest.mark.parametrize("pack", ["anorak-b", "anorak-c", "heroic"])
def test_luck_is_taken_until_the_first_roll(scene, pack):
    scene.duel(f"rules={pack}")
    assert "stirs the dice" in scene.say("Tarl", "!luck Rain").only
    assert "not in that fight" in scene.say("Vika", "!luck rain").only
    scene.msg("Marcus", "auto")
    if pack != "anorak-b":
        scene.msg("Tarl", "neutral" if pack == "heroic" else "0/8")
    scene.say("Tarl", "!done")
    assert "already rolling" in scene.say("Tarl", "!luck again").only


@pytest.mark.parametrize("pack", ["anorak-c", "tirikelu", "heroic"])
def test_a_restart_never_rerolls(stage, pack):
    def fight(restarts):
        scene = stage()
        scene.duel(f"rules={pack} poses=off")
        move = {"anorak-c": ["0/8"], "heroic": ["hold"], "tirikelu": ["half attack", "half parry"]}[pack]
        for _ in range(6):
            for nick in scene.fight().awaited():
                for text in move:
                    scene.msg(nick, text)
                if restarts:
                    scene.restart(1000)
        return [roll for entry in scene.entries() for roll in getattr(entry.event, "rolls", ())]

    assert fight(restarts=True) == fight(restarts=False) != []


def test_nothing_shows_the_seed_while_the_fight_runs(scene):
    scene.duel("rules=anorak-c poses=off")
    scene.round(Marcus="0/8", Tarl="0/8")
    for asking in ("why", "score", "log here"):
        scene.msg("Marcus", asking)
    seed, transcript = scene.fight().seed, as_json(scene.record())
    assert len(seed) == 64
    assert seed not in transcript + scene.everything.text
    assert verify(transcript).rolls >= 8


def test_a_number_that_would_favour_low_faces_is_drawn_again(monkeypatch):
    limit = 2**64 - 2**64 % 6
    blocks = iter([limit, limit - 1])
    monkeypatch.setattr(hmac, "digest", lambda *_: next(blocks).to_bytes(8) + bytes(24))
    assert SealedDice("seed").roll(6) == 6


def test_faces_come_up_evenly():
    dice = SealedDice("seed")
    counts = Counter(dice.roll(20) for _ in range(20_000))
    assert sorted(counts) == list(range(1, 21))
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 43.8  # chi-squared, p = 0.001


def test_nobody_can_use_up_anothers_luck(scene):
    scene.duel("rules=heroic")
    for word in ("one", "two", "three"):
        assert "stirs the dice" in scene.say("Tarl", f"!luck {word}").only
    assert "3 times, which is the limit" in scene.say("Tarl", "!luck four").only
    assert "stirs the dice" in scene.say("Marcus", "!luck five").only
