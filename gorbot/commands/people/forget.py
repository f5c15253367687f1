"""The `forget me` command, which erases what the bot knows of a person."""

from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import words
from gorbot.commands.request import Command, Request
from gorbot.engine.people import vouchers
from gorbot.engine.people.giving_phrases import require_own_say
from gorbot.platforms.seam import Priority
from gorbot.store.backups.copies import Asker


def forget(request: Request) -> None:
    engine, network, user, person = request.engine, request.network, request.user, request.person
    if words(request.args) != ["me"]:
        raise Refusal("forget.usage")
    if open_fights := engine.open_fights.of(person):
        raise Refusal("forget.fighting", fight=open_fights[0].fight.id)
    require_own_say(network, user)
    claimant = person != network.identities.proven(user)
    if person is not None:
        person = network.identities.require_own_person(user)
        if doubted := vouchers.own_word(engine, network, person, user):
            raise Refusal("forget.own_word", old=doubted[0].label, nick=user.nick)
        engine.mail_queue.tell_of_erasure(engine.merges.addresses_set_aside(person))
        for feature in engine.features:
            feature.forget(person)
        network.identities.forget(person)
        engine.transaction.after(partial(engine.delivery.forget, person))
    account = network.link.fold(user.account) if user.account else None
    asker = Asker(network.name, account, network.link.fold(user.nick), user.origin.lower())

    def tell(said: Note) -> None:
        text = network.plain(note("proof.older_kept") if claimant and said.key == "forget.done" else said)
        network.tell(user, network.worded(text, None), Priority.ANSWER)

    engine.erasure.forget(person, asker, tell)


COMMANDS = (Command("forget", forget, "forget me", takes="me", where="private", needs_proof=True),)
