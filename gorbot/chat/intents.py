"""What someone meant who did not type a command as it is spelt."""

import re
from collections.abc import Iterable
from difflib import ndiff
from typing import Literal

from gorbot.rules.text import words

_THE_CHALLENGE = r"(?: (?:it|(?:the|your|his|her|their|this|that|\w+ s) (?:challenge|duel|fight)))?"
_ANSWER = re.compile(
    rf"(?:(?:yes|ok|okay|sure|fine|very well|no|sorry) )?(?:(?:i )?(?:do |will |gladly |must )?(accept|decline)s?"
    rf"{_THE_CHALLENGE}|(?:challenge |duel )?(accept|decline)e?d)(?: gladly)?"
)
_ASKS = re.compile(
    r"(?:how|what|whats|who|whose|where|when|why|which|can|could|do|tell|show|help|i (?:want|need|d))\b"
)
# Everyday words and other bots' commands that are one slip away from one of ours.
_NOT_SLIPS = frozenset(
    [
        "chat",
        "start",
        "starts",
        "state",
        "store",
        "scope",
        "light",
        "lights",
        "flights",
        "rights",
        "lock",
        "coin",
        "point",
        "yell",
        "crawl",
        "brawn",
        "bottle",
        "roles",
        "mods",
        "movies",
        "mode",
        "modes",
        "shop",
        "skip",
        "tray",
        "attach",
        "strife",
        "clam",
        "swat",
        "logo",
        "wine",
        "winds",
    ]
)


def answer_to_a_challenge(text: str, names: Iterable[str]) -> Literal["accept", "decline", "unclear"] | None:
    """`I accept, Marcus` is plain. `I accept nothing from you` is not."""
    said = f" {' '.join(words(text))} "
    for name in names:
        said = re.sub(rf" {re.escape(' '.join(words(name)))} (?!s )", " ", said)
    match = None if "?" in text else _ANSWER.fullmatch(said.strip())
    if match:
        return "accept" if "accept" in match.groups() else "decline"
    return "unclear" if re.search(r" accept(?:s|ed)? ", said) else None


def is_negative(text: str) -> bool:
    return bool(
        re.search(r"\b(?:no|not|never|nothing|cannot|\w+n t|apolog\w+|sorry)\b", " ".join(words(text)))
    )


def is_a_question(text: str) -> bool:
    return text.endswith("?") or bool(_ASKS.match(" ".join(words(text))))


def is_courtesy(text: str) -> bool:
    """Thanks need no answer."""
    return bool(re.match(r"(?:thanks?|ty|thx|cheers|good bot|gg|lol|ok|okay)\b", text, re.IGNORECASE))


def slip_of(typed: str, commands: Iterable[str]) -> str | None:
    """The command that is one slip of the finger away. Other bots share the "!", so no looser match will do."""
    if len(typed) < 3 or typed in _NOT_SLIPS:
        return None
    for command in commands:
        if len(command) < 4 or typed[0] != command[0]:
            continue
        edits = [step for step in ndiff(command, typed) if step[0] in "+-"]
        swapped = len(edits) == 2 and sorted(typed) == sorted(command)
        mistyped = len(edits) == 2 and len(typed) == len(command) > 4
        if swapped or mistyped or (len(edits) == 1 and len(typed) > 3):
            return command
    return None
