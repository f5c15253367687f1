"""Anorak and Heroic as players meet them in chat."""

import re

import pytest

from gorbot.wording.catalogue import standard
from tests.rules.dice.table import told_keys
from tests.support.ircd import ROOT

GIANT = 'sheet="soldier hp=60 armour=9"'
ANSWERS = {"anorak-a": "strike twice", "anorak-c": "8/0", "anorak-d": "8/0", "heroic": "offensive"}


@pytest.mark.parametrize("pack", ["anorak-b", *ANSWERS])
def test_with_something_at_stake_the_challenger_sees_the_sheet_and_can_withdraw(scene, pack):
    answer = 'sheet="ogre hp=60"' if pack == "heroic" else GIANT
    assert "hp 60" in scene.duel(f"rules={pack} poses=off stakes=death", answer).text
    scene.msg("Tarl", ANSWERS.get(pack, "ready"))
    scene.msg("Tarl", "auto")
    scene.wait("1m")
    assert scene.say("Marcus", "!withdraw").tags == ["[F1 over] withdrawn"]


@pytest.mark.parametrize(
    ("how", "text"), [("say", "ready"), ("say", "I'm ready!"), ("msg", '"Ready"'), ("msg", "auto")]
)
def test_anorak_b_begins_when_the_challenger_is_ready(scene, how, text):
    assert 'Marcus: say "ready"' in scene.duel("rules=anorak-b poses=off stakes=honor").text
    assert scene.say("Marcus", "that is quite a sword") == []
    assert getattr(scene, how)("Marcus", text).tags[0].startswith("[F1 R1] Marcus")


def test_both_write_after_ready_and_a_spar_has_no_such_step(scene):
    scene.duel("rules=anorak-b stakes=honor")
    assert scene.say("Marcus", "ready").tags == ["[F1 R1] write: Marcus, then Tarl"]
    scene.say("Marcus", "!yield")
    assert "ready" not in scene.duel("rules=anorak-b").text


def offered(prompt):
    if "a tactic" in prompt:
        return re.split(", | or ", re.search(r"a tactic: (.*?)\.", prompt)[1])
    return re.findall(r'"(strike.*?)"', prompt) or re.findall(r"such as (\d+/\d+)", prompt)


@pytest.mark.parametrize(
    ("terms", "count"),
    [
        ("rules=anorak-a", 2),
        ("rules=anorak-c", 1),
        ("rules=anorak-d strength=attack sheet=ogre", 1),
        ("rules=heroic distance=2000", 6),
    ],
)
def test_every_answer_that_a_prompt_offers_is_taken(scene, terms, count):
    scene.duel(f"{terms} poses=off")
    answers = offered(standard().say(scene.fight().due("Marcus").prompt))
    assert len(answers) == count
    scene.msg("Tarl", "always " + {1: "all defence", 2: "parry twice", 6: "hold, stand"}[count])
    for answer in answers:
        assert "locked: " in scene.msg("Marcus", f"{answer.capitalize()}.").to("Marcus")[0]


def test_the_score_gives_distance_and_fatigue(scene):
    scene.duel("rules=heroic poses=off distance=40", command="brawl")
    assert "They stand 40 yards apart. FP: Marcus 11 of 11, Tarl 11 of 11." in scene.say("Op", "!score").text
    scene.say("Vika", "!join Marcus")
    assert "nearest enemy: Marcus 40, Tarl 40, Vika 40." in scene.restart().text


def calls(scene):
    scene.round(Marcus="auto", Tarl="auto")
    scene.wait("1m")
    return " ".join(e.event.call for e in scene.entries() if e.event.kind == "played")


@pytest.mark.parametrize("wording", ["", 'anorak.blow.heavy = "{name} hits for {damage} ({figures})."'])
def test_anorak_blows_are_prose_unless_the_host_words_them(stage, tmp_path, wording):
    (tmp_path / "messages.toml").write_text(wording)
    scene = stage(tmp_path)
    scene.duel('rules=anorak-c poses=off sheet="soldier bonus=15"')
    told = calls(scene)
    assert re.search(r": Marcus \d/\d, Tarl \d/\d\.", told)
    assert ("(" in told) == bool(wording)


@pytest.mark.parametrize(
    ("ours", "theirs", "keys"),
    [
        ("10 troglodytes", "8 ogres", {"band_on_band", "band_does"}),
        ("ogre", "5 ogres", {"band_on_one", "one_on_band"}),
    ],
)
def test_a_band_is_told_as_a_band(scene, ours, theirs, keys):
    scene.duel(f'rules=heroic poses=off sheet="{ours}"', f'sheet="{theirs}"')
    assert "(" not in calls(scene)
    assert keys <= {part for key in told_keys(scene) for part in key.split(".")}


def test_every_pairing_of_bands_has_words_for_every_outcome():
    for pairing in ("band_on_band", "band_on_one", "one_on_band"):
        for kind in ("melee", "missile"):
            for outcome in ("miss", "held", "harmless", "light", "heavy"):
                variants = standard().templates[f"heroic.{pairing}.{kind}.{outcome}"]
                assert len(variants) > 1
                assert all("{name}" in text and "{target}" in text for text in variants)


def test_in_a_crowd_a_move_says_toward_whom(scene):
    scene.duel("rules=heroic poses=off distance=100", command="brawl")
    scene.say("Vika", "!join Marcus")
    scene.round(Marcus="neutral", Vika="neutral", Tarl="neutral at Vika")
    assert told_keys(scene).count("heroic.crowd.closes") == 3


@pytest.mark.parametrize("page", ["anorak", "heroic"])
def test_the_manuals_example_is_a_real_exchange(scene, page):
    """`...` stands for whatever is left out."""
    example = re.search(r"```irc\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(), re.DOTALL)[1]
    said = ""
    for nick, text in re.findall(r"^[<-](\w+)[>-] (.*)$", example, re.MULTILINE):
        if nick == "Proctor":
            assert re.search(".*".join(re.escape(part.strip()) for part in text.split("...")), said), said
        elif text.startswith("/msg Proctor "):
            said = " ".join(scene.msg(nick, text.removeprefix("/msg Proctor ")).text.split())
        else:
            said = " ".join(scene.say(nick, text).text.split())
    assert "[F1 R1] Marcus" in said
