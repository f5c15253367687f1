"""The work that leaves the event loop. Each call does one piece of it, and says whether there was any."""

from gorbot.engine.core import Engine
from gorbot.engine.jobs.watch_database import DatabaseWatcher
from gorbot.engine.jobs.write_transcripts import TranscriptWriter
from gorbot.engine.mail import smtp
from gorbot.engine.mail.sending import MailSender
from gorbot.wording.voice import Narrator


class Jobs:
    def __init__(self, engine: Engine, server: smtp.Server | None) -> None:
        voice = Narrator(
            engine.library.catalogue, lambda: engine.settings.networks[0].nick, engine.settings.site
        )
        self._sender = MailSender(engine, server, voice)
        self._writer = TranscriptWriter(engine, voice)
        self._watcher = DatabaseWatcher(engine)

    async def send_letter(self) -> bool:
        return await self._sender.send_letter()

    async def file_fight(self) -> bool:
        return await self._writer.file_fight()

    async def watch_database(self) -> bool:
        return await self._watcher.watch()

    async def back_up(self) -> bool:
        return await self._watcher.back_up()
