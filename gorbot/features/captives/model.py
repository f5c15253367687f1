"""Who is taken in a fight, by whom, and which later results end that. docs/captives.md gives the rules."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from gorbot.fights.events import Ended
from gorbot.fights.results import outcomes, taken
from gorbot.fights.state import Fight


class Fact(NamedTuple):
    """What one result did to one character."""

    kind: Literal["taken", "died", "won_free"]
    character: int
    captor: int | None = None  # who took them, unless no player did; or from whom they won free


class Freedom(NamedTuple):
    """What a fight for freedom is about, by the fighters' names."""

    captive: str
    captor: str


def captor_of(ended: Ended, fight: Fight) -> int | None:
    """Choose the captor: of the winners who are players, the first to have entered, preferring one still standing."""
    stayed = outcomes(fight)
    winners = [one for one in fight.players.values() if stayed.get(one.name) == "win"]
    return min(winners, key=lambda one: one.name in ended.fates).character if winners else None


def facts_of(fight: Fight, freedom: Freedom | None) -> list[Fact]:
    ended = fight.ended
    if ended is None or not fight.counts():
        return []
    who = {name: player.character for name, player in fight.players.items() if player.character}
    found = [Fact("taken", who[name], captor_of(ended, fight)) for name in taken(ended, fight) if name in who]
    if fight.terms.stakes == "death":  # the revived too: those whom a death has freed stay free
        found += [Fact("died", who[name]) for name in who if ended.fates.get(name) == "down"]
    if freedom and [outcomes(fight).get(name) for name in freedom] == ["win", "loss"]:
        found.append(Fact("won_free", who[freedom.captive], who[freedom.captor]))
    return found


def holds(capture: Fact, later: Iterable[Fact]) -> bool:
    """Say whether a capture has outlasted these results."""
    if capture.captor in (None, capture.character):  # a merge may have made the two one
        return False
    return not any(_ends(capture, fact) for fact in later)


def _ends(capture: Fact, fact: Fact) -> bool:
    if fact.kind == "won_free":
        return (fact.character, fact.captor) == (capture.character, capture.captor)
    return fact.character in (capture.character, capture.captor)
