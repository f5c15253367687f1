"""The commands for proving who one is: by a recovery phrase, or by a code in the mail."""

import re

from gorbot.base.addresses import read_address
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import span
from gorbot.commands.people.email import check_code, new_code
from gorbot.commands.request import Command, Request
from gorbot.engine.mail.queue import CODE_LIFE, RECOVERY_DIGITS
from gorbot.engine.people import returning
from gorbot.engine.people.giving_phrases import give_phrase, require_own_say
from gorbot.parsing import phrases
from gorbot.platforms.seam import Priority
from gorbot.rules.typed_terms import unquote
from gorbot.store.people.attempts import Attempts

MAX_GUESSES = 5  # an hour, from one user@host
MAX_GUESSES_BY_HOST = 20


def phrase(request: Request) -> None:
    person = request.require_person()
    if request.engine.people.account_of(person):
        raise Refusal("recover.needless")
    if request.claims_a_proof():
        request.require_proof()
    require_own_say(request.network, request.user)
    give_phrase(request.engine, request.network, request.user)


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
    """Tell the user how to recover, with a name that will work or else a blank for one."""
    engine, network, user = request.engine, request.network, request.user
    if request.person and not network.identities.reaches(user, request.person):
        return returning.ways_to_prove(engine, user)
    usage = note("recover.usage", ways=returning.ways(engine, "OLDNICK", user))
    return returning.way_back(engine, network, user, asked=True) or usage


def _count_guess(request: Request) -> None:
    origin = request.user.origin.lower()
    source = request.network.link.source_of(origin)
    limits = {f"guess {origin}": MAX_GUESSES, f"guess {source}": MAX_GUESSES_BY_HOST}
    if not Attempts(request.engine.db).spend(limits, request.engine.clock()):
        raise Refusal("recover.too_many")


def _by_phrase(request: Request, typed: str) -> None:
    """Recover a person by their phrase.

    Tries are not counted: nobody can guess 64 bits, and a stranger at one's address could use them up.
    """
    hashed = phrases.hashed(typed)
    old = request.engine.people.by_phrase(request.network.name, hashed)
    if old is None:
        raise Refusal("recover.merged" if request.engine.merges.has_set_aside(hashed) else "recover.wrong")
    identities = request.network.identities
    if request.user.person and old != identities.proven(request.user):  # a merge would make them a guest
        raise Refusal("play.phrase_at_the_door")
    own = identities.proven(request.user)
    had_another = own is not None and request.engine.people.has_phrase(own)
    _take_back(request, old, "phrase")
    if had_another:
        stands = request.engine.people.by_phrase(request.network.name, hashed) is not None
        request.acknowledge(note("recover.this_stands" if stands else "recover.other_stands"))


def _send_code(request: Request, typed: str) -> None:
    """Mail a recovery code. The answer is the same whether or not one goes, so nobody learns who has an address."""
    engine, network = request.engine, request.network
    if engine.settings.mail is None:
        raise Refusal("recover.no_mail")
    _count_guess(request)
    claims, address = network.identities.claims, read_address(typed)
    person = network.identities.require_proven(request.user)
    if address:
        likely = returning.namesakes(engine, network, request.user.nick)
        known = sorted(
            engine.people.by_email(network.name, address), key=lambda one: claims.person_of(one) not in likely
        )
    else:
        known = [
            one for p in returning.namesakes(engine, network, typed) for one in (p, *claims.claimants(p))
        ]
    for old in known:
        if old != person and not engine.people.account_of(old) and (address := engine.people.email_of(old)):
            code = new_code(request, RECOVERY_DIGITS)
            engine.mail_queue.queue_code(person, network, request.user, address, code, recovers=old)
            break
    request.reply(note("recover.code_sent", time=span(CODE_LIFE)), priority=Priority.ANSWER)


def by_code(request: Request) -> None:
    expected = check_code(request, RECOVERY_DIGITS)
    people = request.engine.people
    if people.email_of(expected.recovers) != expected.address or people.account_of(expected.recovers):
        raise Refusal("recover.no_code")
    _take_back(request, expected.recovers, "mail")
    request.engine.mail_queue.letters.drop_code(expected.person)


def _take_back(request: Request, old: int, how: str) -> None:
    engine, network, user = request.engine, request.network, request.user
    identities = network.identities
    if old == identities.proven(user):
        raise Refusal("recover.already")
    person = identities.claims.person_of(old)
    parted = returning.cut_strangers_loose(engine, network, user, old)
    character = engine.characters.in_use(person)
    name = character.name if character else user.nick
    if person != request.person and (old == person or user.account):
        new = returning.merging_into(engine, network, user, old)
        if old != person:  # an account cannot be a claimant, so it gets what the claimant holds
            identities.set_apart(old)
        returning.merge(engine, network, old, new, name, by_proctor=False)
    elif person != request.person and (busy := engine.open_fights.fighting(request.person)):
        raise Refusal("merge.both_fighting", fight=busy.fight.id)
    else:
        identities.prove(user, old)
    returning.welcome(engine, network, user)
    request.require_person()
    here = [channel for channel in network.settings.channels if network.link.is_member(request.user, channel)]
    network.rooms.record((here or network.settings.channels)[0], request.user, "recover", f"{name}, by {how}")
    sitting = engine.open_fights.fighting(request.person)
    seat = note("recover.seat", fight=sitting.fight.id) if sitting and request.may_act(sitting) else ""
    key = "recover.done" if old == person else "proof.from_then_on"
    also = [note("recover.parted")] if parted else []
    request.reply(note(key, name=name, seat=seat), *also, priority=Priority.ANSWER)


def phrase_owner(request: Request, text: str) -> tuple[str, int] | None:
    """Find a phrase in this text that would work, and whose it is."""
    for shown in phrases.within(text):
        if owner := request.engine.people.by_phrase(request.network.name, phrases.hashed(shown)):
            return shown, owner
    return None


def revoke_if_shown(request: Request) -> bool:
    """Revoke a phrase that was typed in a channel, since it is no secret now. Say whether there was one."""
    if found := phrase_owner(request, request.text):
        request.engine.people.set_phrase(found[1], None)
        request.reply(note("recover.shown"), private=True, priority=Priority.ANSWER)
    return found is not None


COMMANDS = (
    Command("phrase", phrase, "phrase", where="private", in_menus=False),
    Command("recover", recover, "recover PHRASE", takes="[phrase]", where="private", in_menus=False),
)
