"""A host who lies before sealing is caught by the file alone, and an honest one never is."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from gorbot.transcripts import render
from gorbot.transcripts.document import as_json
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify
from tests.released.list_packs import unlisted
from tests.support.forgery import DishonestHost, rehash
from tests.support.lies import LIES
from tests.support.scene import Scene

FORGED = Path(__file__).parent / "forged"


def told(name, folder):
    with closing(Scene(folder)) as scene:
        host = DishonestHost(scene)
        LIES[name][0](scene, host)
        host.close()
        return scene.record(), re.findall(r"seal (\w{16})", scene.everything.text)[-1]


@pytest.mark.parametrize("name", LIES)
def test_a_lie_is_caught_though_the_seal_matches(name, tmp_path):
    record, seal = told(name, tmp_path)
    assert record.fight.published.seal == seal
    with pytest.raises(Unsound, match=LIES[name][1]):
        verify(as_json(record), seal)


@pytest.mark.parametrize(
    "name", ["another_amount_than_was_ruled", "late_with_a_second_left", "another_secret_in_the_dice"]
)
def test_a_spectator_can_catch_a_lie_in_public_entries(name, tmp_path):
    with pytest.raises(Unsound, match=LIES[name][1]):
        verify(as_json(told(name, tmp_path)[0].for_spectators()))


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("adjust", r"entry 9 .*says Marcus \+1, and Marcus -4"),
        ("late", "entry 6 .*no clock had run out on Marcus"),
        ("table", "entry 1 .*says rules=gor"),
        ("dice", "entry 3 .*feeds the dice"),
    ],
)
def test_what_the_release_could_not_have_written_fails(name, complaint):
    with pytest.raises(Unsound, match=complaint):
        verify((FORGED / f"{name}.json").read_text(encoding="utf-8"))


def test_format_1_has_exactly_the_keys_of_its_day():
    document = json.loads((FORGED / "blind.json").read_text(encoding="utf-8"))
    verify(json.dumps(document))  # only a chat log shows its lie
    document["entries"][-1]["event"]["unrated"] = {}
    with pytest.raises(Unsound, match="format 1 has no key unrated"):
        verify(json.dumps(rehash(document)))
    del document["entries"][-1]["event"]["reason"]
    with pytest.raises(Unsound, match="format 1 always has the key reason"):
        verify(json.dumps(rehash(document)))


@pytest.mark.parametrize(
    "typed",
    [
        "cut at T|away",
        "Proctor: r1 cut at t|away",
        "/msg Proctor cut at Tarl",
        "!cut @Tarl",
        "cut at T|away (round 1)",
    ],
)
def test_a_move_may_be_typed_with_nicks_that_the_journal_does_not_hold(scene, typed):
    scene.duel(command="brawl")
    scene.say("Vika", "!join")
    scene.rename("Tarl", "T|away")
    assert "locked: cut to head at Tarl" in scene.msg("Marcus", typed).text
    DishonestHost(scene).close()
    scene.verify()


def test_an_army_may_be_aimed_at_two_such_nicks(scene):
    scene.duel('poses=off army="archers, heavy infantry"', "army=archers", "battle")
    scene.say("Vika", "!join Tarl army=archers")
    scene.rename("Tarl", "Bosk")
    scene.rename("Vika", "Elinor")
    assert "locked:" in scene.msg("Marcus", "archers left at Bosk; heavy infantry right at Elinor").text
    DishonestHost(scene).close()
    scene.verify()


@pytest.mark.parametrize("nick", ["Bosk", "Bosk[away]", "[Bosk]"])
def test_a_post_may_name_such_a_nick(scene, nick):
    scene.duel("ship=tarn range=200", command="naval")
    scene.rename("Tarl", nick)
    scene.say("Marcus", f"{nick}: (1) [row 50] (2) [fire catapult at {nick}]")
    assert "P1] Marcus: counted 1" in scene.wait("5s").text
    DishonestHost(scene).close()
    scene.verify()


def test_the_packs_that_ship_are_known_to_verify():
    assert not unlisted(), "run python -m tests.released.list_packs"


def test_a_hosts_own_pack_is_told_by_its_differences(stage, tmp_path):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs" / "house.toml").write_text(
        'extends = "gor"\ntitle = "<b>Ours</b>"\n[classes.warrior]\npower = 9\n'
    )
    scene = stage(tmp_path)
    scene.duel("rules=house")
    heading, *found = scene.verify().differences
    assert "nearest shipped pack is gor" in heading
    assert [line.partition(", not")[0] for line in found] == [
        "classes.warrior.power is 9",
        'title is "<b>Ours</b>"',
    ]
    text, page = (render(scene.record(), form, scene.app.networks["test"].voice) for form in ("text", "html"))
    assert all(heading.partition("'")[0] in form and found[0] in form for form in (text, page))
    assert "<b>Ours" not in page


def test_a_shipped_pack_has_no_differences(scene):
    scene.duel()
    assert scene.verify().differences == []


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_transcript_shows_the_text_that_feeds_the_dice(scene, form):
    scene.duel("rules=anorak-c poses=off")
    scene.say("Marcus", "!luck Thunder,  and RAIN!")
    scene.round(Marcus="5/3", Tarl="5/3")
    shown = render(scene.record(), form, scene.app.networks["test"].voice).replace("&#34;", '"')
    assert re.findall(r'Dice text\W.*?"(.*)", from (\w+)', shown) == [
        ("accept", "Tarl"),
        ("thunder and rain", "Marcus"),
    ]
