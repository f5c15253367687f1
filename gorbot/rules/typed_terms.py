"""Reading `term=value` as people type it."""

import re
from collections.abc import Iterable

from gorbot.rules.notes import Refusal
from gorbot.rules.text import clip, suggest

_TERM = re.compile(r"""(?:^|(?<=[\s,;]))([A-Za-z_-]+)\s*=\s*("[^"]*"|[“”„][^“”]*[“”])?""")
# The bot's public account repeats a weapon's name, so talk that follows one must not be taken for part of it.
_RUNS_ON = re.compile(r"[,;:.!?] |\(|\s//|\s[-–—]\s|(?:\S+\s+){5}")
_QUOTES = " \"'“”„‘’«»"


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
        if term == "weapon" and not match[2] and _RUNS_ON.search(value.rstrip(".!")):
            raise Refusal("terms.runs_on", term=term)
        if terms.setdefault(term, value) != value:
            raise Refusal("terms.twice", term=clip(term))
    return (text[: matches[0].start()] if matches else text).strip(" ,;"), terms


def unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES else text


def check_known(typed: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for term in typed:
        if term not in known:
            raise Refusal("terms.unknown", term=clip(term), options=suggest(term, known))
