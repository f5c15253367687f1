"""The commands by which a proctor rules that two people are one, or takes that back."""

from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import channel_key, clip
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.people import returning, vouchers
from gorbot.engine.people.unmerged import Unmerged
from gorbot.engine.ruling import require_no_rival
from gorbot.engine.sittings import Sitting
from gorbot.fights import rulings
from gorbot.platforms.seam import Priority, User
from gorbot.rules.typed_terms import unquote
from gorbot.wording.news import some


def merge(request: Request) -> None:
    engine, network, channel = request.engine, request.network, request.channel or ""
    request.take_id()
    typed, _, nick = request.args.rpartition(" ")
    label = clip(unquote(typed.removesuffix(" into").removesuffix(" with").rstrip(",")))
    if not label:
        raise Refusal("command.usage", example="merge OLD NEW")
    user = network.member(nick, channel)
    known = engine.people.known_as(network.name, network.link.fold(label), label)
    matched = network.identities.find(user)
    others = [person for person in known if person != matched]
    is_named = matched in known or network.link.user(label) == user
    if matched and is_named and (not others or matched != network.identities.proven(user)):
        vouch(request, channel, user, label)
        return
    if not others:
        raise Refusal("merge.unknown", old=label, new=user.nick)
    # Someone who only borrowed the nick has nothing to merge.
    others = [person for person in others if _has_a_past(request, person)] or others
    if len(others) > 1 and not engine.open_fights.of(others[0]):
        others = _by_fight(request, others, label, user)
    _merge(request, channel, others[0], user, label)


def vouch(request: Request, channel: str, user: User, label: str) -> None:
    """Rule that a connection is the person whom it matches, and did all that was done in their name."""
    engine, network = request.engine, request.network
    person = network.identities.require(user)
    if person != network.identities.proven(user):
        _merge(request, channel, person, user, label)
        return
    _require_may_vouch(request, channel, person, user)
    seats = [
        (sitting, name) for sitting, name in _seats(request, person) if not sitting.is_proven(name, user)
    ]
    network.identities.marks.changed()
    doubted = vouchers.own_word(engine, network, person, user)
    if any(one in doubted for one in vouchers.own_word(engine, network, person, request.user)):
        raise Refusal("merge.second_word", new=user.nick)
    if not any(engine.merges.clear_claims(person).values()) and not doubted:
        raise Refusal("merge.already", old=label, new=user.nick)
    for made in doubted:
        vouchers.sign(engine, network, made, request.user, user)
    _rule_seats(request, seats, user.nick)
    network.rooms.record(channel, request.user, "vouch", user.nick)
    request.announce(channel, note("proof.vouched", by=request.user.nick, nick=user.nick))


def _has_a_past(request: Request, person: int) -> bool:
    engine = request.engine
    kept = any(one.named or engine.characters.has_record(one.id) for one in engine.characters.of(person))
    return kept or bool(engine.open_fights.of(person))


def _by_fight(request: Request, people: list[int], label: str, user: User) -> list[int]:
    """Choose among people of one name by their last fights. Refuse if the user must name a fight to settle it."""
    last = {request.engine.journals.last_fight_of(person): person for person in people}
    if request.number is None or request.number not in last:
        fights = [f"F{number}" for number in last if number]
        if len(fights) > 1 or request.number:
            raise Refusal("merge.which", old=label, new=user.nick, fights=fights[:8])
        return [person for number, person in last.items() if number] or people
    return [last[request.number]]


def _merge(request: Request, channel: str, old: int, user: User, label: str) -> None:
    engine, network = request.engine, request.network
    _require_may_vouch(request, channel, old, user)
    theirs = _channels(request, old)
    for present in network.identities.users_of(old):
        if present.session != user.session:
            raise Refusal("merge.present", old=label, nick=present.nick)
    seats = _seats(request, old)
    new = returning.merging_into(engine, network, user, old)
    for feature in engine.features:
        feature.merging(network, old, new)
    made = returning.merge(engine, network, old, new, label, by_proctor=True)
    vouchers.sign(engine, network, made, request.user, user)
    _rule_seats(request, seats, user.nick)
    returning.welcome(engine, network, user)
    network.rooms.record(channel, request.user, "merge", f"{label} into {user.nick}")
    key = "merge.done_same" if label.lower() == user.nick.lower() else "merge.done"
    for told in dict.fromkeys((channel, *theirs)):
        request.announce(told, note(key, by=request.user.nick, old=label, new=user.nick))


def _require_may_vouch(request: Request, channel: str, old: int, user: User) -> None:
    """Refuse a proctor who would choose who plays themself, or their own opponent, rival, captive or captor."""
    engine, network, proctor = request.engine, request.network, request.require_person()
    home = next(iter(_channels(request, old)), channel)
    permissions.require_merger(network, request.user, home, engine.people.account_of(old) is not None)
    if proctor in (old, network.identities.require(user)):
        raise Refusal("merge.self")
    if user.origin.lower() in {request.user.origin.lower(), *network.identities.origins(proctor)}:
        raise Refusal("merge.own_address", new=user.nick)
    require_no_rival(engine, network, request.user, old, Refusal("proof.stake", nick=user.nick))


