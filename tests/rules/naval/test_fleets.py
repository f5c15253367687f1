import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.library import load_packs
from gorbot.rules.naval.armament import read_weapons


@pytest.mark.parametrize(
    ("ship", "typed", "weapons"),
    [
        ("round", "a catapult", ["catapult"]),
        ("serpent", "two braces of archers", ["archers", "archers"]),
        ("serpent", "40 archers", ["archers", "archers"]),
        ("serpent", "a brace of archers, catapult and boarders", ["archers", "catapult"]),
        (
            "tarn",
            "ram, port and starboard shearing blades, 2 Catapults & nets",
            ["catapult", "catapult", "nets"],
        ),
        ("tarn", "catapult onager springal", ["catapult", "onager", "springal"]),
        ("tarn", "none", []),
    ],
)
def test_weapons_are_read_as_people_list_them(rules, ship, typed, weapons):
    assert read_weapons(rules.tables, ship, typed) == weapons


@pytest.mark.parametrize(
    ("terms", "rule"),
    [
        ("ship=round weapons=archers", "one weapon, never archers"),
        ('ship=barge weapons="catapult, onager"', "one weapon"),
        ("ship=serpent weapons=onager", "from archers x2 and catapult"),
        ('ship=serpent weapons="2 catapults"', "from archers x2 and catapult"),
        ('ship=serpent weapons="2 archers, catapult"', "up to 2 weapons"),
        ('ship=tarn weapons="catapult, onager, springal, nets"', "up to 3 weapons"),
        ("stakes=death", "No player is killed or maimed at sea"),
        ("weapons=catapolt", "Try: catapult"),
        ("weapon=catapult", "weapons=catapult"),
        ("ship=galleon", "I don't know ship=galleon"),
        ("range=0", "from 1 to 10000"),
    ],
)
def test_an_illegal_challenge_is_refused_with_the_rule(sea, terms, rule):
    assert rule in sea.say("Marcus", f"!naval Tarl {terms}").only


def test_the_opening_line_lists_captains_and_ships(sea):
    assert sea.open(answer='ship="a round ship"').tags == ["[F1 R0] Marcus tarn ship | Tarl round ship"]


def test_a_captain_keeps_named_ships_and_commands_one(sea):
    sea.say("Marcus", "!ship new Sea Sleen type=serpent weapons=catapult")
    sea.say("Marcus", "!ship new Dorna type=tarn")
    assert "never archers" in sea.say("Marcus", "!ship Dorna type=round weapons=archers").only
    sea.restart()
    assert "Dorna or Sea Sleen" in sea.say("Marcus", "!naval Tarl").only
    sea.open(own="ship=sea sleen")
    ship = sea.ship("Marcus")
    assert (ship.name, ship.type, ship.weapons) == ("Sea Sleen", "serpent", ("catapult",))
    sea.say("Marcus", "!ship delete Dorna")
    assert sea.say("Marcus", "!ship").only == "Marcus keeps Sea Sleen, a serpent ship (catapult)."


def test_weapons_are_declared_no_later_than_the_first_attacking_post(sea):
    sea.open("range=20", own="ship=tarn", answer="ship=tarn")
    assert sea.orders("Marcus", "fire onager") == "counted none | void 1 (onager: not declared)"
    assert sea.say("Tarl", "!arm nets").only.startswith("Tarl declares nets. [F1 P1]")
    assert sea.orders("Tarl", "throw nets") == "counted 1"
    assert sea.judged("Marcus", "(1) [fire onager] [declare onager, archers]") == "counted 1"
    assert "no later than" in sea.say("Marcus", "!arm catapult").only
    assert "no later than" in sea.post("Tarl", "[declare catapult] (1) [fire catapult]").to("Tarl")[0]


def test_a_passenger_gives_no_orders_and_has_no_vote(sea):
    sea.open("name=Dorna")
    assert "passenger on Marcus's ship" in sea.say("Vika", "!aboard the Dorna").only
    assert "passenger" in sea.post("Vika", "(1) [row 100]").to("Vika")[0]
    assert "passenger" in sea.say("Vika", "!wind north").only
    sea.say("Vika", "!draw")
    assert "Marcus: !draw to agree" in sea.say("Tarl", "!draw").only
    assert sea.say("Marcus", "!draw").tags == ["[F1 over] draw"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("[ships.tarn]\nfixed = ['cannon']", "'cannon' is no weapon"),
        ("[ships.round]\nspeed = 900", "at least its speed"),
        ("default_ship = 'raft'", "name one of the ships"),
        ("[weapons.onager]\nalso = ['catapult']", "taken"),
        ("[weapons.onager]\nrange = 0", "weapons.onager.range"),
    ],
)
def test_a_faulty_pack_is_explained(tmp_path, change, problem):
    (tmp_path / "house.toml").write_text(f'extends = "naval"\n{change}\n')
    with pytest.raises(FileProblem, match=problem):
        load_packs(tmp_path)
