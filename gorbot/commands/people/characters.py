"""The `!char` command, which makes, changes, lists and deletes a person's characters."""

import re
import unicodedata
from collections.abc import Mapping

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, words
from gorbot.commands.request import Command, Request
from gorbot.engine.enrolling import add_character, character_of
from gorbot.engine.people.giving_phrases import offer_phrase
from gorbot.engine.people.naming import require_free, require_name_only
from gorbot.engine.permissions import require_may_name
from gorbot.engine.sittings import Sitting
from gorbot.rules.model import Declaration
from gorbot.rules.names import Names
from gorbot.rules.ruleset import AnyRuleset
from gorbot.rules.typed_terms import check_known, new_name, split_terms, unquote
from gorbot.store.people.characters import Character
from gorbot.wording.voice import PRONOUNS

MAX_NAME = 40
MAX_CHARACTERS = 20
_TRAITS = ("as", "mount", "weapon", "pronouns", "city", "caste")
# Hangul's fillers count as letters, and show as nothing.
_PLAINER = str.maketrans("‘\u115f\u1160\u3164\uffa0", "’    ")
_NAME = re.compile(r"[^\W\d_][\w '’.-]*")


def check_name(typed: str) -> str:
    """Tidy a character's name, or refuse it. It appears in tagged lines, so it may hold none of their punctuation."""
    name = " ".join(unicodedata.normalize("NFC", unquote(typed)).translate(_PLAINER).split())
    unmarked = "".join(c for c in name if not unicodedata.category(c).startswith("M"))
    if not _NAME.fullmatch(unmarked) or len(name) > MAX_NAME or words(name) in (["seal"], ["bot"], ["me"]):
        raise Refusal("char.bad_name", limit=MAX_NAME)
    return name


def char(request: Request) -> None:
    named, typed = split_terms(request.args)
    typed = {"as" if term == "class" else term: value for term, value in typed.items()}
    check_known(typed, _TRAITS)
    action, _, rest = named.partition(" ")
    match action.lower():
        case "new" | "create" | "add":
            _create(request, rest, typed)
        case "use" | "switch" | "play":
            _switch(request, _own(request, rest), typed)
        case "delete" | "remove":
            _delete(request, _own(request, rest))
        case "rename":
            _rename(request, rest, typed)
        case "list":
            _list(request)
        case "" | "set" | "show" if not rest:
            character = character_of(request.engine, request.network, request.user)
            request.reply(_card(_changed(request, character, typed)), *request.about(character))
        case _:
            _switch(request, _own(request, named), typed)


def _mine(request: Request) -> list[Character]:
    return request.engine.characters.of(request.person) if request.person else []


def _own(request: Request, typed: str) -> Character:
    mine = {character.name: character for character in _mine(request)}
    name = Names(mine).find(typed)
    if name is None:
        raise Refusal("char.not_yours", name=clip(unquote(typed)) or "NAME")
    return mine[name]


def _create(request: Request, typed_name: str, typed: Mapping[str, str]) -> None:
    characters, network = request.engine.characters, request.network
    name, person = check_name(new_name(typed_name)), request.require_person()
    require_may_name(network, request.user, on_a_ladder=False)
    require_name_only(network, "name", name)
    require_free(request.engine, network, request.user, person, name)
    namesakes = [c for c in characters.called(network.name, name) if c.person == person]
    if any(c.named for c in namesakes):
        raise Refusal("char.exists", name=name)
    if len(_mine(request)) >= MAX_CHARACTERS:
        raise Refusal("char.too_many", limit=MAX_CHARACTERS)
    _traits(request, {}, typed)
    # Naming the character that went by one's nick keeps its record, and its death.
    character = (
        namesakes[0] if namesakes else add_character(request.engine, network, request.user, name, True)
    )
    characters.change(character.id, name=name, named=True)
    _switch(request, characters.get(character.id), typed)
    offer_phrase(request.engine, network, request.user)


