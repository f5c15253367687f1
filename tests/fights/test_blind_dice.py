"""Blind rounds with dice, and at sea."""

from hashlib import sha256

import pytest

from gorbot.fights.dice import SealedDice
from tests.support.scene import Said

MOVES = {"anorak-a": "strike twice", "anorak-c": "5/3", "anorak-d": "5/3", "heroic": "offensive"}


def commitment(text):
    return f"commit {sha256(text.encode()).hexdigest()}"


def commit(scene, number=1, secret="s", **moves):
    texts = {name: f"F1 R{number} {name} {move} {secret}" for name, move in moves.items()}
    scene.round(**{name: commitment(text) for name, text in texts.items()})
    return texts


def play(scene, number=1, secret="s", **moves):
    return scene.round(**{n: f"reveal {text}" for n, text in commit(scene, number, secret, **moves).items()})


@pytest.mark.parametrize("pack", MOVES)
def test_the_revealed_texts_feed_the_rounds_dice(scene, pack):
    scene.duel(f"rules={pack} poses=off blind=on")
    assert play(scene, Tarl=MOVES[pack], Marcus=MOVES[pack]).tags[-1].startswith("[F1 ")
    played = [entry.event for entry in scene.entries() if entry.event.kind == "played"][-1]
    texts = [f"F1 R1 {name} {MOVES[pack]} s" for name in ("Marcus", "Tarl")]
    dice = SealedDice(scene.fight().seed, (*scene.fight().contributions, *texts))
    assert played.rolls
    assert [(sides, dice.roll(sides)) for sides, _ in played.rolls] == list(played.rolls)


@pytest.mark.parametrize(
    ("pack", "choices"),
    [("anorak-a", "two of strike, parry"), ("anorak-c", "your 8 split"), ("heroic", "a tactic: all-out")],
)
def test_a_blind_fighter_is_told_the_choices_and_the_cost_and_not_to_send_a_move(scene, pack, choices):
    opening = " ".join(scene.duel(f"rules={pack} poses=off blind=on").channel)
    score = scene.say("Tarl", "!score").text
    assert "commit HEX" in opening
    assert "their side loses" in opening
    assert "goes in the public record" in opening
    assert "public record" not in play(scene, Marcus=MOVES[pack], Tarl=MOVES[pack]).text
    for text in (opening, score):
        assert f"MOVE is {choices}" in text
        assert "Each round, /msg" not in text


@pytest.mark.parametrize("pack", ["anorak-b", "tirikelu"])
def test_rules_with_no_secret_orders_cannot_be_blind(scene, pack):
    assert "no secret orders" in scene.say("Marcus", f"!duel Tarl rules={pack} blind=on").only


@pytest.mark.parametrize("revealing", [["Tarl"], ["Tarl", "Marcus"]])
def test_once_commitments_are_posted_nobody_can_stir_or_dodge_the_dice(scene, revealing):
    scene.duel("rules=anorak-c blind=on")
    texts = commit(scene, Marcus="5/3", Tarl="5/3")
    scene.round(**{name: f"reveal {texts[name]}" for name in revealing})
    assert "already rolling" in scene.say("Marcus", "!luck thunder").text
    assert "nobody may leave" in scene.say("Marcus", "!yield").text
    assert not scene.fight().fates


def test_falling_silent_after_the_reveals_does_not_dodge_the_round(scene):
    scene.duel("rules=anorak-c blind=on")
    play(scene, Marcus="5/3", Tarl="5/3")
    scene.say("Marcus", "!done")
    scene.wait("2d")
    said = scene.say("Marcus", "!claim")
    assert [tag.partition("]")[0] for tag in said.tags] == ["[F1 R1", "[F1 over"]


def test_a_fighter_who_never_committed_cannot_change_the_dice_by_withdrawing(scene):
    scene.duel("rules=anorak-c blind=on clock=1m", command="brawl")
    scene.say("Vika", "!join")
    commit(scene, Marcus="5/3 at Vika", Tarl="5/3 at Marcus")
    scene.wait("1m")
    assert "nobody may leave" in scene.say("Vika", "!withdraw").text


