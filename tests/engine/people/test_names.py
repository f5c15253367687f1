"""Any legal name can be aimed at, under any rules. The `scene` fixture then verifies the transcript."""

import pytest

from gorbot.rules.names import Names
from tests.support.games import opening, rules

NICKS = "Escape Flee Cut Left All Half Parry Head Port North and at r2 F1 d3 Tarl|afk [Tarl] Tarl[x] ^Tarl ^_^ x|-2"
CHARACTERS = (
    "Salt and Iron",
    "Narrow Escape",
    "Salt and Fire",
    "Man at Arms",
    "Dr. Who",
    "Tarl's Bane",
    "Tarl Jr.",
)
NAMES = (*NICKS.split(), *CHARACTERS)
ORDERS = {
    "gor": "thrust at {}",
    "anorak-a": "strike twice at {}",
    "anorak-c": "all attack at {}",
    "heroic": "balanced at {}",
}


def crowd(pack, name, **kit):
    fighters = {"Marcus": ("Marcus", kit), "Tarl": ("Tarl", kit), name: ("Tarl", kit)}
    return opening(rules(pack), fighters), Names(fighters)


@pytest.mark.parametrize("pack", ORDERS)
def test_any_name_is_a_target(pack):
    for name in NAMES:
        state, names = crowd(pack, name)
        reading = rules(pack).read(state, "Marcus", ORDERS[pack].format(name), names)
        assert (reading.order["target"], reading.order.get("flee", False)) == (name, False)
        assert rules(pack).read(state, "Marcus", reading.label, names) == reading


def test_any_name_is_a_target_in_tirikelu():
    for name in NAMES:
        state, names = crowd("tirikelu", name)
        label = rules("tirikelu").standing_order(state, "Marcus", f"full attack at {name}", names)
        assert label == f"full attack at {name}"


@pytest.mark.parametrize("form", ["left at {}", "archers left at {}/archers", "all: left at {}'s archers"])
def test_any_commander_is_a_target(form):
    for name in NAMES:
        state, names = crowd("battle", name, army="archers")
        reading = rules("battle").read(state, "Marcus", form.format(name), names)
        assert reading.order == {"archers": {"move": "left", "target": f"{name}/archers"}}
        assert rules("battle").read(state, "Marcus", reading.label, names) == reading


@pytest.mark.parametrize("post", ["(1) [fire catapult at {}]", "{}: (1) [row 100]"])
def test_any_captain_is_a_target(post):
    for name in NAMES:
        state = opening(rules("naval"), {"Marcus": ("Marcus", {"weapons": "catapult"}), name: (name, {})})
        read = rules("naval").read(state, "Marcus", post.format(name), Names(("Marcus", name))).order["post"]
        (deed,) = read["actions"][0]["deeds"]
        assert (read["to"], read.get("ignored", [])) == (name, [])
        assert deed["verb"] == "row" or deed["at"] == name


def test_a_captain_called_north_is_asked_about(scene):
    scene.arrive("North")
    scene.say("Marcus", "!naval North")
    scene.say("North", "!accept")
    assert "captain or the heading" in scene.msg("Marcus", "!try (1) [turn toward north]").only
    assert "captain or the heading" not in scene.msg("Marcus", "!try (1) [turn toward @North]").text
    for name in ("Left", "and", "Tarl[x]"):
        state = opening(rules("naval"), {"Marcus": ("Marcus", {}), name: (name, {})})
        read = rules("naval").read(state, "Marcus", f"(1) [turn toward {name}]", Names(("Marcus", name)))
        assert read.order["post"]["actions"][0]["deeds"][0]["at"] == name


def test_a_fighter_called_escape(scene):
    scene.duel(command="brawl")
    scene.say("Escape", "!join Tarl")
    assert "get away, or to strike Escape?" in scene.msg("Marcus", "thrust Escape").only
    assert scene.msg("Marcus", "thrust at escape and flee").only.endswith("stop thrust at Escape and flee")
    assert scene.msg("Tarl", "cut and escape").only.endswith("cut to head and flee")
    assert 'no "Escape Artist"' in scene.msg("Escape", "cut at Escape Artist").only


def test_a_commander_called_archers_is_asked_about(scene):
    scene.duel("poses=off", "army=archers", command="battle")
    scene.say("Archers", "!join Tarl army=infantry")
    assert "could mean more than one" in scene.msg("Marcus", "left at archers").only
    assert scene.msg("Marcus", "left at Archers/infantry").only.endswith("at Archers/infantry")


@pytest.mark.parametrize(("nick", "name"), [("Tarl|afk", ""), ("and", ""), ("Salt", "Salt and Iron")])
def test_a_battle_verifies_whatever_the_names(scene, nick, name):
    scene.say(nick, f"!char new {name}" if name else "hello")
    scene.say("Marcus", f"!battle {nick} poses=off army=infantry, archers, tarns")
    scene.say(nick, "!accept army=infantry, archers")
    name = name or nick
    assert "still needed" in scene.msg("Marcus", f"infantry, archers left at {name}/archers").only
    assert "still needed" not in scene.say("Marcus", "!retreat tarns").text
    assert "R1" in scene.msg(nick, "center at archers").tags[0]
    scene.say(nick, "!yield")
    assert scene.verify().fight.ended.winners == ("Marcus",)
