"""Knowing a player who is back, telling them how to prove it, and giving them back what is theirs."""

import re
from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import span
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.sittings import Sitting
from gorbot.fights.flow import GRACE
from gorbot.platforms.seam import User
from gorbot.store.people.merges import Merge

_SUFFIX = re.compile(r"(?<=.)(?:[|\[{].*|[-_](?:away|afk|phone|mobile)|[_`^\d-]+)$", re.IGNORECASE)


def stem(nick: str) -> str:
    """Give a nick without its suffix: `Tarl` for `Tarl_`, `Tarl2` and `Tarl|phone`."""
    return _SUFFIX.sub("", nick)


def namesakes(engine: Engine, network: Network, nick: str) -> list[int]:
    """List the people who have gone by this nick, or by its stem."""
    names = dict.fromkeys((nick, stem(nick)))
    found = (p for name in names for p in engine.people.known_as(network.name, network.link.fold(name), name))
    return list(dict.fromkeys(found))


def _renumbered(engine: Engine, network: Network, user: User) -> list[int]:
    """Give the absent fighters who had this origin, and then any who was `Guest4821` to this `Guest7730`."""
    key, origin = stem(user.nick).lower(), user.origin.lower()
    found = [
        party.person
        for sitting in engine.open_fights.held_in(network, None)
        for name, party in sitting.parties.items()
        if party.person and party.role == "fighter" and network.identities.user_of(party.person) is None
        if stem(name).lower() == key or origin in engine.people.origins(party.person)
    ]
    return sorted(found, key=lambda person: origin not in engine.people.origins(person))


def way_back(
    engine: Engine, network: Network, user: User, to_a_seat: bool = False, asked: bool = False
) -> Note | None:
    """Say how to get back in, if this user may be someone else whom the bot knows. If `asked`, look further."""
    person = network.identities.find(user)
    if user.person or engine.open_fights.fighting(person):  # the page knows who is signed in
        return None
    renumbered = _renumbered(engine, network, user) if asked and user.nick[-1].isdigit() else []
    for earlier in (*namesakes(engine, network, user.nick), *renumbered):
        seat = next((s for s in engine.open_fights.of(earlier) if s.name_of(earlier, "fighter")), None)
        absent = network.identities.user_of(earlier) is None
        account = engine.people.account_of(earlier)
        # One who is still here may be a connection that has yet to time out.
        likely = (seat and absent) if to_a_seat else (seat or absent)
        if earlier != person and likely and not (account and user.account):
            name = (seat and seat.name_of(earlier)) or _name_for(engine, network, user, earlier)
            who = (
                note("back.seat", name=name, fight=seat.fight.id) if seat else note("back.record", name=name)
            )
            if account:
                return note("back.log_in", who=who)
            said = note("back.recover", who=who, ways=ways(engine, name, user))
            if seat and absent and (others := may_hand_back(seat, name)):
                other = seat.nick_of(others[0]) or others[0]
                return note("hand_back.offer", first=said, name=other, seat=name, nick=user.nick)
            return said
    return None


def _name_for(engine: Engine, network: Network, user: User, person: int) -> str:
    """Give the nick or its stem, whichever `!merge` will know this person by."""
    name = stem(user.nick)
    return (
        name if person in engine.people.known_as(network.name, network.link.fold(name), name) else user.nick
    )


def may_hand_back(sitting: Sitting, name: str) -> list[str]:
    """List the fighters who may give this seat to someone who cannot prove that it is theirs."""
    fight = sitting.fight
    if fight.terms.high_stakes or fight.part_of or fight.at_stake or fight.game is None:
        return []
    others = [other for other in fight.standing() if fight.sides[other] != fight.players[name].side]
    one_side = len({fight.sides[other] for other in others}) == 1
    may = [other for other in others if one_side and not fight.players[other].npc]
    # Handing back leaves a fight unrated, which no newcomer to a duel may bring about.
    return [other for other in may if not fight.grew_at or {name, other} == set(fight.duellists)]


def ways(engine: Engine, name: str, user: User) -> Note:
    return note("back.ways", name=name, nick=user.nick, mail=_by_mail(engine, name))


