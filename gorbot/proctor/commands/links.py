"""Links to the site."""

from gorbot.proctor.commands.request import Command

COMMANDS: tuple[Command, ...] = ()
