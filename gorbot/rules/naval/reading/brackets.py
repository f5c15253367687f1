"""Reading one order in square brackets. An order binds, so one that is unclear is asked about."""

import re
from collections.abc import Callable

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, nearest, suggest, words
from gorbot.rules.naval.armament import carried, mentioned, read_weapons, weapons_in
from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.state import ANSWERS, Deed, Ship
from gorbot.rules.naval.tables import NavalTables

BRACKETS = re.compile(r"\[([^\[\]]*)\]")
MAX_ORDER = 200  # characters

_SAILS = r"(?: (?:the|my|our|his|her|their|all|full))* (?:sails?|canvas)"
_VERBS = {
    "raise": rf"(?:raise|hoist|set|unfurl)s?{_SAILS}|sails? up|raise$",
    "strike": rf"(?:strike|lower|furl|drop)s?{_SAILS}|sails? down|strike$",
    "both": r"(?:rows?|oars?) (?:and )?sails?|sails? (?:and )?(?:rows?|oars?)|both|full speed",
    "row": r"row(?:s|ing)?|oars",
    "sail": r"sail(?:s|ing)?",
    "turn": r"turn(?:s|ing)?|steers?|heads?|heading|comes?(?= about)|hard(?= (?:to )?(?:port|starboard))",
    "grapple": r"grappl(?:e|es|ing)|(?:throws?|casts?) (?:the )?(?:grap\w+|hooks?)",
    "fire": r"fir(?:e|es|ing)|shoots?|looses?|launch(?:es)?|throws?|casts?(?= (?:\w+ )?nets?)",
    "reload": r"(?:re ?)?load(?:s|ing)?",
    "ram": r"ram(?:s|ming)?",
    "shear": r"shear(?:s|ing)?",
    "haul": r"haul(?:s|ing)?",
    "board": r"board(?:s|ing)?",
    "cut": r"cuts?|casts? off",
    "accept": r"accepts?|takes?(?= (?:the |a )?hits?)",
    "minimise": r"minimi[sz]es?",
    "evade": r"evades?|dodges?",
    "block": r"blocks?",
    "repair": r"repairs?",
    "flee": r"flees?|fleeing|escapes?",
    "arm": r"arms?|declares?|weapons",
    "wind": r"wind",
    "current": r"current",
}
_VERB = re.compile("(?:i |we )?(?:" + "|".join(f"(?P<{v}>{p})" for v, p in _VERBS.items()) + r")\b")
_JOINT = re.compile(r"\s*(?:[,;&+]|\b(?:and|then)\b)+\s*", re.IGNORECASE)
_FILLER = {
    "the",
    "a",
    "to",
    "for",
    "of",
    "at",
    "on",
    "from",
    "due",
    "hard",
    "yards",
    "yard",
    "yds",
    "yd",
    "y",
}
_FILLER |= {"degrees", "degree", "deg", "ahead", "forward", "straight", "more", "is", "ship", "flowing"}
_SIDES = {"starboard": 1, "stbd": 1, "right": 1, "port": -1, "larboard": -1, "left": -1}
_WAYS = {
    **dict.fromkeys(("around", "round"), "about"),
    **dict.fromkeys(("towards", "face", "closer"), "toward"),
    **dict.fromkeys(("astern", "backward", "backwards"), "back"),
    **dict.fromkeys(("calm", "off", "slack"), "none"),
}
_EXAMPLES = {
    "both": "row and sail 600",
    "row": "row 350",
    "sail": "sail 350",
    "flee": "flee",
    "turn": "turn starboard], [turn port 45], [turn east] or [turn toward NAME",
    "wind": "wind from north",
    "current": "current east 20",
}


def is_order(text: str) -> bool:
    return bool(_VERB.match(_plain(text)))


