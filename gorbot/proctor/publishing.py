"""Which fights are on the site."""

from gorbot.proctor.bouts import Decided
from gorbot.proctor.feature import Feature
from gorbot.store.publication import Publication


class Publishing(Feature):
    def decided(self, decided: Decided) -> None:
        fight, store = decided.steps[-1].fight, Publication(self.app.db)
        if not fight.publish or fight.game is None:
            return
        if decided.before.game is None:
            store.add(fight.number, decided.bout.network.name, fight.channel, fight.publish)
        if decided.ended:
            store.end(fight.number, fight.last_at)

    def forget(self, person: int) -> None:
        Publication(self.app.db).remove_all_of(person)
