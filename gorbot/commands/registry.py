"""The table of chat commands. Where a slip is as near to one as to another, the earlier is suggested."""

from collections.abc import Iterable

from gorbot.commands import help, roll
from gorbot.commands.fights import (
    admitting,
    belongings,
    challenges,
    disputes,
    fighting,
    joining,
    logs,
    odds,
    officials,
    rulings,
    status,
)
from gorbot.commands.people import characters, email, forget, ignoring, merging, recovery, setting
from gorbot.commands.request import Command

_MODULES = (
    challenges,
    joining,
    fighting,
    officials,
    rulings,
    characters,
    belongings,
    email,
    logs,
    disputes,
    forget,
    help,
    status,
    odds,
    admitting,
    merging,
    recovery,
    ignoring,
    setting,
    roll,
)


def command_table(of_features: Iterable[Command]) -> dict[str, Command]:
    """Give every command, by its name and its aliases."""
    declared = [*(command for module in _MODULES for command in module.COMMANDS), *of_features]
    return {
        name: command
        for command in (*declared, help.help_command(declared))
        for name in (command.name, *command.aliases)
    }
