"""Knowing again the proctor on whose word a merge rests, so that nobody erases a player on their own word alone."""

from collections.abc import Iterable
from hashlib import sha256

from gorbot.proctor.app import App
from gorbot.proctor.jobs.mail_queue import origin
from gorbot.proctor.network import Network
from gorbot.store.merges import Merge, Merges
from gorbot.transports.messages import User

DIGITS = 6  # the marks outlive the proctor's own `forget me`, so they are too short to give a host away


def _marks(merge: Merge, signs: Iterable[str]) -> set[str]:
    return {sha256(f"{merge.id} {sign}".encode()).hexdigest()[:DIGITS] for sign in signs}


def _signs(app: App, network: Network, user: User) -> set[str]:
    """Give all that tells who this is: whom they are and have been, their account, and their addresses."""
    person = network.identities.require(user)
    addresses = {user.userhost.lower(), *network.identities.userhosts(person)}
    return {
        *(f"person {one}" for one in (person, *Merges(app.db).absorbed(person))),
        *(f"account {network.link.fold(account)}" for account in [user.account] if account),
        *(f"address {address}" for address in addresses),
        *(f"host {origin(address)}" for address in addresses),
    }


def sign(app: App, network: Network, merge: Merge, proctor: User, user: User) -> None:
    """Note who vouches for this user. A host that bystanders have too is a gateway's, and so marks nobody."""
    bystanders = (one for one in network.link.users() if one.session not in (proctor.session, user.session))
    gateways = {f"host {origin(one.userhost)}" for one in bystanders}
    Merges(app.db).sign(merge, _marks(merge, _signs(app, network, proctor) - gateways))


def own_word(app: App, network: Network, person: int, user: User) -> list[Merge]:
    """List the merges into this person for which this user may be the very proctor who answers."""
    signs = _signs(app, network, user)
    made = Merges(app.db).by_proctors(person)
    return [one for one in made if not _marks(one, signs).isdisjoint(one.moved.get("proctor", ()))]
