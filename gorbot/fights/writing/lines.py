"""A line from the channel, and what its ending says of the next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from gorbot.base.text import MINUTE, SECOND
from gorbot.fights.events import Posed, Reacted, Talked
from gorbot.fights.writing.marks import bears_a_mark, closes_stars, without_arrow

SPLIT_LENGTH = 150  # bytes; no client splits a message shorter than this
FULL_LENGTH = 350  # bytes; a line so long may have been split even at a full stop
SPLIT_WITHIN = 15 * SECOND
NEXT_PART = 5 * SECOND  # enough for a client to send the next part of a line
TAIL_WITHIN = 5 * MINUTE

_MORE = r"(?:c|m|\+|cont(?:['’]?d|inued?|inues|inuing)?\.?|more(?: to come| coming)?|tbc|mtc|to be continued)"
_CONTINUES = re.compile(
    rf"\s*(?:\++|[-=~]*>>+|[-=~]+>|\s>|[→»]{{2}}|[→➡]\ufe0f?|[(\[{{<]+\s?{_MORE}\s?[)\]}}>]+|(?<!\w)[-~/]{_MORE}[-~/]?"
    r"|(?<=[.!?\"”*] )(?:cont(?:['’]?d|\.)?|tbc|mtc)"
    r"|[(\[]?(?<![\d/])(?P<part>[1-9]) ?(?:/|of) ?(?P<of>[2-9?])[)\]]?)[\s:*]*$",
    re.IGNORECASE,
)
_IS_A_MARK = re.compile(rf"\W*(?:{_MORE}|\d ?(?:/|of) ?[\d?])\W*", re.IGNORECASE)
_BREAKS_OFF = re.compile(r"(?:[,;…–—]|\.\s?\.|-|\s(?:the|an?|and|but))$")
_DASHED_ACTION = re.compile(r"(?:^|\s)-+\w.*[^\s-]-+$")
_FULL_STOP = re.compile(r"[.!?。][\W_]*$|[*~_]$|::$")
_STARRED = re.compile(r"(?:\*+[^*]+\*+[\s.!?]*)+")
_SPEECH = re.compile(r'"[^"]*"|“[^”]*”')
_BRACKETED = re.compile(r"[({][^)}]*[^\W\d]{2}|\[\[|//")  # as an aside of some other style may be
_JOINS_ON = re.compile(r"[\"“]?(?:\.\.|…|[+,–—]|(?:and|but|then|or|before|until|while|with|into|as)\b)")


class Sort(Enum):
    """What a line looks like by itself."""

    PROSE = "prose"
    UNCLEAR = "unclear"  # talk, unless it goes on from a pose
    REMARK = "remark"  # talk, unless its writer says `!done`
    CORRECTION = "correction"  # such as `left arm*`: an aside, unless it closes the stars of a pose
    ASIDE = "aside"  # talk in any case: a command, a quotation, or marked as out of character


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    action: bool = False
    sort: Sort = Sort.PROSE
    may_be_split: bool = False
    certain: bool = False  # its writer gave it as a pose, though it may bear no mark
    whole: bool = False  # it is a paragraph that no client can have split
    split_from: Posed | Reacted | Talked | None = None  # the line of which a client made it the rest
    closes: bool = False  # the stars that an earlier line opened


def is_continued(text: str) -> bool:
    mark = _CONTINUES.search(text)
    return mark is not None and (not mark["part"] or mark["part"] < mark["of"])


def without_mark(text: str) -> str:
    return _CONTINUES.sub("", text) if is_continued(text) else text


def is_a_mark(text: str) -> bool:
    """Say whether a text is only a continuation mark, such as `((more))` or `((1/2))`."""
    return bool(_IS_A_MARK.fullmatch(text))


def without_any_mark(text: str) -> str:
    """Give a line without its continuation mark, even a `(2/2)`, which says that there is no more."""
    mark = _CONTINUES.search(text)
    return text[: mark.start()] if mark and mark[0].lstrip()[0] in "([" else without_mark(text)


def is_in_character(text: str) -> bool:
    """Say whether a line is nothing but `*actions*` and speech in quotes."""
    rest = _SPEECH.sub("", without_any_mark(without_arrow(text))).strip()
    return not rest or bool(_STARRED.fullmatch(rest))


def is_marked(text: str, action: bool, has_orders: bool) -> bool:
    """Say whether every word of a line lies within `/me` or `*stars*`, and none in brackets that may be an aside.

    `has_orders` says that square brackets are a captain's orders.
    """
    text = without_any_mark(text).strip()
    bracketed = _BRACKETED.search(text) or ("[" in text and not has_orders)
    return bool(text) and not bracketed and (action or bool(_STARRED.fullmatch(text)))


def breaks_off(texts: Sequence[str]) -> bool:
    """Say whether these lines of one pose stop at a comma, a dash, an ellipsis or `the`, or within a quotation."""
    whole, last = " ".join(texts), texts[-1]
    quoting = whole.count('"') % 2 or whole.rfind("“") > max(whole.rfind("”"), whole.rfind('"'))
    if (quoting and "„" not in whole and not last.endswith('"')) or whole.count("«") > whole.count("»"):
        return True
    return bool(_BREAKS_OFF.search(last)) and not _DASHED_ACTION.search(last)


def _was_split(last: Posed | Reacted, gap: int) -> bool:
    return (
        gap <= SPLIT_WITHIN and len(last.text.encode()) >= SPLIT_LENGTH and not _FULL_STOP.search(last.text)
    )


def is_the_rest(last: Posed | Reacted | Talked, gap: int, line: Line) -> bool:
    """Say whether a client split this line from the last, so that the two should be read as one paragraph."""
    length = len(last.text.encode())
    if line.whole or line.sort is Sort.ASIDE or gap > NEXT_PART or length < SPLIT_LENGTH:
        return False
    if not _FULL_STOP.search(last.text):
        return True
    begins_afresh = line.text.startswith("*") or (line.action and line.text[:1].islower())
    return length >= FULL_LENGTH and not begins_afresh


def is_one_reaction(last: Reacted, gap: int, event: Reacted, within_stars: bool) -> bool:
    """Say whether a line in character belongs with the one before it, so that `!done` takes both or neither."""
    if event.joins or (gap <= TAIL_WITHIN and is_continued(last.text)):
        return True
    if within_stars and closes_stars(event.text):
        return True
    unfinished = within_stars or (gap <= TAIL_WITHIN and breaks_off([last.text]))
    return (unfinished or gap <= NEXT_PART) and not bears_a_mark(event.text, event.action)


def goes_on(last: Posed, gap: int, line: Line) -> bool:
    """Say whether a line that is not plainly prose is the rest of a pose that is still being written."""
    if line.sort is Sort.REMARK:
        return (_was_split(last, gap) and gap <= last.linger) or _closes_a_quote(last, line)
    return line.sort is Sort.UNCLEAR and (last.more or gap <= last.linger or is_tail(last, gap, line))


def _closes_a_quote(last: Posed | Reacted, line: Line) -> bool:
    return bool(
        (last.text.count('"') % 2 and line.text.count('"') % 2)
        or ("“" in last.text and line.text.endswith("”"))
    )


def finishes(last: Reacted, gap: int, line: Line) -> bool:
    """Say whether a line that is not plainly prose is the rest of a reaction, or of last words."""
    if line.sort is Sort.ASIDE or gap > TAIL_WITHIN:
        return False
    unfinished = is_continued(last.text) or breaks_off([last.text]) or _was_split(last, gap)
    return _closes_a_quote(last, line) or (line.sort is Sort.UNCLEAR and (unfinished or gap < SECOND))


def is_sure_to_go_on(last: Posed | Reacted, gap: int, line: Line) -> bool:
    """Say whether a line is the rest of one that was marked as having more, or that a client has just split."""
    if line.closes:
        return True
    if line.sort in (Sort.REMARK, Sort.ASIDE) and not _closes_a_quote(last, line):
        return False
    return gap <= TAIL_WITHIN if is_continued(last.text) else gap <= NEXT_PART and _was_split(last, gap)


def is_tail(last: Posed, gap: int, line: Line) -> bool:
    """Say whether a line that comes after the call belongs to the pose before it, and is no reaction."""
    if line.sort in (Sort.ASIDE, Sort.REMARK) or gap > TAIL_WITHIN:
        return False
    if _was_split(last, gap):
        return True
    if line.action:
        return False
    small = line.text.lstrip('"“')[:1].islower()
    trails = last.text.endswith(("..", "…"))  # some writers end every pose so
    unfinished = is_continued(last.text) or (breaks_off([last.text]) and (small or not trails))
    cut = len(last.text.encode()) >= SPLIT_LENGTH or (
        small and not last.action and not _FULL_STOP.search(last.text)
    )
    return unfinished or (cut and gap <= SPLIT_WITHIN) or bool(_JOINS_ON.match(line.text))
