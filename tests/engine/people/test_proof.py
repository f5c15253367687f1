"""Scenes that are recorded as proof."""

import json
import re

import pytest

from gorbot.features.scenes import model


def lines(scene):
    events = [entry["event"] for entry in json.loads(scene.journal("S1"))["entries"]]
    return [(event["name"], event["text"]) for event in events if event["kind"] == "wrote"]


@pytest.fixture
def seal(scene):
    """That of S1, which Marcus wrote."""
    scene.say("Marcus", "!scene start The march on Ar")
    scene.say("Marcus", "The column sets out at dawn.")
    return re.search(
        r"\[S1 over\] The march on Ar, lines: 1 \| seal (\w{16})$", scene.say("Marcus", "!scene end").only
    )[1]


def test_only_those_who_joined_are_recorded_and_only_while_they_are_in_it(scene):
    assert scene.say("Marcus", "!scene start The march").only.startswith("[S1 open] The march.")
    scene.say("Tarl", "Too early.")
    assert not scene.say("Tarl", "!scene join").channel
    for nick, text in (
        ("Marcus", "We march."),
        ("Vika", "A bystander."),
        ("Tarl", "Write to me@example.net"),
    ):
        assert not scene.say(nick, text)
    scene.say("Tarl", "Elsewhere.", "#docks")
    scene.msg("Tarl", "In private.")
    scene.say("Tarl", "!ladder")
    scene.restart()
    scene.rename("Marcus", "Marcus|away")
    scene.say("Marcus|away", "We camp.")
    assert "goes on until Marcus ends it" in scene.say("Tarl", "!scene end").only
    scene.say("Tarl", "Too late.")
    assert "not in S1" in scene.say("Vika", "!scene end").only
    scene.say("Marcus|away", "!scene end")
    scene.say("Marcus|away", "After the end.")
    assert lines(scene) == [("Marcus", "We march."), ("Tarl", "Write to [address]"), ("Marcus", "We camp.")]


def test_a_march_cites_it_with_its_seal(scene, seal):
    said = scene.say("Marcus", "!battle Tarl army=archers march=s1, https://example.net/S2")
    assert f"S1 (seal {seal}), https://example.net/S2" in said.text
    assert seal in scene.fight().players["Marcus"].kit["march"]


def test_a_ship_cites_it_and_carries_that_into_its_fights(scene, seal):
    assert f"built in S1 (seal {seal})" in scene.say("Marcus", "!ship new Dorna scene=S1 type=tarn").only
    scene.say("Marcus", "!ship Dorna weapons=catapult")
    assert f"built in S1 (seal {seal})" in scene.duel("", command="naval").channel[0]


def test_a_citation_must_be_of_a_finished_scene_of_ones_own_and_its_seal_cannot_be_typed(scene, seal):
    assert "no scene S2" in scene.say("Marcus", "!battle Tarl army=archers march=S2").only
    assert "You wrote nothing in S1" in scene.say("Tarl", "!ship new Tela type=tarn scene=S1").only
    scene.say("Tarl", "!scene start Shipyard")
    scene.say("Tarl", "Hammers ring.")
    assert "still being recorded" in scene.say("Tarl", "!ship new Tela type=tarn scene=S2").only
    assert seal in scene.say("Marcus", f"!ship new Dorna type=tarn scene=S1 (seal {'0' * 16})").only


def test_anyone_in_the_channel_can_read_it_in_pages(scene):
    scene.say("Marcus", "!scene start The march")
    for n in range(10):
        scene.say("Marcus", f"[F1 over] Day {n}.")
    scene.say("Marcus", "!scene end")
    said = scene.say("Tarl", "!scene read S1")
    assert (said.channel, said.to("Tarl")[0]) == ([], "<Marcus> (F1 over] Day 0.")
    assert said.to("Tarl")[-1].endswith("Next: scene read S1 2")
    assert "Day 9." in scene.msg("Tarl", "scene read S1 2").text
    scene.link.outside.add("Vika")
    assert "not in #arena" in scene.msg("Vika", "scene read S1").only


def test_it_ends_by_itself_when_idle_full_or_empty(scene, monkeypatch):
    scene.say("Marcus", "!scene start One")
    assert "Nobody has written in the scene for 2h" in scene.wait("2h").only
    scene.say("Marcus", "!scene start Two")
    assert "You are in S2 already" in scene.say("Marcus", "!scene start Three").only
    assert "[S2 over]" in scene.msg("Marcus", "forget me").channel[0]
    monkeypatch.setattr(model, "MAX_ENTRIES", 3)
    scene.say("Marcus", "!scene start Three")
    assert "[S3 over] Three, lines: 1" in scene.say("Marcus", "The last line.").only


def test_a_fighters_pose_is_both_in_the_fight_and_in_the_scene(scene):
    scene.say("Marcus", "!scene start Ambush")
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "Marcus swings hard at the head.")
    assert "Marcus" in scene.fight().written
    assert lines(scene) == [("Marcus", "Marcus swings hard at the head.")]


def test_a_phrase_without_its_hyphens_is_kept_out_of_a_long_dispute(scene):
    phrase = re.search(r"\w{5}(-\w{5}){3}", scene.msg("Tarl", "phrase").text)[0].replace("-", " ")
    scene.beat("Marcus", "Tarl")
    said = scene.msg("Tarl", f"dispute F1 it was not me who yielded, and as proof here is {phrase}")
    assert phrase not in said.text + "".join(entry.body for entry in scene.entries())
    assert said.to("Tarl")
