"""Reading `term=value` as people type it."""

import re
from collections.abc import Iterable

from gorbot.base.notes import Refusal
from gorbot.base.text import clip, suggest
from gorbot.rules.running_on import runs_on

_TERM = re.compile(r"""(?:^|(?<=[\s,;]))([A-Za-z_-]+)\s*=\s*("[^"]*"|[“”„][^“”]*[“”])?""")
_QUOTES = " \"'“”„‘’«»"
_AFTER_QUOTES = re.compile(f"[{_QUOTES.strip()}].+?[{_QUOTES.strip()}][ ,;.]+([^ ,;.].*)")


def split_terms(text: str, searching: bool = False) -> tuple[str, dict[str, str]]:
    """Split text into the words before the first `term=value`, and the terms.

    Without quotes, a value runs to the next term. A name that may run on into talk is refused, unless `searching`.
    """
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
        if not (match[2] or searching):
            require_an_end(term, tail)
        if terms.setdefault(term, value) != value:
            raise Refusal("terms.twice", term=clip(term))
    return (text[: matches[0].start()] if matches else text).strip(" ,;"), terms


def require_an_end(term: str, typed: str) -> None:
    """Refuse a term's value that has no quotes around it and may run on into talk."""
    typed = typed.strip().rstrip(",;")
    if unquote(typed) == typed and runs_on(term, typed):
        raise Refusal("terms.runs_on", term=term)


def new_name(typed: str) -> str:
    """Read the name that a command gives to a character or a ship. Refuse one that may run on into talk."""
    if unquote(typed) == typed.strip():
        if after := _AFTER_QUOTES.fullmatch(typed.strip()):
            raise Refusal("name.stray", typed=clip(after[1]))
        if runs_on("name", typed):
            raise Refusal("name.runs_on")
    return unquote(typed)


def unquote(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES else text


def check_known(typed: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for term in typed:
        if term not in known:
            raise Refusal("terms.unknown", term=clip(term), options=suggest(term, known))
