"""What a finished fight comes to for each fighter: a win, a loss or a draw, and perhaps capture."""

from typing import Literal, TypeAlias

from gorbot.fights.events import Ended
from gorbot.fights.state import Fight

Outcome: TypeAlias = Literal["win", "loss", "draw"]

OPPOSITE: dict[Outcome, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}


def outcomes(fight: Fight) -> dict[str, Outcome]:
    """Give the outcome for each character in a finished fight, except those who withdrew."""
    ended = fight.ended
    assert ended is not None
    drew = set(fight.players) if ended.how == "draw" else set()
    if drew and fight.ended_format > 1:
        # Whoever fell has lost. If nobody is left, those who fell last have drawn.
        last = max((fight.out_in[name] for name in fight.fallen()), default=0)
        drew = set(fight.standing() or (name for name in fight.fallen() if fight.out_in[name] == last))
    # No ally who comes later wins a duel for someone who did not outlast their opponent.
    beaten = {fight.first_out} if fight.first_out else set(fight.duellists).intersection(fight.fates)
    won = set(ended.winners) - beaten
    return {
        name: "draw" if name in drew else "win" if name in won else "loss"
        for name, player in fight.players.items()
        if player.character is not None and ended.fates.get(name) != "withdrawn"
    }


def duel_outcomes(fight: Fight) -> dict[str, Outcome]:
    """Give what a duel that grew into a brawl came to between its own two, unless one of them withdrew.

    A loser who outlasted the other has lost the brawl, but not the duel.
    """
    came_to = outcomes(fight)
    pair = {name: came_to[name] for name in fight.duellists if name in came_to}
    if len(pair) < 2:
        return {}
    if set(pair.values()) == {"draw"}:
        return pair
    return {
        name: "loss" if pair[name] == "loss" and fight.first_out in ("", name) else "win" for name in pair
    }


def taken(ended: Ended, fight: Fight) -> list[str]:
    """List the fighters who are captured. None is if the rules word the ending themselves, as when a ship sinks."""
    if ended.how != "win" or fight.terms.stakes != "capture" or (ended.reason and not ended.by):
        return []
    free = ("fled", "withdrawn", "forfeited") if fight.format == 1 else ("fled", "withdrawn")
    victors = {fight.sides[name] for name in ended.winners}  # nobody is taken by their own side
    out = (name for name, fate in ended.fates.items() if fate not in free and name not in fight.slain)
    return [name for name in out if fight.sides[name] not in victors]
