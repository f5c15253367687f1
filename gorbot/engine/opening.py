"""Opening a fight. Nothing here needs a chat request, so a job can open one as well as a command."""

from collections.abc import Sequence

from gorbot.base.notes import Note, Refusal
from gorbot.engine.core import Engine
from gorbot.engine.enrolling import Enrolment, character_of, free_name
from gorbot.engine.network import Network
from gorbot.engine.shares import is_practice, is_spare
from gorbot.engine.sittings import Sitting
from gorbot.fights import entering
from gorbot.fights.events import Opened, Player
from gorbot.fights.state import Phase
from gorbot.journal.chain import digest
from gorbot.parsing.terms import Agreement
from gorbot.platforms.seam import User
from gorbot.rules.model import Kind
from gorbot.store.journals import Party
from gorbot.store.people.characters import Character

MAX_CHALLENGES = 5  # unanswered, from one person
MAX_OPEN_FIGHTS = 5000
MAX_BACKLOG = 2000
SEED_BYTES = 32


def challenge(
    engine: Engine,
    network: Network,
    channel: str,
    kind: Kind,
    agreement: Agreement,
    by: User,
    users: Sequence[User],
    thread: str = "",
) -> Sitting:
    """Open a challenge between `users`, the attacker first. `by` is the attacker, or runs the fight for them."""
    people = [network.identities.require(user) for user in users]
    opener = network.identities.require(by)
    if len(set(people)) < 2:
        raise Refusal("challenge.self")
    if opener == people[1]:
        raise Refusal("challenge.attacker_first", kind=kind, nick=users[0].nick)
    running = opener not in people
    if running and agreement.kit:
        raise Refusal("challenge.not_your_kit", term=next(iter(agreement.kit)))
    for sitting in engine.open_fights.of(people[1]):
        if sitting.fight.phase is Phase.CHALLENGE and all(
            sitting.name_of(person, "fighter") for person in people
        ):
            raise Refusal("challenge.pending", fight=sitting.fight.id, stakes=sitting.fight.terms.stakes)

    enrolment = Enrolment(engine, network, channel, agreement.pack.rules, agreement.terms)
    players: list[Player] = []
    for user in users:
        character = character_of(engine, network, user)
        name = free_name(character.fighting_name(user.nick), None, [player.name for player in players])
        enrol = enrolment.seat if user.session == by.session else enrolment.invite
        players.append(enrol(user, character, name, name))
    require_may_challenge(engine, network, channel, *(character_of(engine, network, user) for user in users))
    parties = {player.name: Party("fighter", person) for player, person in zip(players, people, strict=True)}
    name = free_name(network.link.name_of(by), None, list(parties)) if running else players[0].name
    if running:
        parties[name] = Party("proctor", opener)
    else:
        players[0] = enrolment.equipped(players[0], agreement.kit)
    return open_fight(engine, network, channel, kind, agreement, name, players, parties, thread)


def require_may_challenge(
    engine: Engine, network: Network, channel: str, character: Character, opponent: Character | None = None
) -> None:
    for feature in engine.features:
        feature.check_challenger(network, channel, character, opponent)


def spar(
    engine: Engine,
    network: Network,
    channel: str,
    kind: Kind,
    agreement: Agreement,
    user: User,
    foe: str | None,
    thread: str = "",
) -> Sitting:
    rules = agreement.pack.rules
    if not rules.can_play_itself:
        raise Refusal("auto.unsupported")
    if agreement.terms.stakes != "spar":
        raise Refusal("spar.no_stakes")
    enrolment = Enrolment(engine, network, channel, rules, agreement.terms)
    character = character_of(engine, network, user)
    own = character.fighting_name(user.nick)
    player = enrolment.equipped(enrolment.seat(user, character, own, own), agreement.kit)
    name = free_name(network.link.nick, None, [own])
    partner = enrolment.equipped(Player(name=name, side=name, npc=True), {rules.npc_term: foe} if foe else {})
    parties = {own: Party("fighter", network.identities.require(user))}
    return open_fight(engine, network, channel, kind, agreement, own, [player, partner], parties, thread)


def issued_by(engine: Engine, person: int | None) -> list[Sitting]:
    """List this person's challenges that are still unanswered."""
    return [
        sitting
        for sitting in engine.open_fights.of(person)
        if sitting.fight.phase is Phase.CHALLENGE and sitting.name_of(person) == sitting.fight.opened_by
    ]


def open_fight(
    engine: Engine,
    network: Network,
    channel: str,
    kind: Kind,
    agreement: Agreement,
    by: str,
    players: Sequence[Player],
    parties: dict[str, Party],
    thread: str = "",
) -> Sitting:
    """Check the limits, find any caller, and open the fight. `by` is a name among the parties."""
    fights, opener = engine.open_fights, parties[by].person
    if len(issued_by(engine, opener)) >= MAX_CHALLENGES:
        raise Refusal("challenge.too_many", limit=MAX_CHALLENGES)
    unannounced = engine.shares.unannounced(opener)
    # One at a time. But a spar may wait for ever, so it holds back only another spar.
    if any(is_practice(players) or not is_spare(fight) for fight in unannounced):
        raise Refusal("challenge.too_fast")
    if len(fights.sittings) >= MAX_OPEN_FIGHTS:
        raise Refusal("fight.too_many", limit=MAX_OPEN_FIGHTS)
    if unannounced and network.link.backlog() >= MAX_BACKLOG:  # else one user could shut everyone out
        raise Refusal("error.backlog")
    caller = None
    if agreement.caller and not network.is_bot(agreement.caller):
        user = network.member(agreement.caller, channel)
        person = network.identities.require(user)
        caller = next((name for name, party in parties.items() if party.person == person), None)
        if caller and parties[caller].role == "fighter":
            raise Refusal("official.fighter", name=user.nick)
        caller = caller or free_name(
            network.link.name_of(user), None, [*parties, *(player.name for player in players)]
        )
        parties = {**parties, caller: parties.get(caller, Party("nominee", person))}
    return begin(engine, network, channel, kind, agreement, by, players, parties, caller, thread=thread)


def begin(
    engine: Engine,
    network: Network,
    channel: str,
    kind: Kind,
    agreement: Agreement,
    by: str,
    players: Sequence[Player],
    parties: dict[str, Party],
    caller: str | None = None,
    part_of: str = "",
    at_stake: Sequence[Note] = (),
    thread: str = "",
) -> Sitting:
    """Open a fight, with no limit on who opens how many. If every fighter has a kit, it starts at once."""
    fights, seed, publish = engine.open_fights, engine.entropy(SEED_BYTES), network.room(channel).publish
    also = (
        said for one in engine.features for said in one.at_stake(network, channel, agreement.terms, players)
    )
    opened = Opened(
        fight=fights.next_number(),
        channel=channel,
        channel_name=network.rooms.names.get(channel, ""),
        contest=kind,
        pack=agreement.pack.name,
        version=agreement.pack.version,
        tables=agreement.pack.tables,
        terms=agreement.terms,
        seed_hash=digest(seed),
        by=by,
        players=tuple(players),
        part_of=part_of,
        at_stake=" ".join(map(network.voice.say, (*at_stake, *also))),
        publish="" if publish == "off" or is_practice(players) else publish,
    )
    steps = entering.challenge(opened, seed, caller, fights.around(network))
    return fights.open(network, steps, parties, thread)
