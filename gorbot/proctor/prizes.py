"""Handing what was captured to its new owner, and back if the result is overturned."""

from collections.abc import Callable, Iterator

from sqlalchemy import Connection

from gorbot.chat.announce import wrap
from gorbot.fights.state import Fight
from gorbot.proctor.delivery import Delivery
from gorbot.proctor.open_fights import Decided
from gorbot.rules.notes import Note, note
from gorbot.store.characters import Characters
from gorbot.store.prizes import Prizes
from gorbot.transports.messages import Priority


class Handovers:
    def __init__(self, db: Connection, delivery: Delivery, clock: Callable[[], int]) -> None:
        self._prizes = Prizes(db)
        self._delivery = delivery
        self._clock = clock

    def decided(self, decided: Decided) -> None:
        bout, fight, network = decided.bout, decided.bout.fight, decided.bout.network
        if decided.overturned:
            said = list(self._hand_back(fight))
        elif (decided.ended or decided.restored) and fight.counts() and fight.game is not None:
            said = list(self._hand_over(fight))
        else:
            return
        for line in wrap([network.voice.say(one) for one in said], " ", network.link.width(bout.channel)):
            self._delivery.post(network.name, fight.number, bout.channel, line, Priority.NEWS)

    def _hand_over(self, fight: Fight) -> Iterator[Note]:
        entrants = [player.entrant() for player in fight.players.values() if player.kit is not None]
        for prize in fight.rules.prizes(fight.game, entrants):
            loser = fight.players[prize.loser].character
            winner = fight.players[prize.winner].character if prize.winner else None
            if kept_as := self._prizes.hand_over(fight.number, prize, loser, winner, self._clock()):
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
        resolve = Characters(self._prizes.db).resolve
        names = {resolve(player.character or 0): name for name, player in fight.players.items()}
        for name, owner in self._prizes.hand_back(fight.number, self._clock()):
            yield note("prize.returned", name=name, loser=names.get(resolve(owner), ""), fight=fight.id)
