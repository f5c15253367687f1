"""What an invitation offers, and the checks that it must pass both when it is made and when it is accepted."""

from collections.abc import Mapping
from dataclasses import replace

from gorbot.base.notes import Refusal
from gorbot.base.text import pick
from gorbot.engine import opening, permissions
from gorbot.engine.core import Engine
from gorbot.engine.enrolling import Enrolment, character_of
from gorbot.engine.network import Network
from gorbot.features.play.service import Play
from gorbot.parsing import terms as chat_terms
from gorbot.platforms.seam import User
from gorbot.rules.model import Frozen, Kind
from gorbot.wording.telling import listed_terms


class Offer(Frozen):
    """A challenge to whoever comes. If anything that the guest is shown would differ by then, it is off."""

    channel: str
    kind: Kind
    typed: dict[str, str]
    character: int
    by: str
    entrant: str
    terms: list[str]
    publish: str
    thread: str = ""  # of that channel


def draw_up(
    engine: Engine,
    network: Network,
    channel: str,
    user: User,
    kind: Kind | None,
    typed: Mapping[str, str],
    thread: str,
) -> tuple[Offer, chat_terms.Agreement]:
    """Work out what this user would offer on these terms, or refuse as a challenge would."""
    room, packs = network.room(channel), engine.library.packs
    if kind is None and "rules" in typed:
        kind = pick("rules", typed["rules"], packs).rules.kinds[0]
    kind = kind or "duel"
    pack = chat_terms.choose_pack(packs, kind, typed, room.defaults)
    agreement = chat_terms.agree(pack, typed, room.defaults, engine.library.catalogue.places)
    if kind == "duel" and agreement.terms.join == "open" and "join" in typed:
        raise Refusal("join.duel")
    if room.require_accounts == "always" or (
        room.require_accounts == "high-stakes" and agreement.terms.high_stakes
    ):
        raise Refusal("invite.accounts", channel=channel)
    permissions.require_heeded_in(network, channel, user)
    enrolment = Enrolment(engine, network, channel, pack.rules, agreement.terms)
    character = character_of(engine, network, user)
    name = character.fighting_name(user.nick)
    player = enrolment.equipped(enrolment.seat(user, character, name, name), agreement.kit)
    opening.require_may_challenge(engine, network, channel, character)
    offer = Offer(
        channel=channel,
        kind=kind,
        typed=dict(typed),
        character=character.id,
        by=name,
        entrant=network.voice.say(pack.rules.describe(player.entrant())),
        terms=listed_terms(pack.name, agreement.terms, kind),
        publish=room.publish,
        thread=thread,
    )
    return offer, agreement


def origin_of(sponsor: int) -> str:
    """Give the origin that all the guests of one sponsor share."""
    return f"guest/{sponsor}"


def ignored_at(network: Network, channel: str, origin: str) -> str:
    """Name someone on the page who is ignored and had this origin. It holds though they have since been forgotten."""
    return next(
        (one.label for one in network.rooms.ignored(channel) if one.target.startswith(f"{origin}/")), ""
    )


def require_good_standing(play: Play, network: Network, channel: str, sponsor: int) -> None:
    """Refuse while a guest from this person's origin is ignored or banned, or either could come back renamed."""
    for one in play.visitors.at_the_same_origin(sponsor):
        # To disown a guest neither shuts them out in this sense, nor lifts a ban.
        guests = (play.user_for(v._replace(disowned=False), v.person) for v in play.visitors.guests_of(one))
        if one != sponsor:  # a ban on that nick is none on this one
            guests = (replace(user, sponsor=None, invited=False) for user in guests)
        shut_out = (
            u.nick for u in guests if network.rooms.ignores(u, channel) or network.link.is_banned(u, channel)
        )
        if name := ignored_at(network, channel, origin_of(one)) or next(shut_out, ""):
            raise Refusal("invite.answers_for", name=name, channel=channel)
