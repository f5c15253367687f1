"""A dispute's words and an unlisting, on the page and against a chat log."""

from contextlib import closing
from io import StringIO

import pytest

from gorbot.fights import events as ev
from gorbot.transcripts.document import as_json
from gorbot.verify.checking import check
from gorbot.verify.faults import Unsound
from tests.released.scenes import open_fight, step
from tests.support.chat_logs import CLIENTS, LoggedScene
from tests.support.forgery import DishonestHost
from tests.support.releasing import ALL_RELEASED
from tests.support.scene import ARENA
from tests.support.verdicts import SOUND, UNCONFIRMED, UNSOUND


@pytest.fixture
def scene(tmp_path):
    with closing(LoggedScene(tmp_path, network={"rooms": {ARENA: {"publish": "scenes"}}})) as scene:
        scene.duel()
        scene.say("Marcus", "!unlist")
        scene.say("Tarl", f"/me holds up a scroll: https://example.net/private/{'a1' * 16}")
        scene.round(Marcus="cut", Tarl="thrust")
        yield scene


@pytest.mark.parametrize("spectator", [False, True])
def test_both_copies_of_a_disputed_fight_match_the_chat_and_only_the_whole_has_its_words(
    page, scene, spectator
):
    scene.say("Tarl", "!yield")
    scene.say("Tarl", "!dispute F1 I was rushed")
    scene.say("Op", "!uphold F1 it stands")
    record, chat = scene.record(), scene.logs("Tarl", next(iter(CLIENTS)))
    copy = as_json(record.for_spectators() if spectator else record)
    assert check(lambda: StringIO(copy), None, chat).verdict.pinned == len(scene.entries())
    shown = page.check(copy, chat)
    assert shown.word == (UNCONFIRMED if spectator else SOUND), shown.verdict
    assert ("I was rushed" in shown.story, "Tarl disputes" in shown.story) == (not spectator, True)


@pytest.mark.parametrize(
    ("over", "events", "complaint"),
    [
        (False, [ev.Unlisted()], "was not public"),
        (True, [ev.Disputed(name="Tarl")], "must come together"),
        (True, [ev.Argued(name="Tarl", text="no"), ev.Disputed(name="Tarl", reason="no")], "private entry"),
    ],
)
def test_either_entry_out_of_place(page, scene, over, events, complaint):
    host = DishonestHost(scene)
    if over:
        scene.say("Tarl", "!yield")
    host.writes(*events)
    host.close()
    shown = page.check(as_json(scene.record()))
    assert shown.word == UNSOUND and complaint in shown.verdict
    with pytest.raises(Unsound, match=complaint):
        scene.verify()


@pytest.mark.parametrize("spectator", [False, True])
def test_an_aside_within_a_published_pose_is_kept_apart_and_still_matches_the_chat(page, tmp_path, spectator):
    with closing(LoggedScene(tmp_path, network={"rooms": {ARENA: {"publish": "scenes"}}})) as scene:
        scene.duel("")
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Marcus", "Marcus swings ((my cat is ill)) at the head. ((more))")
        scene.say("Marcus", "*The blade falls.* (OOC: back in ten, sorry")
        scene.say("Tarl", "/me stabs :(( and misses.")
        scene.say("Tarl", "!yield")
        record, chat = scene.record(), scene.logs("Marcus", next(iter(CLIENTS)))
        copy = as_json(record.for_spectators(ALL_RELEASED) if spectator else record)
    assert "Marcus swings at the head. ((more))" in copy
    assert '"*The blade falls.*"' in copy
    assert '"stabs :(( and misses."' in copy
    assert ["my cat is ill" in copy, "back in ten" in copy] == [not spectator] * 2
    assert check(lambda: StringIO(copy), None, chat).chat.notes == []
    assert page.check(copy, chat).word == (UNCONFIRMED if spectator else SOUND)


def test_both_checkers_set_the_same_asides_apart(page, tmp_path):
    with closing(LoggedScene(tmp_path, network={"rooms": {ARENA: {"publish": "scenes"}}})) as scene:
        scene.duel("rules=heroic", "thunder ((my cat))")
        scene.say("Marcus", "!luck rain ((my cat))")
        scene.round(Marcus="offensive", Tarl="offensive")
        asides = (
            "OOC: my cat",
            "// my cat",
            "(sorry, my cat)",
            "[[my old cat]]",
            "{{my cat}}",
            "( (my cat) )",
            "(my cat))",
            "((my cat)",
            "((sad :)) my cat))",
        )
        for count, aside in enumerate(asides):
            scene.say("Marcus", f"/me cuts {count} times. {aside}")
        scene.say("Marcus", "/me swings ((my cat")
        scene.say("Marcus", "my cat)) and he does not stop.")
        scene.say("Tarl", "/me stabs.")
        scene.say("Tarl", "!yield")
        chat, copy = (
            scene.logs("Marcus", next(iter(CLIENTS))),
            as_json(scene.record().for_spectators(ALL_RELEASED)),
        )
    assert ["my cat" in copy, "accept thunder" in copy, "he does not stop" in copy] == [False, True, True]
    compared = check(lambda: StringIO(copy), None, chat).chat
    assert (compared.mismatches, compared.compared["dice contribution"]) == ([], 2)
    assert page.check(copy, chat).word != UNSOUND
    assert "not in your chat log" not in page.check(copy, chat).verdict


@pytest.mark.parametrize("pack", ["gor", "heroic", "naval"])
def test_a_copy_that_withholds_words_holds_and_a_changed_or_whole_one_does_not(page, tmp_path, pack):
    with closing(LoggedScene(tmp_path)) as scene:
        open_fight(scene, pack, "Marcus", "Tarl")
        scene.say("Marcus", "!luck thunder")
        for _ in range(4):
            step(scene, 1)
        scene.say("Op", "!void F1 enough")
        chat, copy = scene.logs("Marcus", next(iter(CLIENTS))), as_json(scene.record().for_spectators())
    shown = page.check(copy, chat)
    assert shown.word == UNCONFIRMED and "[withheld]" in shown.story
    assert check(lambda: StringIO(copy), None, chat).chat.mismatches == []
    assert page.check(copy.replace("[withheld]", "flees", 1)).word == UNSOUND


def test_a_summary_from_the_site_is_called_one(page):
    assert "only a summary" in page.check('{"kind": "gorbot result"}').verdict
