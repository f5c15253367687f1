"""The dice rulesets in chat. The `scene` fixture replays every fight afterwards."""

import re

import pytest

PACKS = ["anorak-a", "anorak-b", "anorak-c", "anorak-d", "tirikelu", "heroic"]
SECRET = {"anorak-a": "strike and dodge", "anorak-c": "7/1", "anorak-d": "7/1", "heroic": "defensive, stand"}


def in_turn(scene):
    (first,) = scene.fight().awaited()
    return first, {"Marcus": "Tarl", "Tarl": "Marcus"}[first]


def play_out(scene, *nicks):
    for nick in nicks:
        scene.msg(nick, "auto")
    scene.wait("5m")


@pytest.mark.parametrize("pack", PACKS)
def test_a_duel_needs_no_set_up_and_goes_on_the_record(scene, pack):
    scene.duel(f"rules={pack}")
    play_out(scene, "Marcus", "Tarl")
    assert re.fullmatch(r"\[F1 over\] (\w+ (wins|escapes)|draw)", scene.everything.tags[-1])
    assert "won" in scene.say("Vika", "!record Marcus").only
    told = [e.event.call + e.event.prompt for e in scene.entries() if e.event.kind == "played"]
    assert max(map(len, told)) < 700  # two IRC lines, with room for the score
    assert not re.search(r"[{}]|\b(he|she|his|her|him)\b", scene.everything.text)


@pytest.mark.parametrize("pack", PACKS)
def test_sparring_and_help(scene, pack):
    scene.say("Marcus", f"!spar rules={pack}")
    assert "draw after" in scene.say("Marcus", "!moves").text
    play_out(scene, "Marcus")
    assert scene.fight().ended
    assert "roll" in scene.say("Marcus", "!why").text


@pytest.mark.parametrize(("pack", "move"), SECRET.items())
def test_a_secret_order_is_locked_and_shown_nowhere(scene, pack, move):
    scene.duel(f"rules={pack} poses=off")
    assert scene.msg("Marcus", move) == [("Marcus", f"[F1 R1] locked: {move}")]
    assert (
        "cannot be changed"
        in scene.msg("Marcus", "even" if "/" in move else "hold" if pack == "heroic" else "parry twice").only
    )
    for asking in ("!score", "!why", "!sheet Marcus", "log here"):
        assert move not in scene.msg("Tarl", asking).text
    assert "does not count" in scene.say("Tarl", move).only
    said = scene.msg("Tarl", move)
    assert len(said.channel) == (3 if scene.fight().ended else 1)  # the ending, and the seed apart from it
    assert said.tags[0].startswith("[F1 R1] Marcus")


def test_an_illegal_split_costs_no_turn(scene):
    scene.duel("rules=anorak-c poses=off")
    assert "adding up to 8" in scene.msg("Marcus", "6/6").only
    assert scene.msg("Marcus", "5/3").only == "[F1 R1] locked: 5/3"


def test_anorak_b_waits_only_for_poses(scene):
    opening = scene.duel("rules=anorak-b")
    assert opening.tags[-1] == "[F1 R1] write: Marcus, then Tarl"
    assert "moves are in" not in opening.text
    scene.say("Marcus", "/me lunges.")
    assert scene.say("Tarl", "/me steps back.").tags[0].startswith("[F1 R1] Marcus")


def test_a_tirikelu_round_is_declared_step_by_step_written_and_called(scene):
    scene.duel("rules=tirikelu")
    first, second = in_turn(scene)
    assert scene.say(first, "that attack last week was something") == []
    question = f"{second}: full parry (16), half parry (8), full dodge (10), half dodge (5) or none?"
    assert question in scene.say(first, "I'm making a half-attack at you.").only
    assert f"{second}: half attack (8) or pass?" in scene.msg(second, "half parry").only
    scene.say(second, "attack")
    assert scene.say(first, "parry").tags == [f"[F1 R1] write: {first}, then {second}"]
    assert scene.say(first, "/me cuts low.") == []
    assert scene.say(second, "/me drops the blade to meet it.").tags[0].startswith("[F1 R1] Marcus")
    assert "half parry rolls" in scene.say("Vika", "!why").text


