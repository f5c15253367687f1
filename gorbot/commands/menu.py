"""The commands as a menu lists them, and what to suggest while someone fills one in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from gorbot.base.messages import Choice
from gorbot.base.notes import note
from gorbot.base.text import squash
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine.core import Engine
from gorbot.engine.rooms import OWN_KEYS
from gorbot.parsing import terms as chat_terms
from gorbot.platforms.menu import Listed
from gorbot.platforms.seam import Heard, Link, User
from gorbot.wording.announce import orders_open

MAX_SUGGESTED = 25

_NAMING = ("name", "ally", "captain", "captor", "old")
_LAST_TERM = re.compile(r"(?P<before>.*\s)?(?:(?P<term>\w+)=)?(?P<begun>[^\s=]*)")


class CommandMenu:
    """The `Menu` that each link is given."""

    def __init__(self, engine: Engine, commands: Mapping[str, Command]) -> None:
        self._engine = engine
        self._commands = commands

    def commands(self) -> list[Listed]:
        say = self._engine.library.catalogue.say
        listed = [one for word, one in self._commands.items() if word == one.name and one.in_menus]
        return [
            Listed(
                one.name, say(note(f"help.{one.name}")), one.example, one.parameters, one.where == "private"
            )
            for one in sorted(listed, key=lambda one: one.ruleset_verb)
        ]

    def choices(self, link: Link, user: User) -> Sequence[Choice]:
        person = self._engine.networks[link.name].identities.proven(user)
        sitting = self._engine.open_fights.fighting(person)
        name = sitting and sitting.name_of(person)
        return [one for one in orders_open(sitting.fight) if name in one.who] if sitting else []

    def suggestions(self, link: Link, begun: Heard, command: str, parameter: str) -> list[str]:
        network, typed = self._engine.networks[link.name], begun.text
        person = network.identities.proven(begun.user)
        request = Request(
            self._engine, self._commands, network, begun.user, begun.channel, "", person, thread=begun.thread
        )
        if parameter in ("terms", "settings"):
            return _next_terms(request, command, typed)
        options = _options(request, self._commands[command], parameter)
        key = squash(typed)
        return list(
            islice(dict.fromkeys(one for one in options if one and key in squash(one)), MAX_SUGGESTED)
        )


def _options(request: Request, command: Command, parameter: str) -> Iterable[str]:
    engine, person = request.engine, request.person
    sittings = [
        *engine.open_fights.of(person),
        *(which_fight.nearby_fights(request) if request.channel else ()),
    ]
    if parameter in ("fight", "fights"):
        last = person and engine.journals.last_fight_of(person)
        return [*(sitting.fight.id for sitting in sittings), *([f"F{last}"] if last else [])]
    if parameter in _NAMING:
        fighting = [name for sitting in sittings for name in sitting.fight.players]
        known = () if "[fight]" in command.takes else engine.characters.names(request.network.name)
        return [*fighting, *(name for _, name in known)]
    if parameter == "topic":
        topics = (key.split(".")[1] for key in engine.library.catalogue.templates if key.startswith("topic."))
        return [*topics, *request.commands]
    fixed = {"action": command.actions, "rules": engine.library.packs}
    return fixed.get(parameter, [parameter] if parameter in ("me", "here", "off") else [])


def _next_terms(request: Request, command: str, typed: str) -> list[str]:
    """Finish the last of the terms that are typed: its name, or else its value."""
    library, last = request.engine.library, _LAST_TERM.fullmatch(typed)
    if last is None:
        return []
    usual = request.network.room(request.channel).defaults.get("rules", "gor")
    by_kind = {kind: pack for kind, pack in chat_terms.DEFAULT_PACKS.items() if pack != "gor"}
    named = [
        *re.findall(r"rules=(\S+)", typed),
        next((by_kind[k] for k in by_kind if k == command), usual),
        "gor",
    ]
    rules = next(library.packs[name] for name in named if name in library.packs).rules
    names = [*rules.kit_terms] if command in ("accept", "join") else [*chat_terms.COMMON, *rules.terms]
    names += OWN_KEYS if command == "set" else rules.kit_terms
    values: dict[str, Iterable[str]] = {
        "rules": library.packs,
        "stakes": chat_terms.STAKES,
        "join": chat_terms.JOINS,
        "place": library.catalogue.places,
        "poses": ("on", "off"),
        "blind": ("on", "off"),
        "clock": ("2m", "5m", "1h", "1d", "off"),
    }
    before, term, begun = last["before"] or "", last["term"], last["begun"].lower()
    if term:
        endings = [f"{term}={value}" for value in values.get(term.lower(), ()) if value.startswith(begun)]
    else:
        endings = [f"{name}=" for name in names if name.startswith(begun) and f"{name}=" not in before]
    return [before + ending for ending in dict.fromkeys(endings)][:MAX_SUGGESTED]
