"""Every dice ruleset, typed to its end; and fights that nobody attends."""

import pytest

from tests.support.by_hand import play_by_hand
from tests.support.ircd import ROOT
from tests.support.manual import first_exchange
from tests.support.reading import logged

PACKS = ["anorak-a", "anorak-b", "anorak-c", "anorak-d", "tirikelu", "heroic"]


@pytest.mark.parametrize("kind", ["duel", "brawl"])
@pytest.mark.parametrize("pack", PACKS)
def test_an_offered_answer_draws_no_stray_line_and_everyone_cued_writes(stage, pack, kind):
    scene = stage(pose_wait=None)
    scene.duel(f"rules={pack} stakes=honor", command=kind)
    if kind == "brawl":
        scene.say("Vika", "!join Tarl")
    _, wrote = play_by_hand(scene, seed=1)
    assert scene.fight().counts() and not scene.fight().automatic
    for name in scene.fight().players:
        poses = [text for _, what, text in logged(scene, name) if what == "pose" and "fights on" in text]
        assert poses == [f"fights on, in round {n}." for who, n in sorted(wrote) if who == name]
    cues = [step.entry.event for step in scene.record().steps if step.entry.event.kind == "cued"]
    assert {(name, cue.round) for cue in cues for name in cue.writers} == wrote


def test_a_planned_tirikelu_round_costs_four_messages_and_three_channel_lines(stage):
    scene = stage(pose_wait=None)
    scene.duel("rules=tirikelu")
    start = len(scene.everything)
    sent, _ = play_by_hand(scene, 1, untidy=False, choose=lambda offered: "half attack, half parry")
    rounds = scene.fight().round - 1
    assert rounds > 3 and sent == 4 * rounds
    assert len(scene.everything) - start <= 3 * rounds + 2  # the first cue, and the end


@pytest.mark.parametrize(
    ("pack", "question"), [("tirikelu", "half attack (8)"), ("anorak-c", "5/3"), ("heroic", "offensive")]
)
def test_score_and_a_restart_say_what_can_be_answered(scene, pack, question):
    scene.duel(f"rules={pack}")
    assert question in scene.say("Vika", "!score").text
    assert question in scene.restart().text


def test_the_tirikelu_pages_example_is_a_real_exchange(scene):
    scene.duel("rules=tirikelu")
    lines = first_exchange("tirikelu.md")
    assert [("Proctor", scene.say(*typed).only) for typed in lines[::2]] == lines[1::2]


def test_a_second_plan_replaces_the_first_and_is_no_pose(scene):
    scene.duel("rules=tirikelu")
    scene.msg("Tarl", "two half attacks")
    assert scene.say("Tarl", "actually, half attack, half dodge") == []
    said = scene.say("Marcus", "hmm, half attack at his legs, half parry")
    assert "half dodge" in said.text
    scene.say("Tarl", "half attack, half dodge")
    assert (said.tags, scene.fight().awaited()) == (["[F1 R1] write: Marcus, then Tarl"], ["Marcus", "Tarl"])


def test_a_fighter_is_told_when_no_standing_order_fits(scene):
    scene.duel("rules=anorak-a poses=off", command="brawl")
    scene.say("Vika", "!join Tarl")
    scene.msg("Marcus", "always strike and parry at Vika")
    scene.say("Vika", "!yield")
    assert "standing order does not fit" in scene.msg("Tarl", "dodge twice").to("Marcus")[0]


def test_odds_in_a_dice_fight_are_not_those_of_a_duel(scene):
    scene.duel("rules=tirikelu")
    assert "50.0%" not in scene.say("Marcus", "!odds Tarl").only


def test_a_family_of_packs_is_offered_whole(scene):
    assert "anorak-a, anorak-b, anorak-c, anorak-d" in scene.say("Marcus", "!duel Tarl rules=anorak").only


@pytest.mark.parametrize(
    ("pack", "order"), [("tirikelu", "pass"), ("heroic", "hold ground, stand"), ("anorak-a", "dodge twice")]
)
def test_three_unattended_rounds_with_no_attack_are_a_standoff(scene, pack, order):
    scene.duel(f"rules={pack} poses=off")
    said = scene.msg("Marcus", f"always {order}") + scene.msg("Tarl", f"always {order}") + scene.wait("1s")
    assert any("It is a standoff" in text for _, text in said[-2:])
    assert sum("One more round like that" in text for _, text in said) == 1
    assert (scene.verify().fight.ended.how, scene.fight().round - 1) == ("draw", 3)


def test_typed_moves_never_count_toward_a_standoff(scene):
    scene.duel("rules=tirikelu poses=off")
    scene.msg("Marcus", "always pass")
    for _ in range(6):
        scene.say("Tarl", "pass")
    assert (scene.fight().running, scene.fight().round) == (True, 7)


@pytest.mark.parametrize(("pack", "how"), [("elements", "win"), ("harmless", "draw")])
def test_a_fight_between_bots_ends_in_any_pack(stage, tmp_path, pack, how):
    (tmp_path / "packs").mkdir()
    elements = (ROOT / "examples" / "elements.toml").read_text()
    (tmp_path / "packs" / "elements.toml").write_text(elements)
    harmless = elements.replace("both hit", "blocked").replace("attacker hit", "blocked")
    (tmp_path / "packs" / "harmless.toml").write_text(harmless.replace("defender hit", "blocked"))
    scene = stage(tmp_path)
    for number in range(1, 9 if how == "win" else 2):
        scene.duel(f"rules={pack} as=novice")
        scene.round(Marcus="auto", Tarl="auto")
        scene.wait("1s")
        fight = scene.fight(number)
        assert fight.ended and fight.is_a_standoff() == (how == "draw")
