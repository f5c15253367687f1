"""Whatever the bot answers as a try at a move is in the fighter's private window, and talk is not."""

import pytest

from gorbot.fights import events as ev
from gorbot.transcripts import render

KEPT = "kept in the log"
TALK = [
    "what is going on here?",
    "how do i flee",
    "thanks",
    "hello there",
    "((one sec))",
    "score",
    "!weather",
    "123456",
    "123 456",
    "hunter2",
    "identify swordfish",
    "identify cut",
    "/msg NickServ identify Marcus swordfish",
    "marcus@example.net",
    "so i think that my words are babab dadad fafaf gagag or so",
    "honestly this fellow has been getting on my nerves all evening long",
]


def window(scene):
    events = (entry.event for entry in scene.entries())
    return [(event.text, event.answer) for event in events if isinstance(event, ev.Whispered) and event.text]


@pytest.mark.parametrize(("terms", "number"), [("", "4"), ("rules=anorak-a", "9")])
def test_a_try_that_is_no_move_is_kept_and_says_so(scene, terms, number):
    scene.duel(terms)
    tries = [number, "kick", "i go for his head", "*kicks him*"]
    answers = [scene.msg("Marcus", text).only for text in tries]
    assert all(answer.startswith("That is not a") and KEPT in answer for answer in answers)
    assert window(scene) == list(zip(tries, answers, strict=True))
    assert "kick" not in render(scene.record(), "text", scene.app.networks["test"].voice)
    scene.say("Marcus", "!yield")
    told = render(scene.record(), "text", scene.app.networks["test"].voice)
    assert "<Marcus> i go for his head" in told.partition("Private window: Marcus")[2]


@pytest.mark.parametrize("stage_of_it", ["challenge", "", "rules=anorak-a"])
def test_what_is_plainly_no_try_is_not_kept_nor_answered_as_one(scene, stage_of_it):
    if stage_of_it == "challenge":
        scene.say("Marcus", "!duel Tarl")
    else:
        scene.duel(stage_of_it)
    for text in TALK:
        answer = scene.msg("Marcus", text).text
        assert answer, text
        assert not any(words in answer for words in ("That is not a", KEPT)), text
    assert window(scene) == []


def test_a_move_that_is_not_due_is_kept(scene):
    scene.duel("rules=anorak-b")
    answer = scene.msg("Tarl", "thrust").only
    assert answer.startswith("Nothing is due from you")
    assert KEPT in answer
    assert window(scene) == [("thrust", answer)]


@pytest.mark.parametrize(("locked", "text"), [(True, "cut"), (False, "kick"), (False, "cutt it")])
def test_past_the_rate_limit_the_one_that_is_answered_is_kept_and_no_more(stage, locked, text):
    scene = stage(network={"flood": {"commands_per_minute": 10}})
    scene.duel()
    if locked:
        scene.msg("Marcus", "cut")
    answers = [answer for _ in range(40) for answer in scene.msg("Marcus", text).to("Marcus")]
    assert "more than I can answer" in answers[-1]
    assert window(scene) == [(text, answer) for answer in answers]
    assert len(answers) <= 11
