"""A capture leaves a mark, and the captive's player is never stuck with it."""

import random
import re

import pytest

from gorbot.features.captives.service import Captives
from tests.engine.people.test_returning import come_back
from tests.features.ratings.test_seasons import rebuild
from tests.support.scene import ARENA


def take(scene, captor="Marcus", captive="Tarl"):
    return scene.beat(captor, captive, "stakes=capture")


def held(scene):
    """Each captive's captor, which a rebuild must leave as it is."""
    before = scene.app.db.exec_driver_sql("SELECT * FROM captives").all()
    said = scene.say("Op", "!captives").only
    rebuild(scene)
    assert scene.app.db.exec_driver_sql("SELECT * FROM captives").all() == before
    return dict(re.findall(r"[:;] ([\w ]+), held by ([\w ]+) since", said))


def test_a_capture_leaves_a_mark_and_only_the_captive_hears_more(scene):
    said = take(scene)
    assert len(said.channel) == 1
    assert len(said) == 2
    assert re.search("lapses in 14d.*walkaway", said.to("Tarl")[0])
    scene.restart(3_600_000)
    assert "Tarl, held by Marcus since F1 (13d23h left)" in scene.say("Vika", "!captives").only
    assert "Captive of Marcus since F1" in scene.say("Tarl", "!char").only
    assert "Holds Tarl (since F1)" in scene.say("Vika", "!record Marcus").only
    assert "Nobody is held" in scene.say("Vika", "!captives", "#docks").only


def test_other_stakes_and_flight_leave_none(scene):
    scene.beat("Marcus", "Tarl", "stakes=honor")
    scene.duel("poses=off stakes=capture")
    assert "[F2 over]" in scene.round(Marcus="cut", Tarl="cut and flee").text
    assert held(scene) == {}


def test_it_lapses_on_the_terms_of_its_time_and_in_private(scene):
    scene.say("Op", "!set captivity=2d")
    take(scene)
    scene.say("Op", "!set captivity=9d")
    assert scene.wait("47h") == []
    assert held(scene) == {"Tarl": "Marcus"}
    assert scene.wait("1h") == [("Tarl", "Tarl is free: the capture by Marcus in F1 has lapsed.")]
    assert held(scene) == {}
    scene.restart()
    assert scene.wait("10d") == []


@pytest.mark.parametrize(
    ("nick", "line", "answer"),
    [
        ("Marcus", "!release tarl", "Marcus releases Tarl Cabot."),
        ("Marcus", '!release "Tarl Cabot"', "Marcus releases Tarl Cabot."),
        ("Op", "!release Tarl Cabot", "Op frees Tarl Cabot from Marcus."),
        ("Op", "!release Tarl", "Op frees Tarl Cabot from Marcus."),
        ("Tarl", "!walk away", "Tarl Cabot walks away"),
        ("Tarl", "!walkaway from Marcus", "Tarl Cabot walks away"),
        ("Tarl", "!release me", "Tarl Cabot walks away"),
    ],
)
def test_it_ends_by_a_word(scene, nick, line, answer):
    scene.msg("Tarl", "char new Tarl Cabot")
    take(scene)
    assert "Only the captor" in scene.say("Vika", "!release Tarl").only
    assert "!release Tarl Cabot" in scene.say("Marcus", "!release").only
    assert answer in scene.say(nick, line).only
    assert held(scene) == {}
    assert bool(scene.app.db.exec_driver_sql("SELECT * FROM actions").all()) == (nick == "Op")


def test_an_ignored_player_on_another_character_can_walk_away_unheard(scene):
    take(scene)
    scene.msg("Tarl", "char new Bosk")
    assert "freedom" not in scene.say("Tarl", "!duel Marcus").text
    scene.say("Op", "!ignore Tarl")
    assert "ignore you" in scene.msg("Tarl", "ransom me some rude words").only
    assert sorted(to for to, _ in scene.msg("Tarl", "walkaway")) == ["Marcus", "Tarl"]
    assert held(scene) == {}


@pytest.mark.parametrize("answer", ["Tarl accept", "me yes", "accept", "Marcus Ten  gold tarns."])
def test_a_ransom_needs_both_sides(scene, answer):
    take(scene)
    assert "!ransom Tarl accept" in scene.say("Marcus", "!ransom Tarl for ten gold tarns").only
    scene.say("Marcus", "!ransom Tarl accept")
    scene.say("Marcus", "!ransom Tarl ten gold tarns")
    assert "You hold no captive" in scene.say("Vika", "!ransom Tarl accept").only
    assert "cannot tell" in scene.say("Tarl", "!ransom Tarl yes but later").only
    assert "ten gold tarns" in scene.say("Tarl", "!ransom").only
    scene.restart()
    assert held(scene) == {"Tarl": "Marcus"}
    assert 'Both agreed to: "ten gold tarns"' in scene.say("Tarl", f"!ransom {answer}").only
    assert held(scene) == {}
    assert scene.app.db.exec_driver_sql("SELECT * FROM ransoms").all() == []


