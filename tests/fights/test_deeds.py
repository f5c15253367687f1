"""Whatever decides a result is stated in the channel, under a seal, with who did it."""

import re
from hashlib import sha256

import pytest

from gorbot.fights import events as ev
from gorbot.transcripts import render
from gorbot.transcripts.document import as_json
from tests.clients.test_blind_script import Script
from tests.support.scene import ARENA

SEA = "ship=tarn range=400"
ARMY = 'poses=off army="archers, heavy infantry"'


def events(scene, kind):
    return [entry.event for entry in scene.entries() if entry.event.kind == kind]


def under_a_seal(scene, line):
    """Give the prose of a line, which must end in the score under a `sealed` entry's seal."""
    prose, seal = re.fullmatch(r"(.+?) \[F1 \w+\] .* \| seal (\w{16})", line).groups()
    assert seal == [entry.seal for entry in scene.entries() if entry.event.kind == "sealed"][-1]
    return prose


def text_of(scene, record=None):
    return render(record or scene.record(), "text", scene.app.networks["test"].voice)


def brawl(scene, terms="poses=off"):
    scene.duel(terms, command="brawl")
    scene.say("Vika", "!join")


@pytest.mark.parametrize(
    ("nick", "line", "told"),
    [
        ("Vika", "!yield", "Vika yields."),
        ("Vika", "!auto", "Vika lets the proctor choose"),
        ("Vika", "!draw", "Vika offers a draw"),
        ("Kamchak", "!join", "comes Kamchak"),
        ("Op", "!pause", "Op rules: pause."),
        ("Op", "!eject Vika a nuisance", "Op takes Vika out of F1, unharmed: a nuisance. Vika leaves F1."),
    ],
)
def test_a_deed_is_told_in_one_line_that_ends_in_a_new_seal(scene, nick, line, told):
    brawl(scene)
    (said,) = scene.say(nick, line).channel
    assert told in under_a_seal(scene, said)
    assert scene.verify(seal=said[-16:]).pinned == len(scene.record().steps)
    assert said[said.index("[F1 R0]") :] in text_of(scene)


def test_nothing_is_added_where_a_seal_follows_or_nothing_is_decided(scene):
    scene.duel()
    scene.say("Op", "!adjust Tarl -1 a fall")
    assert not scene.say("Marcus", "!pause").tags
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    assert not events(scene, "sealed")


def test_a_cue_comes_after_the_sealed_line(scene):
    scene.duel("")
    scene.msg("Marcus", "cut")
    deed, cue = scene.say("Tarl", "!auto").channel
    assert under_a_seal(scene, deed).startswith("Tarl lets") and cue.endswith("[F1 R1] write: Marcus")


