"""Taking a typed line apart: formatting, the command, the fight and round it names, and terms."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gorbot.rules.notes import Refusal
from gorbot.rules.text import clip

MAX_TEXT = 2000  # characters; an IRC line holds about 500
MAX_REASON = 300
NEARLY_FULL = 350  # bytes; clients split a long message somewhere between this and 500

_FORMATTING = re.compile(
    r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|\x04(?:[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?)?"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
# Bytes that are not UTF-8 arrive as Latin-1, where Windows' curly quotes and dashes land on control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)} | dict.fromkeys(
    map(ord, "\t\n\v\f\r\xa0\u2028\u2029"), " "
)
_ADDRESS = re.compile(r"(?<![\w.+~-])[\w.+~-]+@(?:[\w-]+[.:/]+)+[\w-]+")
_ADDRESSED = re.compile(r"@?([^\s:,]+)[:,]\s*")
_COMMAND = re.compile(r"([A-Za-z]+)(?:[.!]*$|[:,]?\s+(.*))")
_OUT_OF_CHARACTER = re.compile(r"(?:\(\((?:(?!\)\)).)*(?:\)\)\W*)?$|//|[(\[]?\s*ooc\b)", re.IGNORECASE)
_ROUND = re.compile(
    r"\W*(?:F([0-9]{1,9})\b\W*)?(?:(?:r|round\s*)([0-9]{1,9})(?![0-9])[\s:.,)\]-]*)?", re.IGNORECASE
)
_ROUND_LAST = re.compile(r"\s+(?:(?:for|in)\s+)?\(?(?:r|round\s*)([0-9]{1,9})\W*$", re.IGNORECASE)
_FIGHT = re.compile(r"[\[#(]?F([0-9]{1,9})[\]):,.]?", re.IGNORECASE)
_TERM = re.compile(r"""(?:^|(?<=[\s,;]))([A-Za-z_-]+)\s*=\s*("[^"]*"|[“”„][^“”]*[“”])?""")
_QUOTES = " \"'“”„‘’«»"


def clean(text: str) -> str:
    """The text without colour, bold or control codes."""
    return _FORMATTING.sub("", text[:MAX_TEXT].translate(_WINDOWS)).strip()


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


def split_terms(text: str) -> tuple[str, dict[str, str]]:
    """The words before the first `term=value`, and the terms. Without quotes, a value runs to the next term."""
    matches = list(_TERM.finditer(text))
    terms: dict[str, str] = {}
    for index, match in enumerate(matches):
        tail = text[match.end() : matches[index + 1].start() if index + 1 < len(matches) else len(text)]
        term = match[1].lower()
        if match[2] and tail.strip(" ,;."):
            raise Refusal("terms.stray", typed=clip(tail.strip()))
        value = (match[2] or tail.strip().rstrip(",;")).strip(_QUOTES)
        if not value:
            raise Refusal("terms.empty", term=clip(term))
        if terms.setdefault(term, value) != value:
            raise Refusal("terms.twice", term=clip(term))
    return (text[: matches[0].start()] if matches else text).strip(" ,;"), terms


def unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES else text
