"""The commands that list captives, and that end a captivity by release, by ransom or by walking away."""

import re
from collections.abc import Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, name_key, squash, words
from gorbot.commands.listing import channel_among, next_page, split_page
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.features.captives.queries import Capture, How, Offer
from gorbot.features.captives.service import Captives
from gorbot.platforms.seam import Priority
from gorbot.rules.typed_terms import unquote
from gorbot.store.people.characters import Character

A_PAGE = 5
MAX_TERMS = 200
MAX_NAME_WORDS = 12

_YES = "(?:i )?(?:accept(?:ed)?|agreed?|confirm(?:ed)?|yes|ok|okay|deal)"
_ACCEPT = re.compile(rf"(?:{_YES}|pay|paid)(?: offer)?(?: ([0-9]{{1,6}}))?")
_NO = "(?:i )?(?:decline|refuse|reject|no|nope|nah|not|never|withdraw|cancel)"
_DECLINE = re.compile(rf"{_NO}(?: (?:deal|way|thanks|thank you|chance|a chance|it|that))?")
_PAYING = {"pay", "agree", "deal"}
_FREEING = {"free", "unbind", "untie"}
_ESCAPING = {"escape", "flee", "run", "freedom", *_FREEING}


def captives(request: Request) -> None:
    channel, text = channel_among(request)
    page, rest = split_page(text)
    if squash(rest):
        raise Refusal("captive.list_usage")
    feature, now = request.feature(Captives), request.engine.clock()
    rows = feature.kept.listed(request.network.name, channel, now, A_PAGE + 1, (page - 1) * A_PAGE)
    listed = [feature.described("captive.one", one) for one in rows[:A_PAGE]]
    key = "captive.list" if rows else "captive.nobody" if page == 1 else "captive.past_end"
    more = [next_page(request, "captives", channel, "", page)] if rows[A_PAGE:] else []
    request.reply(note(key, channel=channel, captives=listed), *more)


def _is_mine(request: Request, character: int) -> bool:
    return request.person is not None and request.engine.characters.get(character).person == request.person


def _captures_of(request: Request, characters: Sequence[Character]) -> list[Capture]:
    kept, now = request.feature(Captives).kept, request.engine.clock()
    return [capture for one in characters if (capture := kept.of(one.id, now))]


def _as_captive(request: Request, person: int | None) -> list[Capture]:
    return _captures_of(request, request.engine.characters.of(person) if person else [])


def _as_captor(request: Request) -> list[Capture]:
    kept, now = request.feature(Captives).kept, request.engine.clock()
    own = request.engine.characters.of(request.person) if request.person else []
    return [capture for one in own for capture in kept.held_by(one.id, now)]


def _spellings(request: Request, capture: Capture) -> tuple[set[str], set[str]]:
    """Give a capture's exact names, and its loose ones: a nick or a first name. A captive may name their captor."""
    mine = _is_mine(request, capture.captive)
    exact, loose = set[str](), {"me", "myself"} if mine else set[str]()
    named = (capture.captive, capture.captor) if mine else (capture.captive,)
    for one in map(request.engine.characters.get, named):
        user = request.network.identities.user_of(one.person)
        exact |= {name_key(one.name), name_key(f"{one.name} F{capture.fight}")}
        loose |= {name_key(one.name.split()[0]), name_key(user.nick if user else one.name)}
    return exact, loose


def _named(request: Request, text: str, among: Sequence[Capture]) -> tuple[Capture, str] | None:
    """Find the capture that the text begins by naming, and give it with the rest of the text."""
    known = {capture: _spellings(request, capture) for capture in among}
    for word in reversed(list(re.finditer(r"\S+", text))[:MAX_NAME_WORDS]):
        key = name_key(text[: word.end()])
        if not squash(word[0]) and word.start():  # a dash or a sign belongs to what follows
            continue
        found = [one for one in known if key in known[one][0]] or [
            one for one in known if key in known[one][1]
        ]
        if len(found) > 1:
            raise Refusal("captive.which", options=_options(request, found))
        if found:
            return found[0], text[word.end() :].strip()
    return None


def _options(request: Request, among: Sequence[Capture]) -> list[Note]:
    return [request.feature(Captives).described("captive.option", one) for one in among[:A_PAGE]]


