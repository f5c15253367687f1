import pytest

from gorbot.base.notes import Chatter, Refusal
from tests.rules.dice.table import Table, plus, refusal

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
    assert Table("anorak-a").round(10, 71, 60, A="strike, dodge", B="parry, dodge").hp == (12, 12)
    assert Table("anorak-a").round(10, 71, 61, 3, A="strike, dodge", B="parry, dodge").hp == (12, 9)


def test_a_a_good_dodge_stops_the_second_strike_too():
    table = Table("anorak-a").round(10, 60, 99, A="strike twice", B="strike and dodge")
    assert table.hp == (12, 12)
    assert "second strike too" in table.why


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


@pytest.mark.parametrize(
    ("a", "b", "winner"), [("8/0", "7/1", "A"), ("8/0", "6/2", "A"), ("8/0", "5/3", "B")]
)
def test_the_higher_attack_lands_first_unless_it_is_too_high(a, b, winner):
    table = Table("anorak-c").round(*plus(5, -5, 5), A=a, B=b)
    assert table.ending == ("win", winner)
    assert "felled before striking" in table.why


def test_only_those_who_attack_each_other_race():
    table = Table("anorak-c").admit("C", "A")
    table.round(*plus(5, -5, 5, 0, 0, 0, -5, 5), A="6/2", B="7/1 at C", C="7/1")
    assert "came first" not in table.why
    assert table["B"].fate == "down"
    assert table["C"].hp < 12


@pytest.mark.parametrize(
    ("pack", "a", "b", "dice", "idle"),
    [
        ("anorak-a", "dodge twice", "parry twice", (), True),
        ("anorak-a", "dodge twice", "strike and parry", (99,), False),
        ("anorak-c", "0/8", "0/8", plus(0, 0, 0, 0), True),
        ("anorak-c", "0/8", "0/8", plus(5, -5, 0, 0, 0), False),
        ("anorak-c", "0/8", "1/7", plus(0, 0, 0, 0), False),
    ],
)
def test_a_round_with_no_attack_is_idle(pack, a, b, dice, idle):
    assert Table(pack).round(*dice, A=a, B=b).turn.idle is idle


@pytest.mark.parametrize(("text", "label"), [("50:50", "4/3"), ("100:0", "7/0"), ("0:100", "0/7")])
def test_shares_are_rounded_to_points(text, label):
    assert Table("anorak-c", "soldier skill=7").read("A", text).label == label


@pytest.mark.parametrize(("text", "total"), [("5%/3%", 8), ("120% attack", 120)])
def test_shares_must_make_a_hundred(text, total):
    with pytest.raises(Refusal) as caught:
        Table("anorak-c").read("A", text)
    assert f"come to {total}%" in refusal(caught)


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
        *("5:3", "60:40", "60/40", "60%/40%", "60% attack", "40 percent defence", "defence 40, attack 60"),
    ],
)
def test_ways_to_write_a_split(text):
    assert Table("anorak-c").read("A", text).label == "5/3"


@pytest.mark.parametrize(
    "text",
    [
        "5/4",
        "4/3",
        "5",
        "-3/5",
        "5/-3",
        "5.3",
        "9/-1",
        "attack 9",
        "5/2/1",
        "attack 5 attack 3",
        "all",
        "60:50",
        "attack 60",
        "60%",
    ],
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
