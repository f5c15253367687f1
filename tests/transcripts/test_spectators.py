import json
import re

import pytest

from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.document import as_json
from gorbot.transcripts.verify import Unsound, verify
from tests.support.forgery import rehash
from tests.support.ircd import gorbot


def test_a_spectators_copy_holds_no_private_word_and_verifies_against_every_seal(finished):
    voice = finished.app.networks["test"].voice
    copies = {form: render(finished.record().for_spectators(), form, voice) for form in FORMATS}
    for form, text in copies.items():
        assert "Cut to head!" in render(finished.record(), form, voice)
        assert ("Cut to head!" in text, "gives ground" in text, "spectator" in text) == (False, True, True)
    for seal in re.findall(r"seal (\w{16})", finished.everything.text):
        assert verify(copies["json"], seal).pinned == finished.verify(seal=seal).pinned


def test_the_commands_make_one_and_say_what_it_is(finished, tmp_path):
    printed = gorbot("log", "F1", "--spectator", "--format", "json", cwd=finished.folder).stdout
    (tmp_path / "F1.json").write_text(printed, encoding="utf-8")
    assert "This is a spectator's copy" in gorbot("verify", "F1.json", cwd=tmp_path).stdout


def test_it_cannot_pass_for_the_whole_log_nor_show_only_chosen_private_lines(finished):
    whole, copy = (json.loads(as_json(r)) for r in (finished.record(), finished.record().for_spectators()))
    with pytest.raises(Unsound, match="withholds nothing"):
        verify(json.dumps({key: value for key, value in copy.items() if key != "copy"}))
    copy["entries"][1] = whole["entries"][1]
    with pytest.raises(Unsound, match="withholds all"):
        verify(json.dumps(copy))


def test_its_dice_are_checked_against_the_seed(scene):
    scene.duel("rules=anorak-b poses=off")
    scene.wait("1s")
    copy = json.loads(as_json(scene.record().for_spectators()))
    roll = next(e["event"]["rolls"][0] for e in copy["entries"] if "rolls" in e.get("event", {}))
    roll[1] = roll[1] % roll[0] + 1
    with pytest.raises(Unsound, match="not the ones that the seed gives"):
        verify(json.dumps(rehash(copy)))
