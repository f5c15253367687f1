"""Finding the weapons that a post's prose uses, and flagging those that its ship does not carry."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from gorbot.rules.naval.armament import carried, mentioned, weapons_in
from gorbot.rules.naval.reading.prose import any_of, foe_pattern, sentences
from gorbot.rules.naval.state import Remark, Ship, remark
from gorbot.rules.naval.tables import NavalTables

MAX_USES = 12  # that are looked at, in one action

_SHOOTS = any_of(
    r"(?<!on )(?<!the )(?<!of )(?<!hold )(?<!their )fir(?:e|es|ed|ing)|loos(?:e|es|ed|ing)|shoot(?:s|ing)?|"
    r"(?:launch|hurl|pelt|shower|rain|cast|fling|throw|send|spit)(?:s|es|ed|ing)?|lets? (?:fly|go)|releas(?:e|es)|"
    r"volleys?|lobs?|fl(?:y|ies)|flung|threw|rak(?:e|es|ing)|discharg\w+|opens? up|answers? with"
)
_READIES = any_of(r"prepar\w+|read(?:y|ies)|holds?|waits?|stands? by|not|no|never|if|wish\w*")
_AT_US = any_of(r"(?:at|on|onto|upon|over|past|into|around|among|toward|towards) (?:my|our|us|me)")
_BEYOND_THE_SHOT = any_of(r"to|at|toward|towards|for|into|while|as")
_RAMS = any_of(r"(?:my|our) (?:\w+ )?ram|(?:i|we) ram|rams(?! (?:into )?(?:my|our|us|me)\b)")
_NO_SHIP_CARRIES = (
    "ballista",
    "trebuchet",
    "mangonel",
    "scorpion",
    "cannon",
    "crossbow",
    "crossbowmen",
    "slingers",
)


def used(tables: NavalTables, prose: str, ship: Ship, foe: Ship) -> list[str]:
    """List what this ship shoots with in the prose, and its ram if it uses one that it lacks."""
    theirs = rf"\b{foe_pattern(foe)}(?: (?!(?:and|the|my|our|with)\b)\w+){{1,2}}|\bbow\b"
    told = sentences(re.sub(theirs, " ", prose, flags=re.IGNORECASE))
    found = []
    for shot in _uses(_SHOOTS, told):
        if not _AT_US.search(after := shot.string[shot.end() :]):
            found += _shooters(tables, shot.string[: shot.end()] + _BEYOND_THE_SHOT.split(after)[0])
    if any(_uses(_RAMS, told)):
        mounted = carried(tables, ship.type, ship.weapons)
        found += [
            name for name, weapon in tables.weapons.items() if weapon.order == "ram" and not mounted[name]
        ]
    return list(dict.fromkeys(found))


def _uses(pattern: re.Pattern[str], told: Sequence[str]) -> list[re.Match[str]]:
    """Find where these sentences tell of a deed, and not only of making ready for it."""
    found = islice(chain.from_iterable(map(pattern.finditer, told)), MAX_USES)
    return [use for use in found if not _READIES.search(use.string[: use.end()])]


def _shooters(tables: NavalTables, text: str) -> list[str]:
    strange = mentioned(text, {name: name for name in _NO_SHIP_CARRIES if not weapons_in(tables, name)})
    return strange or [name for name in weapons_in(tables, text) if tables.weapons[name].order == "fire"]


def of_use(tables: NavalTables, ship: Ship, weapon: str, shots: int) -> Iterator[Remark]:
    """Flag a weapon that the ship does not carry, or has used too often. `shots` counts its uses in the post."""
    mounted = carried(tables, ship.type, ship.weapons)[weapon]
    if shots > mounted:
        yield remark("flag.second_shot" if mounted else "flag.undeclared", weapon=weapon)
