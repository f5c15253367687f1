"""Reading a journalled line again. The journal holds neither the bot's nick nor anyone's other nicks."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from gorbot.base.notes import Refusal
from gorbot.fights.state import Fight
from gorbot.fights.writing.asides import without_asides
from gorbot.parsing.calls import Call, read_call, split_fight, split_round
from gorbot.rules.names import Names

MAX_GUESSES = 5000  # at which words were nicks, for one line

_BLANKED = re.compile(r"\[(?:address|phrase)\]")
_NICK = re.compile(r"[\w|\[\]{}^`\\-]+")
_PREFIX = re.compile(r"(?:^|(?<=\s))(?:[!.$%&+;=?@^`~,]{1,2}|[A-Za-z]{1,3}[!.$%])")

Test = Callable[[str, Names], bool]  # may raise Refusal


def is_blanked(typed: str) -> bool:
    """The bot read words that the journal does not keep."""
    return bool(_BLANKED.search(typed))


def _calls(typed: str) -> Iterator[tuple[str, Call]]:
    """Each word that may be the bot's name, and the line without it or the command mark."""
    text = typed.removeprefix("/me ")
    parts = [part.lstrip("@") for part in re.split(r"[\s:,;>?!.]+", text) if part]
    prefixes = dict.fromkeys(["!", *(mark.lower() for mark in _PREFIX.findall(text)[:2])])
    for bot, prefix in product(dict.fromkeys(["", *parts[:2], *parts[-1:]]), prefixes):
        if call := read_call(text, True, bot.__eq__, prefix):
            yield bot, call
    yield "", Call("", "", False, text)


def order_texts(fight: Fight, name: str, typed: str) -> list[str]:
    """What may have been put to the rules as a move."""
    found: dict[str, str] = {}
    # A last word such as `r4` is the round, or else somebody's nick.
    for (bot, call), is_name in product(_calls(typed), (Names(()).find, bool)):
        _, numbered, text = split_round(call.body, is_name)
        if numbered in (None, fight.round):
            found.setdefault(text, bot)
    names, held = Names(fight.players), fight.own_order(name)
    if len(found) > 1:
        with suppress(Refusal):
            fight.rules.read(fight.game, name, next(iter(found)), names, held.order if held else None)
            # It reads as it stands, so a plain word in it is part of the move, and not the bot's name.
            return [text for text, bot in found.items() if not bot.isalpha() or names.find(bot)]
    return list(found)


def command_texts(typed: str) -> list[str]:
    """What may have followed the command's own word."""
    rests = [call.rest for _, call in _calls(typed) if call.rest]
    return list(dict.fromkeys(text for rest in rests for text in (rest, split_fight(rest)[1])))


def verb_texts(typed: str, verb: str) -> dict[str, str]:
    """Give what the rules may have been handed after this verb, each with the word taken for the bot's name."""
    found: dict[str, str] = {}
    for bot, call in _calls(typed):
        rest = without_asides(call.rest)
        for text in (rest, split_fight(rest)[1]) if call.word == verb else ():
            found.setdefault(text, bot)
    return found


def can_mean(fight: Fight, texts: Sequence[str], test: Test, named: str) -> bool:
    """Whether one of the texts passes the test, if any of its words may be the nick of a fighter in `named`."""
    people = [name for name, player in fight.players.items() if not player.npc]
    guesses = _guesses(texts, [name for name in people if name in named], people)
    for text, nicks in islice(guesses, MAX_GUESSES):
        with suppress(Refusal):
            if test(text, Names(fight.players, nicks.copy)):
                return True
    # Among many fighters there are too many ways to try them all.
    return len(people) > 2 and next(guesses, None) is not None


def _guesses(
    texts: Sequence[str], likely: Sequence[str], people: Sequence[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each fighter has one nick at a time. One whom the order does not name may still have been spoken to."""
    yield from ((text, {}) for text in texts)
    for count in range(1, max(1, len(likely)) + 1):
        for text in texts:
            words = _may_be_nicks(text)
            owners = [*likely, *(name for name in people if name not in likely and count == 1)]
            for names in combinations(owners, count):
                for nicks in product(words, repeat=count):
                    yield text, dict(zip(nicks, names, strict=True))


def _may_be_nicks(text: str) -> list[str]:
    """The likeliest first. A bracket may belong to the nick, or to the order around it."""
    words = [
        spelling
        for word in _NICK.findall(text)
        for spelling in (word, word.removesuffix("]"), word.removeprefix("["), *re.findall(r"\w+", word))
        if spelling
    ]
    return sorted(dict.fromkeys(words), key=lambda word: (word.isalnum(), word.islower()))
