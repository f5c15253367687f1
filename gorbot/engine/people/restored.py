"""Carrying removals into the open fights, tournaments, titles and scenes that a restore has brought back."""

from functools import partial

from gorbot.base.notes import note
from gorbot.engine.core import Feature
from gorbot.engine.network import Network
from gorbot.fights import entering, rulings
from gorbot.store.removals import OFF_SITE, Removals


class Restored(Feature):
    """The feature that applies removals again at the start. It comes last, since the others must have started."""

    def start(self, network: Network) -> None:
        engine, removals = self.engine, Removals(self.engine.db)
        unlisted, last_off = removals.subjects("unlist"), max(removals.subjects(f"{OFF_SITE}F"), default=0)
        with engine.transaction.guard("applying removals again"):
            engine.transaction.schedule()
            removals.settle(network.name, self._forget)
        for sitting in engine.open_fights.held_in(network, None):
            with engine.transaction.guard(f"applying removals to {sitting.fight.id}"):
                # Nobody is forgotten while they fight, so such a fight had ended, and its ending is lost.
                deserted = ("fighter", None) in sitting.parties.values()
                number = sitting.fight.number
                if sitting.fight.publish and (deserted or number in unlisted or number <= last_off):
                    engine.open_fights.act(sitting, entering.unlist)
                if deserted and not sitting.fight.ended:
                    reason = network.voice.say(note("erasure.ending_lost"))
                    engine.open_fights.act(
                        sitting, partial(rulings.void, by=network.settings.nick, reason=reason)
                    )

    def _forget(self, person: int) -> None:
        for feature in self.engine.features:
            feature.forget(person)
