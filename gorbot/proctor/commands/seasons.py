"""Seasons and cities."""

from gorbot.proctor.commands.request import Command

COMMANDS: tuple[Command, ...] = ()
