"""Who has a say in a fight, and whose word it still waits for."""

from collections.abc import Iterable

from gorbot.fights import events as ev
from gorbot.fights.copying import with_fields
from gorbot.fights.state import Fight


def holdouts(fight: Fight, agreeing: Iterable[str]) -> list[str]:
    """List the fighters whose bloc has not yet agreed. The bot's own fighters agree to anything."""
    blocs = fight.rules.blocs(fight.game, fight.sides)
    people = {name: bloc for name, bloc in blocs.items() if not fight.players[name].npc}
    if fight.grew_at:  # a side's first fighter speaks for it, or a false friend could give the duel away
        people = {name: bloc for name, bloc in people.items() if name == bloc or bloc not in people}
    # Whoever walked in unasked speaks for no side but their own, and has no say until they have moved.
    invited = {bloc for name, bloc in people.items() if name not in fight.uninvited}
    voices = {
        name: bloc
        for name, bloc in people.items()
        if name not in fight.uninvited
        or (bloc not in invited and (name in fight.acted or name in fight.fought))
    } or people
    agreed = {voices.get(name) for name in agreeing}
    return [name for name, bloc in voices.items() if bloc not in agreed]


def voters(fight: Fight, motion: ev.Motion) -> list[str]:
    return [name for voted, name in fight.votes if voted == motion]


def with_stalling(fight: Fight, at: int) -> Fight:
    """Work out again who is holding up a halted fight, once someone has asked to resume it or has gone out.

    Whoever is ready to go on is not. If that leaves nobody, the others are, and their day begins now.
    """
    agreeing, with_a_say = voters(fight, "resume"), holdouts(fight, ())
    ready = {fight.sides[name] for name in agreeing if name in with_a_say}
    if not (fight.halt and ready):
        return fight
    waited_for = [name for name in fight.standing() if fight.sides[name] not in ready] or holdouts(
        fight, agreeing
    )
    if still := tuple(name for name in fight.stalling if name in waited_for):
        return with_fields(fight, stalling=still)
    return with_fields(fight, stalling=tuple(waited_for), stalling_since=at)
