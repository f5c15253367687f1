import re

import pytest

from gorbot.base.notes import Chatter, Refusal
from tests.rules.dice.table import Table, packs, refusal, three

A_FIRST, B_FIRST, FRESH, MISS = (6, 1), (1, 6), 6, three(18, 10)


def contests(table):
    found = re.findall(r"rolls (\d+) against (\d+) \(.*?\), \w+ (\d+) against (\d+)", table.why)
    return [f"{attack}/{roll} v {defence}/{answer}" for roll, attack, answer, defence in found]


# Orders, the dice in the order rolled, the contests that they must give, and hit points afterwards.
DUEL = [
    ("hold", "hold", [3, 5, *three(12, 7), 5],
     ["10/12 v 18/7"], (12, 13)),
    ("all-out", "defensive", [5, 6, *three(10, 8, 11, 7), 3],
     ["8/10 v 12/8", "18/11 v 16/7"], (12, 13)),
    ("offensive", "neutral", [4, 6, *three(4, 11), 3, *three(14, 10, 11), 6],
     ["14/4 v 14/11", "16/14 v 14/10"], (8, 13)),
    ("defensive", "defensive", [2, 3, *three(10, 10, 7, 7), 3],
     ["12/10 v 18/10", "12/7 v 16/7"], (8, 13)),
    ("neutral", "neutral", [6, 4, *three(4, 10), 5, *three(12, 10, 7), 6],
     ["14/4 v 14/10", "14/12 v 16/10"], (8, 1)),
    ("neutral", "all-out", [2, 6, *three(12, 13), 3, *three(4, 7), 3, *three(11, 14), 6],
     ["18/12 v 16/13", "14/4 v 10/7"], (6, -5)),
    ("retreat", "all-out", [1, 2, *three(12, 15), 3, *three(10, 10), 1, 2],
     ["14/12 v 12/15", "14/10 v 12/10"], (2, -5)),
]  # fmt: skip
FACTS = [
    ["shots: 2", "to 12 yards"],
    ["shots: 3", "into melee"],
    ["hits 2", "=5 impaling", "morale rolls 11+0=11"],
    [],
    ["=7 cutting", "morale rolls 7+5=12"],
    ["=5 cutting", "11 against HT 11", "14+2=16, 16 or more, and breaks"],
    ["A retreats 10,", "free attack", "=3 impaling", "B collapses", "everyone loses 1 FP"],
]


def test_the_published_duel_replays_whole():
    table = Table("heroic", "swordsman", "bandit captain")
    for (a, b, dice, expected, hp), facts in zip(DUEL, FACTS, strict=True):
        assert table.ending is None
        table.round(*dice, A=a, B=b)
        assert (contests(table), table.hp) == (expected, hp)
        assert not [fact for fact in facts if fact not in table.why]
    assert table.ending == ("win", "A")


def skirmish(distance="1", ogres=8):
    table = Table("heroic", "10 troglodytes", "8 ogres", distance=distance)
    table.set("B", hp=16 * ogres, tested=3)
    return table


def test_troglodyte_javelins_at_ten_yards():
    table = skirmish("70").round(*B_FIRST, *three(9, 8), 5, FRESH, A="offensive", B="offensive")
    assert "B moves 30, to 40 yards" in table.why
    assert "A moves 30, to 10 yards" in table.why
    assert (contests(table), table.hp) == (["10/9 v 8/8"], (120, 128 - 8))
    assert "4 hits" in table.call


@pytest.mark.parametrize(
    ("tactics", "rolls", "contest", "hits", "injury", "left"),
    [
        (("offensive", "offensive"), (10, 6), "17/10 v 8/6", 8, 56, 5),
        (("neutral", "all-out"), (12, 11), "15/12 v 6/11", 12, 84, 3),
    ],
)
def test_troglodyte_axes(tactics, rolls, contest, hits, injury, left):
    table = skirmish().round(*A_FIRST, *three(*rolls), 5, 5, *MISS, FRESH, A=tactics[0], B=tactics[1])
    assert contests(table)[0] == contest
    assert f"{hits} hits, {injury} injury" in table.call
    assert table.rules.score(table.state)[1].shown == f"{128 - injury} ({left} of 8)"


def test_ogre_maces():
    table = skirmish().round(*B_FIRST, *three(8, 8), 1, 1, *MISS, FRESH, A="offensive", B="offensive")
    assert contests(table)[0] == "11/8 v 10/8"
    assert "hits 1 x 3" in table.why


def test_three_ogres_all_out():
    table = skirmish(ogres=3).round(*B_FIRST, *three(10, 11), 5, 5, *MISS, FRESH, A="neutral", B="all-out")
    assert (contests(table)[0], table["A"].hp) == ("13/10 v 12/11", 120 - 11)


