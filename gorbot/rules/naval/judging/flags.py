"""Flagging what a judge may want to see in a post. Flags are guesses from English words, so they void nothing.

Flags are journalled, and old fights replay through this file. To find more, give a new version another `Reader`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gorbot.base.text import clip
from gorbot.rules.naval.judging import weapons
from gorbot.rules.naval.judging.forcing import MISSILE, forced
from gorbot.rules.naval.reading.brackets import BRACKETS
from gorbot.rules.naval.reading.prose import (
    MOVEMENT_MINUTES,
    any_of,
    foe_pattern,
    most_minutes,
    weapons_fired,
)
from gorbot.rules.naval.state import ANSWERS, Action, Post, Remark, Ship, remark
from gorbot.rules.naval.tables import NavalTables

_SPEECH = re.compile(r"\"[^\"]*\"|“[^”]*”")
_SHOOTS = any_of(
    r"(?<!on )(?<!the )(?<!of )(?<!hold )(?<!their )fir(?:e|es|ed|ing)|loos(?:e|es|ed|ing)|shoot(?:s|ing)?|"
    r"launch(?:es|ed)?|hurl(?:s|ed)?|lets? fly|releas(?:e|es)|volleys?|sends?|flings?|throws?|lobs?|fl(?:y|ies)"
)
_READIES = any_of(r"prepar\w+|read(?:y|ies)|holds?|waits?|stands? by|not|no")
_AGAIN = any_of(
    r"again|once more|(?:another|a second) (?:stone|shot|volley|flight|pot|jar|arrow) (?:follows|flies)"
)
_TWICE = any_of(r"twice|(?:two|three) (?:times|volleys|shots|stones)")
_WAY = r"(?:port|starboard|north|south|east|west|about)"
_DOINGS = {
    "move": any_of(
        r"rows?|rowing|rowed|(?<!the )(?<!your )sails? (?:on|north|south|east|west|toward\w*|away)|"
        r"clos(?:es?|ing) (?:to|in|on|the (?:gap|distance|range)|with)|we close|pulls? (?:away|alongside)|"
        r"we (?:race|run|pull|advance|approach|speed|surge|back)"
    ),
    "turn": any_of(rf"(?:turn|swing|veer|wheel)(?:s|ing)?(?: \w+){{0,3}} {_WAY}|com(?:es?|ing) about"),
    "sails": any_of(r"(?:rais|hoist|strik|lower|furl|unfurl|drop)\w* (?:(?!your)\w+ )?(?:sails?|canvas)"),
    "reload": any_of(r"reload\w*"),
    "ram": any_of(r"rams|ramming|to ram|(?:i|we) ram|shears|shearing (?:his|her|their|your|the)"),
    "grapple": any_of(r"grappl\w+|grapnels?"),
    "board": any_of(r"boards|(?:i|we|and|then) board|swarms? aboard"),
    "repair": any_of(r"repair\w*|patch\w*|douse\w*"),
}
_NEARER = any_of(r"(?:to|within) [0-9]+ (?:yards|yds)|alongside|we flee")
_JOINS = re.compile(r"\b(?:and|then|while|as|before|after)\b|,", re.IGNORECASE)
_ANSWERS = any_of(
    r"accept\w*|minimi[sz]\w+|evad\w+|evasi\w+|dodg\w+|block\w*|deflect\w*|shields|miss(?:es|ed)?|swerv\w+|"
    r"(?:falls?|fell) short|splash\w*|takes? (?:the|a) (?:\w+ )?(?:hit|blow|volley|stone)|glanc\w+|graz\w+|"
    r"duck\w*|harmless\w*|douse\w*|smother\w*|wounded|just in time|(?:cuts?|hacks?) (?:\w+ ){0,2}(?:lines?|ropes?)|"
    r"(?:of )?my (?:men|crew|rowers) (?:go down|fall|die)|"
    r"(?:strikes?|hits?|struck|(?:crash|smash|slam|thud|tear|rip|land|punch|bit|spread)\w*)"
    r" (?:\w+ ){0,2}(?:my|our|us|the (?:deck|hull|rail|mast|stern|bow))"
)
_BACK = any_of(
    r"had (?:already|secretly|earlier|previously|quietly|long since|in fact)|all along|the whole time|"
    r"unbeknown\w*|unknown to you|(?:you|u) (?:did not|didn['’]t|never|failed to) (?:know|see|notice)|"
    r"(?:in|during) (?:my|our|the) (?:last|previous|earlier|first) (?:post|turn|move)|"
    r"before (?:you|your \w+|that|the \w+)(?: \w+)? (?:\w+ed|could|struck|hit|came|shot|fell)|"
    r"(?:actually|in fact|in truth|really),? (?:i|we) (?:had|never|did|was|were|\w+ed)|"
    r"(?:i|we) (?:actually|never really) (?:had|never|did|was|were|\w+ed)|earlier,? (?:i|we|my|our)|"
    r"(?:i|we) had (?:\w+ ){1,6}(?:earlier|ago|beforehand)|"
    r"while you were [^.]{1,40} had|(?:i|we) meant to say|forgot to (?:say|mention|post)|retroactive\w*"
)
_LONG = any_of(r"(?:an|one|two|\d+) (?:hours?|ahns?)|for hours|all (?:day|night|morning)")
_UNANSWERED = remark("flag.unanswered")


class Reader(NamedTuple):
    """The parts of reading prose in which versions differ. The defaults are today's."""

    used: Callable[[NavalTables, str, Ship, Ship], list[str]] = weapons.used
    of_use: Callable[[NavalTables, Ship, str, int], Iterator[Remark]] = weapons.of_use
    forced: Callable[[str, str, Ship, Ship], str] = forced


