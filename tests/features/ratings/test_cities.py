"""Cities are ranked by the rated fights between them."""

import pytest

from gorbot.features.ratings.commands import seasons
from gorbot.features.ratings.model.cities import city_outcomes
from gorbot.features.ratings.model.ratings import Finish
from tests.engine.people.test_returning import come_back
from tests.features.ratings.test_seasons import rebuild


def settle(scene, **cities):
    for nick, city in cities.items():
        scene.msg(nick, f"char city={city}")


def ranking(scene):
    """Which a rebuild must leave as it is."""
    said = scene.say("Op", "!cities").only
    rebuild(scene)
    assert scene.say("Op", "!cities").only == said
    return said.partition("): ")[2]


def test_a_fight_counts_for_the_city_that_a_character_had_at_the_time(scene):
    settle(scene, Marcus="Ar", Tarl="Ko-ro-ba", Vika="koroba")
    scene.beat("Tarl", "Marcus")
    scene.beat("Vika", "Marcus")
    settle(scene, Tarl="Port Kar")
    scene.beat("Marcus", "Tarl")
    assert ranking(scene) == "1. Ko-ro-ba 2-0-0, 2. Ar 1-2-0, 3. Port Kar 0-1-0"
    assert "No two cities" in scene.say("Op", "!cities #docks").only
    scene.say("Op", "!void F1 F3 rigged")
    assert ranking(scene) == "1. koroba 1-0-0, 2. Ar 0-1-0"


def test_only_fights_between_two_cities_count(scene):
    settle(scene, Marcus="Ar", Tarl="AR")
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Vika")
    assert "No two cities have met" in scene.say("Op", "!cities").only


def test_unrated_wins_do_nothing_for_a_city(scene):
    settle(scene, Marcus="Ar", Tarl="Cos")
    scene.duel()
    scene.say("Tarl", "!yield")
    assert ranking(scene) == ""
    for _ in range(5):
        scene.beat("Marcus", "Tarl")
    assert ranking(scene) == "1. Ar 3-0-0, 2. Cos 0-3-0"


def test_a_fight_with_oneself_stops_counting_on_a_merge(scene):
    settle(scene, Tarl="Ar", Tarl_="Cos")
    scene.beat("Tarl", "Tarl_")
    counted = ranking(scene)
    scene.depart("Tarl")
    scene.say("Op", "!merge Tarl Tarl_")
    assert ranking(scene) == ""
    scene.say("Op", "!unmerge Tarl_")
    assert ranking(scene) == counted == "1. Ar 1-0-0, 2. Cos 0-1-0"


def test_a_merge_and_being_forgotten_leave_other_fights_with_their_cities(scene, monkeypatch):
    settle(scene, Tarl="Ar", Marcus="Cos")
    scene.beat("Tarl", "Marcus")
    come_back(scene)
    settle(scene, Tarl_="Tor")
    scene.beat("Tarl_", "Marcus")
    scene.say("Op", "!merge Tarl Tarl_")
    scene.msg("Marcus", "forget me")
    assert ranking(scene) == "1. Ar 1-0-0, 2. Tor 1-0-0, 3. Cos 0-2-0"
    monkeypatch.setattr(seasons, "CITIES_A_PAGE", 2)
    assert scene.say("Op", "!cities").only.endswith("Next: !cities 2")
    assert scene.say("Op", "!cities 2").only.endswith(": 3. Cos 0-2-0")


@pytest.mark.parametrize(
    ("fighters", "expected"),
    [
        ("ar/a/win ar/a/win cos/b/loss", {"ar": "win", "cos": "loss"}),
        ("ar/a/win ar/b/loss cos/c/loss", {"ar": "win", "cos": "loss"}),
        ("ar/a/win cos/a/win ar/b/loss", {"ar": "loss", "cos": "win"}),
        ("ar/a/draw cos/b/draw tor/c/loss", {"ar": "draw", "cos": "draw", "tor": "loss"}),
        ("/a/win ar/b/loss cos/c/loss", {}),
        ("ar/a/win cos/a/win /b/loss", {}),
    ],
)
def test_a_brawl_counts_once_for_each_city(fighters, expected):
    listed = list(enumerate(one.split("/") for one in fighters.split()))
    finished = [Finish(n, side, outcome) for n, (_, side, outcome) in listed]
    assert city_outcomes(finished, {n: city for n, (city, *_) in listed if city}) == expected