def test_group_morale_counts_members_and_the_last_simply_fall():
    table = Table("heroic", "10 troglodytes", "8 ogres", distance="1")
    table.round(*A_FIRST, *three(10, 6), 5, 5, *MISS, *three(15), FRESH, A="offensive", B="offensive")
    assert "15+0=15" in table.why  # three of eight: a third, but not half
    table.round(*A_FIRST, *three(3, 18), 6, 6, FRESH, A="offensive", B="offensive")
    assert table.ending == ("win", "A")


def test_tables():
    tables = packs()["heroic"].rules.tables
    yards = (5, 6, 15, 20, 21, 100, 101, 500, 501)
    assert [tables.range_penalty(y) for y in yards] == [0, 3, 3, 3, 7, 7, 11, 11, 15]
    assert [tables.multiplier(members) for members in (1, 3, 5, 8, 10)] == [1, 1, 2, 3, 4]
    assert (tables.outnumbers(5, 4), tables.outnumbers(6, 5)) == (True, False)
    assert [tables.levels_lost(lost, 12) for lost in (3, 4, 6, 8, 9)] == [0, 1, 2, 2, 3]


def test_a_failed_attack_roll_never_hits():
    table = Table("heroic", distance="1").round(
        *A_FIRST, *three(15, 18), *MISS, FRESH, A="neutral", B="all-out"
    )
    assert table.hp == (12, 12)


def test_no_more_hits_than_shots():
    table = Table("heroic", "captain", "ogre missile=none", distance="20")
    table.round(*A_FIRST, *three(3, 18), 3, FRESH, A="hold", B="hold, stand")
    assert table.hp == (13, 16 - 2 * 2)


def test_a_missile_past_its_first_range_does_half_damage_and_none_past_its_second():
    orders = {"A": "hold, stand", "B": "hold, stand"}
    bare = "swordsman dr=0 shield=0"
    assert (
        Table("heroic", "troglodyte", bare, distance="19")
        .round(*A_FIRST, *three(10, 15), 3, FRESH, **orders)
        .hp[1]
        == 10
    )
    assert (
        "no shot" in Table("heroic", "troglodyte", bare, distance="31").round(*A_FIRST, FRESH, **orders).why
    )


def test_readying_costs_half_the_movement():
    table = Table("heroic", "captain", distance="40").round(
        *A_FIRST, FRESH, A="offensive, draw sword", B="hold, stand"
    )
    assert "A moves 15, to 25 yards" in table.why


def test_armour_differs_by_kind_and_a_blow_can_be_chosen():
    table = Table("heroic", 'swordsman damage="1d cr, 3d cut"', "captain", distance="1")
    table.round(*A_FIRST, *three(10, 11), 4, *MISS, FRESH, A="neutral, crush", B="neutral")
    assert table.hp == (12, 13 - 3)


def test_failing_ht_drops_a_fighter_before_the_blow_is_returned():
    table = Table("heroic", b="swordsman hp=1", distance="1")
    assert table.round(*A_FIRST, *three(5, 10), 6, *three(12), FRESH, A="neutral", B="neutral").ending == (
        "win",
        "A",
    )


@pytest.fixture
def broken():
    table = Table("heroic", distance="1").round(
        *A_FIRST, *three(4, 10), 4, *MISS, *three(16), FRESH, A="neutral, thrust", B="neutral"
    )
    assert table["B"].hp == 8
    return table


def test_the_broken_must_retreat(broken):
    with pytest.raises(Refusal) as caught:
        broken.read("B", "neutral")
    assert "Send: retreat" in refusal(caught)


def test_the_broken_escape_if_they_get_clear(broken):
    assert broken.round(*B_FIRST, *MISS, FRESH, A="hold", B="retreat").ending == ("escape", "A")


def test_the_broken_who_are_caught_fight_on_and_roll_no_more_morale(broken):
    broken.round(*B_FIRST, *MISS, *three(10, 6), 3, FRESH, A="all-out, cut", B="retreat")
    assert (broken.ending, broken["B"].hp) == (None, 7)
    broken.round(*A_FIRST, *three(9, 12), 4, *MISS, FRESH, A="neutral, cut", B="neutral")
    assert broken["B"].hp == 4


def test_a_chosen_retreat_stays_in_the_fight_unless_it_is_flight_or_goes_far():
    def after(order, distance="15"):
        return Table("heroic", distance=distance).round(*A_FIRST, FRESH, A=order, B="hold, stand").ending

    assert (after("retreat"), after("flee"), after("retreat", "70")) == (
        None,
        ("escape", "B"),
        ("escape", "B"),
    )


def test_fatigue_halves_move_and_then_fells():
    table = Table("heroic", "swordsman fp=4", distance="90")
    for _ in range(3):
        table.round(*A_FIRST, 2, A="hold", B="hold")
    assert "A is winded" in table.call
    table.round(*A_FIRST, 1, A="hold", B="hold")
    assert "A moves 1," in table.why
    assert table.ending == ("win", "B")


def test_allies_count_toward_outnumbering_and_share_initiative():
    table = Table("heroic", distance="1").admit("C", "A")
    table.round(*A_FIRST, *MISS * 3, FRESH, A="neutral", B="neutral at C", C="neutral")
    assert [contest[:2] for contest in contests(table)] == ["16", "16", "14"]


