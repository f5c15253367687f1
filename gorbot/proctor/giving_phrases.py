"""Giving a recovery phrase to someone who is about to have something to lose."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from gorbot.chat import phrases
from gorbot.proctor.network import Network
from gorbot.rules.notes import note
from gorbot.transports.messages import Priority, User

if TYPE_CHECKING:
    from gorbot.proctor.app import App
    from gorbot.proctor.bouts import Decided


def give_phrase(app: App, network: Network, user: User, key: str = "recover.phrase") -> None:
    """It replaces this connection's own. It never enters the outbox, so it is never on disk."""
    identities = network.identities
    who, made = identities.require_proven(user), phrases.make(app.entropy(phrases.RANDOM_BYTES))
    app.people.set_phrase(who, phrases.hashed(made))
    claimant = who != identities.find(user)
    said = [
        note("proof.phrase_given" if claimant else key, phrase=made),
        *[note("proof.from_now_on")] * claimant,
    ]
    text = " ".join(map(network.voice.say, said))
    app.transaction.after(partial(network.tell, user, text, Priority.NEWS))  # an answer might be shed


def offer_phrase(app: App, network: Network, user: User) -> None:
    """Give one to a user who has no way to prove who they are."""
    identities = network.identities
    if not identities.is_in_doubt(user) and not identities.claims.has_proof(identities.require_proven(user)):
        give_phrase(app, network, user, "proof.phrase_given")


def to_entrants(app: App, decided: Decided) -> None:
    """Offer one to each fighter who has just entered a fight at high stakes."""
    bout, before = decided.bout, decided.before
    if not bout.fight.terms.high_stakes or bout.fight.ended:
        return
    opening = decided.steps[0].entry.n == 1
    for name, player in bout.fight.players.items():
        was_in = name in before.players and before.players[name].kit is not None and not opening
        reseated = name in bout.fight.reseated - before.reseated
        if player.kit is not None and (reseated or not was_in) and (user := bout.user_of(name)):
            offer_phrase(app, bout.network, user)
