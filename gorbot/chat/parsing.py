"""Taking a typed line apart: the command, and the fight and round it names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gorbot.rules.notes import Refusal

MAX_REASON = 300

_ADDRESS = re.compile(r"(?<![\w.+~-])[\w.+~-]+@(?:[\w-]+[.:/]+)+[\w-]+")
_ADDRESSED = re.compile(r"@?([^\s:,]+)[:,]\s*")
_COMMAND = re.compile(r"([A-Za-z]+)(?:[.!]*$|[:,]?\s+(.*))")
_OUT_OF_CHARACTER = re.compile(r"(?:\(\((?:(?!\)\)).)*(?:\)\)\W*)?$|//|[(\[]?\s*ooc\b)", re.IGNORECASE)
_ROUND = re.compile(
    r"\W*(?:F([0-9]{1,9})\b\W*)?(?:(?:r|round\s*)([0-9]{1,9})(?![0-9])[\s:.,)\]-]*)?", re.IGNORECASE
)
_ROUND_LAST = re.compile(r"\s+(?:(?:for|in)\s+)?\(?(?:r|round\s*)([0-9]{1,9})\W*$", re.IGNORECASE)
_FIGHT = re.compile(r"[\[#(]?F([0-9]{1,9})[\]):,.]?", re.IGNORECASE)


def for_journal(text: str) -> str:
    """A journal is handed to other people, so it keeps no mail address or user@host."""
    return _ADDRESS.sub("[address]", text) if "@" in text else text


def reason(text: str, example: str) -> str:
    text = text.strip(" :,-")
    if not text:
        raise Refusal("command.needs_reason", example=example)
    if len(text) > MAX_REASON:
        raise Refusal("terms.too_long", term="reason", limit=MAX_REASON)
    return for_journal(text)


def is_out_of_character(text: str) -> bool:
    return bool(_OUT_OF_CHARACTER.match(text))


@dataclass(frozen=True, slots=True)
class Call:
    """A line that may be a command."""

    word: str
    rest: str
    marked: bool  # with "!", so certainly meant as one
    body: str  # the line without the mark or the bot's name


def read_call(text: str, private: bool, is_bot: Callable[[str], bool]) -> Call | None:
    """`!duel Tarl`, `Proctor: duel Tarl`, or anything at all in private."""
    named = _ADDRESSED.match(text)
    body = text[named.end() :] if named and is_bot(named[1]) else text
    marked = body.startswith("!")
    if not (marked or private or body != text):
        return None
    body = body[1:].lstrip() if marked and (private or body[1:2] != " ") else body
    match = _COMMAND.fullmatch(body)
    return Call(match[1].lower(), match[2] or "", marked, body) if match else Call("", "", marked, body)


def split_round(text: str) -> tuple[int | None, int | None, str]:
    """The fight and the round that `F12 r4 parry` names, and the rest."""
    match = _ROUND.match(text)
    assert match is not None
    if match[1] or match[2]:
        return int(match[1]) if match[1] else None, int(match[2]) if match[2] else None, text[match.end() :]
    if last := _ROUND_LAST.search(text):
        return None, int(last[1]), text[: last.start()]
    return None, None, text


def split_fight(text: str) -> tuple[int | None, str]:
    """The fight id at the start of a command's words, or at the end of a few, and the rest."""
    parts = text.split()
    for index in (0, -1) if len(parts) <= 3 else (0,):
        if parts and (match := _FIGHT.fullmatch(parts[index])):
            del parts[index]
            return int(match[1]), " ".join(parts)
    return None, text
