"""Poses that came in pieces, or with no mark, as the site shows them."""

from tests.support.releasing import listed, release
from tests.support.untidy_poses import untidy_duel


def test_a_split_pose_is_one_paragraph_and_talk_is_never_offered(public):
    scene, reader = public()
    untidy_duel(scene)
    release(scene, "Marcus", "Tarl")
    page = reader.words("/fights/F1")
    assert "at the smaller man's belly" in page
    assert "Tarl: He leans from the saddle." in page
    assert reader.finds("since he was prone") == []


def test_each_part_of_a_split_pose_is_released_by_itself(public):
    scene, reader = public()
    untidy_duel(scene)
    listed(scene, "Marcus")
    scene.msg("Marcus", "publish F1 yes except 2")
    assert reader.finds("at the smaller") and reader.finds("all his weight") == []


def test_publish_live_releases_nothing_that_was_only_guessed_to_be_a_pose(public):
    scene, reader = public()
    for nick in ("Marcus", "Tarl"):
        scene.msg(nick, "publish live")
    untidy_duel(scene)
    assert reader.finds("all his weight")
    for guessed in ("from the saddle", "rings again", "cuts back", "since he was prone"):
        assert reader.finds(guessed) == []
