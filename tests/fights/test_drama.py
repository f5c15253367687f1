"""A duel is told by its stakes, its place and its turns, in words that the channel has not just heard."""

import random
import re
from functools import partial

import pytest

from gorbot.base.problems import FileProblem
from gorbot.wording.catalogue import standard
from tests.support.bouts import Bout, evening, play, repeats

MARCUS, TARL, NOBODY = ("cut", "thrust"), ("thrust", "cut"), ("cut", "cut")  # who wins the round
BLOODY = re.compile(r"\bbl(?:ood|eed)|\bwound|\bkill", re.IGNORECASE)


def keys(scene, number=1):
    """The message keys of the last call or ending."""
    told = [entry.event.phrases for entry in scene.entries(number) if getattr(entry.event, "phrases", ())]
    return [phrase.partition("#")[0] for phrase in told[-1]]


def fought(scene, *rounds):
    for marcus, tarl in rounds:
        said = scene.round(Marcus=marcus, Tarl=tarl)
    return said


def worded(*prefixes):
    return [text for key, texts in standard().templates.items() if key.startswith(prefixes) for text in texts]


def test_ten_duels_repeat_under_a_quarter_of_their_sentences(scene):
    lines = evening(scene, [Bout("stakes=honor")] * 10, seed=1)
    share, count = repeats(lines)
    assert count > 300 and share <= 0.25
    assert max(len(line.encode()) for line in lines) <= 410


def test_what_a_channel_has_heard_outlasts_a_restart(scene):
    chance = random.Random(1)
    for _ in range(4):
        play(scene, Bout("to=4"), chance)
        scene.restart()
    heard = scene.app.journals.phrases("test", "#arena")
    assert len(heard) == len(set(heard)) > 60


@pytest.mark.parametrize(
    ("stakes", "wound", "fall", "end"),
    [
        ("spar", "stakes.spar.duel.wound.last", "stakes.spar.duel.down", "stakes.spar.ending.win"),
        ("honor", "duel.wound.last", "duel.down", "ending.honor"),
        ("capture", "duel.wound.last", "duel.down", "ending.capture"),
        ("death", "stakes.death.duel.wound.last", "duel.slain", "ending.death"),
    ],
)
def test_the_stakes_show_from_the_opening_to_the_end(scene, stakes, wound, fall, end):
    scene.duel(f"poses=off stakes={stakes}", "as=light")
    assert keys(scene) == [f"opening.{stakes}"]
    fought(scene, MARCUS)
    assert wound in keys(scene)
    fought(scene, MARCUS)
    call = [entry.event for entry in scene.entries() if entry.event.kind == "played"][-1].phrases
    assert call[-1].startswith(f"{fall}#") and keys(scene) == [end]


def test_a_spar_has_no_blood():
    spar = worded(
        "stakes.spar.duel", "stakes.spar.tide", "stakes.spar.ending", "clash.", "duel.hit", "place."
    )
    assert [text for text in spar if BLOODY.search(text) and "In a real fight" not in text] == []


def test_no_shipped_sentence_needs_a_pronoun_and_each_blow_names_both_fighters():
    assert [text for text in worded("") if re.search(r"_(?:their|them)\}", text)] == []
    blows = worded(
        "clash.hit", "clash.brief", "brawl.hit", "duel.hit.cut", "duel.hit.parry", "duel.hit.thrust"
    )
    assert [text for text in blows if "{first}" not in text or "{second}" not in text] == []


@pytest.mark.parametrize(
    ("rounds", "remark"),
    [
        ([NOBODY, NOBODY, MARCUS], "tide.first"),
        ([MARCUS] * 3, "tide.streak"),
        ([MARCUS, TARL], "tide.level"),
        ([MARCUS, TARL, NOBODY, TARL], "tide.leads"),
        ([MARCUS, NOBODY, MARCUS, TARL], "tide.answer"),
        ([MARCUS, MARCUS, NOBODY, MARCUS], "tide.commands"),
        ([MARCUS] * 3 + [NOBODY], "tide.holds"),
        ([NOBODY, NOBODY], "tide.deadlock"),
        ([MARCUS] * 5 + [TARL] * 5, "duel.brink"),
    ],
)
def test_a_call_knows_the_rounds_before_it(scene, rounds, remark):
    scene.duel("poses=off stakes=honor")
    fought(scene, *rounds[:-1])
    scene.restart()
    fought(scene, rounds[-1])
    assert remark in keys(scene)


def test_nobody_is_said_to_lead_by_points_in_a_match_to_so_many_hits(scene):
    scene.duel("poses=off stakes=honor to=4 as=kur", "as=heavy")
    fought(scene, TARL, NOBODY, TARL, MARCUS)
    assert keys(scene)[-1] == "tide.answer"


@pytest.mark.parametrize("place", ["arena", "tavern", "street", "camp", "forest", "deck"])
def test_a_place_opens_a_fight_shows_in_it_and_closes_it(scene, place):
    assert f"place={place})" in scene.duel(f"poses=off place={place}").channel[0]
    assert keys(scene)[0] == f"place.opens.{place}"
    fought(scene, NOBODY)
    assert keys(scene)[-1] == f"place.sees.{place}"
    scene.say("Tarl", "!yield")
    assert keys(scene)[-1] == f"place.closes.{place}"