@pytest.mark.parametrize("private", [True, False])
def test_a_plan_may_come_ahead_of_its_turn_and_only_in_private_is_it_answered(scene, private):
    scene.duel("rules=tirikelu")
    first, second = in_turn(scene)
    said = (scene.msg if private else scene.say)(second, "half parry, half attack")
    assert (said.channel, len(said)) == ([], private)
    assert scene.fight().awaited() == [first]
    assert scene.say(first, "full attack").tags == [f"[F1 R1] write: {first}, then {second}"]


def test_with_something_at_stake_the_challenger_sees_the_sheet_before_initiative(scene):
    assert 'say "ready"' in scene.duel("rules=tirikelu stakes=death", "sheet=master").text
    assert scene.say("Marcus", "!withdraw").tags == ["[F1 over] withdrawn"]
    scene.duel("rules=tirikelu stakes=death")
    assert "Round 1 opens with" in scene.say("Marcus", "ready").only


def test_a_standing_order_answers_for_you_until_it_is_cancelled(scene):
    scene.duel("rules=tirikelu poses=off")
    first, second = in_turn(scene)
    assert '"full parry"' in scene.msg(second, "always parry").only
    assert "half parry" in scene.msg(second, "always half parry").only
    said = scene.say(first, "half attack").text
    assert "half parry" in said
    assert "or none?" not in said
    assert "No standing orders" in scene.msg(second, "always off").only


@pytest.mark.parametrize(
    ("pack", "order"), [("anorak-a", "dodge twice"), ("tirikelu", "pass"), ("heroic", "hold, stand")]
)
def test_a_fight_that_nobody_can_win_is_drawn(scene, pack, order):
    scene.duel(f"rules={pack} poses=off rounds=3")
    scene.round(Marcus=f"always {order}", Tarl=f"always {order}")
    scene.wait("1m")
    assert "The last of 3 rounds" in scene.everything.text
    assert [tag[:8] for tag in scene.everything.tags[-2:]] == ["[F1 R3] ", "[F1 over"]
    assert scene.fight().ended.how == "draw"


@pytest.mark.parametrize(
    ("pack", "order"), [("anorak-a", "dodge twice"), ("tirikelu", "pass"), ("heroic", "hold, stand")]
)
def test_silence_under_a_clock_forfeits(scene, pack, order):
    scene.duel(
        f"rules={pack} poses=off clock=30s distance=500"
        if pack == "heroic"
        else f"rules={pack} clock=30s poses=off"
    )
    scene.msg("Marcus", f"always {order}")
    assert scene.wait("5m").tags[-1] == "[F1 over] Marcus wins"
    assert scene.fight().fates == {"Tarl": "forfeited"}


@pytest.mark.parametrize("pack", ["anorak-c", "tirikelu", "heroic"])
def test_a_human_caller_is_told_the_rolls_that_then_count(scene, pack):
    scene.duel(f"rules={pack} poses=off caller=Vika")
    scene.say("Vika", "!accept")
    brief = " ".join(scene.round(Marcus="auto", Tarl="auto").to("Vika"))
    assert "already rolling" in scene.msg("Tarl", "luck again").only
    scene.say("Vika", "Steel meets steel.")
    resolved = next(
        e.event
        for e in scene.entries()
        if getattr(e.event, "cause", None) and e.event.cause.step == "resolve"
    )
    assert " ".join(resolved.why) in brief
    assert resolved.call == ""


@pytest.mark.parametrize("pack", PACKS)
def test_several_against_one(scene, pack):
    scene.duel(f"rules={pack}", command="brawl")
    scene.say("Vika", "!join Marcus")
    scene.say("Op", f"!npc two {'ogres' if pack == 'heroic' else 'soldiers'} for Marcus")
    play_out(scene, "Vika", "Marcus", "Tarl")
    assert len(scene.fight().players) == 5
    assert "Marcus" in scene.fight().ended.winners


def test_a_proctor_can_adjust_hit_points(scene):
    scene.duel("rules=tirikelu")
    assert scene.say("Op", "!adjust Tarl -5 poison").tags == ["[F1 R0] Marcus 15 | Tarl 10"]
    assert scene.say("Op", "!adjust Tarl -10 more poison").tags[-1] == "[F1 over] Marcus wins"


def test_retreat_is_a_heroic_tactic_not_a_command(scene):
    scene.duel("rules=heroic")
    assert scene.msg("Marcus", "!retreat").only == "[F1 R1] locked: retreat"
