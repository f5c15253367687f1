"""Setting two fighters against each other outside any fight, to see who is likely to win."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from gorbot.base.notes import Refusal
from gorbot.base.text import clip
from gorbot.fights.dice import SealedDice
from gorbot.rules.model import Declaration, Entrant, Moment, Setup, as_journalled
from gorbot.rules.ruleset import AnyRuleset

_VERSUS = re.compile(r"\s+(?:vs?\.?|versus|against)\s+|\s*,\s*", re.IGNORECASE)


def setup(rules: AnyRuleset, sides: Sequence[Declaration], typed: Mapping[str, str]) -> Setup:
    terms = rules.agree("spar", typed)
    entrants = [
        Entrant(name=side.name, side=side.name, kit=as_journalled(rules.enlist(terms, side)))
        for side in sides
    ]
    return Setup(rules.kinds[0], "spar", None, terms, entrants)


def declare(rules: AnyRuleset, first: str, second: str) -> list[Declaration]:
    """Declare two fighters, each given as a class, a sheet or a bare combat power such as `6` or `4+2`."""
    names = [clip(first), clip(second) + (" (2)" if clip(first) == clip(second) else "")]
    return [
        Declaration(name, power=sum(map(int, what.split("+"))))
        if rules.takes_bonus and re.fullmatch(r"[1-9][0-9]{0,3}(\+[0-9]{1,4})?", what)
        else Declaration(name, {rules.npc_term: what})
        for name, what in zip(names, (first, second), strict=True)
    ]


def matchup(
    rules: AnyRuleset, text: str, typed: Mapping[str, str], outfit: Callable[[str], Mapping[str, str] | None]
) -> tuple[Any, list[str]]:
    """Give the opening game and the names for `warrior vs kur`, `6 4` or `Marcus Tarl`. `outfit` looks up a nick."""
    parts = _VERSUS.split(text) if _VERSUS.search(text) else text.split()
    if len(parts) != 2:
        raise Refusal("odds.usage")
    sides = [
        side if (usual := outfit(part)) is None else Declaration(side.name, usual=usual)
        for part, side in zip(parts, declare(rules, *parts), strict=True)
    ]
    opening = rules.start(setup(rules, sides, typed), Moment(SealedDice(""), 0))
    return opening.state, [side.name for side in sides]


def exact_chances(rules: AnyRuleset, game: Any) -> tuple[Fraction, Fraction, Fraction]:
    chances = rules.chances(game)
    if chances is None:
        raise Refusal("odds.inexact")
    return chances
