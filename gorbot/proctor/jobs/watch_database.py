"""Checking the database once the bot has started, and backing it up daily."""

import logging
from datetime import UTC, date, datetime
from functools import partial

from gorbot.proctor.app import App
from gorbot.proctor.jobs.off_loop import off_loop
from gorbot.rules.text import HOUR, SECOND
from gorbot.store.backups import write_daily
from gorbot.store.damage import check_folder
from gorbot.store.database import StoreProblem

log = logging.getLogger(__name__)


class DatabaseWatcher:
    def __init__(self, app: App) -> None:
        self._app = app
        self._checked = False
        self._backed_up: date | None = None
        self._again_at = 0

    async def watch(self) -> bool:
        """Do whichever is due. False if neither was."""
        try:
            return await self._check() or await self._back_up()
        except StoreProblem as problem:
            log.error("%s", problem)
            return True

    async def _check(self) -> bool:
        if self._checked:
            return False
        self._checked = True
        if warning := await off_loop(partial(check_folder, self._app.settings.data_dir)):
            log.warning("%s", warning)
        else:
            log.info("The database is sound.")
        return True

    async def _back_up(self) -> bool:
        settings, now = self._app.settings, self._app.clock()
        today = datetime.fromtimestamp(now // SECOND, UTC).date()
        if settings.backups is None or today == self._backed_up or now < self._again_at:
            return False
        self._again_at = now + HOUR  # in case it fails
        folder = settings.backups.place(settings.data_dir)
        written = await off_loop(
            partial(write_daily, settings.data_dir, folder, today, settings.backups.keep)
        )
        self._backed_up = today
        if written:
            log.info("Backed up to %s.", written)
        return True
