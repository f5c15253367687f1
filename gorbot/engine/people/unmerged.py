"""Voiding and unlisting what was fought with someone's characters under a merge that has been undone.

There may be any number of such fights, so they are listed on disk and taken a few at a time, the latest first.
"""

import logging
from contextlib import suppress
from functools import partial

from sqlalchemy import select

from gorbot.base.notes import Refusal, note
from gorbot.base.text import MINUTE, SECOND
from gorbot.engine.background import NotReady
from gorbot.engine.core import Engine, Feature
from gorbot.engine.enrolling import free_name
from gorbot.engine.network import Network
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import give_back, owed_back
from gorbot.fights import rulings
from gorbot.store.journals import DamagedFight
from gorbot.store.tables.core import fights
from gorbot.store.tables.unmerged_fights import unmerged_fights

AT_ONCE = 5
THEN_EVERY = 5 * SECOND  # since each void takes a message in its channel

log = logging.getLogger(__name__)


class Unmerged(Feature):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._look_at: int | None = None
        self._unreadable: set[int] = set()  # these are tried again at the next start

    def start(self, network: Network) -> None:
        self._look_at = 0

    def next_alarm(self) -> int | None:
        return self._look_at or None

    def tick(self) -> None:
        if self._look_at is not None and self.engine.clock() >= self._look_at:
            self._look_at = self.engine.clock() + MINUTE  # if it fails
            with self.engine.transaction.guard("voiding the fights of an undone merge"):
                self._work(1)

    def begin(self) -> None:
        self._work(AT_ONCE)

    def _work(self, most: int) -> None:
        """Deal with every open fight on the list, and with so many finished ones."""
        engine = self.engine
        query = select(unmerged_fights, fights.c.network).join(fights)
        query = query.where(fights.c.network.in_(engine.networks), fights.c.id.not_in(self._unreadable))
        ended = query.where(fights.c.ended_at.is_not(None)).order_by(fights.c.id.desc()).limit(most)
        rows = [*engine.db.execute(query.where(fights.c.ended_at.is_(None))), *engine.db.execute(ended)]
        for row in rows:
            try:
                sitting = engine.open_fights.find(engine.networks[row.network], row.fight)
            except NotReady as need:
                self._wait_for(need, row.fight)
                return
            except DamagedFight as damage:
                self._pass_over(row.fight, damage)
                continue
            if sitting:
                self._void(sitting, row.characters, row.proctor)
            engine.transaction.schedule()
            engine.db.execute(unmerged_fights.delete().filter_by(fight=row.fight))
        self._look_at = engine.clock() + THEN_EVERY if rows else None

    def _pass_over(self, number: int, error: Exception) -> None:
        log.error("Cannot void F%s: %s", number, error)
        self._unreadable.add(number)

    def _wait_for(self, need: NotReady, number: int) -> None:
        self._look_at = self.engine.clock() + MINUTE
        with suppress(Refusal):  # too many are waiting
            self.engine.background.wait_for(
                need, "unmerged", partial(self._work, 1), partial(self._pass_over, number)
            )

    def _void(self, sitting: Sitting, characters: list[int], proctor: str) -> None:
        engine, fight, network = self.engine, sitting.fight, sitting.network
        theirs = {name: one.character for name, one in fight.players.items() if one.character in characters}
        if fight.game is None:  # a challenge stands if its owner has the seat, and has yet to take it up
            theirs = {
                name: one
                for name, one in theirs.items()
                if sitting.name_of(engine.owners.person(one)) != name
            }
        if not theirs or (fight.ended and fight.game is None):
            return
        for feature in engine.features:
            feature.disowned(fight.number)
        if not fight.ended or fight.counts():
            # Nobody rules in their own fight, so the bot does it for a proctor who had a part in this one.
            had_a_part = proctor in fight.rulers or free_name(proctor, sitting) != proctor
            bot = free_name(network.link.nick, sitting, list(fight.rulers))
            by = proctor if proctor and not had_a_part else bot
            why = network.voice.say(note("merge.fought_since"))
            engine.open_fights.act(sitting, partial(rulings.void, by=by, reason=why))
            self._give_back(sitting, proctor)

    def _give_back(self, fatal: Sitting, proctor: str) -> None:
        """Undo what a death in a fight that is now void forfeited. Its fights join the list."""
        for journal, character in owed_back(self.engine, fatal.fight.number):
            if journal.startswith("F"):
                row = {"fight": int(journal[1:]), "characters": [character], "proctor": proctor}
                self.engine.db.execute(unmerged_fights.insert().prefix_with("OR IGNORE").values(row))
            else:
                with suppress(Refusal):  # play has gone on there
                    give_back(self.engine, fatal, None, journal, character)
