"""The commands that give a link to the play page, and that name the proctors of a room that is only there."""

from gorbot.base.notes import Refusal, note
from gorbot.base.text import DAY, MINUTE, clip, span, squash, words
from gorbot.commands.request import Command, Request
from gorbot.engine.enrolling import character_of
from gorbot.engine.people.giving_phrases import offer_phrase
from gorbot.features.play import invitations
from gorbot.features.play.queries import PageLink
from gorbot.features.play.service import Play
from gorbot.parsing.terms import DEFAULT_PACKS
from gorbot.platforms.seam import Priority
from gorbot.rules.typed_terms import split_terms, unquote
from gorbot.store.people.attempts import Attempts
from gorbot.store.people.visitors import Rank, Visitor
from gorbot.store.publication import PrivateLinks

INVITATION_LIFE = DAY
PLAY_LINK_LIFE = 15 * MINUTE
MAX_OPEN_INVITATIONS = 5  # for one person and their guests together
INVITATIONS_PER_HOUR = 20
MAX_NAMED = 8


def _require_page(request: Request) -> Play:
    if not request.engine.settings.plays:
        raise Refusal("play.off", help=note("help.start"))
    return request.feature(Play)


def _visitor(request: Request, channels: list[str]) -> Visitor:
    """Give this user's row. From the network, first note the nick and origin by which bans and ignores know them."""
    play, person, user = request.feature(Play), request.require_person(), request.user
    visitor = play.visitors.get(person) or Visitor(person, request.network.name, "", "", [])
    if not user.person:
        joined = list(dict.fromkeys([*visitor.channels, *channels]))
        play.change(visitor := visitor._replace(nick=user.nick, origin=user.origin, channels=joined))
    return visitor


def invite(request: Request) -> None:
    play, engine, network, channel = _require_page(request), request.engine, request.network, request.channel
    assert channel is not None
    named, typed = split_terms(request.args)
    who, now = network.identities.require_proven(request.user), engine.clock()
    if words(named) in (["cancel"], ["off"]):
        request.acknowledge(note("invite.cancelled", count=play.links.drop(kind="invite", person=who)))
        return
    kind = next((kind for kind in DEFAULT_PACKS if kind == squash(named)), None)
    if words(named) and not kind:
        raise Refusal("invite.usage", typed=clip(named))
    offer, _ = invitations.draw_up(engine, network, channel, request.user, kind, typed, request.thread)
    visitor = _visitor(request, [channel])
    sponsor = visitor.sponsor or visitor.person
    invitations.require_good_standing(play, network, channel, sponsor)
    if play.links.open_invitations(sponsor, now) >= MAX_OPEN_INVITATIONS:
        raise Refusal("invite.too_many", limit=MAX_OPEN_INVITATIONS)
    if not Attempts(engine.db).spend({f"invite {sponsor}": INVITATIONS_PER_HOUR}, now):
        raise Refusal("invite.too_fast", limit=INVITATIONS_PER_HOUR)
    through = sorted({*visitor.through, *([visitor.person] if request.user.by_link else [])})
    url = play.make_link(
        PageLink("invite", network.name, who, sponsor, now + INVITATION_LIFE, offer.model_dump(), through)
    )
    kind_of_fight = note(f"challenge.kind.{offer.kind}", kind=offer.kind)
    # A reply never enters the outbox, so the token is never on disk.
    said = note("invite.link", kind=kind_of_fight, terms=offer.terms, time=span(INVITATION_LIFE), url=url)
    request.reply(said, private=True, priority=Priority.NEWS)


def _sign_out(request: Request, play: Play, who: int) -> None:
    """Sign someone out everywhere, and end all that a thief of their link could have made."""
    person = request.require_person()
    play.sign_out(who, bool(request.user.by_link))
    play.links.drop(kind="invite", person=who)
    play.links.drop(kind="invite", sponsor=person)
    for owner in {who, person}:
        PrivateLinks(request.engine.db).prune(owner, 0, request.engine.clock())
    is_open = request.network.settings.platform == "web"  # so nobody needs an invitation
    guests = [] if is_open else play.visitors.guests_of(play.visitors.sponsor_of(person))
    let_in = [one for one in guests if person in one.through and not one.disowned]
    for guest in let_in:
        play.change(guest._replace(disowned=True))
        play.links.drop(kind="invite", person=guest.person)
    names = [play.user_for(one, one.person).nick for one in let_in[:MAX_NAMED]]
    request.acknowledge(note("play.all_off"), *([note("play.disowned", names=names)] if names else []))


def sign_in(request: Request) -> None:
    play, network = _require_page(request), request.network
    who = request.require_proof()
    if words(request.args) == ["off"]:
        _sign_out(request, play, who)
        return
    if words(request.args):
        raise Refusal("command.usage", example="play")
    channels = [name for name in network.settings.channels if network.link.is_member(request.user, name)]
    if not channels:
        raise Refusal("ignore.outside", channel=network.settings.channels[0])
    character_of(request.engine, network, request.user)
    _visitor(request, channels)
    offer_phrase(request.engine, network, request.user)  # or a thief of the link could get the first
    play.links.drop(kind="play", person=who)
    url = play.make_link(
        PageLink("play", network.name, who, None, request.engine.clock() + PLAY_LINK_LIFE, {})
    )
    request.reply(note("play.link", time=span(PLAY_LINK_LIFE), url=url), priority=Priority.NEWS)


def _set_rank(request: Request, rank: Rank) -> None:
    play, engine, network = request.feature(Play), request.engine, request.network
    own = play.visitors.get(request.person or 0)
    if network.settings.platform != "web":
        raise Refusal("appoint.elsewhere")
    if not (own and own.rank == "host"):
        raise Refusal("appoint.host_only")
    if not (name := unquote(request.args)):
        proctors = [play.user_for(one, one.person).nick for one in play.visitors.ranked(network.name)]
        request.reply(note("appoint.list", names=proctors))
        return
    owners = {one.person for one in engine.characters.called(network.name, name) if one.person}
    visitor = play.visitors.get(owners.pop()) if len(owners) == 1 else None
    if visitor is None or visitor == own:
        raise Refusal("appoint.whom", name=clip(name))
    play.change(visitor._replace(rank=rank))
    channel, nick = request.channel or "", play.user_for(visitor, visitor.person).nick
    network.rooms.record(channel, request.user, request.command, nick)
    request.announce(
        channel, note("appoint.done" if rank else "appoint.undone", by=request.user.nick, name=nick)
    )


COMMANDS = (
    Command("invite", invite, "invite stakes=honor", takes="[terms]", where="channel"),
    Command("play", sign_in, "play", takes="[off]", where="private"),
    Command(
        "appoint",
        lambda request: _set_rank(request, "proctor"),
        "appoint Vika",
        in_menus=False,
        takes="[name]",
        where="channel",
    ),
    Command(
        "dismiss",
        lambda request: _set_rank(request, ""),
        "dismiss Vika",
        in_menus=False,
        takes="[name]",
        where="channel",
    ),
)
