"""The marks that people put on a pose: `/me`, `*stars*` that may run over several lines, and a leading `>`."""

import re

_ARROW = re.compile(r"^>+\s*(?=[^\W_]|[*\"“]|::|/me\s)")
_STARS = re.compile(r"\*+")
_CLOSING = re.compile(r"\S\*+(?![\w*])|\*$")
# Stars that only stress a word, as in `that *should* count`, mark nothing.
_MARKED = re.compile(
    r"""(?:^|[.!?,…"”]\s*)\*+(?![A-Z]\w*\*+\s[a-z])[^*\s] | ^\*\s | \*[^*\s]+\s[^*]+\*\W*$
    | ^:: | ^/me\s | ^([~_-]).+\1$""",
    re.VERBOSE,
)


def without_arrow(text: str) -> str:
    """Give a line without the `>` that opens a quotation, or some writers' poses."""
    return _ARROW.sub("", text)


def bears_a_mark(text: str, action: bool) -> bool:
    """Say whether a line has an action in it that is marked. This never decides what is public."""
    return action or bool(_MARKED.search(without_arrow(text)))


def opens_stars(text: str) -> bool:
    return without_arrow(text).startswith("*") and len(_STARS.findall(text)) % 2 == 1


def closes_stars(text: str) -> bool:
    odd = len(_STARS.findall(text)) % 2 == 1
    return odd and bool(_CLOSING.search(text)) and not without_arrow(text).startswith("*")
