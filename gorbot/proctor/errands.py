"""The work that leaves the event loop: mail and transcript files. Each round trip is one call."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from gorbot import mail
from gorbot.chat.voice import Narrator
from gorbot.proctor.office import Office
from gorbot.proctor.paperwork import compose, file_transcripts
from gorbot.rules.text import MINUTE, SECOND

T = TypeVar("T")

log = logging.getLogger(__name__)


async def off_loop(work: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, a stalled mail server cannot hold up the bot's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class Errands:
    def __init__(self, office: Office, server: mail.Server | None) -> None:
        self._office = office
        self._server = server
        self._voice = Narrator(office.library.catalogue, lambda: office.settings.networks[0].nick)
        self._mail_again_at = 0
        self._unfileable: dict[int, int] = {}  # fight -> when to try again

    async def send_letter(self) -> bool:
        """Try the letter that is next due. False if there was none."""
        office, server = self._office, self._server
        now = office.clock()
        letter = office.postroom.letters.next_due(now) if now >= self._mail_again_at else None
        if letter is None or server is None:
            return False
        # The next try is booked first: with a full disk, a letter that cannot be struck off must not go at all.
        with office.batch.guard("noting a letter"):
            office.postroom.book_retry(letter)
            office.batch.commit()
        if office.batch.failing:
            self._mail_again_at = now + 10 * SECOND
            return False
        problem, permanent = None, False
        try:
            composed = await off_loop(
                partial(
                    compose, office.settings.data_dir, letter.address, letter.fight, letter.code, self._voice
                )
            )
            await off_loop(partial(mail.deliver, server, composed))
        except mail.MailProblem as error:
            problem, permanent = str(error), error.permanent
            log.warning("Mail: %s", error)
        except Exception:
            problem = "the letter could not be written"
            log.exception("Mail: %s", problem)
        with office.batch.guard("noting a letter"):
            office.postroom.attempted(letter, problem, permanent)
        return True

    async def file_fight(self) -> bool:
        """Write the transcripts of one finished fight. False if there was none."""
        office, now = self._office, self._office.clock()
        office.batch.commit()
        self._unfileable = {number: at for number, at in self._unfileable.items() if at > now}
        number = None if office.batch.failing else office.journals.unfiled(skip=self._unfileable)
        if number is None:
            return False
        try:
            length = await off_loop(partial(file_transcripts, office.settings.data_dir, number, self._voice))
        except Exception:
            self._unfileable[number] = now + 10 * MINUTE
            log.exception("Cannot write the transcripts of F%d", number)
            return False
        with office.batch.guard("noting a transcript"):
            office.batch.write()
            if office.journals.length(number) == length:  # else a dispute came in meanwhile
                office.batch.schedule()
                office.journals.mark_filed(number)
        return True
