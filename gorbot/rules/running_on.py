"""Telling a name that was typed without quotes from one that runs on into talk.

The bot's public account repeats these names. So one of several words is taken only if it shows where it ends.
"""

import re
from collections.abc import Callable
from itertools import dropwhile, pairwise

from gorbot.base.text import squash
from gorbot.rules.matrix.arms import is_a_weapon

_MAX_WEAPON_WORDS = 5
_ARTICLES = {"a", "an", "the", "my"}
_LINKING = re.compile("of|the|and|&|from|in|on|at|de|del|da|di|la|le|van|von|al|ibn")
_SECOND_HAND = {"shield", "buckler", "net"}
_PLAIN_WORD = re.compile(r"[\w'’]+(?:-[\w'’]+)*")
_BREAK = re.compile(r"[,;:!?] |\w{4}\. |[(\[]|\s//|\s[-–—]\s")
_CITATION = re.compile(r"S[0-9]+[,;.]?|\S+[./]\w\S*|and", re.IGNORECASE)


def _is_a_weapon_name(text: str) -> bool:
    """Say whether the text ends at its first weapon (`old sword`, `hand axe`), or at a second (`and shield`)."""
    parts = text.lower().rstrip(".!").split()
    if len(parts) > 2 and parts[-2] in ("and", "&") and (parts[-1] in _SECOND_HAND or is_a_weapon(parts[-1])):
        parts = parts[:-2]
    weapon = list(dropwhile(lambda word: not is_a_weapon(word), parts))
    sentence = (
        len(parts) > _MAX_WEAPON_WORDS or _ARTICLES & set(parts[1:]) or {"none", "nothing"} & set(parts)
    )
    plain = all(map(_PLAIN_WORD.fullmatch, parts))
    return plain and not sentence and len(weapon) in (1, 2) and is_a_weapon(weapon[-1])


def _is_a_proper_name(text: str) -> bool:
    """Say whether the text reads as one name.

    Small letters may begin only a linking word or the one after it, or else every word of a short name.
    """
    parts = text.split()
    loose = [b for a, b in pairwise(parts) if b.islower() and not any(map(_LINKING.fullmatch, (a, b)))]
    return not _BREAK.search(text) and len(loose) <= 2 * text.islower()


def _is_citations(text: str) -> bool:
    return all(map(_CITATION.fullmatch, re.sub(r"\(seal \w+\)", "", text).split()))


_IS_WHOLE: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("weapon", "missile"), _is_a_weapon_name),
    **dict.fromkeys(("name", "city", "caste", "prize"), _is_a_proper_name),
    **dict.fromkeys(("march", "scene"), _is_citations),
}


def runs_on(term: str, text: str) -> bool:
    """Say whether talk may have become part of this term's value."""
    is_whole = _IS_WHOLE.get(squash(term))
    return is_whole is not None and len(text.split()) > 1 and not is_whole(text)
