"""Which names a player may take, for a character or for what describes one."""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from gorbot.base.notes import Refusal
from gorbot.base.text import name_key, squash
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.slain import require_unslain
from gorbot.platforms.seam import User
from gorbot.store.people.characters import Character
from gorbot.store.people.visitors import Visitors

MAX_WORDS = 6  # in the name of a city or a caste

_LINK = re.compile(r"://|\w\.[^\W\d_]{2}|(?<!\w)[#@]\w|\w@\w")
_PLAIN = re.compile(r"[^\W_][\w '’.,&-]*")


@cache
def prototypes() -> dict[int, str]:
    """Map each of Unicode's confusable characters to the letters that it looks like."""
    from confusable_homoglyphs.utils import path

    def without_names(pairs: list[tuple[str, Any]]) -> Any:
        """Drop the letters' names as the file is read, since they would take 6 MB."""
        if len(pairs) > 2:
            return {key.strip("\u200e"): held for key, held in pairs}
        return dict(pairs)["c"].strip("\u200e")

    # The library lists every pair both ways, and a prototype lists all that look like it.
    text = Path(path("confusables.json")).read_text(encoding="utf-8")
    alike: dict[str, list[str]] = json.loads(text, object_pairs_hook=without_names)
    return {
        ord(letter): others[0]
        for letter, others in alike.items()
        if len(letter) == len(others) == 1
        and (len(alike.get(others[0], ())) > 1 or len(others[0]) > 1 or others[0] < letter)
    }


def looks(name: str) -> set[str]:
    """Give the shapes of a name. Two names that share one look alike.

    Case is dropped both before and after the letters are swapped, since `I` is like `l`.
    """

    def skeleton(text: str) -> str:
        return unicodedata.normalize("NFKD", text).translate(prototypes())

    return {squash(skeleton(text.lower())) or text for text in (name, skeleton(name))}


def require_name_only(network: Network, term: str, text: str, plain: bool = False) -> None:
    """Refuse text that holds a link or several nicks, since the bot will repeat it in the channel."""
    named = {word for word in re.split(r"[\s,]+", text) if network.link.user(word)}
    unmarked = "".join(c for c in text if not unicodedata.category(c).startswith("M"))
    wordy = plain and (not _PLAIN.fullmatch(unmarked) or len(text.split()) > MAX_WORDS)
    if _LINK.search(text) or len(named) > 1 or wordy:
        raise Refusal("char.names_only", term=term)


def require_free(engine: Engine, network: Network, user: User, person: int, name: str) -> None:
    """Refuse a new name for a character if it is taken, is dead, or looks like someone else's."""
    called = engine.characters.called(network.name, name)
    own = [one for one in called if one.person == person]
    # Whoever has fought under this nick, or has the account, is not kept out by someone who took it first.
    entitled = _is_entitled(engine, user, person, called)
    holder = network.link.user(name)
    held = holder is not None and holder.session != user.session and network.identities.find(holder) != person
    owned = any(
        one.person not in (None, person) and (not entitled or engine.characters.has_record(one.id))
        for one in called
    )
    if held or owned or network.is_bot(name):
        raise Refusal("char.taken", name=name)
    if user.person and not (user.sponsor and user.sponsor.person == person):
        _require_fit_for_the_page(engine, network, person, name)
    if not own:
        _require_not_dead(called, user)
    seen, mine = looks(name), {one.id for one in engine.characters.of(person)}
    others = [other for one, other in engine.characters.names(network.name) if one not in mine]
    nicks = [
        u.nick
        for u in network.link.users()
        if u.session != user.session and network.identities.find(u) != person
    ]
    for other in (network.link.nick, *nicks, *others):
        if seen & looks(other) and (name_key(other) != name_key(name) or other == network.link.nick):
            raise Refusal("char.look_alike", name=name, other=other)


def _require_fit_for_the_page(engine: Engine, network: Network, person: int, name: str) -> None:
    """Refuse more of someone who has only the page, since their character's name is also their nick."""
    seen, known = looks(name), engine.people.known_as(network.name, network.link.fold(name), name)
    others = (user for user in network.link.users() if network.identities.find(user) != person)
    taken = [
        *(user.nick for user in others),
        *(listed.partition("!")[0] for listed in network.settings.proctors),
    ]
    if set(known) - {person} or any(seen & looks(other) for other in taken):
        raise Refusal("char.taken", name=name)
    if any(bot in shape for bot in looks(network.link.nick) for shape in seen):
        raise Refusal("char.look_alike", name=name, other=network.link.nick)


def nick_as_a_name(engine: Engine, network: Network, user: User, person: int) -> str:
    """Give the name of a fighter who has no character: `Bosk-2`, if another player fights as Bosk or B0sk."""
    name = network.link.name_of(user)
    called = engine.characters.called(network.name, name)
    if user.account and not any(one.person == person for one in called):
        called += _look_alikes(engine, network, name)
    # Without two accounts, a namesake who has no character either may be the same player at another address.
    others = [
        one
        for one in called
        if (one.named or (one.verified and user.account))
        and not one.died_in
        and one.person not in (None, person)
    ]
    # A name that nobody has fought under keeps no one from their nick, unless it is a guest's, who has no other.
    guests = (Visitors(engine.db).get(one.person or 0) for one in others)
    is_taken = any(engine.characters.has_record(one.id) for one in others) or any(
        g and not g.nick for g in guests
    )
    return f"{name}-2" if is_taken and not _is_entitled(engine, user, person, called) else name


def _look_alikes(engine: Engine, network: Network, name: str) -> list[Character]:
    """List the characters whose names could pass for this one, though they have other letters."""
    seen, letters = looks(name), squash(name)
    names = (other for _, other in engine.characters.names(network.name) if squash(other) != letters)
    alike = {other for other in names if seen & looks(other)}
    return [one for other in alike for one in engine.characters.called(network.name, other)]


def _is_entitled(engine: Engine, user: User, person: int, called: list[Character]) -> bool:
    """Say whether this user has fought under these characters' name, or has the account of that name."""
    has_the_account = any(name_key(user.account or "") == name_key(one.name) for one in called)
    return has_the_account or any(
        one.person == person and engine.characters.has_record(one.id) for one in called
    )


def require_living(engine: Engine, network: Network, user: User, character: Character) -> None:
    """Refuse a dead character, or a new one that brings a dead name back by `forget me` or from a new origin."""
    require_unslain(engine, character)
    called = engine.characters.called(network.name, character.fighting_name(user.nick))
    if dead := [one for one in called if one.died_in]:
        settled = character in called and (character.named or engine.characters.has_record(character.id))
        _require_not_dead([one for one in dead if not settled or one.id < character.id], user)


def _require_not_dead(called: list[Character], user: User) -> None:
    for one in called:
        # An account's holder is not bound by the death of a stranger who borrowed the nick.
        borrowed = not one.verified and name_key(user.account or "") == name_key(one.name)
        if one.died_in and not borrowed:
            raise Refusal("char.dead_name", name=one.name, fight=f"F{one.died_in}")
