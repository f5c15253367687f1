import pytest
from hypothesis import given
from hypothesis import strategies as st

from gorbot.rules.naval.reading.numbering import split_actions


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("(1) Row. (2) Fire.", ["Row.", "Fire."]),
        ("1. Row. 2. Fire.", ["Row.", "Fire."]),
        ("1) row 2) fire", ["row", "fire"]),
        ("1. rows north 2. fires 3. reloads", ["rows north", "fires", "reloads"]),
        ("1. Rows north 2. Fires 3. Reloads", ["Rows north", "Fires", "Reloads"]),
        ("1.Row.2.Fire", ["Row.", "Fire"]),
        ("1.) row, 2.) fire", ["row,", "fire"]),
        ("(1)row(2)fire", ["row", "fire"]),
        ("(1) row\n(2) fire\nand cheer", ["row", "fire and cheer"]),
        ("(1) Row. 2. Fire. 3) Reload.", ["Row.", "Fire.", "Reload."]),
        ("::(1) rows:: ::(2) fires::", ["rows:: ::", "fires::"]),
        ("Tarl: 1. row", ["row"]),
        ("stands at the helm (1) rows (2) fires", ["rows", "fires"]),
        ("1. heave to 2. wait", ["heave to", "wait"]),
        ("(1) I bring her about (2) we close in (3) fire", ["I bring her about", "we close in", "fire"]),
        ("1) I bring her about 2) we close in 3) fire", ["I bring her about", "we close in", "fire"]),
        ("1. I bring her about 2. we close in 3. fire", ["I bring her about", "we close in", "fire"]),
        ("(1) fire catapult number one (2) reload", ["fire catapult number one", "reload"]),
        ("1. Row. 2. Turn 3. Fire", ["Row.", "Turn", "Fire"]),
        ("1. Close in 2. Turn 3. Fire", ["Close in", "Turn", "Fire"]),
        ("1. She closes to 2. Then waits 2. Turn 3. Fire", ["She closes to 2. Then waits", "Turn", "Fire"]),
        ("1. row 400 2. fire", ["row 400", "fire"]),
        ("1. Hurls a 25 lb stone. 2. Waits.", ["Hurls a 25 lb stone.", "Waits."]),
        ("1) Oil (1 gallon; 4 liters) flies 2) Waits", ["Oil (1 gallon; 4 liters) flies", "Waits"]),
        ("1. She closes to 50. Then waits. 2. Fire.", ["She closes to 50. Then waits.", "Fire."]),
        ("1. She closes to 2. Then waits.", ["She closes to 2. Then waits."]),
        ("1. She closes to\n2. Then waits.", ["She closes to 2. Then waits."]),
        ("1. The drum beats 2. Again. 2. Fire.", ["The drum beats 2. Again.", "Fire."]),
        ("1. Row 2.5 lengths. 2. Fire at 10:02. Done", ["Row 2.5 lengths.", "Fire at 10:02. Done"]),
        ("1) Oars (bank 2) pull 2) Fire", ["Oars (bank 2) pull", "Fire"]),
        ("(1) Loads two (2) stones", ["Loads two (2) stones"]),
        ("(1) Archers (20) shoot (2) [row 3] on", ["Archers (20) shoot", "[row 3] on"]),
        ("(1) Loses men, 2. Then rows.", ["Loses men, 2. Then rows."]),
    ],
)
def test_actions_are_found_and_stray_numbers_are_not(text, actions):
    assert split_actions(text)[1] == list(enumerate(actions, 1))


@pytest.mark.parametrize(
    "text",
    ["back in 1.", "what did you mean by (1)?", "your (2) was odd", "see rule 1. It says so", "1 row 2 fire"],
)
def test_talk_has_no_actions(text):
    assert split_actions(text)[1] == []


@pytest.mark.parametrize(
    ("text", "numbers"),
    [("(1) a (2) b (4) c", [1, 2, 4]), ("1. A. 2. B. 2. C.", [1, 2, 2]), ("1. row 3. fire", [1, 3])],
)
def test_gaps_and_repeats_are_kept_as_typed(text, numbers):
    assert [number for number, _ in split_actions(text)[1]] == numbers


PROSE = [
    "A 25 lb stone flies.",
    "Oil (1 gallon; 4 liters)!",
    "She closes to 50. Then waits.",
    "We gain 1.5 lengths.",
]


@given(
    st.lists(st.sampled_from(PROSE), min_size=1, max_size=9),
    st.sampled_from(["({})", "{}.", "{})"]),
    st.sampled_from([" ", "\n"]),
)
def test_any_post_comes_apart_as_it_was_put_together(bodies, style, gap):
    text = gap.join(f"{style.format(number)} {body}" for number, body in enumerate(bodies, 1))
    assert split_actions(text) == ("", list(enumerate(bodies, 1)))
