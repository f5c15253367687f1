"""What has happened to a fight's characters elsewhere, and where the fight stands among the others."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, Select, func, select

from gorbot.fights.state import Fight
from gorbot.store.journals import ending_id
from gorbot.store.people.characters import Characters
from gorbot.store.tables.core import characters, fights, results, scalar
from gorbot.store.tables.standings import capture_facts as facts
from gorbot.store.tables.standings import forfeits


@dataclass(frozen=True)
class Aftermath:
    db: Connection

    def _ended_after(self, number: int) -> Select[tuple[int]]:
        at = scalar(self.db, int, select(fights.c.ended_at).where(fights.c.id == number))
        just_after = (fights.c.ended_at == at) & (ending_id(fights.c.id) > ending_id(number))
        return select(fights.c.id).where((fights.c.ended_at > at) | just_after)

    def _characters(self, fight: Fight) -> list[int]:
        known = (player.character for player in fight.players.values() if player.character)
        return [one for character in known for one in Characters(self.db).with_aliases(character)]

    def is_bound_up_with(self, fight: Fight, others: Collection[int], now: int) -> bool:
        """Say whether one of `others` has captured one of its fighters, or the reverse, and that has not lapsed."""
        own = self._characters(fight)
        holds = facts.c.captor.in_(others) & facts.c.character.in_(own)
        is_held = facts.c.character.in_(others) & facts.c.captor.in_(own)
        return bool(self.db.scalar(select(facts.c.id).where(holds | is_held, facts.c.lapses_at > now)))

    def later_fate(self, fight: Fight) -> int | None:
        """Give a later fight in which one of its fighters died, was taken, took someone or won free."""
        own, later = self._characters(fight), self._ended_after(fight.number)
        theirs = facts.c.character.in_(own) | facts.c.captor.in_(own)
        taken = select(func.max(facts.c.fight)).where(theirs, facts.c.fight.in_(later))
        died = select(characters.c.died_in).where(characters.c.id.in_(own), characters.c.died_in.in_(later))
        return scalar(self.db, int, taken) or scalar(self.db, int, died)

    def later_result(self, fight: int, character: int) -> int | None:
        """Give this character's latest result in the same channel since this fight, leaving out what it forfeited."""
        own = results.c.character.in_(Characters(self.db).with_aliases(character))
        channel = scalar(self.db, str, select(fights.c.channel).where(fights.c.id == fight))
        forfeited = [int(journal[1:]) for journal, _ in self.forfeits_by(fight) if journal.startswith("F")]
        later = self._ended_after(fight).where(fights.c.channel == channel, fights.c.id.not_in(forfeited))
        return scalar(self.db, int, select(func.max(results.c.fight)).where(own, results.c.fight.in_(later)))

    def set_forfeit(self, fight: int, journal: str, character: int, undone: bool = False) -> None:
        row = {"fight": fight, "journal": journal, "character": character, "undone": undone}
        self.db.execute(forfeits.insert().prefix_with("OR REPLACE").values(row))

    def forfeits_by(self, fight: int, **only: bool) -> list[tuple[str, int]]:
        """List the tournaments, fights and titles that were lost by a death in this fight, each with its loser."""
        query = select(forfeits).filter_by(fight=fight, **only).order_by(forfeits.c.journal.desc())
        return [(row.journal, row.character) for row in self.db.execute(query)]

    def put_in_place(self, number: int) -> None:
        """Move the results that were just entered back to where their fight ended, since ladders go by that order."""
        own = self.db.scalars(select(results.c.id).filter_by(fight=number).order_by(results.c.id)).all()
        later = select(func.min(results.c.id)).where(results.c.fight.in_(self._ended_after(number)))
        if own and (first := scalar(self.db, int, later)):
            # Ids are unique, so they pass through the negative numbers.
            moving = results.update().where(results.c.id >= first)
            self.db.execute(moving.where(results.c.fight != number).values(id=-results.c.id - len(own)))
            self.db.execute(moving.values(id=own[0] - results.c.id - first))
            self.db.execute(results.update().where(results.c.id < 0).values(id=-results.c.id))
