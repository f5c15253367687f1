"""Keeping named ships, and going aboard someone else's."""

import re
from collections.abc import Mapping

from gorbot.chat.parsing import split_terms, unquote
from gorbot.chat.terms import check_known, choose_pack
from gorbot.proctor.commands import joining
from gorbot.proctor.desk import Bout
from gorbot.proctor.enrolling import character_of
from gorbot.proctor.request import Command, Request
from gorbot.rules.model import Data
from gorbot.rules.names import Names
from gorbot.rules.naval.armament import find_type, read_weapons
from gorbot.rules.naval.fleet import check_ship_name, describe_ship
from gorbot.rules.naval.posts import Roster
from gorbot.rules.naval.tables import NavalTables
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import clip, squash, suggest

MAX_SHIPS = 12


def ship(request: Request) -> None:
    """`!ship`, `!ship new NAME type= weapons=`, `!ship NAME weapons=`, `!ship delete NAME`"""
    characters, now = request.office.characters, request.office.clock()
    owner = character_of(request.office, request.venue, request.user)
    kept = {item.name: item.data for item in characters.belongings(owner.id, now) if item.kind == "ship"}
    named, typed = split_terms(request.args)
    typed = {"type" if term == "ship" else term: value for term, value in typed.items()}
    check_known(typed, ("type", "weapons"))
    defaults = request.venue.settings.room(request.channel or "").defaults
    tables = choose_pack(request.office.library.packs, "naval", {}, defaults).rules.tables
    action, _, rest = named.partition(" ")
    match action.lower():
        case "" | "list" if not rest:
            if not kept or typed:
                raise Refusal("naval.ship.unknown" if kept else "naval.ship.none", typed="")
            ships = [describe_ship(tables, {"name": name, **data}) for name, data in kept.items()]
            request.reply(note("naval.ship.list", name=owner.name, ships=ships))
            return
        case "delete" | "remove":
            name = _own(kept, rest)
            characters.discard(owner.id, "ship", name)
            request.reply(note("naval.ship.deleted", name=name))
            return
        case "new" | "create" | "add":
            name = _new_name(tables, kept, rest)
        case _:
            name = _own(kept, named)
    data = _refitted(tables, kept.get(name, {}), typed)
    if data != kept.get(name):
        characters.keep(owner.id, "ship", name, data, now)
    request.reply(
        note("naval.ship.kept", name=owner.name, ship=describe_ship(tables, {"name": name, **data}))
    )


def _own(kept: Mapping[str, Data], typed: str) -> str:
    name = Names(kept).find(typed)
    if name is None:
        raise Refusal("naval.ship.unknown", typed=clip(unquote(typed)))
    return name


def _new_name(tables: NavalTables, kept: Mapping[str, Data], typed: str) -> str:
    name = check_ship_name(unquote(typed))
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
    return {"type": ship_type, "weapons": weapons}


def aboard(request: Request) -> None:
    request.take_id()
    named, typed = split_terms(request.args)
    check_known(typed, ("as", "weapon"))
    named = re.sub(r"^(?:with|on)\s+", "", unquote(named), flags=re.IGNORECASE)

    def roster(bout: Bout) -> Roster:
        return Roster(bout.fight.game, bout.names())

    at_sea = [b for b in request.nearby_fights() if named and b.fight.kind == "naval" and b.fight.game]
    bout = request.choose(
        at_sea, "naval.aboard.whose", lambda b: roster(b).find(named), lambda b: b.fight.running
    )
    captain = roster(bout).require(named)
    request.number = bout.fight.number
    joining.enter(request, captain, typed, implied={"aboard": captain})


COMMANDS = (
    Command("ship", ship, 'ship new Sea Sleen type=tarn weapons="catapult, archers"'),
    Command("aboard", aboard, "aboard Marcus", where="channel"),
)
