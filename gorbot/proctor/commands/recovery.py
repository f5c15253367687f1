"""Proving who one is: by a recovery phrase, or by a code in the mail."""

import re

from gorbot.chat import phrases
from gorbot.mail import read_address
from gorbot.proctor import returning
from gorbot.proctor.commands.email import check_code, new_code
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.giving_phrases import give_phrase
from gorbot.proctor.jobs.mail_queue import CODE_LIFE, RECOVERY_DIGITS, origin
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import span
from gorbot.rules.typed_terms import unquote
from gorbot.store.attempts import Attempts
from gorbot.store.merges import Merges
from gorbot.transports.messages import Priority

MAX_GUESSES = 5  # an hour, from one user@host
MAX_GUESSES_BY_HOST = 20


def phrase(request: Request) -> None:
    person = request.require_person()
    if request.app.people.account_of(person):
        raise Refusal("recover.needless")
    if request.claims_a_proof():
        request.require_proof()
    give_phrase(request.app, request.network, request.user)


def recover(request: Request) -> None:
    typed = unquote(request.args)
    if not typed:
        said = _advice(request)
        raise Refusal(said.key, **said.values)
    if re.fullmatch(r"[0-9 -]+", typed):
        by_code(request)
    elif phrases.within(typed) or re.fullmatch(r"[a-z]{4,6}(?:[\s-]+[a-z]{4,6}){3}\W*", typed, re.IGNORECASE):
        _by_phrase(request, next(iter(phrases.within(typed)), typed))
    else:
        _send_code(request, typed)


def _advice(request: Request) -> Note:
    """The ways back, with a name that will work or else a blank for one."""
    app, network, user = request.app, request.network, request.user
    if request.person and not network.identities.reaches(user, request.person):
        return returning.ways_to_prove(app, user)
    usage = note("recover.usage", ways=returning.ways(app, "OLDNICK", user))
    return returning.way_back(app, network, user, asked=True) or usage


def _count_guess(request: Request) -> None:
    userhost = request.user.userhost.lower()
    limits = {f"guess {userhost}": MAX_GUESSES, f"guess {origin(userhost)}": MAX_GUESSES_BY_HOST}
    if not Attempts(request.app.db).spend(limits, request.app.clock()):
        raise Refusal("recover.too_many")


def _by_phrase(request: Request, typed: str) -> None:
    """Tries are not counted: nobody can guess 64 bits, and a stranger at one's address could use them up."""
    hashed = phrases.hashed(typed)
    old = request.app.people.by_phrase(request.network.name, hashed)
    if old is None:
        raise Refusal("recover.merged" if Merges(request.app.db).has_set_aside(hashed) else "recover.wrong")
    identities = request.network.identities
    own = identities.proven(request.user)
    had_another = own is not None and request.app.people.has_phrase(own)
    _take_back(request, old, "phrase")
    if had_another:
        stands = request.app.people.by_phrase(request.network.name, hashed) is not None
        request.acknowledge(note("recover.this_stands" if stands else "recover.other_stands"))


def _send_code(request: Request, typed: str) -> None:
    """The answer is the same whether or not a letter goes, so that it tells nobody who has an address."""
    app, network = request.app, request.network
    if app.settings.mail is None:
        raise Refusal("recover.no_mail")
    _count_guess(request)
    claims, address = network.identities.claims, read_address(typed)
    person = network.identities.require_proven(request.user)
    if address:
        likely = returning.namesakes(app, network, request.user.nick)
        known = sorted(
            app.people.by_email(network.name, address), key=lambda one: claims.person_of(one) not in likely
        )
    else:
        known = [one for p in returning.namesakes(app, network, typed) for one in (p, *claims.claimants(p))]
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
    request.app.mail_queue.letters.drop_code(expected.person)


def _take_back(request: Request, old: int, how: str) -> None:
    app, network, user, identities = request.app, request.network, request.user, request.network.identities
    if old == identities.proven(user):
        raise Refusal("recover.already")
    person = identities.claims.person_of(old)
    parted = returning.cut_strangers_loose(app, network, user, old)
    character = app.characters.in_use(person)
    name = character.name if character else user.nick
    if person != request.person and (old == person or user.account):
        new = returning.merging_into(app, network, user, old)
        if old != person:  # an account cannot be a claimant, so it gets what the claimant holds
            identities.set_apart(old)
        returning.merge(app, network, old, new, name, by_proctor=False)
    elif person != request.person and (busy := app.open_fights.fighting(request.person)):
        raise Refusal("merge.both_fighting", fight=busy.fight.id)
    else:
        identities.prove(user, old)
    returning.welcome(app, network, user)
    request.require_person()
    here = [channel for channel in network.settings.channels if network.link.is_member(request.user, channel)]
    network.rooms.record((here or network.settings.channels)[0], request.user, "recover", f"{name}, by {how}")
    bout = app.open_fights.fighting(request.person)
    seat = note("recover.seat", fight=bout.fight.id) if bout and request.may_act(bout) else ""
    key = "recover.done" if old == person else "proof.from_then_on"
    request.reply(
        note(key, name=name, seat=seat), *[note("recover.parted")] * parted, priority=Priority.ANSWER
    )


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
