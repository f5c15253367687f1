"""Showing and keeping sheets for the dice rulesets."""

import re
from contextlib import suppress
from typing import Any, TypeAlias

from gorbot.proctor.enrolling import character_of
from gorbot.proctor.request import Command, Request
from gorbot.rules.model import Data, Entrant
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.tabletop.ruleset import SHEET, Tabletop
from gorbot.rules.tabletop.sheets import split_changes
from gorbot.rules.text import squash

Rules: TypeAlias = Tabletop[Any, Any, Any]

_RULES_TERM = re.compile(r"\brules\s*=\s*(\S+)", re.IGNORECASE)
_ADOPT = re.compile(r"(?:use|take|copy|from)\s+|(?:sheet|from|as|use)\s*=\s*", re.IGNORECASE)
_IDLE = re.compile(r"^(?:set|show|edit)\b\s*", re.IGNORECASE)


def sheet(request: Request) -> None:
    request.take_id()
    if shown := _in_fight(request):
        request.reply(shown)
        return
    pack, rules, text = _rules_meant(request)
    characters, now = request.office.characters, request.office.clock()
    character = character_of(request.office, request.venue, request.user)
    own = rules.kept_sheet(characters.belongings(character.id, now))

    def entrant(kit: Data) -> Note:
        return rules.describe(Entrant(name=character.name, side=character.name, kit=kit))

    adopts = _ADOPT.match(text)
    named, changes = split_changes(text[adopts.end() :] if adopts else text)
    if squash(text) in ("list", "ready", "sheets", "use"):
        sheets = rules.ready_sheets()
        request.reply(note("sheet.list", rules=pack, sheets=sheets, example=sheets[0]))
    elif squash(text) in ("limits", "bounds", "help"):
        request.reply(_limits(pack, rules))
    elif squash(text) in ("reset", "default", "none", "delete", "clear"):
        characters.discard(character.id, SHEET, rules.logic)
        request.reply(note("sheet.reset", rules=pack, entrant=entrant(rules.outfit("", {}, None))))
    elif changes or adopts:
        kit = rules.outfit(named, changes, own)
        characters.keep(character.id, SHEET, rules.logic, kit, now)
        request.reply(note("sheet.kept", rules=pack, entrant=entrant(kit)))
    elif named:
        kit = rules.outfit(named, {}, own)
        card = rules.card(rules.sheet_type.model_validate(kit["sheet"]))
        request.reply(note("sheet.ready", rules=pack, title=kit["title"], card=card))
    else:
        request.reply(note("sheet.own", rules=pack, entrant=entrant(rules.outfit("", {}, own))))


def _in_fight(request: Request) -> Note | None:
    """The sheet that a named fighter, or else the asker, has brought to an open fight."""
    if squash(request.args) in map(squash, request.office.library.packs):
        return None
    named = request.named_fight()
    for bout in [named] if named else [*request.office.desk.of(request.person), *request.nearby_fights()]:
        fight, name = bout.fight, None
        with suppress(Refusal):
            name = bout.names().find(request.args) if request.args else request.fighter_name(bout)
        if name and name in fight.players and isinstance(fight.rules, Tabletop):
            player = fight.players[name]
            if player.kit is not None:
                return note("sheet.in_fight", fight=fight.id, entrant=fight.rules.describe(player.entrant()))
            if request.args:
                return note("sheet.unseen", name=name, fight=fight.id)
    return None


def _rules_meant(request: Request) -> tuple[str, Rules, str]:
    """The pack that is named, else that of the user's fight, else the channel's; and the other words."""
    packs = {
        name: pack.rules
        for name, pack in request.office.library.packs.items()
        if isinstance(pack.rules, Tabletop)
    }
    by_key, text = {squash(name): name for name in packs}, _IDLE.sub("", request.args)
    if term := _RULES_TERM.search(text):
        text = f"{term[1]} {_RULES_TERM.sub('', text)}"
    parts = text.split()
    for size in (2, 1):  # "anorak c" as well as "anorak-c"
        if name := by_key.get(squash(" ".join(parts[:size]))):
            return name, packs[name], _IDLE.sub("", " ".join(parts[size:]))
    usual = request.venue.settings.room(request.channel or "").defaults.get("rules", "").lower()
    implied = [name for name in (*(bout.fight.pack for bout in request.own_fights()), usual) if name in packs]
    if term or not implied:
        raise Refusal("sheet.which", example="tirikelu", packs=list(packs))
    return implied[0], packs[implied[0]], text


def _limits(pack: str, rules: Rules) -> Note:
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


COMMANDS = (Command("sheet", sheet, "sheet tirikelu cv=18 hp=14", ("sheets",)),)
