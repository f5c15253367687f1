"""The commands that issue a challenge, answer it or withdraw it."""

from collections.abc import Mapping
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, duration, pick, words
from gorbot.commands import which_fight
from gorbot.commands.fights import admitting
from gorbot.commands.orders import via
from gorbot.commands.request import Command, Request
from gorbot.commands.stakes import require_seen
from gorbot.engine import opening, permissions
from gorbot.engine.seating import require_as_entered
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import require_no_death_pending, require_unslain
from gorbot.fights import entering, officials
from gorbot.fights.state import Phase
from gorbot.parsing import terms as chat_terms
from gorbot.parsing.intents import is_negative
from gorbot.platforms.seam import User
from gorbot.rules.model import Kind
from gorbot.rules.typed_terms import check_known, split_terms, unquote

_LINKING = {"vs", "vs.", "v", "v.", "versus", "and", "&", "against", "with"}


def challenge(request: Request, kind: Kind) -> None:
    assert request.channel is not None
    named, typed = split_terms(request.args)
    if request.network.is_bot(named.strip(" :,")):
        _spar(request, typed, kind)
        return
    defaults = request.network.room(request.channel).defaults
    pack = chat_terms.choose_pack(request.engine.library.packs, kind, typed, defaults)
    agreement = chat_terms.agree(pack, typed, defaults, request.engine.library.catalogue.places)
    if kind == "duel" and agreement.terms.join == "open" and "join" in typed:
        raise Refusal("join.duel")
    users = _opponents(request, named, kind)
    for user in users:
        if not permissions.is_heeded(request.network, user, request.channel):
            raise Refusal("ignore.opponent", nick=user.nick)
    opening.challenge(
        request.engine, request.network, request.channel, kind, agreement, request.user, users, request.thread
    )


def _opponents(request: Request, named: str, kind: Kind) -> list[User]:
    """Give the attacker and the defender. If only one is named, the user attacks."""
    network, channel = request.network, request.channel or ""
    for character in request.engine.characters.called(network.name, unquote(named)) if named else ():
        user = network.identities.user_of(character.person)
        playing = (
            user and character.named and request.engine.characters.in_use(character.person or 0) == character
        )
        if user and playing and not network.link.user(named) and network.link.is_member(user, channel):
            return [request.user, user]
    nicks = [w for w in named.replace(",", " ").split() if w.lower() not in _LINKING or network.link.user(w)]
    for word in nicks[1:]:
        if word.lower() in chat_terms.STAKES and not network.link.user(word):
            raise Refusal("challenge.bare_term", example=f"!{kind} {clip(nicks[0])} stakes={word.lower()}")
    if not 1 <= len(nicks) <= 2:
        raise Refusal("challenge.whom", kind=kind)
    return [request.user, *(network.member(nick, channel) for nick in nicks)][-2:]


def spar(request: Request) -> None:
    named, typed = split_terms(request.args)
    if words(named) and not request.network.is_bot(named.strip(" :,")):
        raise Refusal("spar.alone", nick=clip(named))
    _spar(request, typed, "duel")


def _spar(request: Request, typed: dict[str, str], kind: Kind) -> None:
    assert request.channel is not None
    packs = request.engine.library.packs
    usual = request.network.room(request.channel).defaults
    defaults = {term: value for term, value in usual.items() if term not in ("stakes", "caller", "blind")}
    pack = (
        pick("rules", typed["rules"], packs)
        if "rules" in typed
        else chat_terms.choose_pack(packs, kind, {}, defaults)
    )
    foe = typed.pop("foe", None)
    agreement = chat_terms.agree(pack, typed, defaults, request.engine.library.catalogue.places)
    kind = kind if kind in pack.rules.kinds else pack.rules.kinds[0]
    opening.spar(
        request.engine, request.network, request.channel, kind, agreement, request.user, foe, request.thread
    )


def _is_asked(sitting: Sitting, name: str) -> bool:
    fight = sitting.fight
    if name in fight.officials:
        return not fight.officials[name].willing
    return name in fight.players and fight.players[name].kit is None


def _invitations(request: Request) -> list[Sitting]:
    own = request.engine.open_fights.of(request.person)
    return [sitting for sitting in own if _is_asked(sitting, sitting.name_of(request.person) or "")]


def _invitation(request: Request) -> tuple[Sitting, str, Mapping[str, str]]:
    """Find the challenge or nomination that awaits this user. Give it with their name in it and their terms."""
    request.take_id()
    named, typed = split_terms(request.args)
    sitting = which_fight.choose(
        request, _invitations(request), "accept.nothing", lambda one: one.names().find(named), request.is_here
    )
    idle = words(named) and not sitting.names().find(named) and len(named.split()) <= 2
    if idle and request.enrolment(sitting).is_a_kit(named):
        raise Refusal("challenge.bare_term", example=f"!accept {sitting.fight.rules.npc_term}={named}")
    return sitting, sitting.name_of(request.person) or "", typed


