"""Reading a short order. It counts only if every word of it has a place, so talk is never taken for one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from gorbot.base.notes import Chatter, NeedsTarget, Note, Refusal
from gorbot.base.text import nearest, words
from gorbot.rules.names import Names, to_pick_from
from gorbot.rules.tabletop.field import Field

MAX_WORDS = 30

_FILLER = frozenset(
    words("ok okay please pls i ll will m am my a an the to with for of use do go goes make makes try choose")
    + words("pick order is him her them his their it again action")
    + words("hm hmm hmmm um uh er well actually sorry alright")
)
_JOINERS = ("and", "then", "plus")  # they end a phrase: "parry the attack" is not "parry and attack"
_AIM = re.compile(r"at|on|against|vs\.?|@|-*>", re.IGNORECASE)
# How remarks and questions begin, and orders never do.
_REMARK = re.compile(r"\W*(?:his|her|their|the|is|it|to|(?:do|will|am) i)\b", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s$")
_DIGITS = re.compile(r"[0-9]{1,6}")


class Said(NamedTuple):
    meanings: list[str]  # a number stands for itself
    target: str | None

    @property
    def numbers(self) -> list[int]:
        return [int(meaning) for meaning in self.meanings if _DIGITS.fullmatch(meaning)]

    def among(self, options: Iterable[str]) -> list[str]:
        return [option for option in options if option in self.meanings]


def phrase(spelling: str) -> tuple[str, ...]:
    """Give the words of a spelling without its filler. Digits are parted from letters, as in `atk5`."""
    parted = re.sub(r"([0-9]+)", r" \1 ", spelling)
    return tuple(word for word in words(parted) if word not in _FILLER)


class Vocabulary:
    def __init__(self, spellings: Mapping[str, Iterable[str]]) -> None:
        """Index `spellings`, the ways to say each meaning. Words that mean "" are allowed and ignored."""
        self._meanings: dict[tuple[str, ...], str] = {(joiner,): "" for joiner in _JOINERS}
        for meaning, others in spellings.items():
            for spelling in (meaning, *others):
                self._meanings.setdefault(phrase(spelling), meaning)
        self._meanings.pop((), None)
        self._longest = max(map(len, self._meanings))
        self._words = {word for key in self._meanings for word in key}

    def read(self, text: str, names: Names, prompt: Note) -> Said:
        """Read an order into its meanings and the fighter named. `prompt` says what could have been answered."""
        parts = re.sub(r"(@|-*>)", r" \1 ", text).split()
        if "?" in text or _REMARK.match(text) or len(parts) > MAX_WORDS:
            raise Chatter("order.unknown", prompt=prompt)
        aims = [at for at, part in enumerate(parts) if _AIM.fullmatch(part)]
        # A name after "at" comes first, since a fighter may be called Dodge.
        for at in aims:
            if said := self._naming(parts, at, at + 1, names):
                return said
        if meanings := self._understood(text):
            return Said(meanings, None)
        for at in range(len(parts)):
            if said := self._naming(parts, at, at, names):
                return said
        for at in aims:
            plain = parts[at].lower() != "on"  # "hold on a second" names nobody
            if plain and 0 < len(parts) - at - 1 <= 2 and self._understood(" ".join(parts[:at])):
                names.require(" ".join(parts[at + 1 :]))
        raise self._doubt(text, prompt)

    def _naming(self, parts: Sequence[str], cut: int, start: int, names: Names) -> Said | None:
        for end in range(len(parts), start, -1):
            meanings = self._understood(" ".join([*parts[:cut], *parts[end:]]))
            if meanings and (name := names.find(_POSSESSIVE.sub("", " ".join(parts[start:end])))):
                return Said(meanings, name)
        return None

    def _understood(self, text: str) -> list[str]:
        left, meanings = phrase(text), []
        while left:
            size = next((n for n in range(self._longest, 0, -1) if left[:n] in self._meanings), 0)
            if not size and not _DIGITS.fullmatch(left[0]):
                return []
            meanings.append(self._meanings[left[:size]] if size else left[0])
            left = left[size or 1 :]
        return [meaning for meaning in meanings if meaning]

    def _doubt(self, text: str, prompt: Note) -> Refusal:
        """Give the refusal for text that is no order: a suggestion for a slip of the fingers, or else Chatter."""
        typed = phrase(text)
        mended = " ".join(map(self._mended, typed[:6]))
        if len(typed) <= 6 and self._understood(mended):
            return Refusal("order.near", meant=mended, prompt=prompt)
        return Chatter("order.unknown", prompt=prompt)

    def _mended(self, typed: str) -> str:
        near = nearest(typed, [word for word in self._words if word[0] == typed[0]], 1, 0.78)
        return near[0] if near else typed


def aim(state: Field[Any], name: str, target: str | None, label: str) -> str:
    """Give the enemy meant by an order that needs one, or refuse the order."""
    enemies: list[str] = [enemy.name for enemy in state.enemies(state.fighter(name))]
    if not enemies:
        raise Refusal("order.no_enemy")
    if target is None:
        if len(enemies) > 1:
            raise NeedsTarget("move.needs_target", move=label, enemy=enemies[0], enemies=enemies[:8])
        return enemies[0]
    if target not in enemies:
        present = any(fighter.name == target for fighter in state.standing())
        raise Refusal("move.own_side" if present else "move.target_gone", target=target, enemies=enemies[:8])
    return target


def targets_of(state: Field[Any], name: str) -> tuple[str, ...]:
    return to_pick_from(enemy.name for enemy in state.enemies(state.fighter(name)))


def aimed_label(state: Field[Any], label: str, target: str | None) -> str:
    """Add the target to an order's label, except in a duel, where it goes without saying."""
    return f"{label} at {target}" if target and len(state.fighters) > 2 else label


def as_choices(prompt: Note) -> Note:
    """Turn a `GAME.prompt` message into its `GAME.blind` twin, for a blind fight."""
    return Note(prompt.key.replace(".prompt.", ".blind."), prompt.values)
