"""Composing each letter that is due, and handing it to the mail server."""

import logging
from functools import partial
from pathlib import Path

from gorbot import mail
from gorbot.chat.voice import Narrator
from gorbot.mail import Attachment, Letter
from gorbot.proctor.app import App
from gorbot.proctor.jobs.mail_queue import GIVE_UP_AFTER, RECOVERY_DIGITS, Farewell, retry_after
from gorbot.proctor.jobs.off_loop import off_loop
from gorbot.rules.notes import note
from gorbot.rules.text import SECOND
from gorbot.store.database import read_database
from gorbot.store.journals import DamagedFight, Journals
from gorbot.transcripts import check, render
from gorbot.transcripts.record import Record

log = logging.getLogger(__name__)


def compose(data_dir: Path, address: str, number: int | None, code: str | None, voice: Narrator) -> Letter:
    say = voice.catalogue.say
    if number is None:
        key = "letter.recovery" if len(code or "") == RECOVERY_DIGITS else "letter.code"
        return Letter(address, say(note(f"{key}_subject")), say(note(f"{key}_body", code=code or "")))
    with read_database(data_dir) as db:
        record = Record.read(partial(Journals(db).read, number))
        text, json, html = (render(record, form, voice) for form in ("text", "json", "html"))
    fight = record.fight
    online = say(note("letter.log_online", url=f"{voice.site}/check")) if voice.site else ""
    return Letter(
        address,
        say(note("letter.log_subject", fight=fight.id, names=list(dict.fromkeys(fight.sides.values()))[:4])),
        say(note("letter.log_body", fight=fight.id)) + online + text,
        (
            Attachment(f"{fight.id}.json", "application/json", json),
            Attachment(f"{fight.id}.html", "text/html", html),
            Attachment(check.FILE_NAME, "text/html", check.check_page()),
        ),
    )


class MailSender:
    def __init__(self, app: App, server: mail.Server | None, voice: Narrator) -> None:
        self._app = app
        self._server = server
        self._voice = voice
        self._mail_again_at = 0

    async def send_letter(self) -> bool:
        """Try the letter that is next due. False if there was none."""
        app, server = self._app, self._server
        now = app.clock()
        if server and (farewell := next((f for f in app.mail_queue.farewells if f.due_at <= now), None)):
            await self._send_farewell(server, farewell, now)
            return True
        letter = app.mail_queue.letters.next_due(now) if now >= self._mail_again_at else None
        if letter is None or server is None:
            return False
        # The next try is booked first: with a full disk, a letter that cannot be struck off must not go at all.
        with app.transaction.guard("noting a letter"):
            app.mail_queue.book_retry(letter)
        app.transaction.commit()
        if app.transaction.failing:
            self._mail_again_at = now + 10 * SECOND
            return False
        problem = None
        try:
            composed = await off_loop(
                partial(
                    compose, app.settings.data_dir, letter.address, letter.fight, letter.code, self._voice
                )
            )
            await off_loop(partial(mail.deliver, server, composed))
        except mail.MailProblem as error:
            problem = error
            log.warning("Mail: %s", error)
        except DamagedFight as damage:
            problem = mail.MailProblem("the fight's record is damaged", permanent=True)
            log.error("Mail: %s", damage)
        except Exception:
            problem = mail.MailProblem("the letter could not be written")
            log.exception("Mail: %s", problem)
        with app.transaction.guard("noting a letter"):
            app.mail_queue.attempted(letter, problem)
        return True

    async def _send_farewell(self, server: mail.Server, farewell: Farewell, now: int) -> None:
        say = self._voice.catalogue.say
        letter = Letter(farewell.address, say(note("letter.erased_subject")), say(note("letter.erased_body")))
        farewell.due_at = now + retry_after(farewell.attempts)
        farewell.attempts += 1
        try:
            await off_loop(partial(mail.deliver, server, letter))
        except mail.MailProblem as problem:
            log.warning(
                "Mail: a letter that tells of an erasure did not go."
            )  # the cause may name the address
            if not problem.permanent and now - farewell.created_at < GIVE_UP_AFTER:
                return
        self._app.mail_queue.farewells.remove(farewell)
