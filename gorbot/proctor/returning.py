"""Knowing a player who is back from a new address, and giving them back what is theirs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from gorbot.proctor.network import Network
from gorbot.rules.notes import Note, Refusal, note
from gorbot.store.merges import Merges
from gorbot.transports.messages import User

if TYPE_CHECKING:
    from gorbot.proctor.app import App

_SUFFIX = re.compile(r"(?<=.)(?:[|\[{].*|[-_](?:away|afk|phone|mobile)|[_`^\d-]+)$", re.IGNORECASE)


def stem(nick: str) -> str:
    """`Tarl` for `Tarl_`, `Tarl2` and `Tarl|phone`."""
    return _SUFFIX.sub("", nick)


def namesakes(app: App, network: Network, nick: str) -> list[int]:
    """The people who have gone by this nick, or by what it is a variant of."""
    names = dict.fromkeys((nick, stem(nick)))
    found = (p for name in names for p in app.people.known_as(network.name, network.link.fold(name), name))
    return list(dict.fromkeys(found))


def way_back(app: App, network: Network, user: User, to_a_seat: bool = False) -> Note | None:
    """How to get back in, if this user may be someone else whom the bot knows."""
    person = network.identities.find(user)
    if app.open_fights.fighting(person):
        return None
    for earlier in namesakes(app, network, user.nick):
        seat = next((b for b in app.open_fights.of(earlier) if b.name_of(earlier, "fighter")), None)
        absent = network.identities.user_of(earlier) is None
        account = app.people.account_of(earlier)
        # One who is still here may be a connection that has yet to time out.
        likely = (seat or absent) if not to_a_seat else (seat and absent)
        if earlier != person and likely and not (account and user.account):
            name = seat.name_of(earlier) if seat else None
            who = (
                note("back.seat", name=name, fight=seat.fight.id)
                if seat and name
                else note("back.record", name=stem(user.nick))
            )
            return (
                note("back.log_in", who=who)
                if account
                else note("back.recover", who=who, ways=ways(app, name or stem(user.nick), user))
            )
    return None


def ways(app: App, name: str, user: User) -> Note:
    return note(
        "back.ways",
        name=name,
        nick=user.nick,
        mail=note("back.by_mail", name=name) if app.settings.mail else "",
    )


def require_mergeable(app: App, old: int, new: int) -> None:
    for bout in app.open_fights.of(old):
        if bout in app.open_fights.of(new):
            raise Refusal("merge.same_fight", fight=bout.fight.id)
    if app.open_fights.fighting(old) and (busy := app.open_fights.fighting(new)):
        raise Refusal("merge.both_fighting", fight=busy.fight.id)
    for feature in app.features:
        feature.check_merge(old, new)


def merge(app: App, network: Network, old: int, new: int, label: str, by_proctor: bool) -> None:
    require_mergeable(app, old, new)
    app.transaction.write()  # lines that wait for `old` go with it
    merges = Merges(app.db)
    merges.merge(old, new, label, by_proctor)
    made = merges.latest(new)
    assert made is not None
    app.open_fights.reload_parties(fight for fight, _ in made.seats)
    network.identities.absorb(old, new)
    app.transaction.after(lambda: app.delivery.forget(old))
    app.timekeeper.notice(new)
    app.scoring.rerate()
