"""Model-labelled channel lines, and how the bot reads each when it comes first in a writer's turn."""

from pathlib import Path

from gorbot.fights.writing.lines import Sort, breaks_off, is_continued
from gorbot.parsing.prose import sort_of

NAMES = ("Marcus", "Tarl", "Vika", "Kamchak", "Elinor", "Verna", "Proctor")


def labelled(half):
    path = Path(__file__).parents[1] / "parsing" / "lines" / f"{half}.tsv"
    return [tuple(line.split("\t", 1)) for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def read(text):
    action, text = text.startswith("/me "), text.removeprefix("/me ")
    if sort_of(text, action, NAMES) is not Sort.PROSE:
        return "talk"
    return "continued" if is_continued(text) else "broken" if breaks_off([text]) else "whole"
