"""Issuing and answering challenges."""

from collections.abc import Mapping
from functools import partial

from gorbot.chat import terms as chat_terms
from gorbot.chat.parsing import split_terms, unquote
from gorbot.chat.terms import Agreement
from gorbot.fights import entering, officials
from gorbot.fights.events import Opened, Player
from gorbot.fights.journal import digest
from gorbot.fights.state import Phase
from gorbot.proctor.desk import Bout
from gorbot.proctor.enrolling import Enrolment, character_of
from gorbot.proctor.request import Command, Request, free_name
from gorbot.rules.model import Kind
from gorbot.rules.notes import Refusal
from gorbot.rules.text import clip, duration, pick, words
from gorbot.store.journals import Party
from gorbot.transports.messages import User

MAX_CHALLENGES = 5  # unanswered, from one person
MAX_OPEN_FIGHTS = 5000
MAX_WAITING_LINES = 2000
SEED_BYTES = 32
_LINKING = {"vs", "vs.", "v", "v.", "versus", "and", "&", "against", "with"}


def challenge(request: Request, kind: Kind) -> None:
    assert request.channel is not None
    named, typed = split_terms(request.args)
    if request.venue.is_bot(named.strip(" :,")):
        _spar(request, typed, kind)
        return
    defaults = request.venue.settings.room(request.channel).defaults
    pack = chat_terms.choose_pack(request.office.library.packs, kind, typed, defaults)
    agreement = chat_terms.agree(pack, typed, defaults)
    users = _opponents(request, named, kind)
    people = [request.venue.identities.require(user) for user in users]
    if len(set(people)) < 2:
        raise Refusal("challenge.self")
    if request.require_person() == people[1]:
        raise Refusal("challenge.attacker_first", kind=kind, nick=users[0].nick)
    running = request.person not in people
    if running and agreement.kit:
        raise Refusal("challenge.not_your_kit", term=next(iter(agreement.kit)))
    for bout in request.office.desk.of(people[1]):
        if bout.fight.phase is Phase.CHALLENGE and all(bout.name_of(person, "fighter") for person in people):
            raise Refusal("challenge.pending", fight=bout.fight.id)

    enrolment = Enrolment(request.office, request.venue, request.channel, pack.rules, agreement.terms)
    players: list[Player] = []
    for user in users:
        character = character_of(request.office, request.venue, user)
        name = free_name(character.fighting_name(user.nick), None, [player.name for player in players])
        players.append(enrolment.seat(user, character, name, name))
    parties = {player.name: Party("fighter", person) for player, person in zip(players, people, strict=True)}
    by = free_name(request.user.nick, None, list(parties)) if running else players[0].name
    if running:
        parties[by] = Party("proctor", request.person)
    else:
        players[0] = enrolment.equipped(players[0], agreement.kit)
    _open(request, kind, agreement, by, players, parties)


def _opponents(request: Request, named: str, kind: Kind) -> list[User]:
    """The attacker and the defender."""
    venue, channel = request.venue, request.channel or ""
    for character in request.office.characters.called(venue.name, unquote(named)) if named else ():
        user = venue.identities.user_of(character.person)
        playing = (
            user and character.named and request.office.characters.in_use(character.person or 0) == character
        )
        if user and playing and not venue.link.user(named) and venue.link.is_member(user, channel):
            return [request.user, user]
    nicks = [w for w in named.replace(",", " ").split() if w.lower() not in _LINKING or venue.link.user(w)]
    for word in nicks[1:]:
        if word.lower() in chat_terms.STAKES and not venue.link.user(word):
            raise Refusal("challenge.bare_term", example=f"!{kind} {clip(nicks[0])} stakes={word.lower()}")
    if not 1 <= len(nicks) <= 2:
        raise Refusal("challenge.whom", kind=kind)
    return [request.user, *(venue.member(nick, channel) for nick in nicks)][-2:]


def spar(request: Request) -> None:
    named, typed = split_terms(request.args)
    if words(named) and not request.venue.is_bot(named.strip(" :,")):
        raise Refusal("spar.alone", nick=clip(named))
    _spar(request, typed, "duel")


