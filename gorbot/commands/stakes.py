"""Making sure that whoever agrees to capture or death has seen the stakes, and will see the fight.

A decoy, a flood of posts or a fight in another thread could otherwise have them lose it on the clock, unawares.
"""

from gorbot.base.notes import Refusal, note
from gorbot.base.text import SECOND
from gorbot.commands.request import Request
from gorbot.engine.sittings import Sitting
from gorbot.fights.values import Terms


def _is_at_risk(request: Request, terms: Terms) -> bool:
    return terms.high_stakes and not request.user.person  # a guest's page shows them the terms and the fight


def require_in_sight(request: Request, venue: str, terms: Terms) -> None:
    """Refuse high stakes that are agreed to in another channel or thread. In private, say what and where they are."""
    if _is_at_risk(request, terms) and request.venue != venue:
        if request.channel:
            raise Refusal("stakes.elsewhere", stakes=terms.stakes, channel=venue)
        request.acknowledge(note("stakes.fought_in", stakes=terms.stakes, channel=venue))


def require_seen(request: Request, sitting: Sitting) -> None:
    """Do as `require_in_sight` does, and also ask for a fight's name if its terms were not there to be read."""
    fight, is_named = sitting.fight, request.number and not request.missed_at
    is_held_back = request.engine.delivery.holds_back(fight.number, fight.opened_at + SECOND)
    is_unseen = not request.channel or (request.is_here(sitting) and is_held_back)
    if _is_at_risk(request, fight.terms) and is_unseen and not is_named:
        raise Refusal("stakes.unannounced", fight=fight.id, stakes=fight.terms.stakes)
    require_in_sight(request, sitting.venue, fight.terms)
