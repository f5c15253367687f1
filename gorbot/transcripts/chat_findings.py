"""What comes of holding a transcript against a chat log."""

from collections import Counter
from dataclasses import dataclass, field

from gorbot.transcripts.chat_lines import ChatLine

# What is counted, in the order in which it is told. Each takes an "s".
COUNTED = ("seal", "score", "post", "commitment", "receipt", "dice contribution", "seed hash", "set of terms")
OWN = "line of yours"


@dataclass(frozen=True, slots=True)
class Mismatch:
    what: str  # a sentence
    line: ChatLine | None  # what the chat log has, if anything
    entry: int | None  # where the transcript has something else, if anywhere
    recorded: str = ""
    near: int = 0  # the entry at about which it happened


@dataclass
class Comparison:
    bot: list[str] = field(default_factory=list)
    me: list[str] = field(default_factory=list)
    compared: Counter[str] = field(default_factory=Counter)
    mismatches: list[Mismatch] = field(default_factory=list)  # the earliest first
    notes: list[str] = field(default_factory=list)  # what could not be compared
    seal: str | None = None  # the last in the chat log that the transcript has too
