"""An old fight does not depend on today's wording."""

import json

import pytest

from gorbot.store.journals import Journals
from gorbot.transcripts import render
from gorbot.transcripts.document import as_json
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify
from tests.released.scenes import finish, open_fight
from tests.support.forgery import rehash


def test_a_transcript_keeps_the_words_that_the_channel_saw(stage, tmp_path):
    wording = tmp_path / "messages.toml"
    wording.write_text('event.left.yielded = "{name} throws down the blade."')
    scene = stage(tmp_path)
    scene.duel()
    scene.say("Tarl", "!yield")
    wording.write_text('event.left.yielded = "{name} is caught cheating."')
    scene.restart()
    for text in (
        render(scene.record(), "text", scene.app.networks["test"].voice),
        scene.msg("Tarl", "log F1 here").text,
    ):
        assert ("throws down the blade" in text, "cheating" in text) == (True, False)


@pytest.mark.parametrize(
    ("pack", "order", "label"),
    [
        ("gor", {"target": "Marcus"}, "cut to head"),
        ("anorak-a", {"actions": ["strike"] * 3}, "strike and strike and strike"),
        ("anorak-c", {"attack": 9, "defence": 9}, "9/9"),
        ("heroic", {"arm": "shoot"}, "offensive, shoot"),
        ("heroic", {"flee": True}, "offensive, flee"),
        ("battle", {"dragons": {"move": "left", "target": "Tarl/archers"}}, None),
    ],
)
def test_an_illegal_order_fails_even_with_a_receipt_to_match(scene, pack, order, label):
    finish(scene, open_fight(scene, pack, "Marcus", "Tarl", "poses=off"))
    document = json.loads(as_json(scene.record()))
    entry = next(
        e for e in document["entries"] if e["event"]["kind"] == "locked" and e["event"]["name"] == "Marcus"
    )
    entry["event"]["order"] |= order
    entry["event"]["label"] = label or entry["event"]["label"]
    with pytest.raises(Unsound, match=f"entry {entry['n']} "):
        verify(json.dumps(rehash(document)))


def test_a_finished_fights_score_is_shown_without_its_journal(scene, monkeypatch):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    over = scene.say("Tarl", "!yield").only.partition("[")[2]
    with monkeypatch.context() as patch:
        patch.setattr(Journals, "read", None)
        assert scene.say("Vika", "!score F1").only == f"The last score: Marcus 6, Tarl 5. [{over}"
