"""What a transcript claims was said: by the bot, and by each player."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, TypeAlias

from gorbot.chat.catalogue import standard
from gorbot.chat.telling import outcome, terms_of
from gorbot.fights import events as ev
from gorbot.fights.journal import Entry, timestamp
from gorbot.fights.moves import afresh
from gorbot.fights.state import Fight
from gorbot.fights.words import WITHHELD
from gorbot.rules.model import Mode
from gorbot.rules.text import DAY

NEVER_SPLIT = 200  # bytes; the bot sends a shorter line whole

# A pose is written in the channel, and a move in private. The others may be typed in either.
Sort: TypeAlias = Literal["pose", "move", "order", "accept", "luck"]


@dataclass(frozen=True, slots=True)
class Typed:
    n: int
    name: str
    sort: Sort
    text: str
    receipt: tuple[str, str] = ("", "")  # the mark and the words that answered a move
    exact: bool = False  # in format 1, even its spaces feed the dice
    again: bool = False  # an earlier entry holds the same line


class Claims:
    """Gathered an entry at a time, as a transcript is verified."""

    fight: Fight

    def __init__(self) -> None:
        self.seals: dict[str, int] = {}  # each that was published, with its entry
        self.tagged: dict[str, dict[str, int]] = defaultdict(dict)  # by mark: the words after the tag
        self.receipts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)  # by name and mark
        self.typed: list[Typed] = []
        self.talk: list[str] = []  # the rest of what they said in the channel
        self.asides: list[Typed] = []  # talk, and private tries that changed nothing
        self.names: dict[str, None] = {}  # everyone who fought or wrote, in order
        self.whole = False  # whether the private entries are there
        self.adjourned_at = 0  # from then on, a fighter's luck may be for another fight
        self.first_roll = 0
        self.withholds_luck = False

    def add(self, entry: Entry, fight: Fight) -> None:
        """`fight` is as it stood just after."""
        self.fight, event, n = fight, entry.event, entry.n
        self.whole |= event.private
        if isinstance(event, ev.Opened | ev.Joined):
            self.names |= dict.fromkeys(fight.players)
        if fight.published and fight.published.n == n:
            self.seals[entry.seal] = n
        self.first_roll = self.first_roll or n * bool(fight.rolled)
        self.adjourned_at = self.adjourned_at or n * (fight.halt == "adjourned")
        self.withholds_luck |= isinstance(event, ev.Lucked) and event.text == WITHHELD
        self._add_tagged(n, event)
        if (typed := self._typed(n, event)) and typed.text != WITHHELD:
            self.typed.append(typed)
            self.names[typed.name] = None
        if isinstance(event, ev.Talked):
            self.talk.append(event.text)
        if isinstance(event, ev.Talked | ev.Whispered) and event.text:
            self.asides.append(
                Typed(n, event.name, "pose" if isinstance(event, ev.Talked) else "move", event.text)
            )
        if isinstance(event, ev.Locked | ev.Committed):
            mark, words = _receipt(event)
            self.receipts[event.name, mark][words] = n

    def _add_tagged(self, n: int, event: ev.AnyEvent) -> None:
        fight, published = self.fight, self.fight.published
        if isinstance(event, ev.Played) and event.line:
            self._tag(n, event.mark, event.line)
        if isinstance(event, ev.Slipped) and event.voids:
            self._tag(n, f"R{event.round}", afresh(fight))
        if published is None:
            return
        seal = f"seal {published.seal}"
        if isinstance(event, ev.Unblinded):
            posted = [f"{name} {digest}" for name, digest in event.digests.items()]
            self._tag(n, f"R{event.round}", "reveal: " + " | ".join(posted + [seal] * (fight.format > 1)))
            for name, digest in event.digests.items():
                self.receipts[name, f"R{event.round}"].setdefault(f"committed: {digest}", n)
        if fight.ended:
            if published.n == n:
                self._tag(n, "over", f"{standard().say(outcome(fight))} | {seal}")
        elif published.n == n or isinstance(event, ev.Played):  # format 1 shows newer scores with an old seal
            score = [f"{one.label} {one.shown}" for one in fight.rules.score(fight.game)]
            for mark in (published.mark, getattr(event, "mark", "") or published.mark):
                self._tag(n, mark, " | ".join([*score, seal]))

    def _tag(self, n: int, mark: str, words: str) -> None:
        self.tagged[mark].setdefault(" ".join(words.split()), n)

    def _typed(self, n: int, event: ev.AnyEvent) -> Typed | None:
        old = self.fight.format == 1
        match event:
            case ev.Accepted() if event.text and not event.player.npc:
                return Typed(n, event.player.name, "accept", event.text, exact=old)
            case ev.Lucked():
                return Typed(n, event.name, "luck", event.text, exact=old)
            case ev.Locked() | ev.Committed() if event.text:
                return Typed(n, event.name, "move", event.text, _receipt(event))
            case ev.Posed():
                due = self.fight.due(event.name)
                declared = event.part == "order" or (old and due is not None and due.mode is Mode.OPEN)
                return Typed(n, event.name, "order" if declared else "pose", event.text, again=event.was > 0)
            case ev.Standing() if event.text:
                return Typed(n, event.name, "order", event.text)
            case ev.Reacted():
                return Typed(n, event.name, "pose", event.text)
        return None

    @property
    def terms(self) -> str:
        return " ".join(" ".join(terms_of(self.fight)).split())

    def days(self) -> set[str]:
        """Those on which it was fought, in any time zone."""
        first, last = self.fight.opened_at - DAY, self.fight.last_at + DAY
        return {timestamp(at)[5:10] for at in range(max(first, 0), min(last, first + 366 * DAY) + DAY, DAY)}


def _receipt(event: ev.Locked | ev.Committed) -> tuple[str, str]:
    words = f"locked: {event.label}" if isinstance(event, ev.Locked) else f"committed: {event.digest}"
    return f"R{event.round}", " ".join(words.split())


def seal_in(words: str) -> str:
    sealed = re.search(r"(?:^|\| |^reveal: )seal ([0-9a-f]{16})$", words)
    return sealed[1] if sealed else ""


def is_shown(seen: str, claimed: str) -> bool:
    """Whether these are the claimed words, or one line's share of them if they are long."""
    may_be_split = len(claimed.encode()) > NEVER_SPLIT
    if claimed.startswith("reveal: "):  # commitments are posted as they came, and journalled by name
        some, every = (set(text.removeprefix("reveal: ").split(" | ")) for text in (seen, claimed))
        return some == every or (may_be_split and some < every)
    seen, whole = (f" {text.replace(' | ', ' ')} " for text in (seen, claimed))
    return seen == whole or (may_be_split and seen in whole)
