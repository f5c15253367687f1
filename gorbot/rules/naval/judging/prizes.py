"""Who has taken each captured ship, and which kept ships change hands."""

from collections.abc import Sequence

from gorbot.base.notes import Refusal
from gorbot.rules.model import Entrant, Order, Prize
from gorbot.rules.naval.state import Sea


def _takers(sea: Sea, captain: str) -> list[str]:
    """List the captains who are boarding this ship, or claim to be."""
    boarders = [name for pair in sea.waters.boardings if captain in pair for name in pair if name != captain]
    claims = [c for c in sea.waters.claims if c.ship == captain and c.outcome in ("captured", "boarded")]
    return boarders or [claim.by for claim in claims]


def check_verdict(sea: Sea, order: Order) -> None:
    for outcome, name, by in order["findings"]:
        if outcome != "captured":
            continue
        enemies = [ship.captain for ship in sea.waters.enemies(name)]
        unclear = name in sea.staked and len(_takers(sea, name) or enemies) > 1
        if by not in enemies if by else unclear:
            raise Refusal("naval.verdict.by_whom", name=name, names=enemies[:8])


def with_captors(before: Sea, sea: Sea) -> Sea:
    """Record who took each newly lost ship. Yielding gives it up, and so does forfeiting, or silence would save it."""
    captors = {}
    for ship in sea.waters.ships:
        name, takers = ship.captain, _takers(before, ship.captain)
        if ship.fate and name in sea.captors:
            captors[name] = sea.captors[name]
        elif before.waters.ship(name).fate:
            continue
        elif ship.fate in ("captured", "yielded", "forfeited"):
            enemies = [enemy.captain for enemy in before.waters.enemies(name)]
            met = [n for post in reversed(sea.log) if name in (post.by, post.to) for n in (post.by, post.to)]
            if likely := [other for other in (*takers, *met, *enemies) if other in enemies]:
                captors[name] = likely[0]
    return sea.but(captors=captors)


def prizes(sea: Sea, entrants: Sequence[Entrant]) -> list[Prize]:
    """List the staked ships that their owners lose. A captor who is taken in turn loses their prizes too.

    A sunk ship is lost as well, or scuttling would save it.
    """
    found = []
    for entrant in entrants:
        chain = [entrant.name]
        while (captor := sea.captors.get(chain[-1])) and captor not in chain:
            chain.append(captor)
        if entrant.name in sea.staked and (len(chain) > 1 or sea.waters.ship(entrant.name).fate == "down"):
            data = {"type": entrant.kit["type"], "weapons": entrant.kit["weapons"]}
            winner = chain[-1] if len(chain) > 1 else ""
            found.append(Prize("ship", sea.staked[entrant.name], data, entrant.name, winner))
    return found
