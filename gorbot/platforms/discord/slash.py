"""The slash commands, made from the commands' own declarations. Each becomes text that a person could have typed."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from gorbot.base.notes import Note, note
from gorbot.base.text import clip
from gorbot.platforms.menu import Listed, Menu, Parameter

MAX_COMMANDS, MAX_ABOUT = 100, 100  # Discord's limits
MAX_OPTION = 1000  # characters
MOVE, POSE = "move", "pose"  # these two stand in for a private window, and for writing in the channel

_TEXT, _USER = 3, 6
_SUGGESTED = re.compile("fights?|terms|settings|name|ally|captain|captor|topic|action|rules|me|here|off|move")


def listed(menu: Menu, say: Callable[[Note], str]) -> dict[str, Listed]:
    own = [
        Listed(MOVE, say(note("discord.about.move")), "move cut at Tarl", [Parameter(MOVE, False, True)]),
        Listed(POSE, say(note("discord.about.pose")), POSE, []),
    ]
    return {one.name: one for one in [*own, *menu.commands()][:MAX_COMMANDS]}


def declaration(command: Listed, say: Callable[[Note], str]) -> dict[str, Any]:
    def option(one: Parameter) -> dict[str, Any]:
        key = "user" if one.is_a_user else "fight" if one.name == "fight" else "other"
        about = clip(say(note(f"discord.option.{key}", example=command.example)), MAX_ABOUT)
        as_text = {
            "type": _TEXT,
            "max_length": MAX_OPTION,
            "autocomplete": bool(_SUGGESTED.fullmatch(one.name)),
        }
        kind = {"type": _USER} if one.is_a_user else as_text
        return {"name": one.name, "description": about, "required": one.required, **kind}

    # Discord wants the required options first. A fight is seldom named, so it goes last.
    parameters = sorted(command.parameters, key=lambda one: (not one.required, one.name == "fight"))
    about = clip(re.split(r"(?<=\.) ", command.about)[0], MAX_ABOUT)
    return {"type": 1, "name": command.name, "description": about, "options": [*map(option, parameters)]}


def as_typed(command: Listed, given: Mapping[str, str]) -> str:
    words = [given[one.name].strip() for one in command.parameters if given.get(one.name)]
    if words and command.is_private:  # a whole line may have been pasted in, as from the blind page
        words[0] = re.sub(rf"(?i)^(?:/msg \S+ )?[!/]?{command.name} ", "", words[0])
    return " ".join(words if command.name == MOVE else [f"!{command.name}", *words])
