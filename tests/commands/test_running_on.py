"""Talk after a name that has no quotes never becomes part of it."""

import pytest

from gorbot.base.notes import Refusal
from gorbot.rules.typed_terms import split_terms


@pytest.mark.parametrize(
    "typed",
    [
        "weapon=whip",
        "weapon=short sword",
        "weapon=my father's old sword",
        "weapon=two-handed war axe",
        "weapon=hand axe",
        "weapon=sword and shield",
        "weapon=long spear & shield",
        "weapon=axe and dagger",
        "weapon=steel claws",
        'weapon="axe and dagger"',
        "weapon='Old Faithful'",
        "name=Old Fang",
        "name=Spring Games 2027",
        "name=塔尔 卡伯特",
        "caste=the Warriors",
        "city=Isle of Cos",
        "city=port kar",
        "name=Tarl the bold",
        "march=S1, S2 and https://example.net/a",
    ],
)
def test_a_name_that_shows_its_end_is_taken(typed):
    term, _, value = typed.partition("=")
    assert split_terms(f"Tarl {typed}, to=3") == ("Tarl", {term: value.strip("\"'"), "to": "3"})


@pytest.mark.parametrize(
    "typed",
    [
        "weapon=sword brb",
        "weapon=sword brb lost my knife",
        "weapon=sword (my cat is ill)",
        "weapon=sword. One moment",
        "weapon=whip brb",
        "weapon=sword and shield brb",
        "weapon=sword brb and shield",
        "weapon=sword and hello",
        "weapon=whip mum needs a hand",
        "weapon=whip, brb, book club",
        "name=Sea Sleen brb",
        "name=Dorna. Hello Anna",
        "city=Ar sorry Anna",
        "caste=Warriors (Hi)",
        "march=S1 brb mum calling",
        "scene=S1 brb",
    ],
)
def test_any_other_is_refused(typed):
    with pytest.raises(Refusal, match="runs_on"):
        split_terms(typed)


@pytest.mark.parametrize(
    "command",
    [
        "char new {}",
        "char rename {}",
        "ship new {} type=tarn",
        "sheet tirikelu weapon={}",
        "sheet heroic missile={}",
    ],
)
def test_so_it_is_with_characters_ships_and_sheets(scene, command):
    assert "where that name ends" in scene.say("Tarl", "!" + command.format("Sting brb")).only
    assert "where that name ends" not in scene.say("Tarl", "!" + command.format('"Sting brb"')).text


def test_a_search_needs_no_capitals(scene):
    assert "where that name ends" not in scene.say("Tarl", "!ladder city=port kar").text


@pytest.mark.parametrize("name", ['"Bosk of Port Kar"', "“Bosk”", "'Bosk',"])
def test_talk_after_quotes_is_named_as_the_fault(scene, name):
    said = scene.say("Tarl", f"!char new {name} hi all").only
    assert ('place "hi all"' in said, "quotes" in said) == (True, False)
