"""What the channel hears of a battle: an opening, blows that suit the troops, the field in words, and an ending."""

import itertools
import random
import re

import pytest

from gorbot.wording.catalogue import standard
from tests.rules.dice.table import told_keys
from tests.support.bouts import Bout, play
from tests.support.games import MOMENT, opening, rules


def test_the_words_before_the_tag_make_the_field_clear(scene):
    scene.say("Marcus", "!char new Marcus Marcellus")
    begun = scene.duel("poses=off army=2 archers, heavy infantry", "army=infantry", command="battle").text
    assert "The score is each unit's morale, and at 0 it breaks." in begun
    assert "[F1 R0] Marcus Marcellus/archers #1 2 | Marcus Marcellus/archers #2 2" in begun
    orders = {"Marcus": "archers 1 center; archers 2 left; infantry left", "Tarl": "left at first archers"}
    scene.round(**orders)
    told = " ".join(scene.round(**orders).channel).partition("[F1 R2]")[0]
    assert "second archers and heavy infantry" in told and "#" not in told
    assert told_keys(scene)[-1] == "battle.field.left"
    assert "each unit's morale" in scene.say("Vika", "!score").text


def test_a_score_that_counts_up_is_explained_so(scene):
    assert "the hits that each unit has taken" in scene.duel("count=up", command="battle").text


def test_the_lead_is_told_as_it_changes(scene):
    scene.duel("poses=off army=heavy infantry", "army=heavy infantry", command="battle")
    told = scene.round(Marcus="center", Tarl="left").text
    leads = standard().templates["battle.tide.leads"]
    assert any(one.format(ahead="Tarl", behind="Marcus") in told for one in leads)
    scene.round(Marcus="left", Tarl="center")
    scene.round(Marcus="left", Tarl="left")
    assert [key for key in told_keys(scene) if ".tide." in key] == ["battle.tide.leads", "battle.tide.level"]


def test_the_sides_are_told_only_when_they_change(scene):
    scene.duel("poses=off", command="battle")
    assert "Marcus against Tarl and Vika." in scene.say("Vika", "!join Tarl").text
    assert "Marcus and Ivar against Tarl and Vika." in scene.say("Ivar", "!join Marcus army=archers").text
    orders = {
        "Marcus": "left at Tarl",
        "Ivar": "center at Vika",
        "Tarl": "left at Marcus",
        "Vika": "left at Ivar",
    }
    assert "Tarl and Vika." not in scene.round(**orders).text
    assert "Marcus against Tarl and Vika." in scene.round(**orders).text


@pytest.mark.parametrize(
    ("stakes", "ending"),
    [
        ("spar", "stakes.spar.battle.ending.win"),
        ("honor", "battle.ending.honor"),
        ("capture", "battle.ending.capture"),
        ("death", "battle.ending.death"),
    ],
)
def test_a_battle_opens_and_ends_by_its_stakes(scene, stakes, ending):
    play(scene, Bout(f"stakes={stakes}", command="battle"), random.Random(1))
    told = told_keys(scene)
    assert (told[0], told[-1]) == (f"battle.opening.{stakes}", ending)


def test_every_telling_is_worded_and_none_grounds_a_tarn():
    battle = rules("battle")
    flanks = [move.id for move in battle.tables.moves]
    for first, second, one, other in itertools.product(*[battle.tables.units] * 2, flanks, flanks):
        state = opening(battle, {"A": ("A", {"army": first}), "B": ("B", {"army": second})})
        orders = {
            "A": {first: {"move": one, "target": f"B/{second}"}},
            "B": {second: {"move": other, "target": f"A/{first}"}},
        }
        beat = battle.resolve(state, orders, {}, MOMENT).beats[0]
        struck = beat.values["second"].values["unit"]
        for said in itertools.chain(*standard().tellings(beat)):
            text = " ".join(standard().templates[said.key])
            assert set(re.findall(r"\{(\w+)", text)) <= set(said.values), said.key
            assert not (struck == "tarn cavalry" and ".lands." in said.key)


@pytest.mark.parametrize("key", ["battle.hit.left", "troops.foot.lands.left"])
def test_a_hosts_words_for_a_blow_are_heard_against_tarns_too(stage, tmp_path, key):
    (tmp_path / "messages.toml").write_text(f'{key} = "So says the house."')
    scene = stage(tmp_path)
    scene.duel("poses=off", "army=tarns", command="battle")
    assert all("So says the house." in scene.round(Marcus="left", Tarl="center").text for _ in range(3))
