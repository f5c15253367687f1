"""Fights whose terms were fixed beforehand, for a tournament or a title."""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Note, Refusal
from gorbot.base.text import squash
from gorbot.engine import opening
from gorbot.engine.core import Engine
from gorbot.engine.enrolling import Enrolment
from gorbot.engine.network import Network
from gorbot.engine.people.naming import require_living
from gorbot.fights.arranged import Conditions
from gorbot.fights.events import Player
from gorbot.parsing import terms as chat_terms
from gorbot.platforms.seam import User
from gorbot.rules.packs import Pack
from gorbot.rules.registry import recorded
from gorbot.rules.typed_terms import check_known
from gorbot.store.journals import Party


def read_conditions(
    engine: Engine, network: Network, channel: str, typed: Mapping[str, str], others: Sequence[str] = ()
) -> Conditions:
    """Read the typed terms of fights to come, or refuse them. `others` are terms that are read elsewhere."""
    defaults = {term: value for term, value in network.room(channel).defaults.items() if term != "caller"}
    pack = chat_terms.choose_pack(engine.library.packs, "duel", typed, defaults)
    left_open = [term for term in ("as", pack.rules.npc_term) if squash(typed.get(term, "")) == "any"]
    typed = {term: value for term, value in typed.items() if term not in left_open}
    check_known(typed, (*others, *chat_terms.COMMON, *pack.rules.terms, *pack.rules.kit_terms))
    of_fights = {term: typed[term] for term in typed if term not in others}
    agreement = chat_terms.agree(pack, of_fights, defaults, engine.library.catalogue.places)
    if agreement.caller:
        raise Refusal("arranged.no_caller")
    conditions = Conditions(
        pack=pack.name,
        version=pack.version,
        tables=pack.tables,
        terms=agreement.terms,
        kit=agreement.kit,
        any_kit=bool(left_open),
    )
    if agreement.kit or not left_open:
        enrolment(engine, network, channel, conditions).equipped(Player(name="", side=""), agreement.kit)
    return conditions


def enrolment(engine: Engine, network: Network, channel: str, conditions: Conditions) -> Enrolment:
    return Enrolment(
        engine, network, channel, recorded(conditions.version, conditions.tables), conditions.terms
    )


def equipped(
    enrolling: Enrolment, conditions: Conditions, player: Player, typed: Mapping[str, str]
) -> Player:
    """Give a fighter their kit. Unless the terms leave it open, all are alike but for a weapon that is for show."""
    check_known(typed, enrolling.rules.kit_terms)
    bound = conditions.kit
    fixed = [f"{term}={value}" for term, value in bound.items()]
    for term in typed.keys() & bound.keys():
        if typed[term].lower() != bound[term].lower():
            raise Refusal("arranged.fixed_kit", term=term, terms=fixed)
    if conditions.any_kit and enrolling.rules.npc_term not in bound:
        return enrolling.equipped(player, {**typed, **bound})
    nobody = player.model_copy(update={"character": None, "bonus": 0})
    shown = {"weapon": typed["weapon"]} if "weapon" in typed and enrolling.rules.npc_term == "as" else {}
    alike = enrolling.equipped(nobody, {**shown, **bound})
    for term in typed:
        if enrolling.equipped(nobody, {**shown, term: typed[term], **bound}) != alike:
            raise Refusal("arranged.fixed_kit" if bound else "arranged.alike", term=term, terms=fixed)
    return alike.model_copy(update={"character": player.character})


def user_behind(engine: Engine, network: Network, channel: str, character: int | None) -> User | None:
    """Give the user who plays this character, if they are in the channel."""
    user = network.identities.user_of(engine.owners.person(character))
    return user if user and network.link.is_member(user, channel) else None


def require_fit(enrolling: Enrolment, character: int | None, name: str) -> User:
    """Give the user who plays this character, or refuse if they could not begin a fight now."""
    engine, network = enrolling.engine, enrolling.network
    user = user_behind(engine, network, enrolling.channel, character)
    if user is None:
        raise Refusal("arranged.away", name=name, channel=enrolling.channel)
    enrolling.check(user)
    enrolling.check_proof(user, engine.characters.get(character or 0))
    require_living(engine, network, user, engine.characters.get(character or 0))
    return user


def is_fit(enrolling: Enrolment, character: int | None) -> bool:
    try:
        require_fit(enrolling, character, "")
    except Refusal:
        return False
    return True


def open_arranged(
    enrolling: Enrolment, conditions: Conditions, players: Sequence[Player], part_of: str, at_stake: Note
) -> None:
    """Open a duel on these conditions. Unless both could begin now, refuse with nothing changed."""
    engine, network = enrolling.engine, enrolling.network
    users = [require_fit(enrolling, player.character, player.name) for player in players]
    people = [network.identities.require(user) for user in users]
    if len(set(people)) < 2:
        raise Refusal("challenge.self")
    pack = Pack(conditions.pack, conditions.tables, conditions.version)
    opening.begin(
        engine,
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
