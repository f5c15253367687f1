"""Wording that loads, but would never be said, or not as it was meant."""

from collections.abc import Iterator, Sequence
from typing import get_args

from gorbot.base.text import suggest
from gorbot.config.library import Library
from gorbot.fights.events import Dismissed
from gorbot.rules.model import Fate, Kind
from gorbot.rules.registry import LATEST
from gorbot.wording.catalogue import plain_part, standard


def wording_slips(library: Library) -> Iterator[str]:
    catalogue, families = library.catalogue, open_families(library)
    for key in catalogue.reworded():
        if key not in standard().templates:
            family = standard().resolve(key).removesuffix(".any")
            parts = key.removeprefix(f"{family}.").split(".")
            if family in families and (fix := _misfit(family, parts, families[family])):
                yield f"{key}: the bot never says this message. {fix}."
        if any({"{", "}"} & set(plain_part(text)) for text in catalogue.templates[key]):
            yield f"{key}: a brace has no partner. Write each placeholder as {{name}}."


def open_families(library: Library) -> dict[str, list[Sequence[str]]]:
    """The keys that end in `.any` take more of their kind. These are the words that may follow each."""
    moves = sorted({move for pack in library.packs.values() for move in _move_ids(pack.tables)})
    classes = sorted({name for pack in library.packs.values() for name in pack.tables.get("classes", ())})
    toned = ("stakes.spar.place.sees", "stakes.death.place.sees")
    choices: dict[tuple[str, ...], list[Sequence[str]]] = {
        ("duel.hit", "duel.blocked"): [moves, moves],
        ("brawl.hit", "battle.hit", "battle.blocked", "battle.brief"): [moves],
        ("about", "guess.flee"): [list(LATEST)],
        ("challenge.kind",): [get_args(Kind)],
        ("event.left", "sides.gone", "naval.fate", "naval.listing.fate"): [get_args(Fate)],
        ("event.dismissed.caller", "event.dismissed.judge"): [
            get_args(Dismissed.model_fields["why"].annotation)
        ],
        ("duel.class",): [classes],
        (*(f"place.{part}" for part in ("ground", "opens", "sees", "closes")), *toned): [
            library.catalogue.places
        ],
        ("event.ruled",): [["adjourn"]],
        ("anorak.told.chose",): [["strike", "parry", "dodge"]],
        ("battle.nth",): [[str(number) for number in range(1, 1000)]],
    }
    return {family: places for names, places in choices.items() for family in names}


def _misfit(family: str, parts: Sequence[str], places: Sequence[Sequence[str]]) -> str | None:
    for n, (part, words) in enumerate(zip(parts, places, strict=False)):
        if part == "any" and n == len(parts) - 1:
            return None
        if part not in words:
            siblings = (key.rpartition(".") for key in standard().templates)
            shipped = [last for head, _, last in siblings if head == family]
            return f"In place of {part}, try: {suggest(part, dict.fromkeys([*words, *shipped]))}"
    if len(parts) < len(places):
        return "Add the other move, or .any"
    return f"End it after {parts[len(places) - 1]}" if len(parts) > len(places) else None


def _move_ids(tables: object) -> Iterator[str]:
    """At any depth, since one ruleset may hold another's table."""
    for key, value in tables.items() if isinstance(tables, dict) else ():
        if key == "moves" and isinstance(value, list):
            yield from (move["id"] for move in value if isinstance(move, dict) and "id" in move)
        yield from _move_ids(value)