def _say(request: Request, capture: Capture, said: Note) -> None:
    """Answer where the command was given, and tell in private whichever of the two would not see that."""
    network, channel = request.network, None if request.ignored else request.channel
    if channel:
        request.announce(channel, said)
    else:
        request.reply(said, private=True, priority=Priority.ANSWER)
    for character in (capture.captive, capture.captor):
        user = network.identities.user_of(request.engine.characters.get(character).person)
        if not _is_mine(request, character) and not (
            channel and user and network.link.is_member(user, channel)
        ):
            request.feature(Captives).tell(capture, character, said)


def _require_proof(request: Request, capture: Capture) -> None:
    """Require proof that the user made the captor or the captive, whichever they play."""
    for character in (capture.captor, capture.captive):
        if _is_mine(request, character):
            request.require_proof(request.engine.characters.get(character))


def _end(request: Request, capture: Capture, how: How, **values: str) -> None:
    feature = request.feature(Captives)
    if how != "walked":  # nobody is kept a captive for want of a phrase
        _require_proof(request, capture)
    feature.kept.release(capture, how, request.engine.clock())
    _say(request, capture, feature.described(f"captive.end.{how}", capture, **values))


def release(request: Request) -> None:
    feature, network, typed = request.feature(Captives), request.network, unquote(request.args)
    held = _as_captor(request)
    if not typed:
        if len(held) > 1:
            raise Refusal("captive.which", options=_options(request, held))
        raise Refusal("command.usage", example=f"release {_name(request, held[0]) if held else 'NAME'}")
    found = _named(request, typed, held + _as_captive(request, request.person))
    if found is None or squash(found[1]):
        found = _named(request, typed, _anyones(request, typed))
    if found is None or squash(found[1]):
        raise Refusal("captive.unknown", name=clip(typed))
    capture = found[0]
    channel = feature.channel_of(capture)
    if _is_mine(request, capture.captor):
        _end(request, capture, "released")
    elif _is_mine(request, capture.captive):
        _end(request, capture, "walked")
    elif network.presides(request.user, channel):
        taken = f"{_name(request, capture)}, taken in F{capture.fight}"
        network.rooms.record(channel, request.user, "release", taken)
        _end(request, capture, "proctor", by=request.user.nick)
    else:
        raise Refusal(
            "captive.not_yours", held=feature.described("captive.is_held", capture), channel=channel
        )


def _anyones(request: Request, typed: str) -> list[Capture]:
    """List the captures whose captive has this name, or whose captive's player has this nick."""
    engine, network = request.engine, request.network
    called = engine.characters.called(network.name, re.sub(r"(?i)\s+F[0-9]+$", "", typed))
    user = network.link.user(typed)
    person = network.identities.find(user) if user else None
    return _captures_of(request, called) + _as_captive(request, person)


def walk_away(request: Request) -> None:
    own = _as_captive(request, request.person)
    if not own:
        raise Refusal("captive.not_held")
    typed = re.sub(r"(?i)^(?:(?:away|free)\b\s*)?(?:from\b)?", "", request.args).strip(" .!")
    found = _named(request, typed, own) if typed else (own[0], "") if len(own) == 1 else None
    if found is None or found[1]:
        raise Refusal("captive.walk_which", options=_options(request, own))
    _end(request, found[0], "walked")


