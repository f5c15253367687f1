"""The work that leaves the event loop. Each call does one piece of it, and says whether there was any."""

from typing import TYPE_CHECKING

from gorbot.engine.chores.watch_database import DatabaseWatcher
from gorbot.engine.chores.write_transcripts import TranscriptWriter
from gorbot.engine.core import Engine
from gorbot.wording.voice import Narrator

if TYPE_CHECKING:
    from gorbot.engine.mail import smtp


async def _no_work() -> bool:
    return False


class Chores:
    def __init__(self, engine: Engine, server: "smtp.Server | None") -> None:
        voice = Narrator(
            engine.library.catalogue, lambda: engine.settings.networks[0].nick, engine.settings.site
        )
        watcher = DatabaseWatcher(engine)
        self.send_letter = _no_work
        if server:  # a bot without mail need not load it
            from gorbot.engine.mail.sending import MailSender

            self.send_letter = MailSender(engine, server, voice).send_letter
        self.file_fight = TranscriptWriter(engine, voice).file_fight
        self.watch_database = watcher.watch
        self.back_up = watcher.back_up
