"""The commands that give and confirm a mail address."""

import hmac
import re
from typing import Any

from sqlalchemy import Row

from gorbot.base.addresses import read_address
from gorbot.base.notes import Refusal, note
from gorbot.base.text import span
from gorbot.commands.request import Command, Request
from gorbot.engine.mail.queue import CODE_LIFE
from gorbot.engine.people.giving_phrases import require_own_say
from gorbot.platforms.seam import Priority

MAX_TRIES = 5
DIGITS = 6


def email(request: Request) -> None:
    mail_queue = request.engine.mail_queue
    mail_queue.require_mail()
    if not request.args:
        known = request.engine.people.email_of(request.require_proof()) if request.person else None
        request.reply(note("mail.known", address=known) if known else note("mail.no_address"))
        return
    address = read_address(re.sub(r"^(?:(?:me\s+)?(?:at|to)|is)\s+", "", request.args, flags=re.IGNORECASE))
    if address is None:
        raise Refusal("mail.bad_address")
    require_own_say(request.network, request.user)
    mail_queue.queue_code(
        request.require_proof(), request.network, request.user, address, new_code(request, DIGITS)
    )
    request.reply(note("mail.code_sent", address=address, time=span(CODE_LIFE)), priority=Priority.ANSWER)


def new_code(request: Request, digits: int) -> str:
    return f"{int(request.engine.entropy(8), 16) % 10**digits:0{digits}}"


def check_code(request: Request, digits: int) -> Row[Any]:
    """Check the code that was typed against the one that was mailed, and give the row that says what it is for."""
    request.engine.mail_queue.require_mail()
    letters, person = request.engine.mail_queue.letters, request.network.identities.proven(request.user) or 0
    expected, code = letters.expected(person), re.sub(r"[^0-9]", "", request.args)
    gone = "mail.no_code" if digits == DIGITS else "recover.no_code"
    if expected is None or expected.expires_at < request.engine.clock() or expected.tries >= MAX_TRIES:
        raise Refusal(gone)
    if len(code) != digits or len(expected.code) != digits:
        if expected.recovers:
            raise Refusal("recover.digits")
        raise Refusal("command.usage", example="confirm 123456")
    if not hmac.compare_digest(code, expected.code):
        letters.count_try(person)
        left = MAX_TRIES - expected.tries - 1
        raise Refusal("mail.wrong_code" if left else gone, left=left)
    return expected


def confirm(request: Request) -> None:
    expected, person = check_code(request, DIGITS), request.require_proof()
    request.engine.people.set_email(person, expected.address)
    request.engine.mail_queue.letters.drop_code(person)
    request.reply(note("mail.confirmed", address=expected.address), priority=Priority.ANSWER)


COMMANDS = (
    Command("email", email, "email you@example.net", ("mail",), "private", takes="[address]"),
    Command("confirm", confirm, "confirm 123456", takes="code", where="private", needs_proof=True),
)
