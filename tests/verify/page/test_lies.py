"""The page catches each lie that `verify` does, or else says that it did not look there."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from gorbot.transcripts.document import as_json
from tests.support import lies
from tests.support.chat_logs import LoggedScene
from tests.support.forgery import DishonestHost, rehash
from tests.support.verdicts import SOUND, UNSOUND

FORGED = Path(__file__).parents[1] / "forged"
# What the page must own to, for each lie that it cannot see
UNSEEN = {
    "a_withdrawal_after_a_blow": "withdrawal",
    "a_pose_skipped_at_once": "the clock for writing",
    "an_adjournment_that_blames_a_fighter": "adjournment",
    "a_clock_stopped_for_a_friend": "why any clock was stopped",
    "time_given_for_a_post_that_nobody_began": "why any clock was stopped",
    "a_post_dated_late": "timed posts",
    "a_post_judged_by_other_words": "what their words",
    "a_verdict_from_a_captain": "The naval rules",
    "a_retreat_read_without_its_last_word": "The battle rules",
    "another_retreat_than_was_read": "The battle rules",
    "a_sparring_partner_who_peeks": "The moves that the bot chose",
    "other_standing_orders": "standing orders",
    "a_friend_let_into_a_death_match": "joining",
    "a_pause_that_nobody_agreed_to": "pause",
    "a_win_by_ejection": "ruling was allowed",
}


@pytest.fixture
def scene(tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        yield scene


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("adjust", "the ruling says Marcus +1, and Marcus -4 is applied"),
        ("late", "Marcus is called late, but no clock had run out"),
        ("table", "it says rules=gor"),
        ("dice", "feed the dice have been padded"),
        ("blind", "Tarl 7b99de89"),
    ],
)
def test_the_five_forged_files(page, name, complaint):
    chat = (FORGED / "blind.chat.txt").read_text(encoding="utf-8") * (name == "blind")
    shown = page.check((FORGED / f"{name}.json").read_bytes(), chat)
    assert shown.word == UNSOUND and complaint in shown.verdict


@pytest.mark.parametrize("name", lies.LIES)
def test_a_lie_in_the_file(page, scene, name):
    host = DishonestHost(scene)
    lies.LIES[name][0](scene, host)
    host.close()
    shown = page.check(as_json(scene.record()))
    if name in UNSEEN:
        assert shown.word == SOUND and UNSEEN[name] in shown.not_replayed
    else:
        assert shown.word == UNSOUND, "catch it, or list it in UNSEEN"
        assert "makes no sense" not in shown.verdict


@pytest.mark.parametrize(
    ("terms", "key", "edit", "complaint"),
    [
        ("rules=anorak-c", "rolls", lambda rolls: [[s, face % s + 1] for s, face in rolls], "the seed gives"),
        ("", "changes", lambda changes: changes[1:], "another outcome"),
        ("", "score", lambda score: score[::-1], "another outcome"),
        ("", "winners", lambda winners: ["Tarl"], "another result"),
        ("", "label", lambda label: "stop thrust", "on its receipt"),
        (
            "",
            "player",
            lambda player: player | {"kit": player["kit"] | {"power": 5}},
            "not that of the class",
        ),
    ],
)
def test_an_outcome_that_is_edited_and_sealed_again(page, scene, terms, key, edit, complaint):
    scene.duel(f"poses=off {terms}")
    scene.round(Marcus="5/3" if terms else "cut", Tarl="5/3" if terms else "thrust")
    scene.say("Tarl", "!yield")
    document = json.loads(as_json(scene.record()))
    event = next(entry["event"] for entry in document["entries"] if key in entry["event"])
    event[key] = edit(event[key])
    assert complaint in page.check(json.dumps(rehash(document))).verdict