def test_a_halt_that_blames_someone_is_sealed_and_the_claim_is_told(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    assert "waiting on Tarl" in under_a_seal(scene, scene.wait("1d1h").channel[-1])
    assert scene.say("Marcus", "!claim").channel[0].startswith("Marcus claims F1. Tarl has stayed silent")


def test_a_slip_is_sealed_and_so_is_the_claim_of_a_missing_reveal(scene):
    def commit(**moves):
        texts = {name: f"F1 R1 {name} {move}" for name, move in moves.items()}
        scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
        return scene.msg("Tarl", f"reveal {texts['Tarl']}").channel

    scene.duel("poses=off blind=on stakes=death")
    slip, afresh = commit(Marcus="cut s", Tarl="dance s")
    assert "Tarl" in under_a_seal(scene, slip) and afresh == "[F1 R1] afresh: try 2"
    commit(Marcus="cut t", Tarl="cut t")
    scene.wait("2d")
    assert scene.say("Tarl", "!claim").channel[0].startswith("Tarl claims F1.")


def test_at_sea_a_command_and_a_lapse_are_sealed_but_a_warning_is_not(scene):
    scene.duel(SEA, command="naval")
    assert "Marcus" in under_a_seal(scene, scene.msg("Marcus", "wind from north").channel[0])
    scene.say("Marcus", "(1) [row 150]")
    scene.wait("5s")
    scene.say("Marcus", "!attack")
    *warnings, lapse = scene.wait("16m").channel
    assert len(warnings) == 2 and "seal" not in "".join(warnings)
    assert "Tarl is out of time" in under_a_seal(scene, lapse)
    assert scene.say("Op", "!strike P1 1 too far").channel[0].startswith("Op rules on F1. Op strikes")
    assert "Op rules: strike P1 1 too far" in text_of(scene)


def test_a_sealed_line_holds_up_no_move_and_no_clock(scene, monkeypatch):
    scene.duel("poses=off clock=1m")
    scene.round(Marcus="cut", Tarl="cut")
    scene.wait("30s")
    with monkeypatch.context() as stalled:
        stalled.setattr(scene.link, "send", lambda line: None)
        scene.say("Tarl", "!draw")
    assert events(scene, "sealed") and scene.app.delivery.backlog(1) == 1
    assert "locked" in scene.msg("Marcus", "cut").text
    assert not scene.wait("29s").tags
    assert scene.wait("21s").tags == ["[F1 R2] Marcus 6 | Tarl 5"]


def test_a_seal_shows_no_waiting_move_or_plan(stage):
    duel = stage()
    duel.duel()
    duel.msg("Marcus", "thrust")
    duel.say("Tarl", "!draw")
    assert len(duel.record().steps) == len(duel.entries()) and '"locked"' not in as_json(duel.record())
    planned = stage()
    planned.duel("rules=tirikelu poses=off")
    before = as_json(planned.record())
    (waiting,) = {"Marcus", "Tarl"} - set(planned.fight().awaited())
    planned.msg(waiting, "full attack")
    assert planned.fight().game.plans
    under_a_seal(planned, planned.say(waiting, "!draw").only)
    assert as_json(planned.record()) == before


def test_the_script_takes_no_repeated_score_for_all_that_it_missed(scene):
    script = Script(scene)
    scene.duel("poses=off blind=on")
    script.listen()
    script.blind.joined("net", ARENA)
    scene.say("Tarl", "!draw")
    script.types("cut")
    assert [text.split()[0] for _, text in script.sent] == ["Proctor:", "commit"]


def test_the_vote_that_carries_a_draw_is_told(scene):
    scene.duel()
    scene.say("Marcus", "!draw")
    assert scene.msg("Tarl", "draw").channel[0].startswith("Tarl agrees.")


def test_a_lapse_is_stated_when_a_caller_narrates(scene):
    scene.duel("caller=Vika poses=off clock=1m")
    scene.say("Vika", "!accept")
    scene.msg("Marcus", "cut")
    scene.wait("1m")
    assert scene.say("Vika", "/me calls the blow.").only.startswith("No move came in time from Tarl. [F1 R1]")


def test_a_missed_turn_is_sealed(scene):
    scene.duel("rules=tirikelu poses=off clock=1m")
    (late,) = scene.fight().awaited()
    assert under_a_seal(scene, scene.wait("1m").channel[-1]).startswith(f"{late}'s time is up.")


def test_no_wording_can_leave_out_who_did_it_or_the_dice_text(stage, tmp_path):
    keys = ("luck", "auto", "joined_alone", "left.yielded", "vote.draw", "dice_texts", "lapse.late")
    wording = [f'event.{key} = "Hm."' for key in keys] + ['end.void = "Hm."', 'anorak.late = "Hm."']
    (tmp_path / "messages.toml").write_text("\n".join(wording))
    scene = stage(tmp_path)
    assert (
        'Hm. (Tarl "accept gladly") [F1 R0]' in scene.duel("rules=anorak-c poses=off", "gladly", "brawl").text
    )
    for nick, line, told in [
        ("Marcus", "!luck thunder", 'Hm. (Marcus, "thunder")'),
        ("Vika", "!join", "Hm. (Vika)"),
        ("Vika", "!auto", "Hm. (Vika)"),
        ("Vika", "!yield", "Hm. (Vika)"),
        ("Tarl", "!draw", "Hm. (Tarl)"),
    ]:
        assert scene.say(nick, line).channel[0].startswith(told)
        assert told in [entry.event.said for entry in scene.entries()[-4:]]
    scene.msg("Marcus", "5/3")
    assert scene.say("Op", "!call").channel[0].startswith("Op calls F1 now. Hm. (Tarl)")
    assert scene.say("Op", "!void a muddle").channel[0].startswith("Hm. (Op)")


def test_the_opening_score_states_the_dice_text_and_the_journal_does_not_repeat_it(scene):
    scene.say("Marcus", "!duel Tarl rules=anorak-c poses=off")
    scene.say("Marcus", "!luck thunder")
    said = scene.msg("Tarl", "!accept gladly ((one sec))").channel[-1]
    assert 'Into the dice: Marcus "thunder", Tarl "accept gladly". [F1 R0]' in said
    scene.say("Tarl", "!yield")
    assert not re.search("gladly|thunder", as_json(scene.record().for_spectators()))


@pytest.mark.parametrize(("terms", "answer"), [("rules=anorak-c", ""), ("rules=gor", "gladly")])
def test_it_is_silent_on_a_plain_acceptance_and_without_dice(scene, terms, answer):
    assert "Into the dice" not in scene.duel(terms, answer).text


def test_an_acceptance_in_an_action_has_no_me(scene):
    scene.say("Marcus", "!duel Tarl rules=anorak-c")
    scene.say("Tarl", "/me accepts")
    assert [event.text for event in events(scene, "accepted")] == ["accepts"]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("!luck thunder please", "thunder please"),
        ("!luck please", "please"),
        ("Proctor: luck F1 good luck ((brb)) to F1 and F2 too", "good luck to and f2 too"),
    ],
)
def test_luck_is_every_word_after_the_command_but_the_fights_id(scene, line, text):
    scene.duel("rules=anorak-c")
    said = scene.say("Marcus", line).only
    assert under_a_seal(scene, said).startswith(f'Marcus stirs the dice with "{text}".')
    assert [event.text for event in events(scene, "luck")] == [text]


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("!retreat F1 archers ((sorry))", "archers"),
        ("Proctor: retreat archers please", "archers"),
        ("retreat Proctor", ""),
    ],
)
def test_a_command_is_journalled_as_the_parser_saw_it(scene, line, args):
    scene.duel(ARMY, "army=archers", "battle")
    scene.msg("Marcus", line)
    assert events(scene, "commanded") == [ev.Commanded(name="Marcus", verb="retreat", text=line, args=args)]
    scene.say("Op", "!void a muddle")
    assert line in text_of(scene) and line not in text_of(scene, scene.record().for_spectators())
