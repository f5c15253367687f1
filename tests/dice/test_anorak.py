import pytest

from gorbot.rules.notes import Chatter, Refusal
from tests.dice.table import Table, plus, refusal

BARE = "soldier armour=0"


@pytest.mark.parametrize(("roll", "bonus"), [(23, 2), (5, 0), (60, 6)])
def test_a_adds_the_tens_digit_to_the_damage(roll, bonus):
    table = Table("anorak-a", b=BARE).round(roll, 4, 99, 99, 99, A="strike twice", B="strike twice")
    assert table.hp == (12, 12 - 4 - bonus)


def test_a_100_fails_even_at_full_skill():
    table = Table("anorak-a", a="soldier strike=100").round(100, A="strike and dodge", B="parry twice")
    assert table.hp == (12, 12)


def test_a_one_good_defence_stops_only_one_strike():
    table = Table("anorak-a", b=BARE).round(10, 50, 10, 3, 99, A="strike twice", B="strike and parry")
    assert table.hp == (12, 8)


def test_a_a_strike_must_pass_both_defences_and_dodge_has_its_own_skill():
    assert Table("anorak-a").round(10, 51, 35, A="strike, dodge", B="parry, dodge").hp == (12, 12)
    assert Table("anorak-a").round(10, 51, 36, 3, A="strike, dodge", B="parry, dodge").hp == (12, 9)


def test_b_damage_input_is_the_difference_plus_the_bonus():
    table = Table("anorak-b", a="soldier bonus=4").round(*plus(3, 0, -2))
    assert "damage input 7" in table.why
    assert table.hp == (12, 12 - (7 - 2 - 1))


def test_a_tie_is_no_hit_in_b_or_c():
    assert Table("anorak-b").round(*plus(0, 0)).hp == (12, 12)
    assert Table("anorak-c").round(*plus(0, 0, 0, 0), A="8/0", B="0/8").hp == (12, 12)


def test_armour_never_heals():
    assert Table("anorak-b", b="soldier armour=10").round(*plus(1, 0, -5)).hp == (12, 12)


def test_blows_land_together():
    table = Table("anorak-c").round(*plus(5, 0, 0, 5, 0, 0), A="8/0", B="8/0")
    assert table.ending == ("draw", "")
    assert [score.shown for score in table.rules.score(table.state)] == ["0", "0"]


@pytest.mark.parametrize(("weight", "skill"), [(3, 8), (4, 6)])
def test_d_skill(weight, skill):
    table = Table("anorak-d", a=f"soldier strength=3 agility=2 experience=2 hit=1 weight={weight}")
    assert table.read("A", "all attack").label == f"{skill}/0"


def test_d_can_tie_strength_to_attack_and_damage():
    assert Table("anorak-d", "elf", "ogre").read("B", "0/9").label == "0/9"
    table = Table("anorak-d", "elf", "ogre", strength="attack")
    with pytest.raises(Refusal) as caught:
        table.read("B", "6/3")
    assert "at least 7" in refusal(caught)
    table.round(*plus(0, 0, 0, 5, 0, 0), A="2/13", B="9/0")
    assert table.hp == (8 - (1 + 4 + 7), 24 - (2 + 1 - 1))


def test_a_late_fighter_only_defends():
    table = Table("anorak-c").round(*plus(0, 0), A="8/0")
    assert "Defence 8+" in table.why
    assert "B makes no choice in time" in table.call


def test_in_b_everyone_in_a_brawl_faces_someone():
    table = Table("anorak-b").admit("C", "A").round(*plus(1, 0, 2, 0, 0))
    assert table.hp == (12, 12 - 2 - 3, 12)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "5/3",
            "5 / 3",
            "5 3",
            "5-3",
            "5,3",
            "5 - 3",
            "a5 d3",
            "5a 3d",
            "A5/D3",
            "atk5 def3",
            "attack 5",
            "def 3",
        ),
        *(
            "Attack 5, Defence 3",
            "defense 3 attack 5",
            "3 defence and 5 attack",
            "I'll split 5/3",
            "a 5/3 split",
        ),
        *("5/3 at B", "5/3 @b", "5 to attack, the rest to defence", "attack=5 defence=3"),
    ],
)
def test_ways_to_write_a_split(text):
    assert Table("anorak-c").read("A", text).label == "5/3"


@pytest.mark.parametrize(
    "text",
    ["5/4", "4/3", "5", "-3/5", "5/-3", "5.3", "9/-1", "attack 9", "5/2/1", "attack 5 attack 3", "all"],
)
def test_an_illegal_or_doubtful_split_is_refused(text):
    with pytest.raises(Refusal) as caught:
        Table("anorak-c").read("A", text)
    assert "/" in refusal(caught)
    assert not isinstance(caught.value, Chatter)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("parry, strike", "strike and parry"),
        ("Strike/Dodge", "strike and dodge"),
        ("::attacks and blocks::", "strike and parry"),
        ("2x strike", "strike and strike"),
        ("dodge x2", "dodge and dodge"),
        ("two strikes", "strike and strike"),
        ("strike B then dodge", "strike and dodge"),
    ],
)
def test_ways_to_pick_two(text, label):
    assert Table("anorak-a").read("A", text).label == label


@pytest.mark.parametrize("text", ["strike", "strike strike parry", "3 strikes", "strike twice and parry"])
def test_a_takes_exactly_two_actions(text):
    with pytest.raises(Refusal, match="two_actions"):
        Table("anorak-a").read("A", text)


@pytest.mark.parametrize("text", ["what does parry do", "strike and parry?", "nice strike, good dodge", "2"])
def test_talk_is_no_choice(text):
    with pytest.raises(Chatter):
        Table("anorak-a").read("A", text)
