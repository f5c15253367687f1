"""Taking a typed line apart: the command, and the fight and round it names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gorbot.base.notes import Refusal
from gorbot.parsing import phrases

MAX_REASON = 300

_ADDRESS = re.compile(r"(?<![\w.+~-])[\w.+~-]+@(?:[\w-]+[.:/]+)+[\w-]+")
_PRIVATE_LINK = re.compile("/private/[0-9a-f]{32}")
_ADDRESSED = re.compile(
    r"(?:(?:hey|hi|hello|ok|okay)\W+)?@?([^\s:,;>?!.]+)(\s*(?:[:,;>?!.]|-+\s)+)?\s*", re.IGNORECASE
)
_ADDRESSED_LAST = re.compile(r"([^\s,]+)[\s,]+@?([^\s:,;?!.]+)[\s:,?!.]*")
_WHISPER = re.compile(r"/?(?:msg|query|pm)\s+(\S+)\s+", re.IGNORECASE)
_COMMAND = re.compile(r"([A-Za-z]+)(?:[\s.!?,:;…。！]*$|[:,.]?\s+(.*)|:(.*))")
_PLEASE = re.compile(r"^(?:please|pls|plz)[\s,]+|[\s,]+(?:please|pls|plz)\W*$", re.IGNORECASE)
_EDIT = re.compile(r"\*\s*[^*]+|[^*]+\*|s/.+/.*|\(?edit(?:ed)?[):].*|.*\(edited\)", re.IGNORECASE)
_OUT_OF_CHARACTER = re.compile(r"(?:\(\((?:(?!\)\)).)*(?:\)\)\W*)?$|//|[(\[]?\s*ooc\b)", re.IGNORECASE)
_ROUND = re.compile(
    r"\W*(?:F([0-9]{1,9})\b\W*)?(?:(?:r|round\s*)([0-9]{1,9})(?![0-9])[\s:.,)\]-]*)?", re.IGNORECASE
)
_ROUND_LAST = re.compile(r"\s+(?:(?:for|in)\s+)?\(?(?:r|round\s*)([0-9]{1,9})\W*$", re.IGNORECASE)
_FIGHT = re.compile(r"[\[#(]?F([0-9]{1,9})[\]):,.]?", re.IGNORECASE)


def for_journal(text: str) -> str:
    """Blank any mail address, user@host, recovery phrase or private link, since others will read the journal."""
    text = _PRIVATE_LINK.sub("/private/[address]", phrases.blanked(text))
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
    loose: bool = False  # the mark or the name is not quite as it should be, so it may be part of a sentence


def read_call(text: str, private: bool, is_bot: Callable[[str], bool], prefix: str = "!") -> Call | None:
    """Read a line that may be a command, or give None.

    That is `!duel Tarl`, `Proctor: duel Tarl`, either as a phone might mangle it, or anything at all in private.
    """
    if private and text.isascii() and text.isalpha() and not is_bot(text):  # one word, as most moves are
        return Call(text.lower(), "", False, text)
    if private and (whisper := _WHISPER.match(text)) and is_bot(whisper[1]):
        text = text[whisper.end() :]
    body, loose = _without_name(text, is_bot, prefix)
    marks = {prefix, "!"} if private or body != text else {prefix}
    marks |= {"！", "¡"} if "!" in marks else set()
    mark = max((mark for mark in marks if body.lower().startswith(mark)), key=len, default="")
    if not (mark or private or body != text):
        return None
    if mark:
        body = body[len(mark) :].lstrip("!")
        loose, body = body[:1].isspace(), body.lstrip()
    match = _COMMAND.fullmatch(_PLEASE.sub("", body) if len(body.split()) <= 3 else body)
    word, rest = (match[1].lower(), match[2] or match[3] or "") if match else ("", "")
    return Call(word, rest, bool(mark), body, loose and not private)


def _without_name(text: str, is_bot: Callable[[str], bool], prefix: str) -> tuple[str, bool]:
    """Give the words said to the bot, and whether its name lacked the colon or comma that makes that certain."""
    if (named := _ADDRESSED.match(text)) and is_bot(named[1]):
        mark, body = (named[2] or "").strip(), text[named.end() :]
        if mark.endswith(prefix) and body and not named[0].endswith(" "):  # "Proctor: !score"
            body = prefix + body
        return body, not (mark.startswith(tuple(":,;>-")) or text.startswith("@") or not body)
    last = _ADDRESSED_LAST.fullmatch(text)
    if last and is_bot(last[2]) and not text.lower().startswith((prefix, "!")):
        return last[1], True
    return text, False


def is_an_edit(text: str) -> bool:
    """Say whether a line looks like a change to an earlier message, as a bridge relays one."""
    return bool(_EDIT.fullmatch(text))


def split_round(
    text: str, is_name: Callable[[str], object] = lambda word: False
) -> tuple[int | None, int | None, str]:
    """Split `F12 r4 parry` into its fight, its round and the rest. A fighter may be called `r4`."""
    match = _ROUND.match(text)
    assert match is not None
    if match[1] or match[2]:
        return int(match[1]) if match[1] else None, int(match[2]) if match[2] else None, text[match.end() :]
    last = _ROUND_LAST.search(text)
    if last and not is_name(last[0].strip()):
        return None, int(last[1]), text[: last.start()]
    return None, None, text


def split_fight(text: str, is_name: Callable[[str], object] = lambda word: False) -> tuple[int | None, str]:
    """Split a command's words into a fight id and the rest. The id comes first, or last if the words are few."""
    parts = text.split()
    for index in (0, -1) if len(parts) <= 3 else (0,):
        if parts and (match := _FIGHT.fullmatch(parts[index])) and not is_name(parts[index]):
            del parts[index]
            return int(match[1]), " ".join(parts)
    return None, text


def split_fights(text: str) -> tuple[list[int], str]:
    """Split a text into the fight ids that it starts with, as in `F8, F9 and F10`, and the rest."""
    parts, numbers, used = re.sub(r"(?i)(?<=\d),(?=F\d)", ", ", text).split(), [], 0
    for index, part in enumerate(parts):
        if match := _FIGHT.fullmatch(part):
            numbers.append(int(match[1]))
            used = index + 1
        elif not numbers or part.lower() not in ("and", "&", ","):
            break
    return list(dict.fromkeys(numbers)), " ".join(parts[used:])
