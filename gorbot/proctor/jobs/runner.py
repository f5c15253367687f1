"""The jobs that leave the event loop. Each call does one piece of work, and says whether there was any."""

from gorbot import mail
from gorbot.chat.voice import Narrator
from gorbot.proctor.app import App
from gorbot.proctor.jobs.send_mail import MailSender
from gorbot.proctor.jobs.watch_database import DatabaseWatcher
from gorbot.proctor.jobs.write_transcripts import TranscriptWriter


class Jobs:
    def __init__(self, app: App, server: mail.Server | None) -> None:
        voice = Narrator(app.library.catalogue, lambda: app.settings.networks[0].nick, app.settings.site)
        self._sender = MailSender(app, server, voice)
        self._writer = TranscriptWriter(app, voice)
        self._watcher = DatabaseWatcher(app)

    async def send_letter(self) -> bool:
        return await self._sender.send_letter()

    async def file_fight(self) -> bool:
        return await self._writer.file_fight()

    async def watch_database(self) -> bool:
        return await self._watcher.watch()

    async def back_up(self) -> bool:
        return await self._watcher.back_up()