@pytest.mark.parametrize("line", ["!escape", "!flee", "!free me", "!pay 10 gold"])
def test_a_captive_who_guesses_at_a_command_is_told_the_ways_out(scene, line):
    take(scene)
    assert "You may !walkaway" in scene.say("Tarl", line).only
    assert "You may !walkaway" in scene.msg("Tarl", line[1:] if len(line.split()) < 3 else line).only
    assert "walkaway" not in scene.say("Vika", line).text
    assert "!release Tarl" in scene.say("Marcus", "!free Tarl").only
    assert held(scene) == {"Tarl": "Marcus"}
    scene.duel()
    assert "walkaway" not in scene.say("Tarl", line).text


@pytest.mark.parametrize("line", ["!accept", "!decline", "!pay"])
def test_a_bare_answer_to_a_ransom_is_shown_the_terms_and_settles_nothing(scene, line):
    take(scene)
    scene.say("Marcus", "!ransom Tarl ten gold tarns")
    assert re.search("ten gold.*Tarl accept.*Tarl decline", scene.say("Tarl", line).only)
    assert "ten gold" not in scene.say("Marcus", line).text
    assert held(scene) == {"Tarl": "Marcus"}
    assert "[F2 R0]" in scene.duel().text


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("no way", "is off"),
        ("no thanks", "is off"),
        ("how much?", "cannot tell"),
        ("not for ten", "cannot tell"),
    ],
)
def test_a_refusal_or_a_question_is_no_new_offer(scene, answer, said):
    take(scene)
    assert '"10 gold tarns"' in scene.say("Marcus", "!ransom 10 gold tarns").only
    assert said in scene.say("Tarl", f"!ransom Tarl {answer}").only
    assert "You may !walkaway" in scene.msg("Tarl", "how do I get free?").only


def test_terms_cannot_be_switched_before_the_word_is_given(scene):
    take(scene)
    assert "200" in scene.say("Marcus", "!ransom Tarl " + "x" * 201).only
    scene.say("Marcus", "!ransom Tarl 1.5 gold")
    assert "is off" in scene.say("Marcus", "!ransom Tarl withdraw").only
    assert "No ransom is on offer" in scene.say("Tarl", "!ransom Tarl accept").only
    assert "a ship" in scene.msg("Marcus", "ransom Tarl a ship").to("Tarl")[0]
    for late in ("accept", "accept 1"):
        assert re.search(
            "nothing is agreed.*a ship.*accept 2", scene.say("Tarl", f"!ransom Tarl {late}").only
        )
    assert "Tarl offers Marcus" in scene.say("Tarl", "!ransom Tarl 1.5 gold").only
    assert held(scene) == {"Tarl": "Marcus"}
    assert 'agreed to: "1.5 gold"' in scene.say("Marcus", "!ransom Tarl accept 3").only


def test_a_fight_for_freedom_says_so_and_a_void_takes_it_back(scene):
    take(scene)
    assert "fight for freedom: Tarl goes free by beating Marcus" in scene.say("Tarl", "!duel Marcus").text
    scene.say("Marcus", "!decline")
    scene.beat("Marcus", "Tarl")
    scene.beat("Tarl", "Vika")
    assert held(scene) == {"Tarl": "Marcus"}
    assert scene.beat("Tarl", "Marcus").channel[-1] == "Free again: Tarl."
    assert held(scene) == {}
    said = scene.say("Op", "!void F5 rigged")
    assert "held by Marcus again" in said.channel[-1]
    assert "walkaway" in said.to("Tarl")[0]
    assert held(scene) == {"Tarl": "Marcus"}
    assert scene.say("Op", "!void F1 rigged").channel[-1] == "Free again: Tarl."
    assert held(scene) == {}


def test_a_fight_that_did_not_say_so_frees_nobody(scene):
    scene.duel("poses=off stakes=capture")
    scene.say("Tarl", "!yield")
    scene.say("Vika", "!brawl Marcus poses=off")
    scene.say("Marcus", "!accept")
    scene.say("Tarl", "!join Vika")
    assert "Tarl" in scene.say("Marcus", "!yield").tags[-1]
    assert held(scene) == {"Tarl": "Marcus"}


def test_a_channel_may_keep_captives_from_challenging(scene):
    take(scene)
    assert "challenges" in scene.say("Tarl", "!duel Vika").text
    scene.say("Tarl", "!withdraw")
    scene.say("Op", "!set captives_challenge=off")
    assert "only their captor" in scene.say("Tarl", "!duel Vika").only
    assert "challenges" in scene.say("Vika", "!duel Tarl").text


def test_a_captive_who_may_not_challenge_can_still_fight_for_freedom(scene):
    take(scene)
    scene.say("Op", "!set captives_challenge=off")
    assert "fight for freedom" in scene.say("Tarl", "!duel Marcus").text


