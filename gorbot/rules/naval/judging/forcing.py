"""Finding words that dictate what befalls the other ship. An attempt, or what its own shot does, is not that."""

import re
from itertools import chain, islice

from gorbot.rules.naval.reading.prose import any_of, foe_pattern, sentences
from gorbot.rules.naval.state import Ship

# Version 2 replays through the public patterns, so those are fixed.
MISSILE = (
    r"(?:stones?|arrows?|shafts?|shots?|volleys?|oil|ram|blades?|hooks?|grapnels?|nets?|missiles?|attack)"
)
HARM = (
    r"sink(?:s|ing)?|shatter\w*|destroy\w*|kill\w*|slay\w*|snap(?:s|ping)?|splinter(?:s|ing)?|crush\w*|cripp\w+|"
    r"topples?|toppling|burn(?:s|ing)?|holing|holes|break(?:s|ing)?|smash(?:es|ing)|wreck\w*|"
    r"capsiz\w+|flood\w*|swamp\w*|tear(?:s|ing)|ripp?(?:s|ing)|collaps\w+|drown\w*|ignit\w+|engulf\w+|shred\w+"
)
# What the other ship or its people are made to suffer, and to do.
SUFFERS = (
    rf"{HARM}|ablaze|aflame|alight|on fire|dies?|dead|dying|slain|sunk|holed|broken|torn|"
    r"(?:burst|erupt|explod|go)\w* (?:up )?in(?:to)? (?:\w+ ){0,3}flames?|catch\w* fire|falls?|falling|"
    r"crashing down|panic\w*|overboard|aground|helpless\w*"
)
DRIVEN = (
    r"(?:is|are|gets?|being) (?:\w+ly )?(?:forced|caught|carried|swept|dragged|driven|pushed|pulled|blown|"
    r"thrown|spun|turned|becalmed|stopped|trapped)|cannot|can['’]t"
)
MOVES = r"stops?|slows?|turns?|veers?|drifts?|lists?|heels?|loses?|spins?"
HEDGE = any_of(
    r"aim\w*|hop\w+|try\w*|tries|attempt\w*|seek\w*|intend\w*|mean\w*|if|should|might|may|would|could|will"
)
WATCHING = any_of(r"watch\w*|see\w*|saw|notic\w+")
MEANWHILE = any_of(r"as|when|while")
OURS = any_of(r"my|our|us")

MAX_RECALLED = 400  # characters before some words, in which to look for a hedge or for what a pronoun means

_HARM = rf"{HARM}|split(?:s|ting)?|crack(?:s|ing)|carr(?:ies|ying) away|(?:cut|mow|bring)(?:s|t?ing)? down"
_SUFFERS = (
    rf"(?!fall\w* (?:back|silent|in\b|into its|astern|behind|short))(?:{SUFFERS})|{DRIVEN}|founder\w*|splits?|cracks?|"
    r"go(?:es|ing)? (?:down|under)|to the bottom|tak(?:es?|ing) (?:on )?water|rolls? over|cav(?:es?|ing) in|"
    r"surrenders?|(?:pour|rush)\w* in|in (?:two|half|flames)"
)
_BEGINS = r"(?:begin|start|began)(?:s|ning|ing|ed)? to"
_BETWEEN = rf"(?: (?:{_BEGINS}|(?!(?:to|as|while|i|we|she)\b)\w+))"
_ATTEMPT = any_of(
    r"meant|so that|lest|unless|threaten\w*|ready|about to|want\w*|wish\w*|pray\w*|let|enough to"
)
_NO_SUBJECT = re.compile(r"\b(?:at|towards?|for|past|behind|near|from|after|beside) $", re.IGNORECASE)
_PURPOSE = re.compile(rf"(?:({_BEGINS})|\bto)(?: \w+ (?:and|or))? $", re.IGNORECASE)

_ARMS = rf"(?:\w+ )?(?:{MISSILE}|archers|bowmen|catapult|onager|springal|pitch|prow|beak|bolt)\b"
_PARTS = (
    r"(?:\w+ )?(?:ship|galley|hull|keel|side|planks|decks?|masts?|sails?|rigging|oars|rudder|stern|bow|"
    r"crew|men|rowers|oarsmen|helmsman)"
)
_PRONOUN = (
    rf"she|her|(?:his|their)(?= {_PARTS}\b)|the(?= (?:mast|hull|keel|(?:sea|water) (?:pours|rushes) in)\b)"
)


def forced(prose: str, earlier: str, ship: Ship, foe: Ship) -> str:
    """Give the first such words in the prose, or none. `earlier` is the prose that came before it in the post."""
    named = rf"{foe_pattern(foe)}|the other(?= (?:ship|galley|vessel|crew))"
    theirs = rf"(?:{named}|(?P<pronoun>{_PRONOUN}))\b(?! (?:\w+ )?{MISSILE}\b)"
    suffers = any_of(rf"{theirs}(?:{_BETWEEN}{{0,4}} (?:{_SUFFERS})|(?: \w+)? (?P<seen>{MOVES}))")
    harmed = any_of(rf"(?:forc(?:es|ing)|(?:{_HARM})(?: (?!at|toward|behind|and\b)\w+){{0,3}}) {theirs}")
    for sentence in sentences(prose):
        for match in islice(chain(suffers.finditer(sentence), harmed.finditer(sentence)), 8):
            pronoun, before = match["pronoun"], f"{earlier} {_before(match)}"[-MAX_RECALLED:]
            if _is_stated(match) and (not pronoun or _means_the_foe(pronoun, before, ship, foe)):
                return match[0]
        earlier = f"{earlier} {sentence}"[-MAX_RECALLED:]
    return ""


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - MAX_RECALLED) : match.start()]


def _is_stated(match: re.Match[str]) -> bool:
    """Say whether these words tell what happens, and not what is meant, is seen, or befalls the writer's own ship."""
    before, after = _before(match), match.string[match.end() : match.end() + 40]
    purpose = _PURPOSE.search(before)
    tried = HEDGE.search(before + match[0]) or _ATTEMPT.search(before) or (purpose and not purpose[1])
    seen = WATCHING.search(before[-15:]) or (match.groupdict().get("seen") and MEANWHILE.search(before[-15:]))
    ours = OURS.search(match[0]) or re.match(r"(?: \w+)? (?:my|our|us)\b", after)
    return not (tried or seen or ours or _NO_SUBJECT.search(before))


def _means_the_foe(pronoun: str, before: str, ship: Ship, foe: Ship) -> bool:
    """Say whether the last thing told before a pronoun was the writer's attack, or the other ship."""
    possessive = "her" if pronoun.lower() == "she" else pronoun.lower()
    if possessive != "the" and re.search(rf"\b{possessive} {_ARMS}", before, re.IGNORECASE):
        return False  # the writer tells their own side in the third person
    own = "|".join(re.escape(name) for name in (ship.captain, ship.name) if name)
    cues = any_of(
        rf"{foe_pattern(foe)} {_ARMS}(?: \w+){{0,6}}"
        rf"|(?P<foe>(?:my|our|his|her|their|the|(?:{own})['’]s) {_ARMS}|(?:i|we|{own}) (?:rams?|shears?|strikes?|hits?)"
        rf"|{foe_pattern(foe)})|my|our|us|me|we|{own}"
    )
    told = [bool(cue["foe"]) for cue in cues.finditer(before)]
    return told[-1:] == [True]