def _spar(request: Request, typed: dict[str, str], kind: Kind) -> None:
    assert request.channel is not None
    packs = request.office.library.packs
    usual = request.venue.settings.room(request.channel).defaults
    defaults = {term: value for term, value in usual.items() if term not in ("stakes", "caller", "blind")}
    pack = (
        pick("rules", typed["rules"], packs)
        if "rules" in typed
        else chat_terms.choose_pack(packs, kind, {}, defaults)
    )
    foe = typed.pop("foe", None)
    agreement = chat_terms.agree(pack, typed, defaults)
    if not pack.rules.can_play_itself:
        raise Refusal("auto.unsupported")
    if agreement.terms.stakes != "spar":
        raise Refusal("spar.no_stakes")
    enrolment = Enrolment(request.office, request.venue, request.channel, pack.rules, agreement.terms)
    character = character_of(request.office, request.venue, request.user)
    own = character.fighting_name(request.user.nick)
    player = enrolment.equipped(enrolment.seat(request.user, character, own, own), agreement.kit)
    name = free_name(request.venue.link.nick, None, [player.name])
    partner = enrolment.equipped(
        Player(name=name, side=name, npc=True), {pack.rules.npc_term: foe} if foe else {}
    )
    parties = {player.name: Party("fighter", request.require_person())}
    _open(
        request,
        kind if kind in pack.rules.kinds else pack.rules.kinds[0],
        agreement,
        player.name,
        [player, partner],
        parties,
    )


def _open(
    request: Request,
    kind: Kind,
    agreement: Agreement,
    by: str,
    players: list[Player],
    parties: dict[str, Party],
) -> None:
    office, venue = request.office, request.venue
    assert request.channel is not None
    issued = [
        b
        for b in office.desk.of(request.person)
        if b.fight.phase is Phase.CHALLENGE and b.name_of(request.person) == b.fight.opened_by
    ]
    if len(issued) >= MAX_CHALLENGES:
        raise Refusal("challenge.too_many", limit=MAX_CHALLENGES)
    if office.desk.is_announcing(
        request.person
    ):  # fights take turns, so many would crowd out everyone else's
        raise Refusal("challenge.too_fast")
    if len(office.desk.bouts) >= MAX_OPEN_FIGHTS or venue.link.backlog() >= MAX_WAITING_LINES:
        raise Refusal("error.backlog")
    caller = None
    if agreement.caller and not venue.is_bot(agreement.caller):
        user = venue.member(agreement.caller, request.channel)
        person = venue.identities.require(user)
        caller = next((name for name, party in parties.items() if party.person == person), None)
        if caller and parties[caller].role == "fighter":
            raise Refusal("official.fighter", name=user.nick)
        caller = caller or free_name(user.nick, None, [*parties, *(player.name for player in players)])
        parties.setdefault(caller, Party("nominee", person))
    seed = office.entropy(SEED_BYTES)
    opened = Opened(
        fight=office.desk.next_number(),
        channel=request.channel,
        contest=kind,
        pack=agreement.pack.name,
        version=agreement.pack.version,
        tables=agreement.pack.tables,
        terms=agreement.terms,
        seed_hash=digest(seed),
        by=by,
        players=tuple(players),
    )
    office.desk.open(venue, entering.challenge(opened, seed, caller, office.desk.around(venue)), parties)


def _is_asked(bout: Bout, name: str) -> bool:
    fight = bout.fight
    if name in fight.officials:
        return not fight.officials[name].willing
    return name in fight.players and fight.players[name].kit is None


