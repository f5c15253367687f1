"""How narration names a fighter: in full once, and then by a short name or a pronoun."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache

from gorbot.base.notes import Note, Value
from gorbot.base.text import squash, words

MARK = "\0"  # no name holds it

_MENTION = re.compile(f"{MARK}([^{MARK}]*){MARK}('s)?")
_EPITHET = re.compile(r" (?:of|the|from|son|daughter|de|von|van|al|ibn|bin) .*", re.IGNORECASE)
_NO_NAMES = frozenset(
    words("lady lord sir master mistress captain commander ubar ubara tatrix jarl chief brother sister")
    + words("old young big little tall mad wild one red black white grey gray dark iron free first")
)
_PHRASE = frozenset(words("the a an and or who in at with"))
# "They" would need another verb, and "it" is often the blow.
_SUBJECTS = {"he": ("He", "His"), "she": ("She", "Her")}


@lru_cache(maxsize=256)
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """Shorten `Kamchak of the Tuchuks` to `Kamchak`: the first word that is no title, and in nobody else's name."""
    uses = Counter(word for name in names for word in {*words(name), *map(squash, name.split())})
    short: dict[str, str] = {}
    for name in names:
        parts = _EPITHET.sub("", name).split()
        if not _PHRASE & set(words(" ".join(parts))):  # "Salt and Iron" is one name
            for part in parts:
                key = squash(part)
                plain = len(key) > 1 and part[0].isalpha() and not re.search(r"\.$|['’]s$", part)
                if plain and key not in _NO_NAMES and uses[key] == 1:
                    short.setdefault(name, part)
    return short


def marked(said: Note, names: Collection[str]) -> Note:
    """Copy a note, with each fighter's name between two marks for `worded` to find."""

    def item(value: str | Note) -> str | Note:
        if isinstance(value, Note):
            return marked(value, names)
        return f"{MARK}{value}{MARK}" if value in names else value

    def mark(value: Value) -> Value:
        if isinstance(value, int):
            return value
        return item(value) if isinstance(value, str | Note) else [item(one) for one in value]

    things = ("weapon", "mount", "move")  # a fighter may be called after any of them
    values = {k: v if k.endswith(things) else mark(v) for k, v in said.values.items()}
    return Note(said.key, values, said.about)


def worded(call: str, pronouns: Mapping[str, str]) -> str:
    """Replace each marked name with the full name, a short one or a pronoun. `pronouns` has every fighter's."""
    short, named = short_names(tuple(pronouns)), set[str]()
    distinct = len(pronouns) == len(set(pronouns.values())) == 2

    def word(match: re.Match[str]) -> str:
        name, owns = match[1], match[2] or ""
        if name not in named:
            named.add(name)
            return name + (owns[:1] if re.search(r" of the \S+s$", name) else owns)  # "of the Tuchuks'"
        forms = _SUBJECTS.get(pronouns.get(name, "").partition("/")[0])
        opens = call.endswith((". ", "! "), 0, match.start()) and not call.startswith(":", match.end())
        return forms[bool(owns)] if forms and distinct and opens else short.get(name, name) + owns

    return _MENTION.sub(word, call)
