"""The `!sheet` command: showing sheets, and keeping one's own."""

import re
from typing import TYPE_CHECKING, Any

from gorbot.rules.model import Data, Entrant, Kept, Owner
from gorbot.rules.notes import Note, note
from gorbot.rules.tabletop.sheets import split_changes
from gorbot.rules.text import squash

if TYPE_CHECKING:
    from gorbot.rules.tabletop.ruleset import Tabletop

_ADOPT = re.compile(r"(?:use|take|copy|from)\s+|(?:sheet|from|as|use)\s*=\s*", re.IGNORECASE)


def keep_sheet(rules: "Tabletop[Any, Any, Any]", pack: str, owner: Owner, text: str) -> Kept:
    own = rules.kept_sheet(owner.belongings)

    def entrant(kit: Data) -> Note:
        return rules.describe(Entrant(name=owner.name, side=owner.name, kit=kit))

    adopts = _ADOPT.match(text)
    named, changes = split_changes(text[adopts.end() :] if adopts else text)
    if squash(text) in ("list", "ready", "sheets", "use"):
        sheets = rules.ready_sheets()
        return Kept(note("sheet.list", rules=pack, sheets=sheets, example=sheets[0]))
    if squash(text) in ("limits", "bounds", "help"):
        return Kept(_limits(pack, rules))
    if squash(text) in ("reset", "default", "none", "delete", "clear"):
        return Kept(note("sheet.reset", rules=pack, entrant=entrant(rules.outfit("", {}, None))), rules.logic)
    kit = rules.outfit(named, changes, own)
    if changes or adopts:
        return Kept(note("sheet.kept", rules=pack, entrant=entrant(kit)), rules.logic, kit)
    if named:
        card = rules.card(rules.sheet_type.model_validate(kit["sheet"]))
        return Kept(note("sheet.ready", rules=pack, title=kit["title"], card=card))
    return Kept(note("sheet.own", rules=pack, entrant=entrant(kit)))


def _limits(pack: str, rules: "Tabletop[Any, Any, Any]") -> Note:
    limits, usual = rules.tables.limits, rules.tables.sheets[rules.tables.default_sheet]
    bounded = [
        note(
            "sheet.limit_dice" if isinstance(getattr(usual, field), str) else "sheet.limit",
            field=field,
            low=limits[field][0],
            high=limits[field][1],
        )
        for field in rules.fields
        if field in limits
    ]
    return note(
        "sheet.limits", rules=pack, limits=bounded, others=[f for f in rules.fields if f not in limits]
    )
