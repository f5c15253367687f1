"""Belongings that change hands in a fight, and go back if it is voided."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlalchemy import Connection, Row, select

from gorbot.rules.model import Data, Prize
from gorbot.store.characters import Characters
from gorbot.store.journals import name_key
from gorbot.store.tables import prizes


@dataclass(frozen=True)
class Prizes:
    db: Connection

    def hand_over(self, fight: int, prize: Prize, loser: int | None, winner: int | None, now: int) -> str:
        """The name under which the winner keeps it, or none if it stays where it is."""
        characters = Characters(self.db)
        if loser is None or winner is None or not all(map(characters.exists, (loser, winner))):
            return ""
        # Deleting it during the fight does not cheat the winner.
        data = self._take(loser, prize.kind, prize.name, now) or prize.data
        kept_as = self._give(winner, prize.kind, prize.name, data, now)
        row = {"fight": fight, "kind": prize.kind, "name": prize.name, "kept_as": kept_as, "data": data}
        self.db.execute(prizes.insert(), row | {"loser": loser, "winner": winner})
        return kept_as

    def hand_back(self, fight: int, now: int) -> list[tuple[str, int]]:
        """Each thing's name and owner. One that has been lost again since comes back from its last holder."""
        returned = list[tuple[str, int]]()
        for first in self.db.execute(select(prizes).where(prizes.c.fight == fight)).all():
            last = first
            while onward := self._strike_off(last):
                last = onward
            if last.winner is not None:
                self._take(last.winner, last.kind, last.kept_as, now)
            if first.loser is not None:
                returned.append(
                    (self._give(first.loser, first.kind, first.name, first.data, now), first.loser)
                )
        return returned

    def _strike_off(self, row: Row[Any]) -> Row[Any] | None:
        """Forget one handover, and give the next of the same thing."""
        self.db.execute(prizes.delete().where(prizes.c.id == row.id))
        same = (prizes.c.loser == row.winner, prizes.c.kind == row.kind, prizes.c.name == row.kept_as)
        return self.db.execute(
            select(prizes).where(prizes.c.id > row.id, *same).order_by(prizes.c.id)
        ).first()

    def _take(self, character: int, kind: str, name: str, now: int) -> Data | None:
        characters = Characters(self.db)
        held = [b for b in characters.belongings(character, now) if b.kind == kind]
        characters.discard(character, kind, name)
        return next((b.data for b in held if name_key(b.name) == name_key(name)), None)

    def _give(self, character: int, kind: str, name: str, data: Data, now: int) -> str:
        characters = Characters(self.db)
        taken = {name_key(b.name) for b in characters.belongings(character, now) if b.kind == kind}
        names = (name if n == 1 else f"{name} {n}" for n in count(1))
        free = next(candidate for candidate in names if name_key(candidate) not in taken)
        characters.keep(character, kind, free, data, now)
        return free