def _plain(text: str) -> str:
    spaced = re.sub(r"(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)", " ", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return re.sub(r"\b(north|south) (east|west)", r"\1\2", " ".join(words(spaced)))


class UnclearOrder(Refusal):
    """An order whose verb is known, and whose other words are not."""


class OrderReader:
    def __init__(self, tables: NavalTables, ship: Ship, captain_in: Callable[[str], tuple[str, str]]) -> None:
        """Read for this ship. `captain_in` gives the captain whom some words name, and the words without the name."""
        self._tables = tables
        self.ship = ship
        self._captain_in = captain_in

    def read(self, text: str) -> list[Deed]:
        """Give the orders in one pair of brackets: none if it holds prose, several if it is a combination."""
        if not is_order(text):
            return self._not_an_order(text)
        if len(text) > MAX_ORDER:
            raise Refusal("terms.too_long", term="order", limit=MAX_ORDER)
        whole = _VERB.match(_plain(text))
        assert whole is not None
        for joint in _JOINT.finditer(text) if whole.lastgroup != "arm" else ():
            first, second = text[: joint.start()], text[joint.end() :]
            if len(_plain(first)) >= whole.end() and is_order(second):
                return [*self.read(first), *self.read(second)]
        return self._deeds(whole.lastgroup or "", text)

    def _not_an_order(self, text: str) -> list[Deed]:
        parts = _plain(text).split()
        if not 0 < len(parts) <= 5:
            return []
        factual = any(part.isdigit() for part in parts) or weapons_in(self._tables, text)
        near = nearest(parts[0], _VERBS, most=1, cutoff=0.65 if factual else 0.8)
        if near or (factual and parts[0] in ("move", "go", "close", "use", "attack", "advance")):
            raise Refusal("naval.order.unknown", typed=clip(text), options=near or ["row", "sail", "fire"])
        return []

    def _deeds(self, verb: str, text: str) -> list[Deed]:
        if verb == "arm":
            listed = re.sub(
                r"^\W*(?:(?:i|we)\s+)?\w+(?:\s+(?:weapons|with))?\W*", "", text, flags=re.IGNORECASE
            )
            return [self.arm(listed)]
        at, unnamed = self._captain_in(text)
        rest = _VERB.sub("", _plain(unnamed), count=1).split()
        if verb in _EXAMPLES:
            if "-" in re.findall(r"(?:^|\s)(\S)\d", text) or re.search(r"\d\.\d", text):
                raise self._unclear(verb, text)
            return [self._steer(verb, [word for word in rest if word not in _FILLER], at, text)]
        if verb in ("fire", "reload"):
            return self._shots(verb, " ".join(rest), at, text)
        if verb in ANSWERS:
            named = weapons_in(self._tables, " ".join(rest))
            named += ["grapple"] * any(word.startswith(("grap", "hook")) for word in rest)
            named = ["all"] if verb == "accept" and {"all", "both"} & set(rest) else named
            return [Deed(verb=verb, what=what) for what in named or [""]]
        side = next((word for word in rest if word in ("port", "starboard")), "") if verb == "shear" else ""
        return [Deed(verb=verb, at=at, what=side)]

    def arm(self, listed: str) -> Deed:
        if self.ship.attacked:
            raise Refusal("naval.arm.too_late")
        if not words(listed):
            raise Refusal("command.usage", example="arm catapult, archers")
        weapons = tuple(read_weapons(self._tables, self.ship.type, listed))
        self.ship = self.ship.but(weapons=weapons)
        return Deed(verb="arm", weapons=weapons)

    def _shots(self, verb: str, rest: str, at: str, text: str) -> list[Deed]:
        tables = self._tables
        # What follows "at" is the other ship's: "catapult at his archers".
        own = re.split(r"\b(?:at|on|into|toward|towards|against)\b", rest)[0]
        named = weapons_in(tables, own) or weapons_in(tables, rest.partition("with")[2])
        ammunition = {kind: kind for weapon in tables.weapons.values() for kind in weapon.ammunition}
        loads = mentioned(rest, ammunition)
        if not named:
            aboard = [
                w for w in carried(tables, self.ship.type, self.ship.weapons) if tables.weapons[w].shoots
            ]
            named = [w for w in aboard if set(loads) <= set(tables.weapons[w].ammunition)]
            if len(named) != 1 or (set(own.split()) - _FILLER and not loads):
                options = suggest(own, aboard or tables.weapons)
                raise Refusal("naval.order.which_weapon", typed=clip(text), options=options)
        return [
            Deed(
                verb=tables.weapons[name].order if verb == "fire" else verb,
                what=name,
                at=at,
                load=next((load for load in loads if load not in tables.weapons[name].ammunition), ""),
            )
            for name in named
        ]

    def _steer(self, verb: str, rest: list[str], at: str, text: str) -> Deed:
        numbers = [int(word) for word in rest if word.isascii() and word.isdigit() and len(word) < 7]
        ways = [compass.read_point(word) or word for word in rest if not word.isdigit()]
        ways = [_WAYS.get(way, way) for way in ways if way not in ("enemy", "him", "her", "them", "target")]
        way = ways[0] if ways else "toward" if at and verb != "flee" else ""
        amount = numbers[0] if numbers else 0
        pointed = way in compass.DIRECTIONS
        if verb == "turn" and way in _SIDES:
            sound, way = amount <= 180 and numbers != [0], "starboard" if _SIDES[way] > 0 else "port"
            amount = amount or 90
        elif verb == "turn":
            sound = not numbers and (pointed or way in ("about", "toward", "away"))
        elif verb == "wind":
            sound = not numbers and (pointed or way == "none") and "to" not in words(text)
        elif verb == "current":
            sound = (pointed and amount > 0 and "from" not in words(text)) or (way == "none" and not numbers)
            if amount > self._tables.max_current:
                raise Refusal("naval.order.strong_current", limit=self._tables.max_current)
        elif verb == "flee":
            sound = pointed or way in ("", "away")
        else:
            sound = amount > 0 and (
                pointed or way in ("", "toward", "away") or (verb, way) == ("row", "back")
            )
        if not sound or len(numbers) > 1 or len(set(ways)) > 1:
            raise self._unclear(verb, text)
        return Deed(verb=verb, what="" if way == "none" else way, amount=amount, at=at)

    def _unclear(self, verb: str, text: str) -> Refusal:
        return UnclearOrder("naval.order.unclear", typed=clip(text), example=_EXAMPLES[verb])
