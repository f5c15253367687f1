"""What the channel hears of a dice fight: prose that fits the stakes, the weapon and the wounds."""

import random
import re

import pytest

from gorbot.base.notes import note
from gorbot.rules.heroic.telling import fitted_attack
from gorbot.rules.tabletop.calls import hurt, unhurt
from gorbot.wording.catalogue import standard
from tests.rules.dice.table import Table, told_keys
from tests.support.bouts import Bout, evening, play, repeats

OURS = ("anorak.", "tirikelu.", "heroic.", "blow.", "stance.", "battle.", "troops.")
GORE = re.compile(r"\b(?:bl[eo][eo]d\w*|dead|dies|kill\w*|corpse|grave)\b", re.IGNORECASE)


def calls(scene):
    return [entry.event.call for entry in scene.entries() if entry.event.kind == "played"]


def test_no_sentence_needs_a_pronoun_and_no_blow_names_a_place():
    for key, variants in standard().templates.items():
        plain, text = re.sub(r"^stakes\.\w+\.", "", key), " ".join(variants)
        if plain.startswith(OURS):
            assert not re.search(r"_their}|_them}|\b(?:he|she|his|her|him)\b", text, re.IGNORECASE), key
            assert not re.search(r"\b(?:dust|dusty|sun)\b", text, re.IGNORECASE), key
        if plain.startswith("blow.") and plain != "blow.fall":
            assert all("{name}" in one and "{target}" in one for one in variants), key


@pytest.mark.parametrize("pack", ["anorak-a", "anorak-d", "tirikelu", "heroic"])
def test_a_spar_has_no_blood_and_a_fight_to_the_death_has_its_own_words(scene, pack):
    assert not GORE.search(" ".join(play(scene, Bout(f"rules={pack}"), random.Random(1))[2:]))
    play(scene, Bout(f"rules={pack} stakes=death"), random.Random(1))
    assert any(key.startswith("stakes.spar.blow.") for key in told_keys(scene, 1))
    assert any(key.startswith("stakes.death.blow.") for key in told_keys(scene, 2))


@pytest.mark.parametrize(
    ("weight", "weapon", "before", "after", "keys"),
    [
        ("light", "sword", 12, 10, "light blade.light"),
        ("light", "great axe", 8, 6, "light haft.light worn"),
        ("heavy", "fists", 12, 6, "heavy hands.heavy"),
        ("heavy", "sword and shield", 12, 6, "heavy plain.heavy"),
        ("heavy", "longbow", 0, -5, "heavy plain.heavy"),
        ("light", "sword", 4, 3, "brink"),
        ("light", "sword", 1, 0, "felling"),
    ],
)
def test_a_blow_is_told_by_its_weapon_and_what_it_leaves(weight, weapon, before, after, keys):
    assert hurt(weight, weapon, before, after, 12) == [f"blow.{key}" for key in keys.split()]


def test_every_weapon_has_words_and_only_those_who_have_armour_or_a_shield_are_saved_by_them():
    for weapon in ("sword", "club", "spear", "fists", "claws", "whip", "bow"):
        bare = [key for how in ("miss", "held", "parry", "dodge", "harmless") for key in unhurt(how, weapon)]
        wounds = [key for weight in ("light", "heavy") for key in hurt(weight, weapon, 11, 6, 12)]
        text = " ".join(one for key in (*bare, *wounds) for one in standard().templates[key])
        assert not re.search("armour|shield", text)
    assert "blow.armour" in unhurt("harmless", "sword", armour=True)
    assert "blow.shield" in unhurt("held", "sword", shield=True)


def test_tirikelu_keeps_its_rolls_for_why(scene):
    play(scene, Bout("rules=tirikelu"), random.Random(1))
    assert not re.search(r"\d v \d|Stamina|CV", " ".join(calls(scene)))
    assert re.search(r"attack rolls \d+ against \d+", " ".join(scene.fight().why))


def test_a_declined_defence_is_told_with_what_is_done_instead(scene):
    scene.duel("rules=tirikelu")
    scene.say("Marcus", "half attack")
    assert scene.say("Tarl", "none").only.startswith("Tarl: full attack (16)")
    scene.say("Tarl", "half attack")
    scene.say("Marcus", "none")
    scene.say("Marcus", "pass")
    told = [key.removeprefix("tirikelu.") for key in told_keys(scene) if key.startswith("tirikelu.")]
    assert told == ["told.half", "told.trades", "declares.none", "declares.pass"]


@pytest.mark.parametrize(
    ("pack", "key", "unheard"),
    [
        ("anorak-c", "anorak.choices", "stance."),
        ("anorak-c", "anorak.told.held", "blow.held"),
        ("anorak-c", "anorak.down", "blow.fall"),
        ("tirikelu", "tirikelu.blow.miss", "blow.miss"),
        ("tirikelu", "tirikelu.endures", "told.endures"),
        ("tirikelu", "tirikelu.declares.none", "told.trades"),
        ("heroic", "heroic.tactics", "stance."),
        ("heroic", "heroic.melee.held", "blow.held"),
    ],
)
def test_a_hosts_words_are_heard_in_place_of_ours(stage, tmp_path, pack, key, unheard):
    (tmp_path / "messages.toml").write_text(f'{key} = "So says the house."')
    scene = stage(tmp_path)
    assert "So says the house." in " ".join(play(scene, Bout(f"rules={pack}"), random.Random(1)))
    assert not [told for told in told_keys(scene) if unheard in told]


def test_a_host_who_words_heroics_figures_hears_them_for_every_wound():
    table = Table("heroic", distance="1")
    beat = note("heroic.melee.light", name="A", target="B", figures=note("heroic.figures.one", injury=2))
    wound = fitted_attack(beat, "melee", "light", 1, 2, table["A"], table["B"])
    assert [told[0].key for told in standard().tellings(wound)] == ["blow.light", "blow.blade.light"]
    theirs = standard().overridden("messages.toml", {"heroic.figures.one": "{injury} hurt"})
    assert theirs.tellings(wound) == [(wound,)]


def test_the_default_sheets_show_how_anorak_c_and_d_differ(scene):
    assert "soldier (hp 12, skill 8, armour 1," in scene.say("Marcus", "!sheet anorak-c").only
    working = "skill 8 from strength 3, agility 3, experience 3 and hit +1, less 2 for a weapon too heavy"
    assert working in scene.say("Marcus", "!sheet anorak-d").only
    assert (
        "skill 11 from strength 4, agility 3, experience 3 and hit +1)"
        in scene.say("Marcus", "!sheet anorak-d strength=4").only
    )


def test_ten_typed_spars_repeat_under_a_quarter_of_all_their_sentences(scene):
    share, count = repeats(evening(scene, [Bout("rules=anorak-c")] * 10, 1))
    assert count > 150 and share <= 0.25


def test_a_felling_blow_is_told_after_the_others_of_its_instant():
    table = Table("anorak-a").round(70, 6, 99, 10, 1, 99, A="strike twice", B="strike twice")
    assert [beat.key.rpartition(".")[2] for beat in table.turn.beats[1:]] == [
        *("miss", "light", "miss", "heavy", "down")
    ]
    assert "A with two strikes" in table.call


def test_a_free_attack_is_told_before_the_yards_that_the_runner_makes(scene):
    scene.duel("rules=heroic poses=off distance=1 sheet=ogre", "sheet=ogre")
    scene.round(Marcus="retreat", Tarl="defensive")
    told = told_keys(scene)
    assert "stance.parting" in told and told.index("heroic.free_attack") < told.index("heroic.retreats")
