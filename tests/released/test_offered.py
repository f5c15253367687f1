"""What the release offered keeps working: its commands, flags and keys."""

import re

from typer.main import get_command

from gorbot.app import COMMANDS
from gorbot.cli import app
from gorbot.config.settings import Settings
from gorbot.wording.catalogue import standard
from tests.released import shapes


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
