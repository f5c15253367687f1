"""A merge into the wrong hands costs a player no character."""

import pytest

from gorbot.store.publication import Publication
from tests.scenes.test_captives import held
from tests.scenes.test_returning import come_back
from tests.scenes.test_seasons import rebuild
from tests.support.gaps import phrase_in
from tests.support.hosting import PUBLIC


def merged(scene):
    come_back(scene)
    assert "joined" in scene.say("Op", "!merge Tarl Tarl_").text


def lose(scene, loser, stakes, winner="Marcus"):
    scene.say(winner, f"!duel {loser} poses=off stakes={stakes}")
    scene.say(loser, "!accept")
    fall(scene, loser, winner)


def fall(scene, loser, winner="Marcus"):
    for _ in range(6):
        scene.round(**{winner: "cut", loser: "thrust"})


def deaths(scene):
    """The fights in which someone died, which a rebuild must leave as they are."""
    query = "SELECT died_in FROM characters WHERE died_in"
    before = scene.app.db.exec_driver_sql(query).scalars().all()
    rebuild(scene)
    assert scene.app.db.exec_driver_sql(query).scalars().all() == before
    return before


@pytest.mark.parametrize("nick", ["Sock", "Tarl"])
def test_a_proctor_neither_merges_nor_vouches_for_their_own_address(scene, nick):
    scene.arrive("Warden", "tarl@tarl.example.net", operator=True)
    scene.beat("Tarl", "Vika")
    scene.depart("Tarl")
    scene.arrive(nick, "tarl@tarl.example.net")
    assert "Ask another proctor" in scene.say("Warden", f"!merge Tarl {nick}").only
    assert "Op rules" in scene.say("Op", f"!merge Tarl {nick}").text


@pytest.mark.parametrize("winner", ["Marcus", "Op"])
def test_unmerge_revives_a_character_that_died_since(scene, winner):
    scene.beat("Tarl", "Vika")
    merged(scene)
    lose(scene, "Tarl_", "death", winner)
    assert deaths(scene) == [2]
    scene.restart()
    assert "[F2 over] void" in scene.say("Op", "!unmerge Tarl_").text
    assert scene.fight(2).voided_by == ("Proctor" if winner == "Op" else "Op")
    assert deaths(scene) == []
    scene.verify(2)


def test_unmerge_frees_a_character_that_was_taken_since(scene):
    scene.beat("Tarl", "Vika")
    merged(scene)
    lose(scene, "Tarl_", "capture")
    assert list(held(scene).values()) == ["Marcus"]
    assert "Free again: Tarl" in scene.say("Op", "!unmerge Tarl_").text
    assert held(scene) == {}


def test_a_challenge_that_was_accepted_only_after_the_merge_is_undone_too(scene):
    scene.beat("Tarl", "Vika")
    scene.say("Marcus", "!duel Tarl poses=off stakes=death")
    merged(scene)
    scene.say("Tarl_", "!accept")
    fall(scene, "Tarl_")
    assert deaths(scene) == [2]
    scene.say("Op", "!unmerge Tarl_")
    assert deaths(scene) == []


@pytest.mark.parametrize("accepted", [True, False])
def test_unmerge_voids_an_open_fight_in_which_the_character_has_been_staked_since(scene, accepted):
    scene.beat("Tarl", "Vika")
    merged(scene)
    scene.say("Tarl_", "!duel Marcus poses=off stakes=death")
    if accepted:
        scene.say("Marcus", "!accept")
    assert "[F2 over] void" in scene.say("Op", "!unmerge Tarl_").text
    scene.verify(2)


def test_what_the_player_staked_themself_stands(scene):
    lose(scene, "Tarl", "capture", "Vika")
    scene.duel("poses=off stakes=death")
    merged(scene)
    assert "Free again" not in scene.say("Op", "!unmerge Tarl_").text
    assert held(scene) == {"Tarl": "Vika"}
    scene.say("Op", "!merge Tarl Tarl_")
    fall(scene, "Tarl_")
    scene.say("Op", "!unmerge Tarl_")
    assert deaths(scene) == [2]


def test_a_proctor_cannot_unmerge_themself_back_to_life(scene):
    scene.beat("Tarl", "Vika")
    scene.depart("Tarl")
    scene.arrive("Tarl_", operator=True)
    scene.say("Op", "!merge Tarl Tarl_")
    lose(scene, "Tarl_", "death")
    assert "Ask another proctor" in scene.say("Tarl_", "!unmerge Tarl_").only
    assert deaths(scene) == [2]


@pytest.mark.parametrize("over", [True, False])
def test_nor_undo_a_fight_that_goes_badly_against_the_merged_player(scene, over):
    scene.beat("Tarl", "Vika")
    merged(scene)
    scene.say("Tarl_", "!duel Op poses=off")
    scene.say("Op", "!accept")
    if over:
        fall(scene, "Op", "Tarl_")
    assert "Ask a" in scene.say("Op", "!unmerge Tarl_").only


@pytest.mark.parametrize("by", ["proctor", "phrase"])
def test_unmerge_leaves_record_site_and_details_as_they_were(stage, by):
    scene = stage(network=PUBLIC)
    scene.say("Tarl", "!char new Bosk city=Ar")
    scene.say("Tarl", "!ship new Dorna type=tarn")
    scene.beat("Tarl", "Vika")
    phrase = phrase_in(scene.msg("Tarl", "phrase"))
    before = [scene.say("Tarl", line).only for line in ("!record", "!char", "!ship")]
    come_back(scene)
    scene.say("Op", "!merge Tarl Tarl_") if by == "proctor" else scene.msg("Tarl_", f"recover {phrase}")
    scene.say("Tarl_", "!char city=Mud")
    assert "Dorna" in scene.say("Tarl_", "!ship delete Dorna").only
    scene.beat("Marcus", "Tarl_")
    scene.say("Tarl_", "!char new Other")
    scene.beat("Tarl_", "Marcus")
    scene.say("Op", "!unmerge Tarl_")
    scene.arrive("Tarl")
    assert [scene.say("Tarl", line).only for line in ("!record", "!char", "!ship")] == before
    assert [n for n in (1, 2, 3) if Publication(scene.app.db).level_of(n)] == [1, 3]
    assert [n for n in (1, 2, 3) if scene.fight(n).counts()] == [1, 3]


@pytest.mark.parametrize("long", [False, True])
def test_many_fights_leave_the_site_at_once_and_are_voided_in_turn(stage, monkeypatch, long):
    scene = stage(network=PUBLIC)
    scene.beat("Tarl", "Vika")
    merged(scene)
    for _ in range(4):
        scene.beat("Marcus", "Tarl_")
    scene.wait("1h")
    monkeypatch.setattr("gorbot.proctor.unmerged.AT_ONCE", 2)
    monkeypatch.setattr("gorbot.proctor.loading.BRIEFLY", -1 if long else 9)
    scene.say("Op", "!unmerge Tarl_")
    assert [n for n in range(1, 6) if Publication(scene.app.db).level_of(n)] == [1]
    assert scene.app.records.outcomes(scene.fight(1).players["Tarl"].character) != ["win"]
    scene.restart()
    scene.wait("1m")
    assert scene.app.records.outcomes(scene.fight(1).players["Tarl"].character) == ["win"]
