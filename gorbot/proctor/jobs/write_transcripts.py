"""Writing the transcript files of finished fights."""

import logging
from functools import partial
from pathlib import Path

from gorbot.chat.voice import Narrator
from gorbot.proctor.app import App
from gorbot.proctor.jobs.off_loop import off_loop
from gorbot.rules.text import DAY, MINUTE
from gorbot.store.database import keep_private, read_database
from gorbot.store.journals import DamagedFight, Journals
from gorbot.transcripts import FORMATS, pieces
from gorbot.transcripts.record import Record

log = logging.getLogger(__name__)


def file_transcripts(data_dir: Path, number: int, voice: Narrator) -> int:
    """Write a finished fight in every format, and return how many entries that covered."""
    with read_database(data_dir) as db:
        record = Record.read(partial(Journals(db).read, number))
        for form, suffix in FORMATS.items():
            path = data_dir / f"F{number}.{suffix}"
            unfinished = path.with_suffix(".partial")
            keep_private(unfinished)
            with unfinished.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(pieces(record, form, voice))
            unfinished.replace(path)
    return record.fight.length


class TranscriptWriter:
    def __init__(self, app: App, voice: Narrator) -> None:
        self._app = app
        self._voice = voice
        self._unfileable: dict[int, int] = {}  # fight -> when to try again

    async def file_fight(self) -> bool:
        """Write the transcripts of one finished fight. False if there was none."""
        app, now = self._app, self._app.clock()
        app.transaction.commit()
        self._unfileable = {number: at for number, at in self._unfileable.items() if at > now}
        number = None if app.transaction.failing else app.journals.unfiled(skip=self._unfileable)
        if number is None:
            return False
        try:
            length = await off_loop(partial(file_transcripts, app.settings.data_dir, number, self._voice))
        except DamagedFight as damage:
            self._unfileable[number] = now + DAY
            log.error("Cannot write the transcripts: %s", damage)
            return False
        except Exception:
            self._unfileable[number] = now + 10 * MINUTE
            log.exception("Cannot write the transcripts of F%d", number)
            return False
        with app.transaction.guard("noting a transcript"):
            app.transaction.write()
            if app.journals.length(number) == length:  # else a dispute came in meanwhile
                app.transaction.schedule()
                app.journals.mark_filed(number)
        return True
