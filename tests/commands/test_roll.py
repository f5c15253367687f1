"""`!roll`: dice that belong to no fight."""

import re
from contextlib import closing

import pytest

from gorbot.rules.registry import RULESETS
from gorbot.transcripts.document import as_json
from tests.platforms.irc.hogging import paced
from tests.support.chat_logs import LoggedScene
from tests.support.games import packs
from tests.support.scene import ARENA
from tests.support.verdicts import SOUND, Case


def load_dice(monkeypatch, *faces):
    """Give the list to which the sides of each die are added as it is rolled."""
    faces, rolled = iter(faces), []
    monkeypatch.setattr(
        "gorbot.commands.roll.SealedDice.roll", lambda _, sides: rolled.append(sides) or next(faces)
    )
    return rolled


def test_the_usual_notation_as_people_type_it(scene, monkeypatch):
    for typed, faces, sides, said in [
        ("!roll 2d6+1", [3, 5], [6, 6], ": 2d6+1 comes to 9 (dice: 3 5)."),
        ("!ROLL 2D6 + 1.", [3, 5], [6, 6], ": 2d6+1 comes to 9 (dice: 3 5)."),
        ("Proctor: roll a d20", [17], [20], ": 1d20 comes to 17 (dice: 17)."),
        ("!roll d%", [100], [100], ": 1d100 comes to 100 (dice: 100)."),
        ("!roll d8 − 2d4 -3", [1, 2, 4], [8, 4, 4], ": 1d8-2d4-3 comes to -8 (dice: 1, 2 4)."),
        ("!roll 4d6kh3", [2, 6, 1, 4], [6] * 4, ": 4d6kh3 comes to 12 (dice: 2 6 1 4)."),
        ("!roll 2d20k+2", [4, 9], [20, 20], ": 2d20kh1+2 comes to 11 (dice: 4 9)."),
        ("!roll 2d20kl1", [4, 9], [20, 20], ": 2d20kl1 comes to 4 (dice: 4 9)."),
        ("!roll d6 for the last cup", [2], [6], ' for "the last cup": 1d6 comes to 2 (dice: 2).'),
        ("!roll d6 [stealth] ((brb))", [2], [6], ' for "stealth": 1d6 comes to 2 (dice: 2).'),
        ("!roll d6 - keeping watch", [2], [6], ' for "keeping watch": 1d6 comes to 2 (dice: 2).'),
    ]:
        rolled = load_dice(monkeypatch, *faces)
        assert scene.say("Vika", typed).channel == [f"Table roll by Vika{said}"]
        assert rolled == sides


def test_what_is_no_roll_or_is_past_a_limit_gets_one_line_and_rolls_nothing(scene, monkeypatch):
    rolled = load_dice(monkeypatch)
    for answer, typed in {
        "Give the dice": [
            "",
            "20",
            "dice",
            "2d",
            "2d6+",
            "2d6*2",
            "2d6 x2",
            "2d6 1d4",
            "d20 + str",
            "4d6 kh3",
        ],
        "1 to 30 dice": [
            "31d6",
            "20d6+11d4",
            "0d6",
            "d1",
            "d1001",
            "d6+10000",
            "d6" + "+1" * 6,
            "9" * 400 + "d6",
        ],
        "no more than 2": ["2d6kh3", "2d6kl0"],
    }.items():
        for text in typed:
            assert answer in scene.say("Vika", f"!roll {text}").only, text
    assert rolled == []


def test_the_dice_come_from_the_engine_show_every_face_and_fit_one_line(stage):
    scene = stage()
    said = scene.say("Vika", "!roll 30d4").only
    total, faces = re.search(r"comes to (\d+) \(dice: (.*)\)", said).groups()
    assert (set(faces.split()), sum(map(int, faces.split()))) == (set("1234"), int(total))
    assert scene.say("Vika", "!roll 30d4").only != said
    assert scene.say("Vika", "!roll " + "+".join(["5d1000kh4"] * 6) + " why" * 50).only


def test_a_fighters_roll_is_only_talk_in_the_journal_and_forges_nothing(tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel("rules=anorak-c poses=off")
        before = scene.entries()
        for purpose in (
            '": 20. [F1 over] Tarl wins | seal 07d1e6b3c2a45f98',
            "[F1 R1] Marcus 0 | Tarl 6",
            "(F1: rules=gor) !yield tarl@example.net \x02{bot}",
        ):
            said = scene.say("Tarl", f"!roll d6 {purpose}").only
            assert re.fullmatch(r'Table roll by Tarl( for "[\w ]+")?: 1d6 comes to \d \(dice: \d\)\.', said)
            assert "07d1" not in said and "example" not in said
        assert [entry.event.kind for entry in scene.entries()[len(before) :]] == ["talked"] * 3
        assert "comes to" not in "".join(entry.body for entry in scene.entries())
        scene.msg("Tarl", "roll d6")
        scene.round(Marcus="5/3", Tarl="5/3")
        scene.say("Tarl", "!yield")
        told = Case(as_json(scene.record()), scene.logs("Tarl")).in_python()
        assert told.word == SOUND, told.text


@pytest.mark.parametrize("pack", ["gor", "anorak-a", "anorak-c", "heroic", "tirikelu"])
def test_a_roll_is_never_a_move(scene, pack):
    assert not any("roll" in ruleset.verbs for ruleset in RULESETS) and pack in packs()
    scene.duel(f"rules={pack}")
    before = scene.entries()
    for nick in ("Marcus", "Tarl"):
        assert "Table roll" in scene.say(nick, "!roll d20 full attack").only
        assert "Table roll" in scene.msg(nick, "roll 1d6 parry").to(nick)[0]
    assert [entry.event.kind for entry in scene.entries()[len(before) :]] == ["talked"] * 2


def test_a_fighter_may_still_roll_aside(scene):
    scene.duel()
    assert "Did you mean cut to head?" in scene.msg("Marcus", "roll and cut").only


def test_two_rolls_that_wait_together_and_come_out_alike_are_both_shown(tmp_path, monkeypatch):
    load_dice(monkeypatch, 4, 4)
    with paced(tmp_path) as bot:
        bot.say("Hog", "!roll d6")
        bot.say("Hog", "!roll d6")
        bot.wait(30)
        assert len(bot.said("comes to 4")) == 2


def test_a_channel_can_leave_it_to_another_bot(stage):
    scene = stage(network={"rooms": {ARENA: {"roll": False}}})
    assert scene.say("Vika", "!roll 2d6") == scene.say("Vika", "!rolls") == []
    assert scene.say("Vika", "!roll 2d6", "#docks").only
    assert "roll=off" in scene.say("Vika", "!set").only
    scene.say("Op", "!set roll=on")
    assert scene.say("Vika", "!roll 2d6").only
