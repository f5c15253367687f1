"""A merge into the wrong hands costs a player no character."""

import pytest

from gorbot.store.publication import Publication
from tests.engine.people.test_returning import come_back
from tests.features.captives.test_captives import held
from tests.features.ratings.test_seasons import rebuild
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
    monkeypatch.setattr("gorbot.engine.people.unmerged.AT_ONCE", 2)
    monkeypatch.setattr("gorbot.engine.loading.BRIEFLY", -1 if long else 9)
    scene.say("Op", "!unmerge Tarl_")
    assert [n for n in range(1, 6) if Publication(scene.app.db).level_of(n)] == [1]
    assert scene.app.ratings.records.outcomes(scene.fight(1).players["Tarl"].character) != ["win"]
    scene.restart()
    scene.wait("1m")
    assert scene.app.ratings.records.outcomes(scene.fight(1).players["Tarl"].character) == ["win"]


def test_unmerge_brings_back_a_deleted_character_with_all_that_it_kept(scene):
    scene.say("Tarl", "!char new Bosk city=Ar")
    scene.say("Tarl", "!ship new Dorna type=tarn")
    before = [scene.say("Tarl", line).only for line in ("!char list", "!char", "!ship")]
    merged(scene)
    assert "deleted" in scene.say("Tarl_", "!char delete Bosk").only
    assert "now back: Bosk" in scene.say("Op", "!unmerge Tarl_").text
    scene.arrive("Tarl")
    assert [scene.say("Tarl", line).only for line in ("!char list", "!char", "!ship")] == before


@pytest.mark.parametrize("line", ["rename Mud", "delete Bosk"])
def test_unmerge_says_that_a_name_was_taken_meanwhile(scene, line):
    scene.say("Tarl", "!char new Bosk")
    merged(scene)
    scene.say("Tarl_", f"!char {line}")
    scene.say("Vika", "!char new Bosk")
    assert "!char rename: Bosk" in scene.say("Op", "!unmerge Tarl_").text
    scene.arrive("Tarl")
    assert all(scene.say(nick, "!char").only.startswith("Bosk") for nick in ("Tarl", "Vika"))


def test_what_was_unlisted_stays_off_the_site_and_its_owner_is_told(stage):
    scene = stage(network=PUBLIC)
    for _ in range(3):
        scene.beat("Tarl", "Vika")
    phrase = phrase_in(scene.msg("Tarl", "phrase"))
    scene.say("Tarl", "!unlist F1")
    merged(scene)
    scene.say("Tarl_", "!unlist F2")
    said = scene.say("Op", "!unmerge Tarl_").text
    assert "stays done" in said
    assert "off the site for good: F2." in said
    assert [n for n in (1, 2, 3) if Publication(scene.app.db).level_of(n)] == [3]
    assert "for good: F2." in scene.arrive("Tarl").text + scene.msg("Tarl", f"recover {phrase}").text


def test_a_proctor_does_not_merge_into_an_address_that_they_have_had(scene):
    scene.beat("Tarl", "Vika")
    scene.arrive("Warden", "w@home.example.net", operator=True)
    phrase = phrase_in(scene.msg("Warden", "phrase"), "Warden")
    scene.depart("Warden")
    scene.arrive("Warden", "w@work.example.net", operator=True)
    scene.msg("Warden", f"recover {phrase}")
    scene.depart("Tarl")
    scene.arrive("Sock", "w@home.example.net")
    assert "Ask another proctor" in scene.say("Warden", "!merge Tarl Sock").only


@pytest.mark.parametrize("how", ["phrase", "address", "host"])
def test_a_proctor_cannot_erase_a_player_on_their_own_word(scene, how):
    scene.beat("Tarl", "Vika")
    scene.depart("Tarl")
    scene.arrive("Sock", "sock@op.example.net" if how == "host" else None)
    scene.say("Op", "!merge Tarl Sock")
    nick = {"phrase": "Op", "address": "Other", "host": "Sock"}[how]
    if how != "host":
        phrase = phrase_in(scene.msg("Sock", "phrase"), "Sock")
        scene.depart("Sock")
        if how == "address":
            scene.arrive(nick, "op@op.example.net")
        scene.msg(nick, f"recover {phrase}")
    scene.restart()
    assert "Ask another proctor" in scene.msg(nick, "forget me").only
    assert "Ask another proctor" in scene.say("Op", f"!merge {nick} {nick}").only
    assert scene.app.journals.parties(1)["Tarl"].person
    scene.arrive("Warden", operator=True)
    scene.say("Warden", f"!merge {nick} {nick}")
    assert "Done" in scene.msg(nick, "forget me").only


def test_a_host_that_bystanders_have_too_is_no_sign_of_the_proctor(scene):
    scene.beat("Tarl", "Vika")
    scene.depart("Tarl")
    for nick in ("Tarl_", "Lara"):
        scene.arrive(nick, f"{nick}@op.example.net")
    scene.say("Op", "!merge Tarl Tarl_")
    assert "Done" in scene.msg("Tarl_", "forget me").only
