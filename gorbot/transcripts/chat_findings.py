"""What comes of holding a transcript against a chat log."""

import re
from collections import Counter
from dataclasses import dataclass, field

from gorbot.chat.parsing import for_journal
from gorbot.transcripts.chat_lines import NAMELESS, OWNER, ChatLine

OWN = "line of yours"
# What is counted, in the order in which it is told
COUNTED = (
    "seal",
    "score",
    "post",
    "commitment",
    "receipt",
    "dice contribution",
    "seed hash",
    "set of terms",
    OWN,
)
_TOLD_IF_NONE = ("seal", "score", "receipt", OWN)
_PLURALS = {OWN: "lines of yours"}


@dataclass(frozen=True, slots=True)
class Mismatch:
    what: str  # a sentence
    line: ChatLine | None  # what the chat log has, if anything
    entry: int | None  # where the transcript has something else, if anywhere
    recorded: str = ""
    near: int = 0  # the entry at about which it happened

    def side_by_side(self) -> list[str]:
        line = self.line
        place = f"{line.file}, line {line.number}" if line else "your log"
        if line and line.nick not in (NAMELESS, OWNER):
            place += f" ({line.nick})"
        seen = for_journal(line.text) if line else "(nothing)"
        if tagged := re.match(r"\[F\d+ \w+\]", self.recorded):  # without the narration, so that they line up
            seen = seen[max(seen.find(tagged[0]), 0) :]
        rows = {
            f"{place}:": seen,
            f"the transcript{f', entry {self.entry}' if self.entry else ''}:": self.recorded or "(nothing)",
        }
        return [f"{label:<{max(map(len, rows))}}  {text}" for label, text in rows.items()]


@dataclass
class Comparison:
    bot: list[str] = field(default_factory=list)
    me: list[str] = field(default_factory=list)
    compared: Counter[str] = field(default_factory=Counter)  # how many of each kind agree
    mismatches: list[Mismatch] = field(default_factory=list)  # the earliest first
    notes: list[str] = field(default_factory=list)  # what could not be compared
    cautions: list[str] = field(default_factory=list)  # for the player to judge
    seal: str | None = None  # the last in the chat log that the transcript has too

    def tally(self) -> str:
        counts = [
            (self.compared[what], what) for what in COUNTED if self.compared[what] or what in _TOLD_IF_NONE
        ]
        return ", ".join(f"{n} {what if n == 1 else _PLURALS.get(what, what + 's')}" for n, what in counts)
