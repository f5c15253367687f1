"""A whole line given in place of a seal is checked whole."""

from hashlib import sha256
from io import StringIO

import pytest

from gorbot.transcripts.document import as_json
from gorbot.verify import checking
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify_file


def check(scene, line):
    checked = checking.check(lambda: StringIO(as_json(scene.record())), line)
    checked.require_sound()
    return checked.verdict


def sealed(scene):
    return [line for line in scene.everything.channel if "seal " in line and "[F1 " in line]


@pytest.fixture
def blind(scene):
    scene.duel("poses=off blind=on")
    texts = {"Tarl": "F1 R1 Tarl thrust s", "Marcus": "F1 R1 Marcus cut s"}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    scene.say("Vika", "!score")
    scene.round(**{name: f"reveal {text}" for name, text in texts.items()})
    scene.say("Op", "!adjust Tarl -1 a fall")
    scene.say("Tarl", "!yield")
    scene.say("Op", "!void F1 a muddle")
    return scene


def test_every_line_that_the_channel_saw_passes_as_a_client_shows_it(blind):
    lines = sealed(blind)
    assert len(lines) >= 7
    for line in lines:
        assert check(blind, f"[09:15] <@Proctor> \x02{line}\x02\r\n").pinned


def test_a_crowds_score_passes_by_its_last_part(scene):
    scene.duel(command="brawl")
    scene.say("Op", "!npc 38 guards for Marcus name=Guardsman")
    scene.round(Marcus="cut", Tarl="cut at Marcus")
    assert "Marcus" not in sealed(scene)[-1]
    assert check(scene, sealed(scene)[-1]).pinned


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Tarl 5 |", "Tarl 6 |"),
        ("[F1 R0]", "[F1 R1]"),
        ("R0] Marcus 6 |", "R0]"),
        ("Marcus wins", "Tarl wins"),
        ("reveal: Tarl ", "reveal: Tarl 0"),
    ],
)
def test_a_line_that_says_something_else_under_a_true_seal_fails(blind, true, false):
    line = next(line for line in sealed(blind) if true in line)
    with pytest.raises(Unsound, match="is not the one in the file"):
        check(blind, line.replace(true, false))


def test_the_pinned_fight_has_only_the_result_that_the_seal_pins(blind):
    first, *_, won, voided = (check(blind, line).pinned_fight for line in sealed(blind))
    assert (first.ended, won.counts(), voided.counts()) == (None, True, False)


def test_each_entry_is_handed_over_with_the_fight_after_it(blind):
    seen = []
    verdict = verify_file(
        lambda: StringIO(as_json(blind.record())), each=lambda e, after: seen.append((e.n, after.length))
    )
    assert seen == [(n, n) for n in range(1, verdict.entries + 1)]
