"""The record of belongings that change hands in a fight, so that they can go back if it is voided."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlalchemy import Connection, Row, select

from gorbot.base.text import name_key
from gorbot.rules.model import Data, Prize
from gorbot.store.people.characters import Characters
from gorbot.store.tables.core import fights, prizes


@dataclass(frozen=True)
class Prizes:
    db: Connection

    def hand_over(self, fight: int, prize: Prize, loser: int | None, winner: int | None, now: int) -> str:
        """Move a prize to its winner, or destroy it. Give the name that it then has, or "" if nothing changes."""
        characters = Characters(self.db)
        loser, winner = (party and characters.resolve(party) for party in (loser, winner))
        parties = (loser, winner) if prize.winner else (loser,)
        if loser is None or not all(party is not None and characters.exists(party) for party in parties):
            return ""
        # Deleting it during the fight does not cheat the winner. Losing it in another does not double it.
        held = self._take(loser, prize.kind, prize.name, now)
        if held is None and self._lost_meanwhile(fight, prize, loser):
            return ""
        data = held or prize.data
        kept_as = prize.name if winner is None else self._give(winner, prize.kind, prize.name, data, now)
        row = {"fight": fight, "kind": prize.kind, "name": prize.name, "kept_as": kept_as, "data": data}
        self.db.execute(prizes.insert(), row | {"loser": loser, "winner": winner})
        return kept_as

    def _lost_meanwhile(self, fight: int, prize: Prize, loser: int) -> bool:
        opened_at = self.db.scalar(select(fights.c.opened_at).where(fights.c.id == fight))
        same = (prizes.c.loser == loser, prizes.c.kind == prize.kind, prizes.c.name == prize.name)
        query = select(prizes.c.id).join(fights).where(*same, fights.c.ended_at >= opened_at)
        return self.db.scalar(query) is not None

    def hand_back(self, fight: int, now: int) -> list[tuple[str, int]]:
        """Return a fight's prizes, each from its last holder, and list their names and owners."""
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
        if row.winner is None:
            return None
        same = (prizes.c.loser == row.winner, prizes.c.kind == row.kind, prizes.c.name == row.kept_as)
        return self.db.execute(
            select(prizes).where(prizes.c.id > row.id, *same).order_by(prizes.c.id)
        ).first()

    def _take(self, character: int, kind: str, name: str, now: int) -> Data | None:
        characters = Characters(self.db)
        character = characters.resolve(character)
        held = [one for one in characters.belongings(character, now) if one.kind == kind]
        characters.discard(character, kind, name)
        return next((one.data for one in held if name_key(one.name) == name_key(name)), None)

    def _give(self, character: int, kind: str, name: str, data: Data, now: int) -> str:
        characters = Characters(self.db)
        character = characters.resolve(character)
        taken = {name_key(one.name) for one in characters.belongings(character, now) if one.kind == kind}
        names = (name if n == 1 else f"{name} {n}" for n in count(1))
        free = next(candidate for candidate in names if name_key(candidate) not in taken)
        characters.keep(character, kind, free, data, now)
        return free
