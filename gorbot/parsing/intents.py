"""Guessing what someone meant when they did not type a command as it is spelt."""

import re
from collections.abc import Iterable
from difflib import ndiff
from typing import Literal

from gorbot.base.text import words
from gorbot.parsing import phrases

MAX_TRY_WORDS, MAX_TRY_LENGTH = 8, 60  # a longer line in which the rules find no move is talk

_THE_CHALLENGE = r"(?: (?:it|(?:the|your|his|her|their|this|that|\w+ s) (?:challenge|duel|fight)))?"
_ANSWER = re.compile(
    rf"(?:(?:yes|ok|okay|sure|fine|very well|no|sorry) )?(?:(?:i )?(?:do |will |gladly |must )?(accept|decline)s?"
    rf"{_THE_CHALLENGE}|(?:challenge |duel )?(accept|decline)e?d)(?: gladly)?"
)
_ASKS = re.compile(
    r"(?:how|what|whats|who|whose|where|when|why|which|can|could|do|tell|show|help|i (?:want|need|d))\b"
)
_FOR_SERVICES = re.compile(
    r"^\W*(?:id|auth|login|logon|register|ghost|regain|release|group|oper|msg|query|ns)\s+\S"
    r"|\b(?:identify|nickserv|authserv|chanserv|password|passwd)\b",
    re.IGNORECASE,
)
# A code, an address, or what may be a password: a long number, or a word with a figure or a sign in it.
_NO_WORD = re.compile(r"\d{4}|\d{3}[ -]\d{3}|[^\W\d]{2}\d|\d[^\W\d]{3}|\w[@$&*_=^~]\w|://")
_SMALL_TALK = re.compile(r"\W*(?:\(\(|(?:hi|hello|hey|tal|brb|afk|sorry)\b)", re.IGNORECASE)
_PLAYS = (
    r"(?:play|duel|fight|spar|start a (?:duel|fight)|challenge (?:someone|somebody)|use (?:the|this) bot)"
)
_QUESTIONS = {
    "moves": r"what beats (?:what|which|(?:an? )?(?:cut|parry|thrust))|which (?:move )?beats (?:what|which)"
    r"|what are (?:the|my) moves|what moves (?:are there|can i (?:use|make))|how do i (?:attack|send (?:a|my) move)",
    "start": rf"help|(?:how (?:do|can|does) (?:i|you|we|one)|how to) {_PLAYS}(?: this(?: game)?)?"
    r"|how (?:does (?:the|this) (?:bot|game)|do (?:duels|fights)|does (?:duell?ing|fighting|combat)) work"
    r"|what are the (?:bot s |bots )?commands",
    "vague": r"help me|i need help|how does (?:this|it) work|what do i do|how do i (?:start|begin|get started|join)",
}
_QUESTION = re.compile(
    r"(?:(?:hi|hello|hey|tal|all|everyone|so|um+|ok|okay|sorry|please|(?:i m |im |i am )?new here) )*(?:"
    + "|".join(f"(?P<{topic}>{asked})" for topic, asked in _QUESTIONS.items())
    + r")(?: (?:here|please|pls|plz|anyone|again))*"
)
# Everyday words and other bots' commands that are one slip away from one of ours.
_NOT_SLIPS = frozenset(
    words("chat start starts state store scope light lights flights rights lock coin point yell crawl")
    + words(
        "brawn bottle roles mods movies mode modes shop skip tray attach strife clam swat logo wine winds"
    )
)


def answer_to_a_challenge(text: str, names: Iterable[str]) -> Literal["accept", "decline", "unclear"] | None:
    """Read a line as an answer to a challenge. `I accept, Marcus` is plain; `I accept nothing` is unclear."""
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


def plain_question(text: str, may_be_vague: bool) -> str | None:
    """Give the topic, `moves` or `start`, of a line that is nothing but a question about how to play."""
    asked = None if re.search(r'["“*]', text) else _QUESTION.fullmatch(" ".join(words(text)))
    if asked and (asked["vague"] or (asked["start"] == "help" and text.endswith("!"))):  # it may be a cry
        return "start" if may_be_vague else None
    return asked.lastgroup if asked else None


def is_courtesy(text: str) -> bool:
    """Say whether a line opens with thanks or the like, which needs no answer."""
    return bool(re.match(r"(?:thanks?|ty|thx|cheers|good bot|gg|lol|ok|okay)\b", text, re.IGNORECASE))


def holds_a_secret(text: str) -> bool:
    """Say whether it has a recovery phrase in it, or was meant for the network's services."""
    return bool(_FOR_SERVICES.search(text) or phrases.within(text))


def may_be_a_try(text: str) -> bool:
    """Say whether it has the shape of a try at a move, as `4` and `i go for his head` do.

    The other side reads a try after the fight, so a line that is in doubt is none.
    """
    if len(text) > MAX_TRY_LENGTH or len(text.split()) > MAX_TRY_WORDS or holds_a_secret(text):
        return False
    return not (is_a_question(text) or is_courtesy(text) or _SMALL_TALK.match(text) or _NO_WORD.search(text))


def slip_of(typed: str, commands: Iterable[str]) -> str | None:
    """Find the command that is one slip of the finger away. Other bots share the "!", so no looser match will do."""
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
