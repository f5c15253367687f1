"""Reading a text transcript as a person would."""

import re

from gorbot.transcripts import render


def logged(scene, name, number=1):
    """Each of someone's channel lines, as (heading, kind, text). An unfinished fight is voided first."""
    if not scene.fight(number).ended:
        scene.say("Op", f"!void F{number} to read the log")
    lines = render(scene.record(number), "text", scene.app.networks["test"].voice).splitlines()
    pattern = rf".{{19}}  (?:\[([a-z ]+)\] )?(?:<{re.escape(name)}>|\* {re.escape(name)}) (.*)"
    found, heading = [], ""
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        match = re.fullmatch(pattern, line)
        if below.startswith("----"):
            heading = line
        elif match and not heading.startswith("Private"):
            found.append((heading, match[1] or ("talk" if heading == "Talk" else "pose"), match[2]))
    return found
