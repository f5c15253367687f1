"""Telling fighters in private that high stakes are in play, when someone else has chosen the moment."""

from collections.abc import Iterable

from gorbot.base.notes import note
from gorbot.engine.delivery import Delivery
from gorbot.engine.sittings import Decided, Sitting
from gorbot.fights import events as ev
from gorbot.platforms.seam import Priority


def caught_waiting(decided: Decided) -> list[str]:
    """Name those who were waiting to begin or go on, and whom this change has put into play."""
    fight, events = decided.sitting.fight, [step.entry.event for step in decided.steps]
    is_arranged = fight.part_of and isinstance(events[0], ev.Opened)
    if is_arranged or (decided.before.halt and not fight.halt):
        return list(fight.standing())
    return [one.player.name for one in events if isinstance(one, ev.Joined) and fight.joining == "ask"]


def alert_to_high_stakes(delivery: Delivery, sitting: Sitting, names: Iterable[str]) -> None:
    """Tell these fighters, since they may have looked away and could lose on the clock."""
    fight = sitting.fight
    for name in names if fight.terms.high_stakes and fight.running else ():
        if (party := sitting.parties.get(name)) and party.person:
            said = note("stakes.in_play", fight=fight.id, channel=sitting.venue, stakes=fight.terms.stakes)
            text = sitting.network.worded(said, sitting.channel)
            delivery.post(sitting.network.name, None, party.person, text, Priority.NEWS)
