"""Addresses, logs, disputes, and being forgotten."""

import hmac
import re
from functools import partial

from gorbot.chat.parsing import reason
from gorbot.fights import rulings
from gorbot.mail import read_address
from gorbot.proctor.desk import Bout
from gorbot.proctor.postroom import CODE_LIFE
from gorbot.proctor.request import Command, Request
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import span, words
from gorbot.transcripts.digest import digest_pages
from gorbot.transports.messages import Priority

MAX_TRIES = 5
MAX_PROCTORS_TOLD = 5


def email(request: Request) -> None:
    postroom = request.office.postroom
    postroom.require_mail()
    if not request.args:
        known = request.office.people.email_of(request.person) if request.person else None
        request.reply(note("mail.known", address=known) if known else note("mail.no_address"))
        return
    address = read_address(re.sub(r"^(?:(?:me\s+)?(?:at|to)|is)\s+", "", request.args, flags=re.IGNORECASE))
    if address is None:
        raise Refusal("mail.bad_address")
    person, code = request.require_person(), f"{int(request.office.entropy(8), 16) % 10**6:06}"
    postroom.queue(person, address, code=code)
    postroom.letters.expect_code(person, address, code, request.office.clock() + CODE_LIFE)
    request.reply(note("mail.code_sent", address=address, time=span(CODE_LIFE)), priority=Priority.ANSWER)


def confirm(request: Request) -> None:
    request.office.postroom.require_mail()
    letters, person = request.office.postroom.letters, request.person or 0
    expected = letters.expected(person)
    if expected is None or expected.expires_at < request.office.clock() or expected.tries >= MAX_TRIES:
        raise Refusal("mail.no_code")
    code = re.sub(r"[^0-9]", "", request.args)
    if len(code) != 6:
        raise Refusal("command.usage", example="confirm 123456")
    if not hmac.compare_digest(code, expected.code):
        letters.count_try(person)
        left = MAX_TRIES - expected.tries - 1
        raise Refusal("mail.wrong_code" if left else "mail.no_code", left=left)
    request.office.people.set_email(person, expected.address)
    letters.drop_code(person)
    request.reply(note("mail.confirmed", address=expected.address), priority=Priority.ANSWER)


def _their_fight(request: Request) -> Bout:
    request.take_id()
    if request.number is None and request.person:
        request.number = request.office.journals.last_fight_of(request.person)
    bout = request.named_fight()
    if bout is None:
        raise Refusal("log.no_fights")
    if not bout.name_of(request.person, "fighter", "proctor", "official") and not request.is_proctor(bout):
        raise Refusal("log.not_yours", fight=bout.fight.id)
    return bout


def log(request: Request) -> None:
    bout = _their_fight(request)
    asked = [word for word in words(request.args) if word not in ("page", "please")]
    if asked[:1] == ["here"] and re.fullmatch(r"[0-9]{0,6}", page := "".join(asked[1:])):
        request.office.batch.write()
        pages = digest_pages(
            list(request.office.journals.read(bout.fight.number)),
            request.venue.voice,
            request.venue.link.width(request.user.nick),
        )
        if not 1 <= int(page or 1) <= len(pages):
            raise Refusal("log.no_page", fight=bout.fight.id, pages=len(pages))
        for line in pages[int(page or 1) - 1]:
            request.reply(line)
        return
    if asked:
        raise Refusal("log.usage")
    if request.office.settings.mail is None:
        raise Refusal("log.no_mail", fight=bout.fight.id)
    address = request.office.people.email_of(request.require_person())
    if address is None:
        raise Refusal("log.no_address", fight=bout.fight.id)
    request.office.postroom.queue(request.require_person(), address, bout.fight.number)
    request.reply(
        note("log.sent" if bout.fight.ended else "log.sent_running", fight=bout.fight.id, address=address),
        priority=Priority.ANSWER,
    )


def dispute(request: Request) -> None:
    office, venue = request.office, request.venue
    request.take_id()
    if request.number is None:
        raise Refusal("command.usage", example="dispute F12 REASON")
    bout = _their_fight(request)
    name = bout.name_of(request.person)
    if name is None:
        raise Refusal("log.not_yours", fight=bout.fight.id)
    why = reason(request.args, f"dispute {bout.fight.id} REASON")
    request.act(bout, partial(rulings.dispute, name=name, reason=why))
    mailed = office.postroom.send_to_parties(bout)
    own = [party.person for party in bout.parties.values() if party.role == "proctor"]
    present = [
        u for u in venue.link.users() if not venue.is_bot(u.nick) and venue.link.is_member(u, bout.channel)
    ]
    presiding = [venue.identities.require(user) for user in present if venue.presides(user, bout.channel)]
    proctors = [p for p in dict.fromkeys(own + presiding) if p and not bout.name_of(p, "fighter")]
    notice = venue.voice.say(note("dispute.notice", name=name, fight=bout.fight.id, reason=why))
    for person in proctors[:MAX_PROCTORS_TOLD]:
        office.courier.post(venue.name, bout.fight.number, person, notice, Priority.NEWS)
    logs = (
        note("dispute.mailed", names=mailed[:8])
        if mailed
        else note("dispute.not_mailed", fight=bout.fight.id)
    )
    request.reply(
        note("dispute.taken" if proctors else "dispute.no_proctor", fight=bout.fight.id),
        logs,
        private=True,
        priority=Priority.ANSWER,
    )


def forget(request: Request) -> None:
    office, person = request.office, request.person
    if words(request.args) != ["me"]:
        raise Refusal("forget.usage")
    if open_fights := office.desk.of(person):
        raise Refusal("forget.fighting", fight=open_fights[0].fight.id)
    if person is not None:
        office.batch.write()
        office.people.forget(person)
        request.venue.identities.forget(person)
        office.batch.after(partial(office.courier.forget, person))
        office.batch.after(office.people.scrub)
    request.reply(note("forget.done"), priority=Priority.ANSWER)


COMMANDS = (
    Command("email", email, "email you@example.net", ("mail",), "private"),
    Command("confirm", confirm, "confirm 123456", where="private"),
    Command("log", log, "log F12", where="private"),
    Command("dispute", dispute, "dispute F12 REASON"),
    Command("forget", forget, "forget me", where="private"),
)
