"""Being forgotten."""

from functools import partial

from gorbot.proctor import vouchers
from gorbot.proctor.commands.request import Command, Request
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import words
from gorbot.store.copies import Asker
from gorbot.store.merges import Merges
from gorbot.transports.messages import Priority


def forget(request: Request) -> None:
    app, network, user, person = request.app, request.network, request.user, request.person
    if words(request.args) != ["me"]:
        raise Refusal("forget.usage")
    if open_fights := app.open_fights.of(person):
        raise Refusal("forget.fighting", fight=open_fights[0].fight.id)
    claimant = person != request.network.identities.proven(request.user)
    if person is not None:
        person = request.network.identities.require_own_person(request.user)
        if doubted := vouchers.own_word(app, network, person, user):
            raise Refusal("forget.own_word", old=doubted[0].label, nick=user.nick)
        app.mail_queue.tell_of_erasure(Merges(app.db).addresses_set_aside(person))
        for feature in app.features:
            feature.forget(person)
        network.identities.forget(person)
        app.transaction.after(partial(app.delivery.forget, person))
    account = network.link.fold(user.account) if user.account else None
    asker = Asker(network.name, account, network.link.fold(user.nick), user.userhost.lower())

    def tell(said: Note) -> None:
        text = network.voice.say(note("proof.older_kept") if claimant and said.key == "forget.done" else said)
        network.tell(user, network.worded(text, None), Priority.ANSWER)

    app.erasure.forget(person, asker, tell)


COMMANDS = (Command("forget", forget, "forget me", where="private", needs_proof=True),)
