"""Version 1's flags for the judge. Old fights replay through them, so their results are fixed."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from gorbot.base.text import clip
from gorbot.rules.naval.reading.brackets import BRACKETS
from gorbot.rules.naval.reading.prose import (
    MOVEMENT_MINUTES,
    any_of,
    foe_pattern,
    most_minutes,
    of_shot,
    sentences,
    weapons_fired,
)
from gorbot.rules.naval.state import ANSWERS, Post, Remark, Ship, remark
from gorbot.rules.naval.tables import NavalTables

_SHOOTS = any_of(
    r"(?<!on )(?<!the )(?<!to )(?<!hold )(?<!their )fir(?:e|es|ed|ing)|to fire|loos(?:e|es|ed|ing)|shoots?|"
    r"launch(?:es|ed)?|hurls?|lets? fly|releas(?:e|es)|volley|sends?|flings?|throws?|lobs?"
)
_READIES = any_of(r"prepar\w+|read(?:y|ies)|holds?|waits?|stands? by|not|no")
_DOINGS = {
    "move": any_of(
        r"rows?|rowing|rowed|sails? (?:on|north|south|east|west|toward\w*|away)|closes?|pulls? away"
    ),
    "turn": any_of(
        r"(?:turn|swing|veer|wheel)(?:s|ing)?(?: \w+){0,3} (?:port|starboard|north|south|east|west|about)|comes? about"
    ),
    "sails": any_of(r"(?:rais|hoist|strik|lower|furl|unfurl|drop)\w* (?:\w+ )?(?:sails?|canvas)"),
    "reload": any_of(r"reload\w*"),
    "ram": any_of(r"rams|ramming|to ram|(?:i|we) ram|shears|shearing (?:his|her|their|your|the)"),
    "grapple": any_of(r"grappl\w+|grapnels?"),
    "board": any_of(r"boards|(?:i|we|and|then) board|swarms? aboard"),
    "repair": any_of(r"repair\w*|patch\w*|douse\w*"),
}
_JOINS = any_of(r"and|then|while|as|before|after")
_ANSWERS = any_of(
    r"accept\w*|minimi[sz]\w+|evad\w+|evasi\w+|dodg\w+|block\w*|deflect\w*|shields?|miss(?:es|ed)?|swerv\w+|"
    r"(?:falls?|fell) short|splash\w*|takes? (?:the|a) (?:\w+ )?(?:hit|blow|volley|stone)|glanc\w+|graz\w+|"
    r"duck\w*|harmless\w*|douse\w*|wounded|(?:cuts?|hacks?) (?:\w+ ){0,2}(?:lines?|ropes?)|"
    r"(?:strikes?|hits?|struck|(?:crash|smash|slam|thud|tear|rip|land|punch|bit)\w*)"
    r" (?:\w+ ){0,2}(?:my|our|us|the (?:deck|hull|rail|mast|stern|bow))"
)
_HARM = (
    r"sink(?:s|ing)?|shatter\w*|destroy\w*|kill\w*|slay\w*|snap(?:s|ping)|splinter(?:s|ing)|crush\w*|cripp\w+|"
    r"topples?|toppling|burn(?:s|ing)|ablaze|aflame|holing|holes|break(?:s|ing)|smash(?:es|ing)|wreck\w*|"
    r"capsiz\w+|dies?|dead|flood\w*|tear(?:s|ing)|ripp?(?:s|ing)|collaps\w+|drown\w*"
)
_FORCED_MOVE = (
    r"(?:is|are) forced|stops?|slows?|turns?|veers?|drifts?|lists?|heels?|cannot|can't|loses?|spins?"
)
_HEDGE = any_of(
    r"aim\w*|hop\w+|try\w*|tries|attempt\w*|seek\w*|intend\w*|mean\w*|if|should|might|may|would|could"
)
_WATCHING = any_of(r"as|when|while|watch\w*|see\w*|saw")
_OURS = any_of(r"my|our|us")


def flag(tables: NavalTables, post: Post, ship: Ship, foe: Ship, attacks: int) -> Post:
    """Give the post with flags on it and on its actions. `attacks` counts the attacks that it has to answer."""
    shots = Counter[str]()
    actions = []
    for action in post.actions:
        prose, found = BRACKETS.sub(" ", action.text), list[Remark]()
        ordered = [deed.what for deed in action.deeds if deed.verb == "fire"]
        shots.update(ordered if not action.void else ())
        for weapon in _fired(tables, prose, foe) if not ordered else ():
            shots[weapon] += 1
            found += of_shot(tables, ship, weapon, shots[weapon])
        found += _of_prose(tables, prose, foe)
        actions.append(action.but(flags=tuple(found)))
    unanswered = post.lateness != "void" and not _answers(post, attacks)
    return post.but(actions=tuple(actions), flags=(remark("flag.unanswered"),) * unanswered)


def threatens(tables: NavalTables, post: Post, foe: Ship) -> bool:
    """Say whether the post is marked as an attack, or its prose seems to hold one."""
    prose = [action.text for action in post.actions if not action.void and not action.deeds]
    closes = any(_DOINGS[kind].search(text) for text in prose for kind in ("ram", "grapple"))
    return post.marked or closes or any(_fired(tables, text, foe) for text in prose)


_fired = partial(weapons_fired, _SHOOTS, _READIES)


def _of_prose(tables: NavalTables, prose: str, foe: Ship) -> Iterator[Remark]:
    doings = [kind for kind, pattern in _DOINGS.items() if pattern.search(prose)]
    doings += _fired(tables, prose, foe)
    if len(doings) > 1 and _JOINS.search(prose):
        yield remark("flag.combination", first=doings[0], second=doings[1])
    theirs = foe_pattern(foe)
    forced = re.compile(
        rf"\b(?:{theirs}(?: \w+){{0,4}} (?:{_HARM})|{theirs}(?: \w+)? (?:{_FORCED_MOVE})|forc(?:es|ing) {theirs}"
        rf"|(?:{_HARM})(?: \w+){{0,3}} (?:{theirs}|his|her|their))\b",
        re.IGNORECASE,
    )
    for sentence in sentences(prose):
        match = forced.search(sentence)
        if not match or _HEDGE.search(sentence[: match.end()]) or _OURS.search(sentence[match.start() :]):
            continue
        if not _WATCHING.search(sentence[: match.start()][-15:]):
            yield remark("flag.force", words=clip(match[0], 60))
            break
    if "move" in doings and most_minutes(prose) > MOVEMENT_MINUTES:
        yield remark("flag.overlong", limit=MOVEMENT_MINUTES)


def _answers(post: Post, attacks: int) -> bool:
    counted = [action for action in post.actions if not action.void]
    answers = [deed for deed in post.carried_out() if deed.verb in (*ANSWERS, "cut")]
    if len(answers) >= attacks or any(deed.what == "all" for deed in answers):
        return True
    prose = [BRACKETS.sub(" ", post.opening), *(action.text for action in counted if not action.deeds)]
    return any(map(_ANSWERS.search, prose))
