"""Getting back in alone: by a recovery phrase, or by a code in the mail."""

import re

from gorbot.chat import phrases
from gorbot.mail import read_address
from gorbot.proctor import returning
from gorbot.proctor.commands.email import check_code, new_code
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.jobs.mail_queue import CODE_LIFE, RECOVERY_DIGITS, origin
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import span
from gorbot.rules.typed_terms import unquote
from gorbot.store.attempts import Attempts
from gorbot.transports.messages import Priority

MAX_GUESSES = 5  # an hour, from one user@host
MAX_GUESSES_BY_HOST = 20


def phrase(request: Request) -> None:
    person = request.require_person()
    if request.app.people.account_of(person):
        raise Refusal("recover.needless")
    made = phrases.make(request.app.entropy(phrases.RANDOM_BYTES))
    request.app.people.set_phrase(person, phrases.hashed(made))
    request.reply(note("recover.phrase", phrase=made), priority=Priority.ANSWER)


def recover(request: Request) -> None:
    typed = unquote(request.args)
    if not typed:
        raise Refusal(
            "recover.usage", ways=returning.ways(request.app, returning.stem(request.user.nick), request.user)
        )
    if re.fullmatch(r"[0-9 -]+", typed):
        by_code(request)
    elif phrases.within(typed) or re.fullmatch(r"[a-z]{4,6}(?:[\s-]+[a-z]{4,6}){3}\W*", typed, re.IGNORECASE):
        _by_phrase(request, next(iter(phrases.within(typed)), typed))
    else:
        _send_code(request, typed)


def _count_guess(request: Request) -> None:
    userhost = request.user.userhost.lower()
    limits = {f"guess {userhost}": MAX_GUESSES, f"guess {origin(userhost)}": MAX_GUESSES_BY_HOST}
    if not Attempts(request.app.db).spend(limits, request.app.clock()):
        raise Refusal("recover.too_many")


def _by_phrase(request: Request, typed: str) -> None:
    _count_guess(request)
    old = request.app.people.by_phrase(request.network.name, phrases.hashed(typed))
    if old is None:
        raise Refusal("recover.wrong")
    _take_back(request, old, "phrase")


def _send_code(request: Request, typed: str) -> None:
    """The answer is the same whether or not a letter goes, so that it tells nobody who has an address."""
    app, network = request.app, request.network
    if app.settings.mail is None:
        raise Refusal("recover.no_mail")
    _count_guess(request)
    person, address = request.require_person(), read_address(typed)
    if address:
        likely = returning.namesakes(app, network, request.user.nick)
        known = sorted(app.people.by_email(network.name, address), key=lambda one: one not in likely)
    else:
        known = returning.namesakes(app, network, typed)
    for old in known:
        if old != person and not app.people.account_of(old) and (address := app.people.email_of(old)):
            code = new_code(request, RECOVERY_DIGITS)
            app.mail_queue.queue_code(person, request.user.userhost, address, code, recovers=old)
            break
    request.reply(note("recover.code_sent", time=span(CODE_LIFE)), priority=Priority.ANSWER)


def by_code(request: Request) -> None:
    expected = check_code(request, RECOVERY_DIGITS)
    people = request.app.people
    if people.email_of(expected.recovers) != expected.address or people.account_of(expected.recovers):
        raise Refusal("recover.no_code")
    _take_back(request, expected.recovers, "mail")
    request.app.mail_queue.letters.drop_code(request.require_person())


def _take_back(request: Request, old: int, how: str) -> None:
    app, network, person = request.app, request.network, request.require_person()
    if old == person:
        raise Refusal("recover.already")
    character = app.characters.in_use(old)
    name = character.name if character else request.user.nick
    returning.merge(app, network, old, person, name, by_proctor=False)
    here = [channel for channel in network.settings.channels if network.link.is_member(request.user, channel)]
    network.rooms.record((here or network.settings.channels)[0], request.user, "recover", f"{name}, by {how}")
    bout = app.open_fights.fighting(person)
    seat = note("recover.seat", fight=bout.fight.id) if bout else ""
    request.reply(note("recover.done", name=name, seat=seat), priority=Priority.ANSWER)


def revoke_if_shown(request: Request) -> bool:
    """A phrase that was typed in a channel is no secret now."""
    people = request.app.people
    for shown in phrases.within(request.text):
        if (owner := people.by_phrase(request.network.name, phrases.hashed(shown))) is not None:
            people.set_phrase(owner, None)
            request.reply(note("recover.shown"), private=True, priority=Priority.ANSWER)
            return True
    return False


COMMANDS = (
    Command("phrase", phrase, "phrase", where="private", takes_words=False),
    Command("recover", recover, "recover PHRASE", where="private"),
)
