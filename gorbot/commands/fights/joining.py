"""The commands for entering a fight that is already running, in person or as a proctor's non-player fighter."""

import re
from collections.abc import Mapping
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, counted
from gorbot.commands import which_fight
from gorbot.commands.fights import admitting
from gorbot.commands.people.characters import check_name
from gorbot.commands.request import Command, Request
from gorbot.commands.stakes import require_seen
from gorbot.engine.enrolling import Enrolment, character_of, free_name
from gorbot.engine.sittings import Sitting
from gorbot.fights import entering, rulings
from gorbot.fights.events import Player
from gorbot.rules.model import MAX_FIGHTERS
from gorbot.rules.typed_terms import check_known, split_terms, unquote
from gorbot.store.journals import Party

_SIDE = re.compile(r"^(?:with|for|beside)\s+|(?:['’]s)?\s+side\W*$", re.IGNORECASE)
_FOR = re.compile(r"\s+(?:for|with|beside)\s+", re.IGNORECASE)


def join(request: Request) -> None:
    request.take_id()
    named, typed = split_terms(request.args)
    try:
        enter(request, _SIDE.sub("", named), typed)
    except which_fight.NoSuchFight:
        for feature in request.engine.features:
            if said := feature.way_to_join(request.network, request.channel):
                raise Refusal(said.key, **said.values) from None
        raise


def enter(
    request: Request, ally: str, typed: Mapping[str, str], implied: Mapping[str, str] | None = None
) -> None:
    """Join the side of `ally`, or with no ally a side of one's own. `implied` terms cannot be typed."""
    sitting = which_fight.choose(
        request,
        which_fight.nearby_fights(request),
        "join.nothing",
        lambda one: one.names().find(ally),
        lambda one: one.fight.joining != "closed",
        lambda one: one.fight.kind != "duel",
        lambda one: one.fight.running,
    )
    fight = sitting.fight
    if known := sitting.name_of(request.person):
        raise Refusal("join.twice" if known in fight.players else "join.neutral", fight=fight.id)
    entering.require_joinable(fight)
    entering.require_under_way(fight)
    check_known(typed, fight.rules.kit_terms)
    enrolment = request.enrolment(sitting)
    character = character_of(request.engine, request.network, request.user)
    name = free_name(character.fighting_name(request.user.nick), sitting)
    player = enrolment.equipped(
        enrolment.seat(request.user, character, name, _side(sitting, ally) or name),
        {**typed, **(implied or {})},
    )
    require_seen(request, sitting)
    if fight.joining == "ask":
        admitting.ask(request, sitting, player)
    else:
        seat = {name: Party("fighter", request.require_person())}
        request.engine.open_fights.act(sitting, partial(entering.join, player=player), seat)


def aboard(request: Request) -> None:
    request.take_id()
    named, typed = split_terms(request.args)
    check_known(typed, ("as", "weapon"))
    named = re.sub(r"^(?:with|on)\s+", "", unquote(named), flags=re.IGNORECASE)

    def carrier(sitting: Sitting) -> str:
        return sitting.fight.rules.carrier(sitting.fight.game, named, sitting.names())

    def is_known(sitting: Sitting) -> bool:
        try:
            return bool(carrier(sitting))
        except Refusal:
            return False

    nearby = which_fight.nearby_fights(request)
    at_sea = [
        sitting for sitting in nearby if named and sitting.fight.rules.takes_passengers and sitting.fight.game
    ]
    sitting = which_fight.choose(
        request, at_sea, "naval.aboard.whose", is_known, lambda one: one.fight.running
    )
    request.number = sitting.fight.number
    enter(request, carrier(sitting), typed, implied={"aboard": carrier(sitting)})


def _side(sitting: Sitting, ally: str) -> str | None:
    return sitting.fight.players[sitting.names().require(ally)].side if ally else None


def field_npcs(request: Request) -> None:
    """Add non-player fighters to a fight, as in `!npc two guards for Marcus name=Guard`."""
    request.take_id()
    described, typed = split_terms(request.args)
    what, ally = (*_FOR.split(described, maxsplit=1), "")[:2]
    sitting = which_fight.ruled_fight(request, lambda one: one.names().find(ally))
    fight = sitting.fight
    count, what = counted(what)
    if not what or not 1 <= count <= MAX_FIGHTERS:
        raise Refusal("command.usage", example="npc two guards for Marcus")
    if not fight.rules.can_play_itself:
        raise Refusal("auto.unsupported")
    check_known(typed, ("name", *fight.rules.kit_terms))
    given = typed.pop("name", None)
    enrolment = request.enrolment(sitting)
    what, kit = _first_that_fits(enrolment, what, typed, several=count > 1)
    base = check_name(given) if given else clip("-".join(re.findall(r"\w+", what.title())), 30)
    side = _side(sitting, ally)
    players: list[Player] = []
    for _ in range(count):
        name = free_name(base, sitting, [request.user.nick, *(player.name for player in players)])
        side = side or name
        players.append(kit.model_copy(update={"name": name, "side": side}))
    request.rule(sitting, rulings.field_npcs, players=players)


def _first_that_fits(
    enrolment: Enrolment, what: str, typed: Mapping[str, str], several: bool
) -> tuple[str, Player]:
    """Equip a non-player fighter, trying both the singular and the plural, since two `guards` are each a `guard`."""
    blank, term = Player(name="", side="", npc=True), enrolment.rules.npc_term
    singular = re.sub(r"men$", "man", what).removesuffix("s")
    first, second = (singular, what) if several else (what, singular)
    try:
        return first, enrolment.equipped(blank, {term: first, **typed})
    except Refusal:
        return second, enrolment.equipped(blank, {term: second, **typed})


COMMANDS = (
    Command("join", join, "join Marcus", takes="[fight] [ally] [terms]", where="channel"),
    Command("aboard", aboard, "aboard Marcus", takes="[fight] captain", where="channel"),
    Command("npc", field_npcs, "npc two guards for Marcus", takes="[fight] fighters", who="proctor"),
)
