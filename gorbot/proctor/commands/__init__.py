"""Every chat command, by its name and its aliases."""

from gorbot.proctor.commands import (
    challenges,
    characters,
    fighting,
    guidance,
    joining,
    letters,
    officials,
    proctoring,
    sheets,
    ships,
    standings,
)

_MODULES = (
    challenges,
    joining,
    fighting,
    officials,
    proctoring,
    characters,
    ships,
    sheets,
    standings,
    letters,
    guidance,
)
_DECLARED = [command for module in _MODULES for command in module.COMMANDS]

COMMANDS = {
    name: command
    for command in (*_DECLARED, guidance.help_command(_DECLARED))
    for name in (command.name, *command.aliases)
}
