"""Being forgotten."""

from functools import partial

from gorbot.proctor.commands.request import Command, Request
from gorbot.rules.notes import Refusal, note
from gorbot.rules.text import words
from gorbot.transports.messages import Priority


def forget(request: Request) -> None:
    app, person = request.app, request.person
    if words(request.args) != ["me"]:
        raise Refusal("forget.usage")
    if open_fights := app.open_fights.of(person):
        raise Refusal("forget.fighting", fight=open_fights[0].fight.id)
    claimant = person != request.network.identities.proven(request.user)
    if person is not None:
        person = request.network.identities.require_own_person(request.user)
        for feature in app.features:
            feature.forget(person)
        app.erasure.forget(person)
        request.network.identities.forget(person)
        app.transaction.after(partial(app.delivery.forget, person))
    request.reply(note("forget.done"), *[note("proof.older_kept")] * claimant, priority=Priority.ANSWER)


COMMANDS = (Command("forget", forget, "forget me", where="private", needs_proof=True),)
