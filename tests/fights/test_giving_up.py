"""A brawler who gives up has lost, though their side goes on to win."""

import pytest

from gorbot.features.ratings.model.ratings import Rating
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from tests.features.ratings.test_records import rated
from tests.features.ratings.test_seasons import rebuild

CITIES = {"Marcus": "Ar", "Tarl": "Cos", "Vika": "Treve"}


def brawl(scene, terms=""):
    """Vika and Marcus against Tarl, after one round in which nobody was hit."""
    for nick, city in CITIES.items():
        scene.say(nick, f"!char city={city}")
    scene.duel(f"poses=off join=open {terms}", command="brawl")
    scene.say("Vika", "!join Marcus")
    scene.round(Marcus="1", Vika="1", Tarl="1 at Marcus")


@pytest.mark.parametrize("how", ["yields", "flees"])
def test_it_is_a_loss_on_the_record_the_ladder_and_for_their_city(scene, how):
    brawl(scene)
    if how == "yields":
        scene.say("Marcus", "!yield")
    else:
        scene.round(Marcus="1 and flee", Vika="1", Tarl="1 at Vika")
    assert scene.say("Tarl", "!yield").tags == ["[F1 over] Vika wins"]
    rebuild(scene)
    assert "won 0, lost 1" in scene.say("Op", "!record Marcus").only
    marcus = scene.fight().players["Marcus"].character
    row = next(row for row in rated(scene) if row.character == marcus)
    assert round(Rating(row.mu, row.sigma).points) == 933  # as if their side had lost
    assert scene.app.characters.wins(marcus, "#arena") == 0
    assert "Ar 0-1" in scene.say("Op", "!cities").only


def test_they_take_no_captive_and_are_not_taken_by_their_own_side(scene):
    brawl(scene, "stakes=capture")
    scene.say("Marcus", "!yield")
    assert "Marcus" not in scene.say("Tarl", "!yield").text
    captives = scene.say("Op", "!captives").text
    assert ("Tarl" in captives, "Vika" in captives, "Marcus" in captives) == (True, True, False)


def test_one_who_fell_fighting_shares_the_win(scene):
    brawl(scene, "as=light")
    for _ in range(2):
        scene.round(Marcus="thrust", Vika="cut", Tarl="cut at Marcus")
    assert scene.fight().fates == {"Marcus": "down"}
    assert scene.say("Tarl", "!yield").tags == ["[F1 over] Marcus and Vika win"]


def test_a_result_from_format_2_stands_as_it_was(scene, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(ev, "FORMAT", 2)
        older.setattr("gorbot.fights.flow._owes_a_seal", lambda before, steps: False)
        opening = Draft.opening
        older.setattr(
            Draft, "opening", lambda one, around: opening(one.model_copy(update={"format": 2}), around)
        )
        brawl(scene)
        scene.say("Marcus", "!yield")
        assert scene.say("Tarl", "!yield").tags == ["[F1 over] Marcus and Vika win"]
    rebuild(scene)
    assert "won 1, lost 0" in scene.say("Op", "!record Marcus").only
