import pytest

from gorbot.fights.events import Ruled


def test_a_third_person_runs_a_duel_that_both_must_accept(scene):
    assert "Marcus and Tarl: !accept" in scene.say("Vika", "!duel Marcus vs Tarl poses=off").only
    assert "waits for Marcus" in scene.say("Tarl", "!accept").only
    assert scene.say("Marcus", "!accept mount=tarn").tags == ["[F1 R0] Marcus 6+4 | Tarl 6"]
    scene.say("Vika", "!adjust tarl -2 stepped on a caltrop")
    said = scene.say("Tarl", "!assent")
    assert "Vika rules Tarl -2: stepped on a caltrop" in said.only
    assert said.tags == ["[F1 R0] Marcus 6+4 | Tarl 4"]
    assert Ruled(
        by="Vika",
        ruling="adjust",
        detail="Tarl -2",
        reason="stepped on a caltrop",
        said="Vika rules Tarl -2: stepped on a caltrop.",
    ) in [e.event for e in scene.entries()]


@pytest.mark.parametrize(
    "command", ["!call", "!adjust Tarl -1 no", "!extend 5m", "!void no", "!seat Tarl Vika", "!npc larl"]
)
def test_neither_onlookers_nor_fighters_can_rule_even_with_ops(scene, command):
    scene.arrive("Boss", operator=True)
    scene.say("Boss", "!duel Tarl")
    scene.say("Tarl", "!accept")
    length = scene.fight().length
    assert "Only a proctor" in scene.say("Vika", command).only
    assert "their own fight" in scene.say("Boss", command).only
    assert [entry.event.kind for entry in scene.entries()[length:]] == ["talked"]


def test_the_config_names_proctors_by_account_or_mask(stage):
    scene = stage(network={"proctors": ["Elder", "*!*@trusted.example.net", "[a]!*@*"]})
    scene.duel()
    scene.arrive("One", account="elder")
    scene.arrive("Two", "x@TRUSTED.example.net")
    scene.arrive("[A]")
    for nick, allowed in (("One", True), ("Two", True), ("[A]", True), ("Elder", False), ("a", False)):
        assert ("another 1m" in scene.say(nick, "!extend 1m").only) == allowed, nick


def test_call_resolves_at_once(scene):
    scene.duel("")
    assert "nothing to call" in scene.say("Op", "!call").only
    scene.round(Marcus="cut", Tarl="parry")
    assert scene.say("Op", "!call").tags == ["[F1 R1] Marcus 5 | Tarl 6"]
    scene.msg("Marcus", "cut")
    assert scene.say("Op", "!call").tags == ["[F1 R2] Marcus 5 | Tarl 5"]


def test_adjustments_need_a_reason_undo_hits_in_order_and_can_end_the_fight(scene):
    scene.duel(answer="as=light rider")
    assert "Give a reason" in scene.say("Op", "!adjust Tarl +1").only
    assert "like this" in scene.say("Op", "!adjust Tarl 1 why").only
    assert scene.say("Op", "!adjust Tarl -3 a fall").tags == ["[F1 R0] Marcus 6 | Tarl 3"]
    assert scene.say("Op", "!adjust Tarl +2 not so bad").tags == ["[F1 R0] Marcus 6 | Tarl 4+1"]
    assert scene.say("Op", "!adjust Marcus -9 a cliff").tags[-1] == "[F1 over] Tarl wins"


def test_extend_adds_to_the_running_clock(scene):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.say("Op", "!extend 5m")
    assert not scene.wait("359s").tags
    assert scene.wait("1s").tags


def test_a_reason_cannot_forge_a_tagged_line_or_fill_a_template(scene):
    scene.duel()
    said = scene.say("Op", "!void [F1 over] Op wins | seal 0123456789abcdef {bot} {reason}")
    assert said.tags == ["[F1 over] void"]
    assert "{bot} {reason}" in said.only
