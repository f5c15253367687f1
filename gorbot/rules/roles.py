"""`role=`: whether the challenger attacks or defends."""

from collections.abc import Mapping

from gorbot.base.notes import Note, note
from gorbot.base.text import pick
from gorbot.rules.model import Data, Entrant, Setup

_DEFENDS = dict.fromkeys(("attack", "attacker", "attacking"), False) | dict.fromkeys(
    ("defend", "defender", "defending", "defence", "defense"), True
)


def agree_role(typed: Mapping[str, str]) -> Data:
    return {"role": "defend"} if pick("role", typed.get("role", "attack"), _DEFENDS) else {}


def attacker(setup: Setup) -> Entrant:
    challenger = setup.entrants[0]
    if "role" not in setup.terms:
        return challenger
    return next(entrant for entrant in setup.entrants if entrant.side != challenger.side)


def told_roles(setup: Setup) -> list[Note]:
    """Announce the roles if the challenger defends. It goes without saying that a challenger attacks."""
    if "role" not in setup.terms:
        return []
    return [note("roles.swapped", attacker=attacker(setup).name, defender=setup.entrants[0].name)]