def narration(text: str) -> str:
    """Give the text without its orders and quoted speech, since a spoken threat does no damage."""
    return _SPEECH.sub(" ", BRACKETS.sub(" ", text))


def flag(reader: Reader, tables: NavalTables, post: Post, ship: Ship, foe: Ship, attacks: int) -> Post:
    """Give the post with flags on it and on its actions. `attacks` counts the attacks that it has to answer."""
    shots, actions, told = Counter[str](), [], narration(post.opening)
    own = list(_of_telling(reader.forced(told, "", ship, foe), told))
    for action in post.actions:
        prose, found = narration(action.text), list[Remark]()
        ordered = [deed.what for deed in action.deeds if deed.verb == "fire"]
        shots.update(ordered if not action.void else ())
        for weapon in () if ordered else reader.used(tables, prose, ship, foe) or _fired_again(prose, shots):
            shots[weapon] += 1 + bool(_TWICE.search(prose))
            found += reader.of_use(tables, ship, weapon, shots[weapon])
        found += _of_doings(tables, prose, foe)
        found += _of_telling(reader.forced(prose, told, ship, foe), prose)
        actions.append(action.but(flags=tuple(found)))
        told = f"{told} {prose}"
    unanswered = post.lateness != "void" and not _answers(post, attacks, foe)
    return post.but(actions=tuple(actions), flags=(*own, *[_UNANSWERED] * unanswered))


def flag_added(reader: Reader, tables: NavalTables, post: Post, ship: Ship, foe: Ship, earlier: int) -> Post:
    """Flag the actions added to a post. The `earlier` ones keep their flags, as the log may have lost their words."""
    added = flag(reader, tables, post, ship, foe, 0).actions[earlier:]
    answered = _answers(post.but(opening="", lead=(), actions=added), 1, foe)
    flags = tuple(found for found in post.flags if not (answered and found == _UNANSWERED))
    return post.but(actions=(*post.actions[:earlier], *added), flags=flags)


def threatens(tables: NavalTables, post: Post, foe: Ship) -> bool:
    """Say whether the post is marked as an attack, or its prose seems to hold one."""
    prose = [narration(action.text) for action in post.actions if not action.void and not action.deeds]
    closes = any(_DOINGS[kind].search(text) for text in prose for kind in ("ram", "grapple", "board"))
    return post.marked or closes or any(fired(tables, text, foe) for text in prose)


def moves_in_prose(post: Post) -> bool:
    """Say whether the ship seems to go somewhere with no order to move it."""

    def moves(action: Action) -> bool:
        if any(deed.verb in ("row", "sail", "both", "flee", "haul") for deed in action.deeds):
            return False
        prose = narration(action.text)
        return bool(_DOINGS["move"].search(prose) or _NEARER.search(prose))

    return any(map(moves, post.actions))


fired = partial(weapons_fired, _SHOOTS, _READIES)


def _fired_again(prose: str, shots: Counter[str]) -> list[str]:
    """Give the last weapon fired, if the prose tells of another shot and names none, as in "it fires again"."""
    again = _AGAIN.search(prose)
    return list(shots)[-1:] if again and (" " in again[0] or _SHOOTS.search(prose)) else []


def _of_doings(tables: NavalTables, prose: str, foe: Ship) -> Iterator[Remark]:
    own = re.sub(rf"\b{foe_pattern(foe)}(?: \w+){{1,2}}", " ", prose, flags=re.IGNORECASE)
    doings = [kind for kind, pattern in _DOINGS.items() if pattern.search(own)] + fired(tables, prose, foe)
    if len(doings) > 1 and _JOINS.search(prose):
        yield remark("flag.combination", first=doings[0], second=doings[1])
    if "move" in doings and (most_minutes(prose) > MOVEMENT_MINUTES or _LONG.search(prose)):
        yield remark("flag.overlong", limit=MOVEMENT_MINUTES)


def _of_telling(forcing: str, prose: str) -> Iterator[Remark]:
    if forcing:
        yield remark("flag.force", words=clip(forcing, 60))
    if back := _BACK.search(prose):
        yield remark("flag.back", words=clip(back[0], 60))


def _answers(post: Post, attacks: int, foe: Ship) -> bool:
    answers = [deed for deed in post.carried_out() if deed.verb in (*ANSWERS, "cut")]
    if len(answers) >= attacks or any(deed.what == "all" for deed in answers):
        return True
    told = [post.opening, *(action.text for action in post.actions if not action.void and not action.deeds)]
    named = any_of(rf"{foe_pattern(foe)} (?:\w+ )?{MISSILE}")
    return any(_ANSWERS.search(prose) or named.search(prose) for prose in map(narration, told))
