"""A journal grows with what happened, and not with the size of the game."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gorbot.fights.changes import changed, changes_between
from gorbot.rules.model import canonical
from tests.support.long_fights import duel_round, fighter_round, sea_posts

_VALUES = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from(("a", "b" * 40)),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from("xyz"), inner),
    max_leaves=25,
)


@given(_VALUES, _VALUES)
def test_changes_lead_from_any_state_to_any_other_and_leave_the_first_alone(first, second):
    old, new = {"game": first}, {"game": second}
    was = canonical(old)
    assert (changed(old, changes_between(old, new)), canonical(old)) == (new, was)


def test_one_leaving_the_front_of_a_list_is_one_short_change():
    names = [f"fighter {n}" for n in range(40)]
    assert changes_between({"turns": names}, {"turns": names[1:]}) == [[["turns"], 0, 1, []]]


def test_a_duel_round_without_poses(scene):
    assert duel_round(scene) <= 1800


@pytest.mark.parametrize("pack", ["gor", "anorak-a", "anorak-c", "tirikelu", "heroic"])
def test_a_fighter_costs_no_more_in_a_crowd(stage, pack):
    assert fighter_round(stage(), pack, 40) <= 1.5 * fighter_round(stage(), pack, 4)


def test_a_sea_post_stays_the_same_size(scene):
    size = sea_posts(scene, 70)
    # From post 31 on, each also moves the start of the thirty that a judge can strike.
    assert size(70) <= size(34) + 5 <= size(3) + 150
