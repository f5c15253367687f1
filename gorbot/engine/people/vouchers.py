"""Knowing again the proctor on whose word a merge rests, so that nobody erases a player on their own word alone."""

from collections.abc import Iterable
from hashlib import sha256

from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.platforms.seam import User
from gorbot.store.people.merges import Merge

DIGITS = 6  # the marks outlive the proctor's own `forget me`, so they are too short to give an origin away


def _marks(merge: Merge, signs: Iterable[str]) -> set[str]:
    return {sha256(f"{merge.id} {sign}".encode()).hexdigest()[:DIGITS] for sign in signs}


def _signs(engine: Engine, network: Network, user: User) -> set[str]:
    """Give all that tells who this is: whom they are and have been, their account, and their origins."""
    person = network.identities.require(user)
    origins = {user.origin.lower(), *network.identities.origins(person)}
    return {
        *(f"person {one}" for one in (person, *engine.merges.absorbed(person))),
        *(f"account {network.link.fold(account)}" for account in [user.account] if account),
        *(f"address {origin}" for origin in origins),
        *(f"host {network.link.source_of(origin)}" for origin in origins),
    }


def sign(engine: Engine, network: Network, merge: Merge, proctor: User, user: User) -> None:
    """Note who vouches for this user. A source that bystanders have too is a gateway's, and so marks nobody."""
    bystanders = (one for one in network.link.users() if one.session not in (proctor.session, user.session))
    gateways = {f"host {network.link.source_of(one.origin)}" for one in bystanders}
    engine.merges.sign(merge, _marks(merge, _signs(engine, network, proctor) - gateways))


def own_word(engine: Engine, network: Network, person: int, user: User) -> list[Merge]:
    """List the merges into this person for which this user may be the very proctor who answers."""
    signs = _signs(engine, network, user)
    made = engine.merges.by_proctors(person)
    return [one for one in made if not _marks(one, signs).isdisjoint(one.moved.get("proctor", ()))]
