"""The `!ship` command: keeping named ships."""

from collections.abc import Mapping

from gorbot.base.notes import Refusal, note
from gorbot.base.text import clip, squash, suggest
from gorbot.rules.model import Data, Kept, Owner
from gorbot.rules.names import Names
from gorbot.rules.naval.armament import find_type, read_weapons
from gorbot.rules.naval.fleet import check_ship_name, describe_ship
from gorbot.rules.naval.tables import NavalTables
from gorbot.rules.typed_terms import check_known, new_name, split_terms, unquote

MAX_SHIPS = 12
MAX_SCENE = 120  # characters


def keep_ship(tables: NavalTables, owner: Owner, text: str) -> Kept:
    """Answer `!ship`, `!ship new NAME type= weapons= scene=`, `!ship NAME weapons=` or `!ship delete NAME`."""
    kept = {item.name: item.data for item in owner.belongings if item.kind == "ship"}
    named, typed = split_terms(text)
    typed = {"type" if term == "ship" else term: value for term, value in typed.items()}
    check_known(typed, ("type", "weapons", "scene"))
    action, _, rest = named.partition(" ")
    match action.lower():
        case "" | "list" if not rest:
            if not kept or typed:
                raise Refusal("naval.ship.unknown" if kept else "naval.ship.none", typed="")
            ships = [describe_ship(tables, {"name": name, **data}) for name, data in kept.items()]
            return Kept(note("naval.ship.list", name=owner.name, ships=ships))
        case "delete" | "remove":
            name = _own(kept, rest)
            return Kept(note("naval.ship.deleted", name=name), name)
        case "new" | "create" | "add":
            name = _new_name(tables, kept, rest)
        case _:
            name = _own(kept, named)
    data = _refitted(tables, kept.get(name, {}), typed)
    answer = note("naval.ship.kept", name=owner.name, ship=describe_ship(tables, {"name": name, **data}))
    return Kept(answer) if data == kept.get(name) else Kept(answer, name, data)


def _own(kept: Mapping[str, Data], typed: str) -> str:
    name = Names(kept).find(typed)
    if name is None:
        raise Refusal("naval.ship.unknown", typed=clip(unquote(typed)))
    return name


def _new_name(tables: NavalTables, kept: Mapping[str, Data], typed: str) -> str:
    name = check_ship_name(new_name(typed))
    if find_type(tables, name):
        raise Refusal("naval.ship.is_a_type", name=name)
    if squash(name) in map(squash, kept):
        raise Refusal("naval.ship.exists", name=name)
    if len(kept) >= MAX_SHIPS:
        raise Refusal("naval.ship.too_many", limit=MAX_SHIPS)
    return name


def _refitted(tables: NavalTables, old: Data, typed: Mapping[str, str]) -> Data:
    asked = typed.get("type", old.get("type"))
    if asked is None:
        raise Refusal("naval.ship.needs_type", options=list(tables.ships))
    ship_type = find_type(tables, asked)
    if ship_type is None:
        raise Refusal("terms.bad_value", term="type", typed=clip(asked), options=suggest(asked, tables.ships))
    weapons = read_weapons(tables, ship_type, typed.get("weapons", ", ".join(old.get("weapons", ()))))
    scene = typed.get("scene", old.get("scene", ""))
    if len(scene) > MAX_SCENE:
        raise Refusal("terms.too_long", term="scene", limit=MAX_SCENE)
    return {"type": ship_type, "weapons": weapons} | ({"scene": scene} if scene else {})
