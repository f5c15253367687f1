"""Reading a Heroic order: a tactic, and perhaps how far to go, which weapon and which kind of blow."""

import re
from functools import lru_cache

from gorbot.base.notes import Chatter, Note, Refusal
from gorbot.rules.heroic.sheet import KINDS, HeroicSheet, blows
from gorbot.rules.heroic.state import MELEE
from gorbot.rules.heroic.tables import DETAILS, BaseHeroicTables
from gorbot.rules.model import Order
from gorbot.rules.names import Names
from gorbot.rules.tabletop.reading import Said, Vocabulary

_WEAPON, _MISSILE = "own weapon", "own missile"
_BACK = "give ground"
# Not among DETAILS, which no tactic may be called: a host's tactic keeps any of these words that it uses.
_MORE = {
    _BACK: (
        *("gives ground", "giving ground", "back off", "backs off", "back away", "backs away"),
        *("backing away", "back up", "step back", "steps back", "backpedal", "keep distance"),
    ),
    "shoot": (*DETAILS["shoot"], "shooting", "firing", "throwing"),
    "": (*DETAILS[""], "while"),
}


def _spellings(weapon: str | None) -> list[str]:
    """List the words for a weapon: `broadsword` also answers to `broadswords` and `sword`, and `war axe` to `axe`."""
    if not weapon:
        return []
    short = [weapon.split()[-1], *(end for end in ("sword", "bow", "axe") if weapon.lower().endswith(end))]
    return [name + plural for name in (weapon, *short) for plural in ("", "s")]


@lru_cache(maxsize=256)  # a standing order is read again every round
def _vocabulary(
    tactics: tuple[tuple[str, tuple[str, ...]], ...], weapon: str, missile: str | None
) -> Vocabulary:
    return Vocabulary(
        {**dict(tactics), **DETAILS, _WEAPON: _spellings(weapon), _MISSILE: _spellings(missile)}
        | {word: others for word, others in _MORE.items() if word not in dict(tactics)}
    )


def read_order(
    tables: BaseHeroicTables, sheet: HeroicSheet, text: str, names: Names, prompt: Note
) -> tuple[Order, str | None]:
    """Read an order. Give it without its target, and then the fighter whom it names, if any."""
    spellings = tuple((name, tactic.also) for name, tactic in tables.tactics.items())
    said = _vocabulary(spellings, sheet.weapon, sheet.missile).read(text, names, prompt)
    flees = "flee" in said.meanings
    tactics = said.among(tables.tactics) or ([tables.retreat] if flees else [])
    backs, backing = _BACK in said.meanings and _BACK not in tables.tactics, tables.backing_tactics()
    shoots_running = tables.retreat in tactics and sheet.missile and said.among(("shoot", _MISSILE))
    if backing and (shoots_running or (backs and not set(tactics) & set(backing))):
        raise Refusal("heroic.how_to_back", tactics=backing, tactic=backing[0])
    if backs and not backing:
        raise Refusal("order.unclear", prompt=prompt)
    if not tactics:
        if len(said.numbers) == len(said.meanings):
            raise Chatter("order.unknown", prompt=prompt)
        raise Refusal("heroic.needs_tactic", tactics=tables.by_boldness())
    if said.numbers and not re.search(r"\bto\s+[0-9]", text, re.IGNORECASE):
        raise Refusal("heroic.how_far")  # "advance 10" could be the steps or the gap
    details = _details(said, sheet, prompt, backs)
    retreats = tables.tactics[tactics[0]].retreats
    if len(tactics) > 1 or (flees and not retreats):
        raise Refusal("order.unclear", prompt=prompt)
    if retreats and (details or "attack" in said.meanings):
        raise Refusal("heroic.only_retreat", tactic=tactics[0])
    return {"tactic": tactics[0], **details, **({"flee": True} if flees else {})}, said.target


def _details(said: Said, sheet: HeroicSheet, prompt: Note, backs: bool) -> Order:
    moves, kinds, numbers = said.among(("close", "stand")), said.among(KINDS), said.numbers
    shoots, fights = said.among(("shoot", _MISSILE)), said.among(("melee", _WEAPON))
    goes = backs or moves == ["close"]
    if len(moves) + backs > 1 or len(kinds) > 1 or (shoots and fights) or len(numbers) > goes:
        raise Refusal("order.unclear", prompt=prompt)
    details: Order = {}
    if backs:
        details |= {"back": True, "gap": max(MELEE + 1, *numbers)} if numbers else {"back": True}
    elif moves:
        details |= {"stand": True} if moves == ["stand"] else {"stop": max([MELEE, *numbers])}
    if shoots or fights:
        details["arm"] = "shoot" if shoots else "melee"
    if kinds:
        details["blow"] = kinds[0]
    _check_weapon(sheet, details)
    return details


def _check_weapon(sheet: HeroicSheet, order: Order) -> None:
    shoots = order.get("arm") == "shoot"
    if shoots and not sheet.missile:
        raise Refusal("heroic.no_missile", weapon=sheet.weapon)
    if "blow" in order:
        possible = [blow.kind for blow in blows(sheet.missile_damage if shoots else sheet.damage)]
        if order["blow"] not in possible:
            weapon = (shoots and sheet.missile) or sheet.weapon
            raise Refusal("heroic.no_such_blow", weapon=weapon, kinds=possible)


def legal_parts(tables: BaseHeroicTables, sheet: HeroicSheet, order: Order) -> Order:
    """Give the order without its target, and without anything that its tactic does not allow."""
    _check_weapon(sheet, order)
    backs = order.get("back") is True and order["tactic"] in tables.backing_tactics()
    allowed = {
        "back": backs,
        "gap": backs and order.get("gap", 0) > MELEE,
        "stand": not backs and order.get("stand") is True and "stop" not in order,
        "stop": not backs and order.get("stop", 0) >= MELEE,
        "arm": order.get("arm") in ("shoot", "melee"),
        "blow": True,
    }
    if tables.tactics[order["tactic"]].retreats:
        allowed = {"flee": order.get("flee") is True}
    return {key: value for key, value in order.items() if key == "tactic" or allowed.get(key)}


def label(order: Order) -> str:
    stop = order.get("stop")
    said = (
        order["tactic"],
        "flee" if "flee" in order else "stand" if "stand" in order else "",
        stop and ("close" if stop == MELEE else f"close to {stop}"),
        order.get("back") and (f"{_BACK} to {order['gap']}" if "gap" in order else _BACK),
        order.get("arm"),
        order.get("blow"),
    )
    return ", ".join(filter(None, said))
