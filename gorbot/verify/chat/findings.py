"""What comes of a comparison, in the words of words.toml."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gorbot.base.text import clip
from gorbot.parsing.calls import for_journal
from gorbot.verify.chat.layouts import ChatLine
from gorbot.verify.chat.shared import WORDS


class Unclear(Exception):
    """The chat log cannot be compared as it is. Its text says what to give, and `ask` names the option for that."""

    def __init__(self, text: str, ask: str = "") -> None:
        super().__init__(text)
        self.ask = ask


def say(key: str, **values: object) -> str:
    return str(WORDS["said"][key]).format(**values)


def listed(names: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(clip(name.lstrip("~&@%+")) for name in names))[:8])


def round_of(mark: str, ahead: int = 0) -> str:
    """Give `Round 3` for R3, or for R2 and one `ahead`."""
    letter = mark[:1].upper()
    return (
        say(letter, number=int(mark[1:]) + ahead)
        if letter in ("R", "P")
        else say("after" if mark else "before")
    )


def where(mark: str, name: str, noun: str, at: str) -> str:
    """Name an entry as a writer would. `mark` is that of the last score before it, and `at` its ISO time."""
    whose, noun = f"{clip(name)}'s" if name else "the", WORDS["noun"].get(noun, "record")
    return say("entry", round=round_of(mark, 1), whose=whose, noun=noun, time=at[11:16])


class Finding(NamedTuple):
    key: str
    what: str  # a sentence
    advice: str
    entry: int  # at about which it happened
    seen: str  # what the chat log has, if anything
    recorded: str
    sides: list[tuple[str, str]]  # those two, each with its label


@dataclass
class Comparison:
    fight: str
    bot: list[str] = field(default_factory=list)
    me: list[str] = field(default_factory=list)
    nicks: list[str] = field(default_factory=list)  # that are taken to be mine
    compared: Counter[str] = field(default_factory=Counter)  # how many of each kind agree
    mismatches: list[Finding] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what could not be compared, and decides nothing
    seal: str | None = None  # the last in the chat log that the transcript has too
    on_discord: bool = False  # some of the log is a copy of its window
    may_be_typed: bool = False  # a player could have written any line of the log, so none accuses
    only_scores: bool = True  # the log shows nothing that any person did

    def find(self, key: str, n: int, line: ChatLine | None = None, recorded: str = "", **values: str) -> None:
        what, advice = WORDS["finding"][key]
        advice = "window" if advice == "dispute" and self.may_be_typed else advice
        seen = values.get("seen") or for_journal(line.text if line else "")
        labels = say("yours") + (f" ({line.file}, line {line.number})" if line else ""), say("theirs")
        sides = list(zip(labels, (seen or say("nothing"), recorded or say("nothing")), strict=True))
        words = what.format(**values), WORDS["advice"][advice].format(fight=self.fight, **values)
        found = self.mismatches if advice in ("dispute", "damaged") else self.doubts
        found.append(Finding(key, *words, n, seen, recorded, sides * bool(seen or recorded)))

    def tally(self) -> str:
        """Give, say, `3 seals, 1 set of terms`."""
        counts = sorted(self.compared.items())
        return ", ".join(f"{n} {re.sub('(?= of )|$', 's' * (n > 1), what, count=1)}" for what, n in counts)
