import pytest

from gorbot.rules.battle.armies import read_army
from tests.support.games import opening, rules, shown
from tests.support.scene import ARENA

MORALE = {
    "archers": (2, 3, 4, 5, 10),
    "infantry": (3, 4, 5, 7, 8),
    "heavy infantry": (4, 5, 6, 8, 9),
    "light cavalry": (6, 6, 6, 6, 6),
    "heavy cavalry": (7, 7, 7, 7, 7),
    "tarn cavalry": (7, 7, 7, 7, 7),
    "siege engines": (8, 8, 10, 12, 14),
}
COVERS = (
    "none",
    "light, bushes, trees, vineyard, orchard, shields",
    "medium, low walls, rocks, dunes, heavy forest, jungle, marsh, ravine, defile",
    "heavy, trenches, houses, streets, dug in, high ground",
    "very heavy, city walls, besieged",
)


def battle(scene, terms="", answer=""):
    return scene.duel(f"poses=off {terms}", answer, "battle")


@pytest.mark.parametrize("unit", MORALE)
def test_every_unit_in_every_cover(unit):
    for names, morale in zip(COVERS, MORALE[unit], strict=True):
        for cover in names.split(", "):
            state = opening(rules("battle"), {name: (name, {"army": unit}) for name in "AB"}, cover=cover)
            assert shown(rules("battle"), state) == {
                f"A/{unit}": str(MORALE[unit][0]),
                f"B/{unit}": str(morale),
            }


@pytest.mark.parametrize(
    ("typed", "army"),
    [
        ("2 heavy infantry, archers and tarn cavalry", ["heavy infantry"] * 2 + ["archers", "tarn cavalry"]),
        ("Two units of Mercenaries & a catapult", ["heavy infantry"] * 2 + ["siege engines"]),
        ("archer x2; kaiila, and high tharlarion.", ["archers"] * 2 + ["light cavalry", "heavy cavalry"]),
        ("3x standard + ballistae", ["infantry"] * 3 + ["siege engines"]),
    ],
)
def test_armies_as_people_write_them(typed, army):
    assert read_army(rules("battle").tables, typed) == army


@pytest.mark.parametrize(
    ("winner", "loser"), [("centre", "right"), ("right flank", "left"), ("left", "center")]
)
def test_the_flanks_and_that_the_attacker_stays_the_attacker(scene, winner, loser):
    battle(scene)
    assert scene.round(Marcus=loser, Tarl=winner).tags == ["[F1 R1] Marcus/infantry 2 | Tarl/infantry 3"]
    assert scene.fight().rules.writers(scene.fight().game) == ["Marcus", "Tarl"]


def test_a_unit_scatters_at_the_rout_level(scene):
    battle(scene, "rout=2")
    assert scene.round(Marcus="center", Tarl="right").tags == [
        "[F1 R1] Marcus/infantry 3 | Tarl/infantry 0",
        "[F1 over] Marcus wins",
    ]


@pytest.mark.parametrize("terms", ["sally=on", "sally=on cover=besieged"])
def test_the_besieged_keep_their_walls_in_a_sally(scene, terms):
    assert battle(scene, f"army=archers {terms}", "army=archers").tags == [
        "[F1 R0] Marcus/archers 10 | Tarl/archers 2"
    ]


def test_orders_come_in_one_line_or_several_and_are_final(scene):
    battle(scene, "army=archers, 2 infantry", "army=light cavalry and archers")
    assert (
        "still needed for infantry #1 and infantry #2" in scene.msg("Marcus", "archers left at cavalry").only
    )
    assert (
        "cannot be changed"
        in scene.msg("Marcus", "infantry 1 left at archers; archers right at cavalry").only
    )
    assert "name one" in scene.msg("Marcus", "left").only
    scene.msg("Marcus", "infantry 1 left at archers, second infantry: centre at Tarl's archers")
    said = scene.msg("Tarl", "cavalry and archers center at archers")
    assert said.tags == [
        "[F1 R1] Marcus/archers 2 | Marcus/infantry #1 3 | Marcus/infantry #2 3 | Tarl/light cavalry 5 | Tarl/archers 0"
    ]
    assert scene.msg("Marcus", "left").only.endswith(
        "archers left flank; infantry #1 left flank; infantry #2 left flank"
    )


def test_retreat_is_immediate_for_a_unit_or_the_army(scene):
    battle(scene, "army=archers, infantry")
    scene.round(Tarl="right at archers", Marcus="infantry center")
    assert scene.say("Marcus", "!retreat archers").tags == ["[F1 R1] Marcus/infantry 3 | Tarl/infantry 2"]
    assert scene.msg("Tarl", "retreat").tags == ["[F1 over] Tarl escapes"]


def test_allies_join_a_side_share_its_cover_and_count_towards_its_twelve(scene):
    battle(scene, "cover=trees", "army=10 archers")
    assert "Say whose you take" in scene.say("Vika", "!join army=archers").only
    assert "room for 2" in scene.say("Vika", "!join Tarl army=3 infantry").only
    scene.say("Vika", "!join Tarl army=infantry")
    assert scene.round(Marcus="left at Vika", Tarl="left", Vika="left").tags[-1].endswith("Vika/infantry 4")


@pytest.mark.parametrize(
    ("terms", "answer"),
    [
        ("army=dragons", 'the unit "dragons"'),
        ("army=cavalry", "heavy cavalry, light cavalry, tarn cavalry"),
        ("army=13 archers", "1 to 12 units"),
        ("cover=trenhces", "Try: trenches"),
        ("army=archers rout=2", "scatter at once"),
    ],
)
def test_bad_armies_get_one_line(scene, terms, answer):
    assert answer in scene.say("Marcus", f"!battle Tarl {terms}").only
    assert scene.app.journals.last_number() == 0


def test_a_challenge_shows_the_armys_age_its_march_and_its_siege_engines(stage):
    scene = stage(network={"rooms": {ARENA: {"army_min_age": "2d"}}})
    scene.msg("Marcus", "army archers and catapults")
    scene.wait("1d")
    assert "unchanged for 1d" in scene.msg("Marcus", "army catapults, archers").only
    assert "unchanged for 2d" in scene.say("Marcus", "!battle Tarl").only
    scene.wait("2d")
    assert "unchanged for 2d" in scene.say("Marcus", "!battle Tarl army=archers").only
    challenge = scene.say("Marcus", "!battle Tarl march=https://example.net/scene?id=4").text
    assert all(
        part in challenge
        for part in ("changed 3d ago", "https://example.net/scene?id=4 ", "must have been brought")
    )


def test_the_defender_may_ask_for_time_to_muster(scene):
    scene.say("Marcus", "!battle Tarl")
    assert "Only the defender" in scene.say("Marcus", "!muster 2h").only
    assert "2h to gather" in scene.say("Tarl", "!muster 2h").only
    assert scene.wait("2h") == []
    assert scene.say("Tarl", "!accept").tags