def ransom(request: Request) -> None:
    feature = request.feature(Captives)
    among = _as_captor(request) + _as_captive(request, request.person)
    if not among:
        raise Refusal("ransom.no_part")
    found = _named(request, request.args, among)
    if found is None and len(among) == 1 and (_is_an_answer(request.args) or _is_no_name(request.args)):
        found = among[0], request.args
    if found is None:
        raise Refusal("ransom.whom", options=_options(request, among))
    capture, terms = found[0], unquote(re.sub(r"(?i)^(?:[:,]|-\s|for\s|terms\s*=)", "", found[1]))
    _require_proof(request, capture)
    by_captor, last = _is_mine(request, capture.captor), feature.kept.offer_for(capture)
    offer, plain = last if last and last.terms else None, " ".join(words(terms))
    accepting = _ACCEPT.fullmatch(plain)
    hedged = re.match(rf"(?:{_YES}|{_NO}) ", plain) or terms.endswith("?")  # `yes, but half now`; `how much?`
    is_new = not _is_an_answer(terms) and not (offer and _are_the_same(offer.terms, terms))
    if offer and hedged and is_new:
        raise Refusal("ransom.unclear", offer=_stated(request, capture, offer))
    if is_new:
        _offer(request, capture, Offer(last.number + 1 if last else 1, by_captor, terms))
    elif offer is None:
        raise Refusal("ransom.none", name=_name(request, capture))
    elif _DECLINE.fullmatch(plain):
        feature.kept.set_offer(capture, offer._replace(terms=""))
        _say(request, capture, feature.described("ransom.off", capture))
    elif not plain or offer.by_captor == by_captor:
        request.reply(_stated(request, capture, offer))
    elif accepting and int(accepting[1] or 1) != offer.number:  # not the one they saw
        raise Refusal("ransom.changed", offer=_stated(request, capture, offer))
    else:
        _end(request, capture, "ransomed", terms=offer.terms)


def _is_an_answer(text: str) -> bool:
    plain = " ".join(words(text))
    return not plain or bool(_ACCEPT.fullmatch(plain) or _DECLINE.fullmatch(plain))


def _is_no_name(text: str) -> bool:
    """Say whether the text begins as terms do and a name does not, as in `10 gold tarns` or `for a ship`."""
    return bool(re.match(r"(?i)[0-9]|(?:for|an?) ", text))


def _are_the_same(first: str, second: str) -> bool:
    """Say whether two offers have the same terms. Punctuation within them matters, as in `1.5` and `1-5`."""
    return first.casefold().rstrip(".! ").split() == second.casefold().rstrip(".! ").split()


def _offer(request: Request, capture: Capture, offer: Offer) -> None:
    feature = request.feature(Captives)
    if len(offer.terms) > MAX_TERMS:
        raise Refusal("terms.too_long", term="ransom", limit=MAX_TERMS)
    permissions.require_heeded_in(request.network, feature.channel_of(capture), request.user)
    feature.kept.set_offer(capture, offer)
    _say(request, capture, _stated(request, capture, offer))


def _stated(request: Request, capture: Capture, offer: Offer) -> Note:
    key = "ransom.asked" if offer.by_captor else "ransom.offered"
    word = "accept" if offer.number == 1 else f"accept {offer.number}"
    return request.feature(Captives).described(key, capture, terms=offer.terms, accept=word)


def awaited_offer(request: Request) -> Note | None:
    """Describe a ransom that waits for this player's answer, and how to give that answer."""
    for capture in _as_captor(request) + _as_captive(request, request.person):
        offer = request.feature(Captives).kept.offer_for(capture)
        if offer and offer.terms and offer.by_captor != _is_mine(request, capture.captor):
            return note("ransom.how", offer=_stated(request, capture, offer), name=_name(request, capture))
    return None


def _points_to_an_offer(request: Request, accepting: bool) -> bool:
    if offer := awaited_offer(request):
        request.reply(offer)
    return offer is not None


def hint(request: Request, word: str) -> Note | None:
    """Give a hint to a captive or a captor who has tried a word that is no command."""
    if word in _PAYING and (offer := awaited_offer(request)):
        return offer
    if word in _PAYING | _ESCAPING and (own := _as_captive(request, request.person)):
        return request.feature(Captives).described("captive.ways_out", own[0])
    if word in _FREEING and (held := _as_captor(request)):
        return note(
            "command.near", example=f"release {_name(request, held[0]) if len(held) == 1 else 'NAME'}"
        )
    return None


def _name(request: Request, capture: Capture) -> str:
    return request.engine.characters.get(capture.captive).name


COMMANDS = (
    Command("captives", captives, "captives", ("prisoners",), takes="[page]", only_tells=True),
    Command("release", release, "release Tarl", takes="[name]"),
    Command(
        "ransom",
        ransom,
        "ransom Tarl ten gold tarns",
        takes="[name] [offer]",
        answers=_points_to_an_offer,
        hints=hint,
    ),
    Command("walkaway", walk_away, "walkaway", ("walk",), takes="[captor]"),
)
