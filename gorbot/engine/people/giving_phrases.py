"""Giving a recovery phrase to someone who is about to have something to lose."""

from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided
from gorbot.parsing import phrases
from gorbot.platforms.seam import Priority, User


def give_phrase(engine: Engine, network: Network, user: User, key: str = "recover.phrase") -> None:
    """Give a user a new recovery phrase in place of their own. It skips the outbox, so its words are never on disk."""
    identities = network.identities
    who, made = identities.require_proven(user), phrases.make(engine.entropy(phrases.RANDOM_BYTES))
    engine.people.set_phrase(who, phrases.hashed(made))
    if who == identities.find(user):
        text = network.plain(note(key, phrase=made))
    else:  # a claimant
        text = network.plain(note("proof.phrase_given", phrase=made), note("proof.from_now_on"))
    engine.transaction.after(partial(network.tell, user, text, Priority.NEWS))  # an answer might be shed


def offer_phrase(engine: Engine, network: Network, user: User) -> None:
    """Give a recovery phrase to a user who has no way to prove who they are."""
    identities = network.identities
    if not identities.is_in_doubt(user) and not identities.claims.has_proof(identities.require_proven(user)):
        give_phrase(engine, network, _own_connection(network, user) or user, "proof.phrase_given")


def require_own_say(network: Network, user: User) -> None:
    """Refuse what would outlast a sign-out from a browser whose link may have been stolen."""
    identities = network.identities
    if not user.by_link:
        return
    if _own_connection(network, user) or identities.claims.has_proof(identities.require_proven(user)):
        raise Refusal("recover.not_by_link")


def _own_connection(network: Network, user: User) -> User | None:
    """Give the connection to the network of someone who is on the page."""
    own = network.identities.proven_users(network.identities.proven(user)) if user.person else []
    return next((one for one in reversed(own) if not one.person), None)


class PhrasesForEntrants(Feature):
    def decided(self, decided: Decided) -> None:
        """Offer a recovery phrase to each fighter who has just entered a fight at high stakes."""
        sitting, before = decided.sitting, decided.before
        if not sitting.fight.terms.high_stakes or sitting.fight.ended:
            return
        opening = decided.steps[0].entry.n == 1
        for name, player in sitting.fight.players.items():
            was_in = name in before.players and before.players[name].kit is not None and not opening
            reseated = name in sitting.fight.reseated - before.reseated
            if player.kit is not None and (reseated or not was_in) and (user := sitting.user_of(name)):
                offer_phrase(self.engine, sitting.network, user)