def test_the_ground_is_that_of_the_place(stage, tmp_path):
    (tmp_path / "messages.toml").write_text('duel.wound.fresh = "Down to the {ground}."')
    scene = stage(tmp_path)
    for place, ground in (("deck", "planks"), ("none", "ground")):
        scene.duel(f"poses=off stakes=death place={place}")
        assert f"Down to the {ground}." in fought(scene, MARCUS).text
        scene.say("Op", "!void over")


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("!duel Tarl place=Tavern", "place=tavern)"),
        ("!duel Tarl place=a paga tavern", "place=tavern)"),
        ('!brawl Tarl place="the ship\'s deck"', "place=deck)"),
        ("!duel Tarl rules=tirikelu place=camp", "place=camp"),
        ("!duel Tarl place=tavren", "I don't know place=tavren. Try: tavern"),
        ("!duel Tarl place=moon", "Try: arena, tavern, street, camp, forest, deck, none."),
        ("!duel Tarl place=street outside a tavern", "I don't know place="),
        ("!battle Tarl place=forest", "Only a duel or a brawl takes place="),
        ("!help place", "arena, tavern, street, camp, forest or deck"),
    ],
)
def test_a_place_is_read_as_people_type_it(scene, typed, answer):
    assert answer in scene.say("Marcus", typed).text


def test_a_channels_place_gives_way_in_a_battle(scene):
    scene.say("Op", "!set place=tavern")
    assert "place=" not in scene.say("Marcus", "!battle Tarl").text
    assert "place=tavern" in scene.say("Vika", "!spar").text


def test_a_host_can_add_a_place(stage, tmp_path):
    (tmp_path / "messages.toml").write_text('[place]\nopens.bridge = "No rail."\nground.bridge = "stones"')
    scene = stage(tmp_path)
    assert "No rail." in scene.duel("poses=off place=bridge").text
    assert "[F1 R1]" in fought(scene, NOBODY).text
    with pytest.raises(FileProblem, match="one word"):
        standard().overridden("messages.toml", {"place": {"opens": {"High Bridge": "No rail."}}})


def test_a_hosts_own_wound_and_ending_are_heard_at_any_stakes(stage, tmp_path):
    (tmp_path / "messages.toml").write_text('duel.wound.fresh = "Ouch."\nend.win = "Ours."')
    scene = stage(tmp_path)
    scene.duel()
    assert "Ouch." in fought(scene, MARCUS).text
    assert "Ours." in scene.say("Tarl", "!yield").text


def test_a_caller_is_left_to_set_the_scene(scene):
    scene.say("Marcus", "!duel Tarl place=tavern caller=Vika")
    scene.say("Vika", "!accept")
    scene.say("Tarl", "!accept")
    assert scene.fight().game and not any(getattr(entry.event, "call", "") for entry in scene.entries())


def test_a_fight_that_was_not_fought_out_gets_no_fanfare(scene):
    scene.duel("poses=off stakes=honor place=tavern")
    scene.say("Tarl", "!yield")
    assert keys(scene) == ["end.honor"]


def test_book_keeping_stands_apart_from_the_ending(scene):
    scene.duel("poses=off", "as=light")
    *_, ending, result = fought(scene, MARCUS, MARCUS).channel
    assert "rated" not in ending and "Marcus" in ending
    assert re.fullmatch(r"Not rated[^.]+\. \[F1 over\] Marcus wins \| seal \w+", result)


def test_a_rated_duel_ends_in_one_line(scene):
    scene.duel()
    *_, call, result = fought(scene, *[MARCUS] * 6).channel
    assert "[F1 R6]" in call and "[F1 over]" in result


@pytest.mark.parametrize(
    ("kit", "told"),
    [
        ("as=light weapon=spear", "Marcus, a light fighter with a spear (2)"),
        ("as=kur weapon=iron club", "Marcus, a Kur with an iron club (10)"),
        ("as=tarnsman weapon=two quivas", "Marcus, a tarnsman on a tarn with two quivas (4+4)"),
        ("weapon=gladius", "Marcus, a warrior with a gladius (6)"),
        ("weapon=none", "Marcus, a warrior with bare fists (6)"),
        ('weapon="Old Faithful"', "Marcus, a warrior with Old Faithful (6)"),
    ],
)
def test_a_fighter_is_introduced_in_prose(scene, kit, told):
    assert told in scene.say("Marcus", f"!duel Tarl {kit}").only


def test_a_shield_is_told_of_and_is_never_what_strikes(scene):
    scene.duel("poses=off weapon=sword and shield", "as=kur weapon=sword")
    told = " ".join(fought(scene, ("parry", "cut")).text for _ in range(9))
    assert "Marcus's shield" in told or "the shield" in told
    assert "sword and shield" not in told


def test_the_sides_of_a_brawl_are_told_only_when_they_change(scene):
    scene.duel("poses=off", command="brawl")
    scene.say("Vika", "!join Tarl as=light")
    scene.say("Ivar", "!join Tarl")
    a_round = partial(scene.round, Marcus="cut at Vika", Tarl="cut", Vika="thrust", Ivar="cut")
    a_round()
    assert "sides.all" not in keys(scene)
    assert "Marcus against Tarl and Ivar." in a_round().text


@pytest.mark.parametrize(
    ("rounds", "false"),
    [
        ([MARCUS] * 4, "tide.level"),  # 6 of 6 against 6 of 10
        ([MARCUS] * 4 + [NOBODY, MARCUS], "tide.leads"),  # the unhurt fighter was never behind
    ],
)
def test_a_lead_is_not_judged_by_points_alone_between_unequal_fighters(scene, rounds, false):
    scene.duel("poses=off stakes=honor", "as=kur")
    fought(scene, *rounds)
    assert false not in keys(scene)
    assert "tide.commands" not in keys(scene)
