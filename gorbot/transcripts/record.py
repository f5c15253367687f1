"""What may be shown of a journal. Every form of transcript starts here, so this alone decides it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from gorbot.fights.apply import apply
from gorbot.fights.draft import Step
from gorbot.fights.events import AnyEvent, Played, Sealed
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.journal.long_lists import Reread
from gorbot.rules.model import Mode
from gorbot.transcripts.gate import Gate, Releases

Source: TypeAlias = Callable[[], Iterable[Entry]]  # reads a journal from its start, as often as asked


def steps_of(entries: Iterable[Entry]) -> Iterator[Step]:
    fight = None
    for entry in entries:
        fight = apply(fight, entry)
        yield Step(entry, fight)


def may_end_at(step: Step) -> bool:
    """Say whether a record that stops here gives away nothing that is still to be played."""
    entry, fight = step
    if fight.ended or not (fight.published and fight.published.n == entry.n):
        return fight.ended is not None
    # Where orders are declared in turn, the game holds the plans that were sent ahead, until the round is out.
    mid_round = isinstance(event := entry.event, Sealed) or (isinstance(event, Played) and not event.mark)
    return not (mid_round and any(due.mode is Mode.OPEN for due in fight.dues))


@dataclass(frozen=True)
class Record:
    steps: Sequence[Step]
    source: Source | None = None
    spectator: bool = False  # a copy for anyone, of a fight that is over
    withholds_words: bool = False
    has_chain: bool = True  # an older format has none once words are withheld

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Record":
        held = list(entries)
        return cls.read(lambda: held)

    @classmethod
    def read(cls, source: Source) -> "Record":
        """Read a journal. A running fight is cut at its last published seal, so that no waiting move shows."""
        for step in steps_of(source()):
            if step.entry.n == 1 or may_end_at(step):
                last = step
        length = last.entry.n
        return cls(Reread(lambda: steps_of(islice(source(), length)), length, last), source)

    def for_spectators(self, releases: Releases | None = None) -> "Record":
        """Give the copy that anyone may read: no private entries, and only the words that are released."""
        releases = releases or Releases()
        survey = Gate(releases)
        deque(map(survey.let_through, self.steps), maxlen=0)

        def passed() -> Iterator[Entry]:
            return map(Gate(releases, game_words=not survey.withheld).let_through, self.steps)

        (last,) = deque(steps_of(passed()), maxlen=1)
        steps = Reread(lambda: steps_of(passed()), len(self.steps), last)
        return Record(steps, passed, self.fight.ended is not None, survey.withheld, not survey.breaks_chain)

    @property
    def fight(self) -> Fight:
        return self.steps[-1].fight

    def entries(self) -> Iterable[Entry]:
        return islice(self.source(), len(self.steps)) if self.source else (step.entry for step in self.steps)

    def shows(self, event: AnyEvent) -> bool:
        return not event.private or (self.fight.ended is not None and not self.spectator)

    def each_visible(self) -> Iterator[Step]:
        return (step for step in self.steps if self.shows(step.entry.event))
