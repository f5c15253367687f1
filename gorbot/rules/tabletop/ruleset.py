"""The part of the protocol that is the same for every game of sheets and hit points."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Generic, TypeVar

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, counted, squash, whole_number
from gorbot.rules.model import (
    Belonging,
    Data,
    Declaration,
    Ending,
    Entrant,
    Fate,
    Keepable,
    Kept,
    Moment,
    Owner,
    Score,
    Stakes,
    Turn,
    canonical,
)
from gorbot.rules.ruleset import Ruleset
from gorbot.rules.tabletop.field import Combatant, Field
from gorbot.rules.tabletop.sheets import MAX_ROUNDS, SheetT, SheetTables, edited, out_of_bounds, split_changes

SHEET = "sheet"  # the kind of Belonging; its name is the ruleset's logic
_OWN = ("", "own", "mine", "myown")

PackT = TypeVar("PackT", bound=SheetTables[Any])
FieldT = TypeVar("FieldT", bound=Field[Any])

_ADOPT = re.compile(r"(?:use|take|copy|from)\s+|(?:sheet|from|as|use)\s*=\s*", re.IGNORECASE)


class Tabletop(Ruleset[PackT, FieldT], Generic[PackT, FieldT, SheetT]):
    sheet_type: type[SheetT]
    terms: ClassVar[tuple[str, ...]] = ("rounds",)
    kit_terms: ClassVar[tuple[str, ...]] = ("sheet", "weapon")
    npc_term = "sheet"
    rolls_dice = True
    keeps = Keepable(SHEET, "sheet tirikelu cv=18 hp=14", ("sheets",))

    # Sheets

    @property
    def fields(self) -> Sequence[str]:
        """The fields of a sheet that a player may change."""
        return tuple(self.sheet_type.model_fields)

    @abstractmethod
    def card(self, sheet: SheetT) -> Note:
        """Show a sheet's figures, under the names by which they are changed."""

    @abstractmethod
    def entering(self, entrant: Entrant, state: FieldT) -> Combatant:
        """Make a fresh fighter for an entrant. `state` is the fight that they walk into."""

    def sheet_of(self, entrant: Entrant) -> SheetT:
        return self.sheet_type.model_validate(entrant.kit["sheet"])

    def kept_sheet(self, belongings: Sequence[Belonging]) -> Data | None:
        return next((b.data for b in belongings if (b.kind, b.name) == (SHEET, self.logic)), None)

    def outfit(self, typed: str, changes: Mapping[str, str], own: Data | None) -> Data:
        """Make a kit from a ready sheet such as `8 ogres`, or else from one's own or the default, with changes."""
        count, named = counted(typed)
        if squash(named) in _OWN and own:
            title, sheet = own["title"], self.sheet_type.model_validate(own["sheet"])
        else:
            title = (
                self.tables.default_sheet if squash(named) in _OWN else self.tables.ready(named, count != 1)
            )
            if title is None:
                raise Refusal("sheet.unknown", typed=clip(named), options=self.ready_sheets())
            sheet = self.tables.sheets[title]
        if count != 1:
            if "members" not in self.fields:
                raise Refusal("sheet.no_groups")
            changes = {"members": str(count), **changes}
        sheet = edited(sheet, changes, self.fields, self.tables.limits)
        # Numbers and a weapon's name aside, a changed sheet must not pass for the ready one.
        changed = bool(set(self._differences(sheet, title)) - {"members", "weapon"})
        return {"title": title, "changed": changed, "sheet": sheet.model_dump(mode="json")}

    def _differences(self, sheet: SheetT, title: str) -> list[str]:
        ready = self.tables.sheets.get(title)
        return [f for f in self.fields if ready is None or getattr(sheet, f) != getattr(ready, f)]

    def ready_sheets(self) -> list[str]:
        return sorted(self.tables.sheets)[:24]

    def enlist(self, terms: Data, declared: Declaration) -> Data:
        own = self.kept_sheet(declared.belongings)
        named, changes = split_changes(declared.typed.get("sheet", ""))
        if "weapon" in declared.typed:
            changes["weapon"] = declared.typed["weapon"]
        elif "weapon" in declared.usual and not (own or named):
            with suppress(Refusal):  # a character's weapon may have a name that no sheet can hold
                return self.outfit(named, {"weapon": declared.usual["weapon"], **changes}, own)
        kit = self.outfit(named, changes, own)
        # A sheet kept under one pack may be too much for another.
        sheet, limits = self.sheet_type.model_validate(kit["sheet"]), self.tables.limits
        if field := out_of_bounds(sheet, self._differences(sheet, kit["title"]), limits):
            raise Refusal("sheet.outgrown", field=field, low=limits[field][0], high=limits[field][1])
        return kit

    def describe(self, entrant: Entrant) -> Note:
        """Show an entrant's sheet. An unchanged ready one is known by its title, once it has been seen."""
        sheet, name, title = self.sheet_of(entrant), entrant.name, entrant.kit["title"]
        key = "sheet.entrant_changed" if entrant.kit["changed"] else "sheet.entrant"
        shown = note(key, name=name, title=title, card=self.card(sheet))
        if self._differences(sheet, title):
            return shown
        return shown.as_lesson(note("sheet.entrant_known", name=name, title=title))

    def keep(self, pack: str, owner: Owner, text: str) -> Kept:
        """Answer `!sheet`: show a sheet, or keep one's own."""
        own = self.kept_sheet(owner.belongings)

        def entrant(kit: Data) -> Note:
            return self.describe(Entrant(name=owner.name, side=owner.name, kit=kit))

        adopts = _ADOPT.match(text)
        named, changes = split_changes(text[adopts.end() :] if adopts else text)
        if squash(text) in ("list", "ready", "sheets", "use"):
            sheets = self.ready_sheets()
            return Kept(note("sheet.list", rules=pack, sheets=sheets, example=sheets[0]))
        if squash(text) in ("limits", "bounds", "help"):
            return Kept(self._limits(pack))
        if squash(text) in ("reset", "default", "none", "delete", "clear"):
            return Kept(
                note("sheet.reset", rules=pack, entrant=entrant(self.outfit("", {}, None))), self.logic
            )
        kit = self.outfit(named, changes, own)
        if changes or adopts:
            return Kept(note("sheet.kept", rules=pack, entrant=entrant(kit)), self.logic, kit)
        if named:
            card = self.card(self.sheet_type.model_validate(kit["sheet"]))
            return Kept(note("sheet.ready", rules=pack, title=kit["title"], card=card))
        return Kept(note("sheet.own", rules=pack, entrant=entrant(kit)))

    def _limits(self, pack: str) -> Note:
        limits, usual = self.tables.limits, self.tables.sheets[self.tables.default_sheet]
        bounded = [
            note(
                "sheet.limit_dice" if isinstance(getattr(usual, field), str) else "sheet.limit",
                field=field,
                low=limits[field][0],
                high=limits[field][1],
            )
            for field in self.fields
            if field in limits
        ]
        return note(
            "sheet.limits", rules=pack, limits=bounded, others=[f for f in self.fields if f not in limits]
        )

    def brought(self, fight: str, name: str, entrant: Entrant | None) -> Note:
        if entrant is None:
            return note("sheet.unseen", name=name, fight=fight)
        return note("sheet.in_fight", fight=fight, entrant=self.describe(entrant))

    # The field

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        if "rounds" not in typed:
            return {}
        return {"rounds": whole_number("rounds", typed["rounds"], 1, MAX_ROUNDS)}

    def last_round(self, terms: Data) -> int:
        return int(terms.get("rounds", self.tables.max_rounds))

    def admit(self, state: FieldT, entrant: Entrant, moment: Moment) -> Turn[FieldT]:
        return Turn(state.but(fighters=(*state.fighters, self.entering(entrant, state))))

    def remove(self, state: FieldT, name: str, fate: Fate, moment: Moment) -> Turn[FieldT]:
        return Turn(state.having(state.fighter(name).but(fate=fate, left_in=state.played + 1)))

    def adjust(self, state: FieldT, label: str, amount: int, moment: Moment) -> Turn[FieldT]:
        fighter = state.fighter(label)
        if fighter.fate:
            raise Refusal("adjust.out", name=label)
        state = state.having(fighter.but(hp=fighter.hp + amount))
        if fighter.hp + amount > 0 or amount > 0:
            return Turn(state)
        return self.remove(state, label, "down", moment)

    def round(self, state: FieldT) -> int:
        return state.played + 1

    def writers(self, state: FieldT) -> Sequence[str]:
        return [fighter.name for fighter in state.standing()]

    def score(self, state: FieldT) -> Sequence[Score]:
        listed = [f for f in state.fighters if not f.fate or f.left_in >= state.played]
        return [
            Score(label=f.name, shown="0", points=0)
            if f.fate == "down"
            else Score(label=f.name, shown=self.shown(f), points=max(0, f.hp))
            for f in listed
        ]

    def shown(self, fighter: Any) -> str:
        return str(fighter.hp)

    def fates(self, state: FieldT) -> Mapping[str, Fate]:
        return {fighter.name: fighter.fate for fighter in state.fighters if fighter.fate}

    def might(self, terms: Data, state: FieldT, entrant: Entrant) -> Mapping[str, int]:
        """Count each sheet as a measure of its own, since no one figure says which of two is the stronger."""
        return {canonical(entrant.kit["sheet"] | {"weapon": ""}): 1}

    def ending(self, state: FieldT, sides: Mapping[str, str]) -> Ending | None:
        ending = super().ending(state, sides)
        if ending is None and state.played >= state.last_round:
            return Ending("draw", reason=note("sheet.stalemate", rounds=state.last_round))
        return ending
