"""Writing the transcript files of finished fights."""

import logging
from functools import partial
from pathlib import Path

from gorbot.base.own_files import always, write_text
from gorbot.base.text import DAY, MINUTE
from gorbot.engine.chores.off_loop import off_loop
from gorbot.engine.core import Engine
from gorbot.journal.series import E, S, Series
from gorbot.store.database import read_database
from gorbot.store.journals import DamagedFight, Journals
from gorbot.store.series import SeriesJournals, every_journal
from gorbot.transcripts import FORMATS, pieces
from gorbot.transcripts.record import Record
from gorbot.verify.series import as_json, as_text
from gorbot.wording.voice import Narrator

log = logging.getLogger(__name__)


def file_series(data_dir: Path, series: Series[S, E], number: int) -> int:
    with read_database(data_dir) as db:
        entries = SeriesJournals(db, series).read(number)
    write_text(data_dir / f"{series.letter}{number}.json", [as_json(series, entries)], always)
    write_text(data_dir / f"{series.letter}{number}.txt", [as_text(series, entries)], always)
    return len(entries)


def file_transcripts(data_dir: Path, number: int, voice: Narrator) -> int:
    """Write a finished fight in every format, and return how many entries that covered."""
    with read_database(data_dir) as db:
        record = Record.read(partial(Journals(db).read, number))
        for form, suffix in FORMATS.items():
            write_text(data_dir / f"F{number}.{suffix}", pieces(record, form, voice), always)
    return record.fight.length


class TranscriptWriter:
    def __init__(self, engine: Engine, voice: Narrator) -> None:
        self._engine = engine
        self._voice = voice
        self._unfileable: dict[int, int] = {}  # fight -> when to try again
        self._series_not_before: dict[tuple[str, int], int] = {}

    async def file_fight(self) -> bool:
        """Write the transcripts of one finished fight, or else of one series. Say whether any were written."""
        engine, now = self._engine, self._engine.clock()
        engine.transaction.commit()
        self._unfileable = {number: at for number, at in self._unfileable.items() if at > now}
        number = None if engine.transaction.failing else engine.journals.unfiled(skip=self._unfileable)
        if number is None:
            return not engine.transaction.failing and await self._file_series()
        try:
            length = await off_loop(partial(file_transcripts, engine.settings.data_dir, number, self._voice))
        except DamagedFight as damage:
            self._unfileable[number] = now + DAY
            log.error("Cannot write the transcripts: %s", damage)
            return False
        except Exception:
            self._unfileable[number] = now + 10 * MINUTE
            log.exception("Cannot write the transcripts of F%d", number)
            return False
        with engine.transaction.guard("noting a transcript"):
            engine.transaction.write()
            if engine.journals.length(number) == length:  # else a dispute came in meanwhile
                engine.transaction.schedule()
                engine.journals.mark_filed(number)
        return True

    async def _file_series(self) -> bool:
        """Write the transcripts of one tournament, title or scene. Say whether any were written."""
        engine = self._engine
        for key in every_journal(engine.db, unfiled=True):
            journals, number = engine.series_journals()[key[0]], key[1]
            if self._series_not_before.get(key, 0) > engine.clock():
                continue
            try:
                length = await off_loop(
                    partial(file_series, engine.settings.data_dir, journals.series, number)
                )
            except Exception:
                self._series_not_before[key] = engine.clock() + DAY
                log.exception("Cannot write the log of %s%d", *key)
                return False
            with engine.transaction.guard("noting a transcript"):
                engine.transaction.schedule()
                journals.mark_filed(number, length)
            return True
        return False