def _require_plain(request: Request, sitting: Sitting) -> None:
    """Refuse what is no clear acceptance, such as `accept my apologies`. Other words after it feed the dice."""
    named, fight = split_terms(request.args)[0], sitting.fight
    if not words(named) or sitting.names().find(named):
        return
    undecided = "?" in named or "decline" in words(named)
    in_a_sentence = not request.marked and (fight.terms.stakes != "spar" or is_negative(named))
    if undecided or in_a_sentence:
        raise Refusal("guess.accept", fight=fight.id, stakes=fight.terms.stakes)


def _answers_another_offer(request: Request, accepting: bool) -> bool:
    """Offer the answer to a title or a ransom if no challenge awaits it, and say whether one took it."""
    return not _invitations(request) and any(one.answers(request, accepting) for one in request.declared())


def accept(request: Request) -> None:
    if _answers_another_offer(request, accepting=True):
        return
    sitting, name, typed = _invitation(request)
    fight = sitting.fight
    permissions.require_heeded(sitting, request.user)
    if name not in fight.players:
        check_free(request, sitting)
        request.act(sitting, partial(officials.consent, name=name))
        return
    _require_plain(request, sitting)
    for term in typed:
        if term in (*chat_terms.COMMON, *fight.rules.terms):
            raise Refusal("accept.fixed_term", term=term)
    check_known(typed, fight.rules.kit_terms)
    enrolment, seated = request.enrolment(sitting), fight.players[name]
    check_free(request, sitting)
    for one in fight.players.values():
        if user := sitting.user_of(one.name):
            require_as_entered(request.engine, sitting, user, one)
    player = enrolment.seat(
        request.user, request.engine.characters.get(seated.character or 0), name, seated.side
    )
    require_seen(request, sitting)
    is_pressed = via(request) == "button" and not request.args  # so its words are not theirs
    text = "!accept" if is_pressed else request.typed
    request.act(sitting, partial(entering.accept, player=enrolment.equipped(player, typed), text=text))


def check_free(request: Request, sitting: Sitting) -> None:
    """Refuse to start or resume a fight if one of its fighters has since entered another, or died."""
    if sitting.fight.running:
        return
    for name in sitting.fight.standing():
        party = sitting.parties.get(name)
        if party and (busy := request.engine.open_fights.fighting(party.person)):
            raise Refusal("fight.busy", nick=name, fight=busy.fight.id)
        require_no_death_pending(request.engine, party.person if party else None, besides=sitting)
        if character := sitting.fight.players[name].character:
            require_unslain(request.engine, request.engine.characters.get(character))


def decline(request: Request) -> None:
    if _answers_another_offer(request, accepting=False):
        return
    sitting, name, _ = _invitation(request)
    if name in sitting.fight.players:
        request.act(sitting, partial(entering.decline, name=name))
    else:
        request.act(sitting, partial(officials.stand_down, names=[name]))


def withdraw(request: Request) -> None:
    request.take_id()
    if not request.engine.open_fights.fighting(request.person) and admitting.take_back(request):
        return
    run = opening.issued_by(request.engine, request.person)
    sitting = which_fight.choose(
        request,
        list(dict.fromkeys(which_fight.own_fights(request) + run)),
        "fight.not_yours",
        lambda one: one.fight.running,
        lambda one: one in run,
    )
    if sitting.fight.part_of:
        raise Refusal("arranged.no_withdrawing", fight=sitting.fight.id)
    request.act(sitting, partial(entering.withdraw, name=sitting.name_of(request.person) or ""))


def muster(request: Request) -> None:
    sitting, name = which_fight.own_fight(
        request, lambda one: one.fight.phase is Phase.CHALLENGE and one.fight.kind == "battle"
    )
    request.act(
        sitting,
        partial(entering.muster, name=name, time=duration("muster", request.args, entering.MAX_MUSTER)),
    )


COMMANDS = (
    Command(
        "duel",
        partial(challenge, kind="duel"),
        "duel Tarl stakes=honor",
        ("challenge", "fight"),
        "channel",
        takes="@opponent [terms]",
    ),
    Command(
        "brawl", partial(challenge, kind="brawl"), "brawl Tarl", takes="@opponent [terms]", where="channel"
    ),
    Command(
        "battle",
        partial(challenge, kind="battle"),
        'battle Tarl army="heavy infantry, archers" cover=heavy',
        takes="@opponent [terms]",
        where="channel",
    ),
    Command(
        "naval",
        partial(challenge, kind="naval"),
        'naval Tarl ship=tarn weapons="catapult, onager" range=400',
        takes="@opponent [terms]",
        where="channel",
    ),
    Command("spar", spar, "spar", ("practice", "practise"), "channel", takes="[terms]"),
    Command("accept", accept, "accept", takes="[fight] [terms]", answers_a_summons=True),
    Command("decline", decline, "decline", ("refuse",), takes="[fight]", in_play=True),
    Command("withdraw", withdraw, "withdraw", ("cancel",), takes="[fight]", who="party", in_play=True),
    Command("muster", muster, "muster 2h", takes="[fight] time", who="party"),
)
