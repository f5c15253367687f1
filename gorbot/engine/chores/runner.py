"""The work that leaves the event loop. Each call does one piece of it, and says whether there was any."""

from gorbot.engine.chores.watch_database import DatabaseWatcher
from gorbot.engine.chores.write_transcripts import TranscriptWriter
from gorbot.engine.core import Engine
from gorbot.engine.mail import smtp
from gorbot.engine.mail.sending import MailSender
from gorbot.wording.voice import Narrator


class Chores:
    def __init__(self, engine: Engine, server: smtp.Server | None) -> None:
        voice = Narrator(
            engine.library.catalogue, lambda: engine.settings.networks[0].nick, engine.settings.site
        )
        watcher = DatabaseWatcher(engine)
        self.send_letter = MailSender(engine, server, voice).send_letter
        self.file_fight = TranscriptWriter(engine, voice).file_fight
        self.watch_database = watcher.watch
        self.back_up = watcher.back_up
