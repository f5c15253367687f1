"""Fights whose terms were fixed beforehand, for a tournament or a title."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gorbot.chat import terms as chat_terms
from gorbot.fights.events import Player
from gorbot.proctor import opening
from gorbot.proctor.enrolling import Enrolment
from gorbot.proctor.naming import require_living
from gorbot.proctor.network import Network
from gorbot.rules.notes import Note, Refusal
from gorbot.rules.packs import Pack
from gorbot.rules.registry import recorded
from gorbot.rules.typed_terms import check_known
from gorbot.standings.arranged import Conditions
from gorbot.store.journals import Party
from gorbot.transports.messages import User

if TYPE_CHECKING:
    from gorbot.proctor.app import App


def read_conditions(
    app: App, network: Network, channel: str, typed: Mapping[str, str], others: Sequence[str] = ()
) -> Conditions:
    """`others` are terms that the caller reads."""
    defaults = {term: value for term, value in network.room(channel).defaults.items() if term != "caller"}
    pack = chat_terms.choose_pack(app.library.packs, "duel", typed, defaults)
    check_known(typed, (*others, *chat_terms.COMMON, *pack.rules.terms, *pack.rules.kit_terms))
    agreement = chat_terms.agree(pack, {term: typed[term] for term in typed if term not in others}, defaults)
    if agreement.caller:
        raise Refusal("arranged.no_caller")
    conditions = Conditions(
        pack=pack.name, version=pack.version, tables=pack.tables, terms=agreement.terms, kit=agreement.kit
    )
    if agreement.kit:
        enrolment(app, network, channel, conditions).equipped(Player(name="", side=""), agreement.kit)
    return conditions


def enrolment(app: App, network: Network, channel: str, conditions: Conditions) -> Enrolment:
    return Enrolment(app, network, channel, recorded(conditions.version, conditions.tables), conditions.terms)


def equipped(
    enrolling: Enrolment, conditions: Conditions, player: Player, typed: Mapping[str, str]
) -> Player:
    """Where the class or the sheet is fixed, everyone is alike but for a class's weapon, which is only for show."""
    check_known(typed, enrolling.rules.kit_terms)
    bound, fixed = conditions.kit, enrolling.rules.npc_term in conditions.kit
    for term, value in typed.items():
        own = term not in bound and (not fixed or (term == "weapon" and "as" in bound))
        if not own and value.lower() != bound.get(term, "").lower():
            raise Refusal("arranged.fixed_kit", term=term, terms=[f"{key}={bound[key]}" for key in bound])
    if not fixed:
        return enrolling.equipped(player, {**typed, **bound})
    alike = enrolling.equipped(player.model_copy(update={"character": None, "bonus": 0}), {**typed, **bound})
    return alike.model_copy(update={"character": player.character})


def user_behind(app: App, network: Network, channel: str, character: int | None) -> User | None:
    """If they are in the channel."""
    user = network.identities.user_of(app.owners.person(character))
    return user if user and network.link.is_member(user, channel) else None


def require_fit(enrolling: Enrolment, character: int | None, name: str) -> User:
    """That this fighter could begin now."""
    app, network = enrolling.app, enrolling.network
    user = user_behind(app, network, enrolling.channel, character)
    if user is None:
        raise Refusal("arranged.away", name=name, channel=enrolling.channel)
    enrolling.check(user)
    enrolling.check_proof(user, app.characters.get(character or 0))
    require_living(app, network, user, app.characters.get(character or 0))
    return user


def open_arranged(
    enrolling: Enrolment, conditions: Conditions, players: Sequence[Player], part_of: str, at_stake: Note
) -> None:
    """Refuses, with nothing changed, unless both could begin now."""
    app, network = enrolling.app, enrolling.network
    users = [require_fit(enrolling, player.character, player.name) for player in players]
    people = [network.identities.require(user) for user in users]
    if len(set(people)) < 2:
        raise Refusal("challenge.self")
    pack = Pack(conditions.pack, conditions.tables, conditions.version)
    opening.begin(
        app,
        network,
        enrolling.channel,
        "duel",
        chat_terms.Agreement(pack, conditions.terms, None, {}),
        players[0].name,
        [
            player.model_copy(update={"verified": bool(user.account)})
            for player, user in zip(players, users, strict=True)
        ],
        {player.name: Party("fighter", person) for player, person in zip(players, people, strict=True)},
        part_of=part_of,
        at_stake=[at_stake],
    )
