"""Handing what was captured to its new owner, and back if the result is overturned."""

from collections.abc import Iterator

from gorbot.base.messages import Message
from gorbot.base.notes import Note, note
from gorbot.engine.core import Engine, Feature
from gorbot.engine.sittings import Decided
from gorbot.features.prizes.queries import Prizes
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Priority


class Handovers(Feature):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._prizes = Prizes(engine.db)

    def decided(self, decided: Decided) -> None:
        sitting, fight, network = decided.sitting, decided.sitting.fight, decided.sitting.network
        if decided.overturned:
            said = list(self._hand_back(fight))
        elif (decided.ended or decided.restored) and fight.counts() and fight.game is not None:
            said = list(self._hand_over(fight))
        else:
            return
        if said:
            message = Message(items=tuple(map(network.voice.say, said)))
            self.engine.delivery.post(network.name, fight.number, sitting.venue, message, Priority.NEWS)

    def _hand_over(self, fight: Fight) -> Iterator[Note]:
        entrants = [player.entrant() for player in fight.players.values() if player.kit is not None]
        for prize in fight.rules.prizes(fight.game, entrants):
            loser = fight.players[prize.loser].character
            winner = fight.players[prize.winner].character if prize.winner else None
            if kept_as := self._prizes.hand_over(fight.number, prize, loser, winner, self.engine.clock()):
                key = "prize.taken" if kept_as == prize.name else "prize.renamed"
                yield note(
                    key if prize.winner else "prize.lost",
                    winner=prize.winner,
                    loser=prize.loser,
                    name=prize.name,
                    kept_as=kept_as,
                    fight=fight.id,
                )

    def _hand_back(self, fight: Fight) -> Iterator[Note]:
        resolve = self.engine.characters.resolve
        names = {resolve(player.character or 0): name for name, player in fight.players.items()}
        for name, owner in self._prizes.hand_back(fight.number, self.engine.clock()):
            yield note("prize.returned", name=name, loser=names.get(resolve(owner), ""), fight=fight.id)
