"""Keeping the deaths, and the list of disputes, in step with finished fights."""

from gorbot.engine.core import Feature
from gorbot.engine.sittings import Decided
from gorbot.fights import events as ev
from gorbot.store.ledgers import Deaths
from gorbot.store.listings import Dispute


class Outcomes(Feature):
    """The feature that records deaths and disputes. It is added first, since others ask who is dead."""

    def decided(self, decided: Decided) -> None:
        fight, events = decided.sitting.fight, [step.entry.event for step in decided.steps]
        if not fight.ended or all(map(ev.is_passing, events)):
            return
        Deaths(self.engine.db).enter(decided.sitting.network.name, fight)
        listings = self.engine.listings
        words = "".join(event.text for event in events if isinstance(event, ev.Argued))
        for event in events:
            if isinstance(event, ev.Disputed):
                listings.add_dispute(Dispute(fight.number, event.name, "" if event.unheard else words))
            elif isinstance(event, ev.Reviewed):
                listings.answer_disputes(fight.number)
