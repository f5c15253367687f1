"""What the release offered keeps working: names and their arguments, commands, flags and keys."""

import json
import re
import subprocess
import sys

from typer.main import get_command

from gorbot.chat.catalogue import standard
from gorbot.cli import app
from gorbot.config.settings import Settings
from gorbot.proctor.commands import COMMANDS
from tests.released import shapes
from tests.support.ircd import ROOT

# In a process of its own, so that no other test comes to lean on an old name.
_LOOK_UP = """
import json, pkgutil, sys
from tests.released.shapes import arguments
released = json.load(sys.stdin)
found = {name: pkgutil.resolve_name(name) for name in released}
print(json.dumps({name: arguments(found[name]) for name in released if released[name] is not None}))
"""


def takes(today, released):
    """Whether every call that fitted the released arguments fits today's."""

    def split(arguments):
        star = next((i for i, name in enumerate(arguments) if name[0] == "*"), len(arguments))
        return arguments[:star], [name for name in arguments[star:] if name != "*"]

    (old_placed, old_named), (placed, _) = split(released), split(today)
    in_order = [name.rstrip("=") for name in placed[: len(old_placed)]] == [n.rstrip("=") for n in old_placed]
    kept = all(name in today or f"{name}=" in today for name in (*old_placed, *old_named))
    return in_order and kept and all(name in released or name[-1] == "=" or name[0] == "*" for name in today)


def test_every_public_name_is_there_and_takes_the_same_arguments(offered):
    names = {name: held for name, held in offered["names"].items() if "[" not in name}  # pydantic's own
    run = subprocess.run(
        [sys.executable, "-c", _LOOK_UP], input=json.dumps(names), capture_output=True, text=True, cwd=ROOT
    )
    assert run.returncode == 0, run.stderr
    today = json.loads(run.stdout)
    assert len(today) > 800
    assert {name: (names[name], now) for name, now in today.items() if not takes(now, names[name])} == {}


_OLD_PROGRAM = """
from pathlib import Path
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.proctor.office import Office
from gorbot.proctor.reception import Reception
from gorbot.proctor.request import Request
from gorbot.store.database import open_database
from gorbot.transports.console import ConsoleLink
settings = check_settings("", {"networks": [{"name": "n", "host": "h", "channels": ["#a"]}]}, Path())
with open_database(settings.data_dir) as db:
    office = Office(settings, load_library(settings), db, lambda commit: None)
    link = ConsoleLink("n", "Bot", Reception(office=office), print)
    office.add_venue(link, network=settings.networks[0])
    link.arrive("Tarl", "a@b")
    link.hear("Tarl", "#a", "!spar")
    office.batch.commit()
    request = Request(office=office, venue=office.venues["n"], user=link.user("Tarl"), channel="#a", text="", person=1)
    print(request.own_fight()[1], office.desk.find(venue=request.venue, number=1).venue.name)
"""


def test_a_program_written_for_the_release_still_runs(tmp_path):
    run = subprocess.run([sys.executable, "-c", _OLD_PROGRAM], capture_output=True, text=True, cwd=tmp_path)
    assert ("[F1 R0] Tarl 6 | Bot 6" in run.stdout, run.stdout.splitlines()[-1:]) == (True, ["Tarl n"]), (
        run.stderr
    )


def test_commands_and_flags_remain(offered):
    assert set(offered["commands"]) <= set(COMMANDS)
    today = get_command(app).commands
    for name, flags in offered["flags"].items():
        assert set(flags) <= {flag for parameter in today[name].params for flag in parameter.opts}, name


def test_config_keys_remain_and_none_is_newly_required(offered):
    def sections(schema):
        return {"top": schema, **schema["$defs"]}

    today = sections(shapes.shape(Settings.model_json_schema()))
    for name, released in sections(offered["config"]).items():
        assert set(released["properties"]) <= set(today[name]["properties"]), name
        assert set(today[name].get("required", ())) <= set(released.get("required", ())), name


def test_a_wording_file_may_still_use_every_key_and_placeholder(offered):
    wording = {key: variants for key, variants in offered["messages"].items() if not key.startswith("tag.")}
    assert set(standard().overridden("the release's wording", wording).templates) == set(standard().templates)
    tagged = {
        key: tuple(variants) for key, variants in offered["messages"].items() if re.match(r"tag\.", key)
    }
    assert tagged.items() <= standard().templates.items()