def _invitation(request: Request) -> tuple[Bout, str, Mapping[str, str]]:
    """The challenge or nomination that awaits this user's answer, and their terms."""
    request.take_id()
    named, typed = split_terms(request.args)
    asked = [
        bout
        for bout in request.office.desk.of(request.person)
        if _is_asked(bout, bout.name_of(request.person) or "")
    ]
    bout = request.choose(asked, "accept.nothing", lambda b: b.names().find(named), request.is_here)
    if words(named) and not bout.names().find(named) and len(named.split()) <= 2:
        term = bout.fight.rules.npc_term
        try:  # `!accept kur` is neither a name nor idle words, and a warrior in its place would be a misreading
            _enrolment(request, bout).equipped(Player(name="", side=""), {term: named})
        except Refusal:
            pass
        else:
            raise Refusal("challenge.bare_term", example=f"!accept {term}={named}")
    return bout, bout.name_of(request.person) or "", typed


def _enrolment(request: Request, bout: Bout) -> Enrolment:
    return Enrolment(request.office, request.venue, bout.channel, bout.fight.rules, bout.fight.terms)


def accept(request: Request) -> None:
    bout, name, typed = _invitation(request)
    fight = bout.fight
    if name not in fight.players:
        check_free(request, bout)
        request.act(bout, partial(officials.consent, name=name))
        return
    for term in typed:
        if term in (*chat_terms.COMMON, *fight.rules.terms):
            raise Refusal("accept.fixed_term", term=term)
    chat_terms.check_known(typed, fight.rules.kit_terms)
    enrolment, seated = _enrolment(request, bout), fight.players[name]
    check_free(request, bout)
    player = enrolment.seat(
        request.user, request.office.characters.get(seated.character or 0), name, seated.side
    )
    request.act(bout, partial(entering.accept, player=enrolment.equipped(player, typed), text=request.typed))


def check_free(request: Request, bout: Bout) -> None:
    """Before a fight starts or wakes: its fighters may have entered another, or died, since."""
    for name in bout.fight.standing() if not bout.fight.running else ():
        busy = request.office.desk.fighting(bout.parties[name].person) if name in bout.parties else None
        if busy:
            raise Refusal("fight.busy", nick=name, fight=busy.fight.id)
        character = bout.fight.players[name].character
        if character and (died_in := request.office.characters.get(character).died_in):
            raise Refusal("char.dead", name=name, fight=f"F{died_in}")


def decline(request: Request) -> None:
    bout, name, _ = _invitation(request)
    if name in bout.fight.players:
        request.act(bout, partial(entering.decline, name=name))
    else:
        request.act(bout, partial(officials.stand_down, names=[name]))


def withdraw(request: Request) -> None:
    request.take_id()
    run = [
        b
        for b in request.office.desk.of(request.person)
        if b.fight.phase is Phase.CHALLENGE and b.name_of(request.person) == b.fight.opened_by
    ]
    bout = request.choose(
        list(dict.fromkeys(request.own_fights() + run)),
        "fight.not_yours",
        lambda b: b.fight.running,
        lambda b: b in run,
    )
    request.act(bout, partial(entering.withdraw, name=bout.name_of(request.person) or ""))


def muster(request: Request) -> None:
    bout, name = request.own_fight(lambda b: b.fight.phase is Phase.CHALLENGE and b.fight.kind == "battle")
    request.act(
        bout, partial(entering.muster, name=name, time=duration("muster", request.args, entering.MAX_MUSTER))
    )


COMMANDS = (
    Command(
        "duel", partial(challenge, kind="duel"), "duel Tarl stakes=honor", ("challenge", "fight"), "channel"
    ),
    Command("brawl", partial(challenge, kind="brawl"), "brawl Tarl", where="channel"),
    Command(
        "battle",
        partial(challenge, kind="battle"),
        'battle Tarl army="heavy infantry, archers" cover=heavy',
        where="channel",
    ),
    Command(
        "naval",
        partial(challenge, kind="naval"),
        'naval Tarl ship=tarn weapons="catapult, onager" range=400',
        where="channel",
    ),
    Command("spar", spar, "spar", ("practice", "practise"), "channel"),
    Command("accept", accept, "accept"),
    Command("decline", decline, "decline", ("refuse",), takes_words=False),
    Command("withdraw", withdraw, "withdraw", ("cancel",), takes_words=False),
    Command("muster", muster, "muster 2h"),
)
