"""Help on commands, topics and moves."""

from collections.abc import Sequence

from gorbot.proctor.commands import which_fight
from gorbot.proctor.commands.request import Command, Request
from gorbot.rules.notes import Refusal, note
from gorbot.rules.packs import Pack
from gorbot.rules.text import clip, pick, squash, suggest
from gorbot.rules.typed_terms import split_terms


def help_command(commands: Sequence[Command]) -> Command:
    by_name = {name: command for command in commands for name in (command.name, *command.aliases)}

    def answer(request: Request) -> None:
        topic = squash(request.args)
        templates = request.app.library.catalogue.templates
        if topic in by_name:
            command = by_name[topic]
            request.reply(note("help.command", text=note(f"help.{command.name}"), example=command.example))
        elif not topic or topic in ("me", "help", "please"):
            request.reply(note("help.start"))
        elif f"topic.{topic}" in templates:
            request.reply(note(f"topic.{topic}", packs=list(request.app.library.packs)))
        else:
            topics = [key.removeprefix("topic.") for key in templates if key.startswith("topic.")]
            raise Refusal(
                "help.unknown", topic=clip(request.args), options=suggest(topic, [*topics, *by_name])
            )

    return Command("help", answer, "help duel", ("commands",))


def asked_pack(request: Request, typed: str) -> Pack:
    usual = request.network.settings.room(request.channel or "").defaults.get("rules", "gor")
    return pick("rules", typed or usual, request.app.library.packs)


def moves(request: Request) -> None:
    bout = which_fight.named_fight(request) or request.app.open_fights.fighting(request.person)
    named, typed = split_terms(request.args)
    asked = typed.get("rules", named)
    request.reply((bout.fight.rules if bout and not asked else asked_pack(request, asked).rules).moves())


COMMANDS = (Command("moves", moves, "moves"),)
