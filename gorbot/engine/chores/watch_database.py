"""Checking the database once the bot has started, and backing it up daily."""

import logging
from datetime import UTC, datetime
from functools import partial

from gorbot.base.problems import FileProblem
from gorbot.base.text import HOUR, SECOND
from gorbot.engine.chores.off_loop import off_loop
from gorbot.engine.core import Engine
from gorbot.store.backups.damage import check_folder
from gorbot.store.backups.writing import write_daily

log = logging.getLogger(__name__)


class DatabaseWatcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._checked = False
        self._again_at = 0  # after a backup that failed

    async def watch(self) -> bool:
        """Check the database the first time, and after that back it up when due. Say whether there was work."""
        if not self._checked:
            self._checked = True
            await self._check()
            return True
        self._engine.transaction.after(self._engine.removal_record.mend)
        return await self.back_up()

    async def _check(self) -> None:
        try:
            await off_loop(partial(check_folder, self._engine.settings.data_dir))
            log.info("The database is sound.")
        except FileProblem as problem:
            log.error("%s", problem)

    async def back_up(self) -> bool:
        """Write the day's backup, if it is missing or the database has outgrown it."""
        settings, now = self._engine.settings, self._engine.clock()
        if not settings.backups.keep or now < self._again_at:
            return False
        today = datetime.fromtimestamp(now // SECOND, UTC).date()
        try:
            written = await off_loop(partial(write_daily, settings.places, today, settings.backups.keep))
        except FileProblem as problem:
            self._again_at = now + HOUR
            log.error("%s", problem)
            return True
        if written:
            log.info("Backed up to %s.", written)
        return bool(written)
