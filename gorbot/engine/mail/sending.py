"""Composing each letter that is due, and handing it to the mail server."""

import logging
from functools import partial
from pathlib import Path

from gorbot.base.addresses import MailProblem
from gorbot.base.notes import note
from gorbot.base.text import SECOND
from gorbot.engine.chores.off_loop import off_loop
from gorbot.engine.core import Engine
from gorbot.engine.mail import smtp
from gorbot.engine.mail.log_letter import log_letter
from gorbot.engine.mail.queue import GIVE_UP_AFTER, RECOVERY_DIGITS, Farewell, retry_after
from gorbot.engine.mail.smtp import Attachment, Letter
from gorbot.store.database import read_database
from gorbot.store.journals import DamagedFight, Journals
from gorbot.transcripts import render
from gorbot.transcripts.record import Record
from gorbot.verify import page
from gorbot.wording.voice import Narrator

log = logging.getLogger(__name__)


def compose(
    data_dir: Path,
    address: str,
    number: int | None,
    code: str | None,
    voice: Narrator,
    entry: int | None = None,
) -> Letter:
    say = voice.catalogue.say
    if number is None:
        key = "letter.recovery" if len(code or "") == RECOVERY_DIGITS else "letter.code"
        return Letter(address, say(note(f"{key}_subject")), say(note(f"{key}_body", code=code or "")))
    with read_database(data_dir) as db:
        record = Record.read(partial(Journals(db).read, number))
        subject, body = log_letter(record, voice, entry)
        json, html = (render(record, form, voice) for form in ("json", "html"))
    fight = record.fight
    return Letter(
        address,
        subject,
        body,
        (
            Attachment(f"{fight.id}.json", "application/json", json),
            Attachment(f"{fight.id}.html", "text/html", html),
            Attachment(page.FILE_NAME, "text/html", page.check_page()),
        ),
    )


class MailSender:
    def __init__(self, engine: Engine, server: smtp.Server, voice: Narrator) -> None:
        self._engine = engine
        self._server = server
        self._voice = voice
        self._mail_again_at = 0

    async def send_letter(self) -> bool:
        """Try to send the letter that is next due, and say whether one was tried."""
        engine, server = self._engine, self._server
        now = engine.clock()
        if farewell := next((f for f in engine.mail_queue.farewells if f.due_at <= now), None):
            await self._send_farewell(server, farewell, now)
            return True
        letter = engine.mail_queue.letters.next_due(now) if now >= self._mail_again_at else None
        if letter is None:
            return False
        # The next try is booked first: with a full disk, a letter that cannot be struck off must not go at all.
        with engine.transaction.guard("noting a letter"):
            engine.mail_queue.book_retry(letter)
        engine.transaction.commit()
        if engine.transaction.failing:
            self._mail_again_at = now + 10 * SECOND
            return False
        problem = None
        try:
            composed = await off_loop(
                partial(
                    compose,
                    engine.settings.data_dir,
                    letter.address,
                    letter.fight,
                    letter.code,
                    self._voice,
                    letter.entry,
                )
            )
            await off_loop(partial(smtp.deliver, server, composed))
        except MailProblem as error:
            problem = error
            log.warning("Mail: %s", error)
        except DamagedFight as damage:
            problem = MailProblem("the fight's record is damaged", permanent=True)
            log.error("Mail: %s", damage)
        except Exception:
            problem = MailProblem("the letter could not be written")
            log.exception("Mail: %s", problem)
        with engine.transaction.guard("noting a letter"):
            engine.mail_queue.attempted(letter, problem)
        return True

    async def _send_farewell(self, server: smtp.Server, farewell: Farewell, now: int) -> None:
        say = self._voice.catalogue.say
        letter = Letter(farewell.address, say(note("letter.erased_subject")), say(note("letter.erased_body")))
        farewell.due_at = now + retry_after(farewell.attempts)
        farewell.attempts += 1
        try:
            await off_loop(partial(smtp.deliver, server, letter))
        except MailProblem as problem:
            # The cause is left out, since it may name the address.
            log.warning("Mail: a letter that tells of an erasure did not go.")
            if not problem.permanent and now - farewell.created_at < GIVE_UP_AFTER:
                return
        self._engine.mail_queue.farewells.remove(farewell)