def test_a_late_joiner_and_a_caller_leave_the_dice_as_they_were_cast(scene):
    scene.duel("rules=anorak-c poses=off blind=on caller=Op", command="brawl")
    scene.say("Op", "!accept")
    texts = commit(scene, Marcus="5/3", Tarl="4/4")
    scene.msg("Tarl", f"reveal {texts['Tarl']}")
    scene.say("Vika", "!join Marcus")
    assert not scene.fight().briefs
    scene.msg("Marcus", f"reveal {texts['Marcus']}")
    brief = scene.fight().briefs["Op"]
    scene.say("Op", "Steel rings on steel as the two close and part again.")
    played = next(e.event for e in scene.entries() if e.event.kind == "played" and e.event.mark == "R1")
    assert played.cause.secrets == texts
    assert " ".join(played.why) == brief


def test_standing_orders_are_refused(scene):
    scene.duel("rules=anorak-c blind=on")
    assert "could read a standing order" in scene.msg("Marcus", "always 5/3").only
    assert not scene.fight().standing_orders


@pytest.mark.parametrize("pack", MOVES)
def test_the_bots_own_secret_is_committed_before_any_reveal(scene, pack):
    scene.say("Marcus", f"!spar rules={pack} poses=off blind=on")
    texts = commit(scene, Marcus=MOVES[pack])
    posted = scene.everything.channel[-1]
    scene.msg("Marcus", f"reveal {texts['Marcus']}")
    played = next(e.event for e in scene.entries() if e.event.kind == "played" and e.event.mark == "R1")
    assert sha256(played.cause.secrets["Proctor"].encode()).hexdigest() in posted


def post(scene, nick, line):
    return Said([*scene.say(nick, line), *scene.wait("2s")])


def grapple(scene, boarder, other):
    post(scene, boarder, f"{other}: (1) [grapple] (2) [haul]")
    post(scene, other, f"{boarder}: (1) We brace.")


def test_at_sea_only_the_boarding_is_blind(scene):
    assert "commit" not in scene.duel("ship=tarn range=20 poses=off blind=on", "ship=tarn", "naval").text
    assert "no secret move" in scene.msg("Marcus", "commit " + "a" * 64).only
    grapple(scene, "Marcus", "Tarl")
    assert 'hash "F1 R1 YOURNAME' in " ".join(post(scene, "Marcus", "Tarl: (1) [board]").channel)
    assert "is blind" in scene.msg("Marcus", "cut").only
    assert play(scene, Marcus="cut", Tarl="thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    texts = commit(scene, 2, Marcus="cut", Tarl="cut")
    scene.msg("Tarl", f"reveal {texts['Tarl']}")
    assert scene.wait("10m").tags == ["[F1 R2] Marcus 5 | Tarl 5"]


def test_a_boarding_that_begins_during_the_reveals_of_another_waits_a_round(scene):
    scene.duel("ship=tarn range=20 poses=off blind=on", "ship=tarn", "naval")
    scene.say("Vika", "!join Marcus ship=tarn")
    scene.say("Kam", "!join Tarl ship=tarn")
    grapple(scene, "Marcus", "Tarl")
    post(scene, "Marcus", "Tarl: (1) [board]")
    scene.say("Vika", "!range Kam 20")
    scene.say("Kam", "!range Vika 20")
    scene.say("Vika", "!attack Kam")
    grapple(scene, "Vika", "Kam")
    texts = commit(scene, Marcus="cut", Tarl="thrust")
    post(scene, "Vika", "Kam: (1) [board]")
    said = scene.round(**{name: f"reveal {text}" for name, text in texts.items()})
    assert said.tags == ["[F1 R1] Marcus 6 | Tarl 5 | Vika 6 | Kam 6"]