def _rename(request: Request, typed_name: str, typed: Mapping[str, str]) -> None:
    engine, network = request.engine, request.network
    character = character_of(engine, network, request.user)
    name = check_name(new_name(re.sub(r"(?i)^to\s+", "", typed_name)))
    request.require_proof(character)
    if character.died_in:
        raise Refusal("char.dead", name=character.name, fight=f"F{character.died_in}")
    if sitting := _seated(request, character):  # or a name could be saved from a death that is coming
        raise Refusal("char.rename_fighting", name=character.name, fight=sitting.fight.id)
    require_may_name(network, request.user, on_a_ladder=True)
    require_name_only(network, "name", name)
    require_free(engine, network, request.user, request.require_person(), name)
    if any(
        c.person == request.person and c != character for c in engine.characters.called(network.name, name)
    ):
        raise Refusal("char.exists", name=name)
    _changed(request, character, typed)
    engine.characters.change(character.id, name=name, named=True)
    request.reply(note("char.renamed", old=character.name, name=name))


def _seated(request: Request, character: Character) -> Sitting | None:
    resolve = request.engine.characters.resolve
    for sitting in request.engine.open_fights.sittings.values():  # its seat may have passed to another player
        if sitting.network is request.network and sitting.name_of(request.person, "fighter", "former"):
            ids = [resolve(player.character) for player in sitting.fight.players.values() if player.character]
            if character.id in ids:
                return sitting
    return None


def _switch(request: Request, character: Character, typed: Mapping[str, str]) -> None:
    character = _changed(request, character, typed)
    request.engine.characters.use(request.require_person(), character.id)
    request.reply(note("char.using", card=_card(character)), *request.about(character))


def _delete(request: Request, character: Character) -> None:
    engine = request.engine
    request.require_proof(character)
    if _seated(request, character) or character.died_in or engine.characters.has_record(character.id):
        raise Refusal("char.has_record", name=character.name)
    for feature in engine.features:
        feature.check_deletion(character)
    engine.characters.delete(character.id)
    request.reply(note("char.deleted", name=character.name))


def _list(request: Request) -> None:
    current = character_of(request.engine, request.network, request.user)
    names = [
        note("char.is_dead", name=c.name) if c.died_in else c.name
        for c in request.engine.characters.of(request.require_person())
    ]
    request.reply(note("char.list", names=names, current=current.name))


def _changed(request: Request, character: Character, typed: Mapping[str, str]) -> Character:
    if typed:
        request.require_proof_to_change(character)
        request.engine.characters.change(character.id, traits=_traits(request, character.traits, typed))
    return request.engine.characters.get(character.id)


def _traits(request: Request, old: Mapping[str, str], typed: Mapping[str, str]) -> dict[str, str]:
    traits = {trait: value for trait, value in {**old, **typed}.items() if value.lower() != "none"}
    for trait, value in traits.items():
        if len(value) > MAX_NAME * 2:
            raise Refusal("terms.too_long", term=trait, limit=MAX_NAME * 2)
    for trait in {"city", "caste", "weapon"} & set(typed) & set(traits):
        require_name_only(request.network, trait, traits[trait], plain=trait != "weapon")
    if "pronouns" in traits:
        traits["pronouns"] = _pronouns(traits["pronouns"])
    outfit: dict[str, str] = {term: traits[term] for term in ("as", "mount", "weapon") if term in traits}
    refusals = []
    for rules in _rulesets(request, "as", first="gor"):  # a class from any pack will do
        try:
            rules.enlist({}, Declaration("", outfit))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return traits
    raise refusals[0]


def _rulesets(request: Request, kit_term: str, first: str) -> list[AnyRuleset]:
    packs = sorted(request.engine.library.packs.values(), key=lambda pack: pack.name != first)
    return [pack.rules for pack in packs if kit_term in pack.rules.kit_terms]


def _pronouns(typed: str) -> str:
    parts = words(typed)
    for subject, forms in PRONOUNS.items():
        if parts and (parts[0] == subject or (len(parts) == 1 and parts[0] in forms.split("/"))):
            return subject
    if len(parts) != 3:
        raise Refusal("char.bad_pronouns")
    return "/".join(parts)


def _card(character: Character) -> Note:
    traits = {"as": "warrior", **character.traits}
    return note(
        "char.card",
        name=note("char.is_dead", name=character.name) if character.died_in else character.name,
        traits=[f"{trait}={traits[trait]}" for trait in _TRAITS if trait in traits],
    )


COMMANDS = (
    Command(
        "char",
        char,
        "char new Tarl Cabot as=warrior weapon=spear city=Ko-ro-ba",
        ("character",),
        takes="[action] [details]",
        actions=("new", "use", "set", "list", "rename", "delete"),
    ),
)
