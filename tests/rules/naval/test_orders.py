import pytest
from hypothesis import given
from hypothesis import strategies as st

from gorbot.rules.naval.sailing import compass


def test_the_worked_case(sea):
    sea.open("range=450", answer="ship=round")
    result = sea.orders("Marcus", "row 400", "fire catapult", "turn starboard", "row 400", "reload catapult")
    assert result == "counted 1 2 3 4 5"
    ship = sea.ship("Marcus")
    assert (ship.at, compass.point_of(ship.heading), ship.spent) == ((400, -50), "east", ())
    assert sea.ship("Tarl").at == (0, 0)


@pytest.mark.parametrize(
    ("ship", "one", "both"), [("round", 200, 400), ("serpent", 600, 800), ("tarn", 400, 800)]
)
def test_speeds(sea, ship, one, both):
    sea.open(own=f"ship={ship}")
    assert sea.orders(
        "Marcus", f"row {one}", f"row {one + 1}", "raise sails", f"sail {one}", f"sail {one + 1}"
    ) == (
        f"counted 1 3 4 | void 2 (oars: {one + 1} yards, at most {one}) 5 (sail: {one + 1} yards, at most {one})"
    )
    sea.post("Tarl", "(1) We watch.")
    assert sea.orders("Marcus", f"row and sail {both}", f"row {both}", f"both {both + 1}") == (
        f"counted 1 2 | void 3 (oars and sail: {both + 1} yards, at most {both})"
    )


@pytest.mark.parametrize(
    ("order", "weapon", "reach"),
    [
        ("fire archers", "archers", 100),
        ("fire springal", "springal", 100),
        ("fire catapult", "catapult", 50),
        ("fire onager", "onager", 25),
        ("fire nets", "nets", 25),
        ("shear", "shearing blades", 5),
        ("ram", "ram", 1),
    ],
)
def test_ranges(sea, order, weapon, reach):
    sea.open(f"range={reach + 1}", own=f"weapons={weapon}")
    assert sea.orders("Marcus", order, "row 1", order) == (
        f"counted 2 3 | void 1 ({weapon}: {reach + 1} yards, reaches {reach})"
    )


@pytest.mark.parametrize(
    ("orders", "void"),
    [
        (["fire catapult", "reload catapult", "fire catapult"], "3 (catapult: once a post)"),
        (["reload catapult"], "1 (catapult: already loaded)"),
        (["fire onager"], "1 (onager: not declared)"),
        (["fire catapult with a 50 lb stone"], "1 (catapult: shoots 25 lb stones or flaming oil)"),
        (["sail 100"], "1 (sails are struck)"),
        (["raise sails", "turn port"], "2 (strike sails to manoeuvre)"),
        (["raise sails", "ram"], "2 (strike sails to manoeuvre)"),
        (["row 100 east"], "1 (heading north: turn first)"),
        (["wind from north", "raise sails", "sail 100"], "3 (into the north wind)"),
        (["turn port and fire catapult"], "1 (two orders in one action)"),
        (["turn port] [row 10"], "1 (two orders in one action)"),
        (["fire catapult and archers"], "1 (two orders in one action)"),
        (["shear port", "shear port", "shear starboard"], "2 (port shearing blades: once a post)"),
        (["haul"], "1 (not grappled to Tarl)"),
        (["grapple", "board"], "2 (haul first)"),
        (["grapple", "haul", "board"], "3 (Tarl must answer the grapple first)"),
        (["grapple", "row 10"], "2 (grappled to Tarl)"),
    ],
)
def test_an_impossible_order_is_void_with_its_reason(sea, orders, void):
    sea.open("range=1")
    assert sea.orders("Marcus", *orders).partition("void ")[2] == void


@pytest.mark.parametrize(
    ("orders", "at", "heading"),
    [
        (["Row 30 yards"], (0, -10), "north"),
        (["rows north 30yds"], (0, -10), "north"),
        (["row 30 toward Tarl"], (0, -10), "north"),
        (["row back 10"], (0, -50), "north"),
        (["hard to port", "row 10"], (-10, -40), "west"),
        (["turn 45 degrees to starboard", "row 100"], (71, 31), "northeast"),
        (["turn south-west"], (0, -40), "southwest"),
        (["come about"], (0, -40), "south"),
        (["turn east", "row 30", "turn toward Tarl", "row 50"], (0, 0), "northwest"),
        (["hoist the sails", "sail 10", "lower sails", "turn away"], (0, -30), "south"),
        (["current east 40", "row 200"], (20, 160), "north"),
        (["fire flaming arrows at the mast", "fire the catapult at his archers"], (0, -40), "north"),
    ],
)
def test_orders_are_read_as_people_type_them(sea, orders, at, heading):
    sea.open("range=40")
    assert "void" not in sea.orders("Marcus", *orders)
    assert (sea.ship("Marcus").at, compass.point_of(sea.ship("Marcus").heading)) == (at, heading)


def test_each_captain_has_their_own_wind_and_current(sea):
    sea.open()
    sea.say("Tarl", "!wind from the north")
    sea.say("Tarl", "!current west 40")
    assert sea.orders("Marcus", "raise sails", "sail 100") == "counted 1 2"
    assert sea.orders("Tarl", "raise sails", "sail 100") == "counted 1 2"
    assert (sea.ship("Marcus").at, sea.ship("Tarl").at) == ((0, -300), (-10, -100))


def test_two_of_a_weapon_fire_once_each(sea):
    sea.open("range=40", own="weapons=2 catapults")
    assert sea.orders("Marcus", *["fire catapult"] * 3) == "counted 1 2 | void 3 (catapult: once a post)"


def test_taking_a_hit_is_no_action_and_damage_is_tallied(sea):
    sea.open("range=40")
    sea.orders("Marcus", "fire catapult", "fire archers")
    assert (
        sea.orders("Tarl", "accept catapult", "minimize", "repair", *["row 1"] * 3) == "counted 1 2 3 4 5 6"
    )
    assert "hits 1, minimised 1, repaired 1" in sea.say("Vika", "!chart Tarl").only


def test_the_chart_gives_bearings_ranges_and_what_bears(sea):
    sea.open("range=80")
    sea.orders("Marcus", "raise sails")
    assert sea.say("Vika", "!chart").only == (
        "Marcus (heading north, sails up): Tarl 80 yards north, archers in range. "
        "Tarl (heading south): Marcus 80 yards south, nothing in range."
    )


@given(st.tuples(st.integers(-3000, 3000), st.integers(-3000, 3000)).filter(any))
def test_heading_for_a_ship_and_rowing_the_range_comes_within_ramming_distance(target):
    arrived = compass.moved((0, 0), compass.toward((0, 0), target), compass.distance((0, 0), target))
    assert compass.distance(arrived, target) <= 1


@given(st.integers(-180, 180))
def test_turning_there_and_back_holds_the_course(degrees):
    heading = compass.turned(compass.turned(compass.NORTH, degrees), -degrees)
    assert compass.moved((0, 0), heading, 800) == (0, 800)