def test_holding_ground_strikes_only_at_one_who_presses_or_faces_another():
    def attacks(*dice, **orders):
        table = Table("heroic", distance="1")
        if "C" in orders:
            table.admit("C", "A")
        return len(contests(table.round(*A_FIRST, *dice, FRESH, **orders)))

    assert attacks(A="hold", B="hold") == 0
    assert attacks(*MISS, A="hold", B="neutral") == 1
    assert attacks(*MISS * 2, A="hold", B="offensive") == 2
    assert attacks(*MISS * 3, A="hold", B="neutral at C", C="neutral") == 3


@pytest.mark.parametrize(
    ("a", "b", "rolls", "hit"),
    [
        ("offensive", "neutral", (10, 10), True),
        ("offensive", "offensive", (12, 10), False),
        ("offensive", "hold", (10, 12), False),
        ("neutral", "defensive", (10, 14), False),
    ],
)
def test_a_tie_goes_to_the_bolder_offensive(a, b, rolls, hit):
    table = Table("heroic", distance="1").round(*A_FIRST, *three(*rolls), *[3] * hit, *MISS, FRESH, A=a, B=b)
    assert f"margin 0, {'hits 1' if hit else 'no hit'}" in table.why


@pytest.mark.parametrize(
    ("order", "gap", "shots"), [("defensive, give ground", 27, 1), ("neutral, give ground to 18", 18, 3)]
)
def test_giving_ground_shoots_and_then_backs_away_at_half_pace(order, gap, shots):
    table = Table("heroic", "captain").round(*A_FIRST, *MISS, FRESH, A=order, B="hold, stand")
    assert table["A"].yards_to(table["B"]) == gap
    assert f"shots: {shots}" in table.why
    assert "bulk" not in table.why


def test_an_archer_who_is_caught_first_must_fight_and_cannot_then_give_ground():
    table = Table("heroic", "captain").round(
        *B_FIRST, *MISS * 2, FRESH, A="neutral, back away", B="offensive"
    )
    assert "A's broadsword" in table.why
    with pytest.raises(Refusal, match="no_room"):
        table.read("A", "neutral, give ground")


def test_giving_ground_stops_short_of_an_enemy_behind():
    table = Table("heroic").admit("C", "B")
    table.set("B", place=4)
    table.set("C", place=-6)
    table.round(*A_FIRST, FRESH, A="neutral, give ground at B", B="hold, stand", C="hold, stand")
    assert table["A"].place == -4


@pytest.mark.parametrize(
    "text", ["retreat and shoot", "give ground", "offensive, give ground", "hold, back off"]
)
def test_a_try_at_backing_away_is_shown_an_order_that_works(text):
    table = Table("heroic", "captain")
    with pytest.raises(Refusal) as caught:
        table.read("A", text)
    assert table.read("A", re.findall('"(.*?)"', refusal(caught))[-1]).order["back"]


@pytest.mark.parametrize(
    ("sheet", "a", "b", "dice", "idle"),
    [
        ("", "hold, stand", "hold, stand", (), True),
        ("", "hold", "hold, stand", (), False),
        ("", "offensive", "retreat", (), True),
        ("captain", "hold", "hold, stand", MISS, False),
        ("captain range=5/10", "hold, stand", "hold, stand", (), True),
    ],
)
def test_a_round_that_brings_no_attack_nearer_is_idle(sheet, a, b, dice, idle):
    assert Table("heroic", sheet, distance="20").round(*A_FIRST, *dice, FRESH, A=a, B=b).turn.idle is idle


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("All out attack!", "all-out offensive"),
        ("I stand my ground", "hold ground"),
        ("go on the defensive", "defensive"),
        ("defend and fire my bow", "defensive, shoot"),
        ("neutral, advance to 10 yards, shoot", "neutral, close to 10, shoot"),
        ("offensive: draw sword, charge and thrust at B", "offensive, close, melee, impaling"),
        ("defensive, give ground while shooting", "defensive, give ground, shoot"),
        ("neutral and back away to 25 yards", "neutral, give ground to 25"),
        ("run away", "retreat, flee"),
    ],
)
def test_ways_to_give_an_order(text, label):
    table = Table("heroic", "captain")
    reading = table.read("A", text)
    assert reading.label == label
    assert table.read("A", label) == reading


@pytest.mark.parametrize(
    "text",
    [
        "attack",
        "shoot",
        "all-out defence",
        "neutral, crush",
        "retreat and shoot",
        "neutral, advance 10",
        "nuetral",
    ],
)
def test_a_doubtful_order_is_asked_about(text):
    with pytest.raises(Refusal) as caught:
        Table("heroic", "captain").read("A", text)
    assert not isinstance(caught.value, Chatter)


@pytest.mark.parametrize(
    "text", ["hold on", "hold on a second", "that was offensive", "should I retreat", "neutral?"]
)
def test_talk_is_no_order(text):
    with pytest.raises(Chatter):
        Table("heroic").read("A", text)
