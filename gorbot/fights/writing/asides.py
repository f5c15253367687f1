"""Finding the asides in a line: the parts that are out of character, such as `((brb))`."""

import re

from gorbot.fights.writing.lines import is_a_mark, is_continued

# The check page is given this too, so it keeps to what JavaScript reads alike.
ASIDE_PATTERN = "|".join(
    (
        r"^(?:[^()]|\([^()]*\)(?!\)))*(?<![:;=])\)\)+",  # the end of one that an earlier line opened
        r"(?<![:;=])\(\([^()]+(?<![:;=-])\)(?!\)|.*\)\))",  # closed with one bracket
        r"(?<![:;=])\(\(.*?(?:\)\)+|$)(?:(?:(?!\(\().)*(?<![:;=])\)\)+)?",  # as far as its last `))`
        r"\(\s\(.*?\)\s?\)+|\([^()\s]+\s[^()]*\)\)+",  # mistyped
        r"\[\[(?:[^\s\]]+\s){2}.*?\]\]+",  # a shorter [[one]] may be an order at sea
        r"\{\{\s?[a-z]+,?\s[a-z].*?\}\}+",
        r"\(\s?(?:ooc|sorry|brb|afk)\b[^)]*\)?|\[\s?ooc\b[^\]]*\]?",
        r"\booc\s?[:-].*",
        r'\s//(?!.*//$)(?:[^"]*"[^"]*")*[^"]*$',  # but not within a quotation
    )
)
_ASIDE = re.compile(ASIDE_PATTERN, re.IGNORECASE)


def without_asides(text: str) -> str:
    """Give a line without its asides. A continuation mark such as `((more))` stays."""
    kept = _ASIDE.sub(lambda found: found[0] if is_a_mark(found[0]) else " ", text)
    return text if kept == text else " ".join(kept.split())


def split_asides(text: str) -> tuple[str, str]:
    """Split a line into its prose and its asides. A line that is all aside is left whole."""
    asides = [found.strip() for found in _ASIDE.findall(text) if not is_a_mark(found)]
    prose = without_asides(text)
    return (prose, " ".join(asides)) if asides and prose else (text, "")


def is_left_open(text: str, was_open: bool) -> bool:
    """Say whether the next line may go on with an aside: one with no closing bracket, or an `OOC:` that ends in `+`."""
    last = ["", *_ASIDE.findall(text)][-1]
    runs_on = last.startswith("(") and not last.endswith(")")
    runs_on |= bool(last) and text.endswith(last) and not is_a_mark(last) and is_continued(last)
    return runs_on or (was_open and text.count(")") <= text.count("("))
