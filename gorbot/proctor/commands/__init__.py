"""Every chat command, by its name and its aliases."""

from gorbot.proctor.commands import (
    admitting,
    belongings,
    bracket,
    captives,
    challenges,
    characters,
    disputes,
    email,
    fighting,
    forget,
    help,
    ignoring,
    joining,
    links,
    merging,
    odds,
    officials,
    publish,
    recovery,
    rulings,
    scenes,
    seasons,
    setting,
    standings,
    status,
    titles,
    tourney,
)

_MODULES = (
    challenges,
    joining,
    fighting,
    officials,
    rulings,
    characters,
    belongings,
    standings,
    email,
    disputes,
    forget,
    help,
    status,
    odds,
    admitting,
    merging,
    recovery,
    ignoring,
    ignoring,
    setting,
    seasons,
    captives,
    links,
    publish,
    tourney,
    bracket,
    titles,
    scenes,
)
_DECLARED = [command for module in _MODULES for command in module.COMMANDS]

COMMANDS = {
    name: command
    for command in (*_DECLARED, help.help_command(_DECLARED))
    for name in (command.name, *command.aliases)
}
