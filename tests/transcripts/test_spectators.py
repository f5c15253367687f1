import json
import re

import pytest

from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.document import as_json
from gorbot.transcripts.gate import Releases
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify
from tests.support.forgery import rehash
from tests.support.ircd import gorbot
from tests.support.releasing import ALL_RELEASED


def test_a_spectators_copy_holds_no_private_word_and_verifies_against_every_seal(finished):
    voice = finished.app.networks["test"].voice
    copies = {form: render(finished.record().for_spectators(ALL_RELEASED), form, voice) for form in FORMATS}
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


def test_its_chain_is_the_same_whichever_words_it_shows_and_none_can_be_changed(finished):
    seal = finished.fight().published.seal
    some = Releases(lambda n: n % 2 == 0)
    copies = [as_json(finished.record().for_spectators(one)) for one in (Releases(), some, ALL_RELEASED)]
    none, half, everything = (verify(copy, seal).words_withheld for copy in copies)
    assert none > half > everything == 1  # the words of `!accept`, which no page shows
    assert all(rehash(json.loads(copy)) == json.loads(copy) for copy in copies)
    for copy, true, false in ((copies[0], "[withheld]", "flees"), (copies[2], "gives ground", "flees")):
        with pytest.raises(Unsound, match="has been changed"):
            verify(copy.replace(true, false, 1))


def test_a_whole_log_may_withhold_no_words(finished):
    whole, copy = (json.loads(as_json(r)) for r in (finished.record(), finished.record().for_spectators()))
    pose = next(entry for entry in copy["entries"] if "words" in entry)
    whole["entries"][pose["n"] - 1] = pose
    with pytest.raises(Unsound, match="withholds words"):
        verify(json.dumps(whole))


def test_nothing_but_a_persons_words_can_pass_for_withheld(finished):
    copy = json.loads(as_json(finished.record().for_spectators()))
    entry = next(entry for entry in copy["entries"] if entry.get("event", {}).get("mark") == "R1")
    entry["words"] = [[["call"], "0" * 32]]
    with pytest.raises(Unsound, match="malformed"):
        verify(json.dumps(rehash(copy)))


def test_what_the_public_would_be_shown_must_be_part_of_what_was_written(scene):
    scene.duel("")
    scene.say("Marcus", "/me bows. ((brb))")
    scene.say("Tarl", "!yield")
    whole = json.loads(as_json(scene.record()))
    next(entry["event"] for entry in whole["entries"] if "bare" in entry["event"])["bare"] = "flees."
    with pytest.raises(Unsound, match="no part of what was written"):
        verify(json.dumps(rehash(whole)))


def test_words_that_feed_the_dice_are_withheld_too_and_the_verdict_says_what_that_costs(scene, tmp_path):
    scene.duel("rules=anorak-b poses=off", "by thunder")
    scene.say("Tarl", "!yield")
    copy = as_json(scene.record().for_spectators())
    (tmp_path / "F1.json").write_text(copy, encoding="utf-8")
    assert "thunder" not in copy
    assert "Its dice cannot be checked, since words" in gorbot("verify", "F1.json", cwd=tmp_path).stdout


@pytest.mark.parametrize("asking", ["!draw", "!judge Op"])
def test_it_verifies_when_a_joiners_say_rests_on_a_move_that_it_withholds(scene, asking):
    scene.duel(command="brawl")
    scene.say("Vika", "!join")
    scene.msg("Vika", "cut at Tarl")
    for nick, line in (("Marcus", asking), ("Tarl", asking), ("Op", "!void F1 enough")):
        scene.say(nick, line)
        scene.wait("1s")
    assert verify(as_json(scene.record().for_spectators())).fight.ended.how == "void"
