"""What each command declares of itself is true, since a platform builds its buttons and forms from that."""

import pytest

from gorbot.app import COMMANDS
from tests.support.scene import ARENA

DECLARED = {command.name: command for command in COMMANDS.values()}
RESTRICTED = [name for name, command in DECLARED.items() if command.who != "anyone"]


def test_each_example_gives_what_its_command_requires_and_no_more_than_it_takes():
    for command in DECLARED.values():
        given = command.example.split()[1:]
        assert len(given) >= sum(one.required for one in command.parameters), command.name
        assert command.parameters or not given, command.name
    assert DECLARED["duel"].parameters == [("opponent", True, True), ("terms", False, False)]


@pytest.mark.parametrize("name", RESTRICTED)
def test_a_bystander_gets_nothing_done_with_a_command_that_is_not_for_anyone(scene, name):
    scene.duel(command="brawl")
    scene.arrive("Tarl_")
    scene.arrive("Rask")
    command, before = DECLARED[name], scene.entries()
    typed = command.example.replace("F12", "F1").replace("NEWNICK", "Rask")
    said = scene.say("Vika", f"!{typed}", None if command.where == "private" else ARENA)
    assert scene.entries() == before
    assert said.only.startswith("Vika:") or said.to("Vika")
    assert ("Only an operator" in said.only) or command.who != "operator"