def test_of_several_winners_the_first_who_still_stands_is_the_captor(scene):
    scene.duel("poses=off stakes=capture join=open", command="brawl")
    scene.say("Vika", "!join Marcus")
    scene.say("Rask", "!join Marcus")
    scene.say("Bosk", "!join Tarl")
    for nick in ("Marcus", "Bosk", "Tarl"):
        scene.say(nick, "!yield")
    assert held(scene) == {"Tarl": "Vika", "Bosk": "Vika"}


def kill(scene, victim):
    scene.say("Vika", f"!duel {victim} poses=off stakes=death")
    scene.say(victim, "!accept as=light")
    for _ in range(2):
        scene.round(**{"Vika": "cut", victim: "thrust"})


@pytest.mark.parametrize("victim", ["Marcus", "Tarl"])
def test_a_death_ends_it_unless_the_fight_is_void(scene, victim):
    take(scene)
    kill(scene, victim)
    assert held(scene) == {}
    assert "lives" in scene.say("Op", f"!revive {victim}").text
    assert held(scene) == {}
    scene.say("Op", "!void F2 rigged")
    assert held(scene) == {"Tarl": "Marcus"}


def test_a_captor_who_is_taken_holds_nobody(scene):
    take(scene)
    assert "Free again: Tarl." in take(scene, "Vika", "Marcus").channel
    assert held(scene) == {"Marcus": "Vika"}
    scene.say("Marcus", "!walkaway")
    assert held(scene) == {}


@pytest.mark.parametrize(("walks", "left"), [(False, {"Tarl": "Marcus"}), (True, {})])
def test_a_second_capture_replaces_the_first_and_no_void_undoes_walking_away(scene, walks, left):
    take(scene)
    scene.say("Marcus", "!ransom Tarl a ship")
    take(scene, "Vika")
    assert held(scene) == {"Tarl": "Vika"}
    assert "No ransom" in scene.say("Tarl", "!ransom accept").only
    if walks:
        scene.say("Tarl", "!walkaway")
    scene.say("Op", "!void F2 rigged")
    assert held(scene) == left


@pytest.mark.parametrize("nick", ["Marcus", "Tarl"])
def test_being_forgotten_ends_it_and_erases_the_offer(scene, nick):
    take(scene)
    scene.say("Marcus", "!ransom Tarl a ship")
    scene.msg(nick, "forget me")
    assert held(scene) == {}
    assert scene.app.db.exec_driver_sql("SELECT * FROM ransoms").all() == []


def test_it_follows_a_merge_and_goes_back(scene):
    scene.beat("Tarl", "Vika")
    come_back(scene)
    take(scene, "Tarl_", "Vika")
    scene.arrive("Rask")
    take(scene, "Marcus", "Rask")
    scene.say("Op", "!merge Tarl Tarl_")
    assert held(scene) == {"Vika": "Tarl", "Rask": "Marcus"}
    assert "Free again: Vika." in take(scene, "Marcus", "Tarl_").channel
    assert held(scene) == {"Tarl": "Marcus", "Rask": "Marcus"}
    scene.say("Op", "!unmerge Tarl_")
    assert held(scene) == {"Rask": "Marcus", "Vika": "Tarl_"}


def test_nobody_is_their_own_captive(scene):
    scene.arrive("Tarl_")
    take(scene, "Tarl", "Tarl_")
    assert held(scene) == {"Tarl_": "Tarl"}
    scene.depart("Tarl")
    scene.say("Op", "!merge Tarl Tarl_")
    assert held(scene) == {}


def test_a_capture_from_before_captives_were_kept_stays_unmarked(stage, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Captives, "decided", lambda self, decided: None)
        scene = stage()
        take(scene)
    scene.restart()
    scene.say("Tarl", "!dispute F1 unfair")
    assert held(scene) == {}


@pytest.mark.parametrize("seed", range(2))
def test_a_rebuild_agrees_after_anything(stage, seed):
    scene, chance = stage(network={"rooms": {ARENA: {"captivity": "3d"}}}), random.Random(seed)
    nicks, seen = ["Marcus", "Tarl", "Vika", "Rask"], 0
    for nick in nicks:
        scene.arrive(nick)
    for _ in range(30):
        one, other = chance.sample(nicks, 2)
        match chance.choice(["take"] * 3 + ["beat", "void", "walk", "wait", "merge", "unmerge"]):
            case "take" | "beat" as what:
                scene.beat(one, other, "stakes=capture" * (what == "take"))
            case "void":
                scene.say("Op", f"!void F{chance.randint(1, scene.app.journals.last_number() + 1)} rigged")
            case "walk":
                scene.say(one, "!walkaway")
            case "wait":
                scene.wait("2d")
            case "merge":
                scene.depart(one)
                scene.say("Op", f"!merge {one} {other}")
                scene.arrive(one)
            case "unmerge":
                scene.say("Op", f"!unmerge {one}")
        seen += len(held(scene))
    assert seen
