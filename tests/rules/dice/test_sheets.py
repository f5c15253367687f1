import re

import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.library import load_packs
from gorbot.rules.tabletop.formulas import formula, highest, outcomes
from gorbot.rules.tabletop.sheets import out_of_bounds
from tests.rules.dice.table import Loaded, packs


def test_a_sheet_is_kept_and_shown_to_the_opponent_before_accepting(scene):
    assert "CV 18" in scene.say("Marcus", "!sheet tirikelu cv=18").only
    assert "dexterity 14" in scene.msg("Marcus", "sheet tirikelu dex 14, armor 3, weapon war axe").only
    scene.restart()
    challenge = scene.say("Marcus", "!duel Tarl rules=tirikelu").text
    assert (
        "own sheet (hp 15 [3/6/8], CV 18, dodge 10, dexterity 14, stamina 14, armour 3, war axe" in challenge
    )


def test_editing_does_not_change_the_sheet_in_a_challenge(scene):
    scene.say("Marcus", "!duel Tarl rules=tirikelu")
    scene.say("Marcus", "!sheet hp=60")
    assert "hp 15" in scene.say("Tarl", "!sheet Marcus").only
    assert scene.say("Tarl", "!accept").tags == ["[F1 R0] Marcus 15 | Tarl 15"]


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        ("tirikelu hp=20 cv=99", "from 1 to 40"),
        ("tirikelu hp=lots", "whole number"),
        ("tirikelu magic=3", "Use: hp"),
        ("tirikelu d=3", "no one figure"),
        ("tirikelu armor=1 armour=2", "twice"),
        ("tirikelu use dragon", "Try: beginner"),
        ("tirikelu use 3 soldiers", "no groups"),
        ('tirikelu weapon="[F1 over]"', "letters"),
        ("anorak-a damage=20d6", "between 1 and 40"),
        ("anorak-a damage=0d6", "write dice like"),
        ("heroic damage=2d", "cr, cut or imp"),
        ("heroic range=30/18", "18/30"),
        ("heroic divisor=0", "0.1"),
        ("heroic dr_cutting=50", "between 0 and 12"),
        ("heroic use 101 ogres", "from 1 to 100"),
    ],
)
def test_a_bad_change_gets_one_line_and_changes_nothing(scene, change, answer):
    show = f"!sheet {change.split()[0]}"
    before = scene.say("Marcus", show).only
    assert answer in scene.say("Marcus", f"!sheet {change}").only
    assert scene.say("Marcus", show).only == before


def test_ready_sheets_are_listed_shown_adopted_and_dropped(scene):
    assert "bandit captain, ogre, swordsman and troglodyte" in scene.say("Tarl", "!sheet heroic list").only
    assert "mace" in scene.say("Tarl", "!sheet heroic ogre").only
    assert "swordsman" in scene.say("Tarl", "!sheet heroic").only
    scene.say("Tarl", "!sheet rules=heroic use ogre")
    assert "Tarl, ogre" in scene.say("Tarl", "!sheet heroic").only
    assert "swordsman" in scene.say("Tarl", "!sheet heroic reset").only
    assert "skill 1 to 30" in scene.say("Tarl", "!sheet anorak c limits").only
    assert "Name the rules" in scene.say("Tarl", "!sheet").only


def test_each_character_has_their_own_sheet_and_weapon(scene):
    scene.say("Marcus", "!sheet tirikelu hp=30")
    scene.say("Marcus", "!char new Kamchak weapon=lance")
    assert "soldier (hp 15" in (challenge := scene.say("Marcus", "!duel Tarl rules=tirikelu").text)
    assert "lance" in challenge


def test_a_hosts_pack_changes_rules_sheets_and_limits(stage, tmp_path):
    folder = tmp_path / "packs"
    folder.mkdir()
    (folder / "gritty.toml").write_text(
        'extends = "anorak-b"\nroll = "xd6"\n[limits]\nhp = [1, 12]\n[sheets.rat]\nhp = 2\nweapon = "teeth"\nskill = 2'
    )
    scene = stage(tmp_path, packs_dir="packs")
    scene.say("Marcus", "!sheet anorak-b hp=30")
    assert "between 1 and 12" in scene.say("Marcus", "!duel Tarl rules=gritty").only
    scene.duel("rules=gritty poses=off sheet=soldier", "sheet=rat")
    assert re.search(r"Marcus rolls (\d\+){7}\d=\d+\. Tarl rolls \d\+\d=", scene.say("Tarl", "!why").text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('extends = "anorak-c"\nroll = "2d6"', "roll: write dice like"),
        ('extends = "anorak-c"\ndefault_sheet = "knight"', "default_sheet: name one of"),
        ('extends = "tirikelu"\n[limits]\ncvv = [1, 5]', "limits.cvv: no such figure"),
        ('extends = "tirikelu"\n[limits]\ncv = [5, 1]', "lower figure first"),
        ('extends = "tirikelu"\n[wounds.light]\npercent = 90', "must rise"),
        ('extends = "heroic"\n[tactics.shoot]\ndefence = 0\nmove = 1', "already means something else"),
        ('extends = "heroic"\ngroup_multiplier = "2/0"', "write a fraction"),
        ('extends = "heroic"\n[sheets.ogre]\nhp = 0', "sheets.ogre.hp"),
        ("[sheets.ogre]\nhp = 30", 'begin with extends = "NAME"'),
    ],
)
def test_a_faulty_pack_says_what_to_mend(tmp_path, text, problem):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(FileProblem, match=problem):
        load_packs(tmp_path)


def test_a_pack_may_write_fractions_as_plain_numbers(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "heroic"\n[wounding]\ncutting = 1.3')
    assert load_packs(tmp_path)["ours"].tables["wounding"]["cutting"] == "1.3"


@pytest.mark.parametrize("pack", ["anorak-a", "anorak-d", "tirikelu", "heroic"])
def test_every_ready_sheet_is_within_the_limits(pack):
    rules = packs()[pack].rules
    assert not any(
        out_of_bounds(sheet, rules.fields, rules.tables.limits) for sheet in rules.tables.sheets.values()
    )


def test_dice_expressions():
    assert str(formula("2D - 1").roll(Loaded([3, 4]))) == "3+4-1=6"
    assert formula("x+d6-d6", True).roll(Loaded([1, 5]), 8).total == 4
    assert formula("dx", True).roll(Loaded([9]), 9).total == 9
    assert (highest("2d6-d4+1"), outcomes("2d-1")[6]) == (12, 6)


@pytest.mark.parametrize("text", ["", "d1", "21d6", "d101", "1d6+", "2 d 6 6", "x", "1+1+1+1+1+1+1"])
def test_bad_dice_expressions(text):
    with pytest.raises(ValueError, match="write dice like"):
        formula(text)


def test_a_heroic_missile_and_special_armour_can_be_added_and_taken_away(scene):
    added = scene.say(
        "Tarl", "!sheet heroic missile=sling missile_damage=1d+1 cr range=60/100 dr_crushing=2"
    ).only
    assert "DR 4 but 2 crushing" in added
    assert "sling, skill 10, 1d+1 cr, range 60/100" in added
    removed = scene.say("Tarl", "!sheet heroic missile=none dr_crushing=none").only
    assert not re.search("sling|crushing", removed)
