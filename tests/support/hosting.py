"""What a host does to a scene's folder."""

import asyncio
from contextlib import chdir

from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.engine.chores.runner import Chores

PUBLIC = {"rooms": {"#arena": {"publish": "scenes"}}}
ADDRESS = "tarl.cabot@koroba.example"


def command(folder, *arguments, code=0):
    """Run a command there, and give all that it printed."""
    with chdir(folder):
        ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == code, ran.output
    return ran.output


def do_chores(scene):
    """Write the transcripts and the day's backup."""
    jobs = Chores(scene.app, None)

    async def chores():
        while await jobs.file_fight() or await jobs.watch_database():
            pass

    asyncio.run(chores())
    scene.settle()


def person(scene, nick):
    return scene.app.networks["test"].identities.find(scene.link.user(nick))


def give_address(scene, nick="Tarl", address=ADDRESS):
    scene.say(nick, "!char")
    scene.app.people.set_email(person(scene, nick), address)
    scene.app.transaction.commit()


def holding(folder, *words):
    """Name the files under this folder whose bytes hold any of these words."""
    files = (path for path in folder.rglob("*") if path.is_file())
    found = (path for path in files if any(word.encode() in path.read_bytes() for word in words))
    return sorted(str(path.relative_to(folder)) for path in found)
