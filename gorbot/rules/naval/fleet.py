"""What a captain brings, and where the ship is put on the water."""

import re
from collections.abc import Mapping

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, suggest
from gorbot.rules.matrix.base import BaseMatrix, chosen_power
from gorbot.rules.model import Data, Declaration, Entrant
from gorbot.rules.names import Names
from gorbot.rules.naval.armament import find_type, read_weapons, tallied, weapons_in
from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.sailing.compass import DIRECTIONS
from gorbot.rules.naval.state import BaseSea, Player, Ship
from gorbot.rules.naval.tables import NavalTables

MAX_SHIP_NAME = 40
_SHIP_NAME = re.compile(r"[^\W_][\w '’.-]*")
_APPROACHES = ("south", "east", "west", "north", "southeast", "southwest", "northeast", "northwest")


def check_ship_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not _SHIP_NAME.fullmatch(name) or len(name) > MAX_SHIP_NAME:
        raise Refusal("naval.bad_name", limit=MAX_SHIP_NAME)
    return name


def fit_out(tables: NavalTables, matrix: BaseMatrix, declared: Declaration) -> Data:
    typed = declared.typed
    if weapons_in(tables, typed.get("weapon", "")):
        raise Refusal("challenge.bare_term", example=f"weapons={clip(typed['weapon'])}")
    person = matrix.enlist({}, declared) | {"mount": "", "mount_power": 0}  # nobody rides on deck
    if "aboard" in typed:
        return {"person": person, "aboard": typed["aboard"]}
    ship_type, name, weapons = choose_ship(tables, declared)
    kit = {
        "person": person,
        "type": ship_type,
        "name": check_ship_name(typed["name"]) if "name" in typed else name,
        "weapons": read_weapons(tables, ship_type, typed.get("weapons", weapons)),
    }
    for item in declared.belongings:
        if (item.kind, item.name) == ("ship", name) and "scene" in item.data:
            kit["scene"] = item.data["scene"]
    return kit | {term: _point(term, typed[term]) for term in ("from", "heading", "wind") if term in typed}


def choose_ship(tables: NavalTables, declared: Declaration) -> tuple[str, str, str]:
    """Give the type, name and weapons of the one ship that a captain commands, however many they own."""
    kept = {item.name: item.data for item in declared.belongings if item.kind == "ship"}
    asked = declared.typed.get("ship", "")
    if ship_type := find_type(tables, asked) if asked else None if kept else tables.default_ship:
        return ship_type, "", ""
    if not asked and len(kept) > 1:
        raise Refusal("naval.which_ship", names=sorted(kept))
    name = Names(kept).find(asked) if asked else next(iter(kept))
    ship_type = find_type(tables, kept[name]["type"]) if name else None
    if name is None or ship_type is None:
        options = suggest(asked, [*tables.ships, *kept])
        raise Refusal("terms.bad_value", term="ship", typed=clip(asked or name or ""), options=options)
    return ship_type, name, ", ".join(kept[name]["weapons"])


def _point(term: str, typed: str) -> str:
    if point := compass.read_point(typed):
        return point
    raise Refusal("terms.bad_value", term=term, typed=clip(typed), options=suggest(typed, DIRECTIONS))


def might(tables: NavalTables, kit: Data) -> dict[str, int]:
    """Measure what a captain or a passenger has brought."""
    own = {"hits": chosen_power(kit["person"])}
    if "aboard" in kit:
        return own
    ship = tables.ships[kit["type"]]
    arms = ship.mounts + len(ship.fixed)
    return own | {"speed": ship.speed, "full speed": ship.full_speed, "arms": arms, "boards": ship.warship}


def describe(tables: NavalTables, entrant: Entrant) -> Note:
    kit = entrant.kit
    if "aboard" in kit:
        return note("naval.entrant.passenger", name=entrant.name, captain=kit["aboard"])
    return note("naval.entrant.captain", name=entrant.name, ship=describe_ship(tables, kit))


def describe_ship(tables: NavalTables, kit: Mapping[str, object]) -> Note:
    ship_type, chosen = str(kit["type"]), kit["weapons"]
    assert isinstance(chosen, list)
    fixed = tables.ships[ship_type].fixed if ship_type in tables.ships else ()
    ship = note(
        "naval.entrant.named" if kit["name"] else "naval.entrant.unnamed",
        name=str(kit["name"]),
        type=ship_type,
        weapons=[*tallied(chosen), *dict.fromkeys(fixed)] + [note("naval.entrant.undeclared")] * (not chosen),
    )
    return note("scene.built", ship=ship, scene=str(kit["scene"])) if "scene" in kit else ship


def launch(sea: BaseSea, entrant: Entrant, centre: compass.Point) -> BaseSea:
    """Put a ship at the opening range from `centre`, heading for it."""
    kit = entrant.kit
    places = {point: compass.moved(centre, DIRECTIONS[point], sea.range) for point in _APPROACHES}
    taken = {ship.at for ship in sea.waters.ships}
    approach = kit.get("from") or next((p for p in places if places[p] not in taken), "south")
    return place(sea, entrant, places[approach], compass.turned(DIRECTIONS[approach], 180))


def place(sea: BaseSea, entrant: Entrant, at: compass.Point, heading: compass.Point) -> BaseSea:
    kit = entrant.kit
    ship = Ship(
        captain=entrant.name,
        side=entrant.side,
        type=kit["type"],
        name=kit["name"],
        at=at,
        heading=DIRECTIONS.get(kit.get("heading", ""), heading),
        launched=sea.posts,
        weapons=tuple(kit["weapons"]),
        wind=kit.get("wind", ""),
    )
    return sea.but(
        players=(*sea.players, Player(name=entrant.name, aboard=entrant.name, kit=kit["person"])),
        base=sea.base.but(ships=(*sea.base.ships, ship)),
        waters=sea.waters.but(ships=(*sea.waters.ships, ship)),
    )
