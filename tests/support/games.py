"""Rulesets on their own, with no fight around them."""

from functools import cache

from gorbot.config.library import load_packs
from gorbot.fights.dice import SealedDice
from gorbot.rules.model import Declaration, Entrant, Moment, Setup

MOMENT = Moment(SealedDice("unused"), 0)


@cache
def packs():
    return load_packs()


def rules(pack="gor"):
    return packs()[pack].rules


def opening(ruleset, fighters, **terms):
    """`fighters` maps each name to its side and its own terms."""
    agreed = ruleset.agree("spar", terms)
    entrants = [
        Entrant(name=name, side=side, kit=ruleset.enlist(agreed, Declaration(name, typed)))
        for name, (side, typed) in fighters.items()
    ]
    return ruleset.start(Setup(ruleset.kinds[0], "spar", None, agreed, entrants), MOMENT).state


def shown(ruleset, state):
    return {score.label: score.shown for score in ruleset.score(state)}
