"""Commands that take a second word, such as `!tourney join`, and perhaps an id such as T1."""

import re
from collections.abc import Callable, Mapping

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, nearest, words
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.journalled import Held, Journalled
from gorbot.engine.people.naming import require_name_only
from gorbot.fights.arranged import Conditions
from gorbot.journal.series import E, S
from gorbot.parsing.calls import for_journal
from gorbot.rules.typed_terms import unquote

MAX_NAME = 60


def run_verb(
    request: Request, command: str, verbs: Mapping[str, Callable[[Request], None]], also: Mapping[str, str]
) -> None:
    """Run the verb that follows a command or its id. The verb "" is for no word at all, and `also` has synonyms."""
    match = re.fullmatch(r"([A-Z][0-9]+\b)?\s*([A-Z-]*)[.!,:]*\s*(.*)", request.args, re.IGNORECASE)
    assert match is not None
    typed = match[2].lower()
    verb = also.get(typed, typed)
    if request.ignored and verb not in ("ready", "accept", "resume"):
        return
    if verb not in verbs:
        options = nearest(typed, filter(None, verbs)) or list(filter(None, verbs))
        raise Refusal("command.which_verb", command=command, typed=clip(typed), options=options)
    request.args = f"{match[1] or ''} {match[3]}".strip()
    verbs[verb](request)


def named_journal(request: Request, feature: Journalled[S, E]) -> Held[S] | None:
    """Find the tournament or scene whose id is the first word or the last, and take that id out of the words."""
    parts, letter = request.args.split(), feature.series.letter
    for index in (0, -1) if parts else ():
        if match := re.fullmatch(rf"[\[#(]?{letter}([0-9]{{1,9}})[\]):,.]?", parts[index], re.IGNORECASE):
            held = feature.find(request.network, int(match[1]))
            if held is None:
                raise Refusal("journal.unknown", noun=feature.series.noun, id=f"{letter}{int(match[1])}")
            del parts[index]
            request.args = " ".join(parts)
            return held
    return None


def require_channel(request: Request, command: str) -> str:
    if request.channel is None:
        raise Refusal(
            "command.in_channel", command=command, channels=list(request.network.settings.channels[:4])
        )
    return request.channel


def require_heeded(request: Request, held: Held[S], playing: bool = False) -> None:
    permissions.require_heeded_in(request.network, held.channel, request.user, playing)


def require_proof_to_stake(request: Request, conditions: Conditions, character: int | None) -> None:
    """Require proof that the user made this character, if its fights are for capture or death."""
    if conditions.terms.high_stakes and character in request.engine.owners.characters(request.person):
        request.require_proof(request.engine.characters.get(character or 0))


def given_name(request: Request, typed: str, example: str) -> str:
    """Tidy the name of a tournament, a title or a scene. Refuse the punctuation of tagged lines, where it appears."""
    name = " ".join(unquote(typed).split())
    if not words(name):
        raise Refusal("command.usage", example=example)
    if len(name) > MAX_NAME or re.search(r"[\[\]|]|\bseal [0-9a-f]{16}", name):
        raise Refusal("journal.bad_name", limit=MAX_NAME)
    require_name_only(request.network, "name", name)
    return for_journal(name)
