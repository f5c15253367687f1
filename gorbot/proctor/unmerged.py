"""Voiding and unlisting what was fought with someone's characters under a merge that has been undone.

There may be any number of such fights, so they are listed on disk and taken a few at a time, the latest first.
"""

from __future__ import annotations

import logging
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import select

from gorbot.fights import rulings
from gorbot.proctor.background import NotReady
from gorbot.proctor.bouts import Bout
from gorbot.proctor.enrolling import free_name
from gorbot.proctor.feature import Feature
from gorbot.proctor.network import Network
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import MINUTE, SECOND
from gorbot.store.journals import DamagedFight
from gorbot.store.tables import fights
from gorbot.store.unmerged_fights import unmerged_fights

if TYPE_CHECKING:
    from gorbot.proctor.app import App

AT_ONCE = 5
THEN_EVERY = 5 * SECOND  # since each void takes a line in its channel

log = logging.getLogger(__name__)


class Unmerged(Feature):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._look_at: int | None = None
        self._unreadable: set[int] = set()  # these are tried again at the next start

    def start(self, network: Network) -> None:
        self._look_at = 0

    def next_alarm(self) -> int | None:
        return self._look_at or None

    def tick(self) -> None:
        if self._look_at is not None and self.app.clock() >= self._look_at:
            self._look_at = self.app.clock() + MINUTE  # if it fails
            with self.app.transaction.guard("voiding the fights of an undone merge"):
                self._work(1)

    def begin(self) -> None:
        self._work(AT_ONCE)

    def _work(self, most: int) -> None:
        """Deal with every open fight on the list, and with so many finished ones."""
        app = self.app
        query = select(unmerged_fights, fights.c.network).join(fights)
        query = query.where(fights.c.network.in_(app.networks), fights.c.id.not_in(self._unreadable))
        ended = query.where(fights.c.ended_at.is_not(None)).order_by(fights.c.id.desc()).limit(most)
        rows = [*app.db.execute(query.where(fights.c.ended_at.is_(None))), *app.db.execute(ended)]
        for row in rows:
            try:
                bout = app.open_fights.find(app.networks[row.network], row.fight)
            except NotReady as need:
                self._wait_for(need, row.fight)
                return
            except DamagedFight as damage:
                self._pass_over(row.fight, damage)
                continue
            if bout:
                self._void(bout, row.characters, row.proctor)
            app.transaction.schedule()
            app.db.execute(unmerged_fights.delete().filter_by(fight=row.fight))
        self._look_at = app.clock() + THEN_EVERY if rows else None

    def _pass_over(self, number: int, error: Exception) -> None:
        log.error("Cannot void F%s: %s", number, error)
        self._unreadable.add(number)

    def _wait_for(self, need: NotReady, number: int) -> None:
        self._look_at = self.app.clock() + MINUTE
        with suppress(Refusal):  # too many are waiting
            self.app.background.wait_for(
                need, "unmerged", partial(self._work, 1), partial(self._pass_over, number)
            )

    def _void(self, bout: Bout, characters: list[int], proctor: str) -> None:
        app, fight, network = self.app, bout.fight, bout.network
        theirs = {name: one.character for name, one in fight.players.items() if one.character in characters}
        if fight.game is None:  # a challenge stands if its owner has the seat, and has yet to take it up
            theirs = {
                name: one for name, one in theirs.items() if bout.name_of(app.owners.person(one)) != name
            }
        if not theirs or (fight.ended and fight.game is None):
            return
        app.publishing.unlist(fight.number)
        if not fight.ended or fight.counts():
            # Nobody rules in their own fight, so the bot does it for a proctor who had a part in this one.
            had_a_part = proctor in fight.rulers or free_name(proctor, bout) != proctor
            by = (
                proctor
                if proctor and not had_a_part
                else free_name(network.link.nick, bout, list(fight.rulers))
            )
            why = network.voice.say(note("merge.fought_since"))
            app.open_fights.act(bout, partial(rulings.void, by=by, reason=why))