def _channels(request: Request, person: int) -> list[str]:
    spelt = {channel_key(name): name for name in request.network.settings.channels}
    return [spelt[key] for key in request.engine.listings.channels_of(person) if key in spelt]


def _seats(request: Request, person: int) -> list[tuple[Sitting, str]]:
    """List a person's seats in fights that have begun. Refuse unless the user is a proctor of each."""
    begun = [sitting for sitting in request.engine.open_fights.of(person) if sitting.fight.game is not None]
    seats = [(sitting, name) for sitting in begun if (name := sitting.name_of(person, "fighter"))]
    for sitting, _ in seats:
        if permissions.authority(sitting, request.user, request.person) < permissions.Authority.PROCTOR:
            raise Refusal("merge.not_your_fight", fight=sitting.fight.id, channel=sitting.channel)
    return seats


def _rule_seats(request: Request, seats: list[tuple[Sitting, str]], nick: str) -> None:
    """Journal that these seats have a new holder. As with `!seat`, a waiting move stays secret from them."""
    for sitting, name in seats:
        by, ruler = request.as_ruler(sitting)
        request.engine.open_fights.act(sitting, partial(rulings.seat, by=by, name=name, nick=nick), ruler)


def after_seating(request: Request, sitting: Sitting, name: str, holder: int, user: User) -> None:
    """Merge a seat's new holder with the old if their nicks are alike. Else only hint, as it may be a substitute."""
    network = request.network
    if not network.presides(request.user, sitting.channel) or network.identities.user_of(holder):
        return
    if holder in returning.namesakes(request.engine, network, user.nick):
        try:
            _merge(request, sitting.channel, holder, user, name)
        except Refusal:
            pass
        else:
            return
    request.reply(note("merge.hint", old=name, new=user.nick), private=True)


def unmerge(request: Request) -> None:
    engine, network, channel = request.engine, request.network, request.channel or ""
    typed, merges = unquote(request.args), engine.merges
    if not typed:
        raise Refusal("command.usage", example="unmerge NICK")
    user = network.link.user(typed.split()[-1])
    people = [
        user and network.identities.find(user),
        *engine.people.known_as(network.name, network.link.fold(typed), typed),
    ]
    made = next(filter(None, (merges.latest(person) for person in people if person)), None)
    if made is None:
        raise Refusal("merge.none", name=clip(typed))
    home = next(iter(_channels(request, made.person)), channel)
    permissions.require_merger(network, request.user, home, bool(made.moved["person"]["account"]))
    seats = [
        (sitting, name)
        for sitting, name in _seats(request, made.person)
        if (sitting.fight.number, name) in made.seats
    ]
    fought = merges.results_since(made)
    if request.person and merges.has_lost(request.person, fought):
        raise Refusal("merge.own_fate")
    unlisted, names = merges.unlisted_since(made), merges.names_lost(made)
    old = merges.undo(made, request.user.nick)
    engine.open_fights.reload_parties(fight for fight, _ in made.seats)
    network.identities.reconsider(made.person)
    _rule_seats(request, seats, network.voice.say(note("merge.earlier_holder")))
    engine.timekeeper.notice(old)
    for feature in engine.features:
        feature.regrouped()
    network.rooms.record(channel, request.user, "unmerge", f"{made.label} from {clip(typed)}")
    request.announce(channel, note("merge.undone", by=request.user.nick, old=made.label))
    for said in _aftermath(request, old, unlisted, names):
        request.announce(channel, said)
        engine.delivery.post(network.name, None, old, network.plain(said), Priority.NEWS)
    if fought:
        request.announce(channel, note("merge.voiding", old=made.label, count=len(fought)))
    for number in fought:  # the site need not wait for their turn
        for feature in engine.features:
            feature.disowned(number)
    request.feature(Unmerged).begin()


def _aftermath(request: Request, old: int, unlisted: list[int], names: list[tuple[int, str]]) -> list[Note]:
    """Say what has come back, and what cannot. A fight may have been unlisted with good reason, so none returns."""
    characters, network = request.engine.characters, request.network.name
    back = [name for one, name in names if characters.exists(one)]
    shared = [
        name for name in back if any(c.person not in (None, old) for c in characters.called(network, name))
    ]
    lists = {
        "merge.names_back": back,
        "merge.names_shared": shared,
        "merge.still_unlisted": [f"F{number}" for number in unlisted],
    }
    return [note(key, items=some(items)) for key, items in lists.items() if items]


COMMANDS = (
    Command(
        "merge", merge, "merge Tarl Tarl_", takes="old @new", who="operator", where="channel", in_menus=False
    ),
    Command(
        "unmerge", unmerge, "unmerge Tarl_", takes="name", who="operator", where="channel", in_menus=False
    ),
)
