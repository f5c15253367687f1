"""Version 2 of sea fights. Its chart is on from the start, and its flags miss more."""

import re
from collections.abc import Mapping

from gorbot.rules.model import Data, Stakes
from gorbot.rules.naval.judging import flags
from gorbot.rules.naval.judging.forcing import (
    DRIVEN,
    HARM,
    HEDGE,
    MEANWHILE,
    MISSILE,
    MOVES,
    OURS,
    SUFFERS,
    WATCHING,
)
from gorbot.rules.naval.reading.prose import any_of, foe_pattern, of_shot, sentences
from gorbot.rules.naval.ruleset import Naval
from gorbot.rules.naval.state import Sea, Ship


def _forced(sentence: str, foe: Ship) -> str:
    """Find words that dictate what befalls the other ship. To tell what its own shot does is only an answer."""
    theirs = rf"{foe_pattern(foe)}(?! (?:\w+ )?{MISSILE}\b)"
    told = any_of(
        rf"{theirs}(?: \w+){{0,4}} (?:{SUFFERS}|{DRIVEN})|forc(?:es|ing) {theirs}"
        rf"|(?:{HARM})(?: (?!at|toward|behind)\w+){{0,3}} (?:{theirs}|his|her|their)"
        rf"|(?P<seen>{theirs}(?: \w+)? (?:{MOVES}))"
    )
    for match in told.finditer(sentence):
        before = sentence[: match.start()]
        if HEDGE.search(sentence[: match.end()]) or WATCHING.search(before[-15:]):
            continue
        if OURS.search(match[0]) or re.match(r"(?: \w+)? (?:my|our|us)\b", sentence[match.end() :]):
            continue
        if not (match["seen"] and MEANWHILE.search(before[-15:])):  # "as you turn, I follow"
            return match[0]
    return ""


class NavalV2(Naval):
    version = 2
    state_type = Sea
    reader = flags.Reader(
        lambda tables, prose, ship, foe: flags.fired(tables, prose, foe),
        of_shot,
        lambda prose, earlier, ship, foe: next(filter(None, (_forced(s, foe) for s in sentences(prose))), ""),
    )

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        return super().agree(stakes, {"chart": "on", **typed})