def _by_mail(engine: Engine, name: str) -> Note | str:
    return note("back.by_mail", name=name) if engine.settings.mail else ""


def ways_to_prove(engine: Engine, user: User) -> Note:
    """Say how a connection that already matches its person can prove it."""
    return note("proof.ways", nick=user.nick, mail=_by_mail(engine, user.nick))


def kept_out_of(engine: Engine, sitting: Sitting, user: User) -> Note:
    identities, ways = sitting.network.identities, ways_to_prove(engine, user)
    if not user.person and any(other.person for other in identities.users_of(identities.find(user))):
        ways = note("proof.page_is_open", ways=ways)
    return note("proof.to_fight", fight=sitting.fight.id, time=span(GRACE), ways=ways)


def may_act(sitting: Sitting, user: User, person: int | None) -> bool:
    """Say whether this connection may play the person's part in a fight. It is true if they have no part."""
    name = sitting.name_of(person)
    if name is None or sitting.parties[name].role == "former":
        return True
    return any(one.session == user.session for one in sitting.entitled(name))


def shut_out(engine: Engine, network: Network, user: User) -> Note | None:
    """Give what to tell someone who matches a fighter or a caller, and must prove it before they can go on."""
    person = network.identities.find(user)
    for sitting in engine.open_fights.of(person):
        if not may_act(sitting, user, person):
            return kept_out_of(engine, sitting, user)
    return None


def welcome(engine: Engine, network: Network, user: User) -> None:
    """Send a user the messages that have waited for them, and let their fights see whether they are back."""
    identities = network.identities
    person = identities.find(user)
    for who in filter(None, dict.fromkeys((person, identities.proven(user)))):
        engine.transaction.after(partial(engine.delivery.welcome, who))
    engine.timekeeper.notice(person)


def cut_strangers_loose(engine: Engine, network: Network, user: User, person: int) -> bool:
    """Part a person who has proved themself from any other claimant with a phrase, which would work from anywhere."""
    identities, claims = network.identities, network.identities.claims
    others = [
        one for one in claims.claimants(person) if one != identities.proven(user) and claims.has_proof(one)
    ]
    for other in others:
        older = {one for one in engine.owners.characters(person) if claims.holder(one) != other}
        fights = (sitting.fight for sitting in engine.open_fights.of(person))
        playing = [f.number for f in fights if any(p.character in older for p in f.players.values())]
        engine.transaction.write()
        claims.hand_back(other, older, playing)
        identities.set_apart(other)
    return bool(others)


def require_mergeable(engine: Engine, old: int, new: int) -> None:
    for sitting in engine.open_fights.of(old):
        if sitting in engine.open_fights.of(new):
            raise Refusal("merge.same_fight", fight=sitting.fight.id)
    if engine.open_fights.fighting(old) and (busy := engine.open_fights.fighting(new)):
        raise Refusal("merge.both_fighting", fight=busy.fight.id)
    for feature in engine.features:
        feature.check_merge(old, new)


def merging_into(engine: Engine, network: Network, user: User, old: int) -> int:
    """Give the person who will take over `old`. A claimant is first parted from the person whom they only match."""
    if (matched := network.identities.require(user)) != old:
        require_mergeable(engine, old, matched)
    return network.identities.require_own_person(user)


def merge(engine: Engine, network: Network, old: int, new: int, label: str, by_proctor: bool) -> Merge:
    require_mergeable(engine, old, new)
    engine.transaction.write()  # messages that wait for `old` go with it
    merges = engine.merges
    unbegun = [sitting.fight.number for sitting in engine.open_fights.of(old) if sitting.fight.game is None]
    merges.merge(old, new, label, by_proctor, unbegun)
    made = merges.latest(new)
    assert made is not None
    engine.open_fights.reload_parties(fight for fight, _ in made.seats)
    network.identities.absorb(old, new)
    engine.transaction.after(partial(engine.delivery.forget, old))
    engine.timekeeper.notice(new)
    for feature in engine.features:
        feature.regrouped()
    return made
